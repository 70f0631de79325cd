from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.authoring.reference import moves_of
from practonaut.v1.web_pb2 import WebStep

ROW = {"role": "text", "name": "Buy tea"}
BUTTON = {"role": "button", "name": "Delete", "within": "Buy tea"}


def spelt(*steps):
    return [(move.name, move.params) for move in moves_of(WebStep(**step) for step in steps)]


def test_an_id_from_the_page_is_replaced_by_role_and_name():
    drag = read_action("drag", {"ref": "e4", "to": "e9"})
    assert spelt({"action": drag, "target": ROW, "destination": BUTTON}) == [
        ("drag", {"ref": ROW, "to": BUTTON})
    ]


def test_a_double_click_and_typing_letter_by_letter_are_one_action_each():
    assert spelt(
        {"input": {"scroll": {"dy": 200}}},
        {"input": {"click": {"count": 1}}, "target": ROW},
        {"input": {"click": {"count": 2, "continues": True}}, "target": ROW},
        {"input": {"type": "a"}},
        {"input": {"type": "b"}},
        {"input": {"key": "Enter", "modifiers": ["Shift"]}},
    ) == [
        ("click", {"ref": ROW, "count": 2}),
        ("type", {"text": "ab"}),
        ("press", {"keys": "Shift+Enter"}),
    ]


def test_a_button_that_showed_under_the_mouse_is_hovered_for_first():
    click = {"input": {"click": {}}, "target": BUTTON, "hovered": ROW}
    assert spelt(click) == [("hover", {"ref": ROW}), ("click", {"ref": BUTTON})]


def test_a_reference_waits_where_the_app_saved_by_itself_before_the_next_action():
    back = {"action": read_action("back", {})}
    assert [name for name, _ in spelt({}, back, {}, {}, back, {})] == ["back", "wait", "back"]
