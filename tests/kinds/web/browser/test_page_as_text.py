import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.web.browser import window
from practonaut.kinds.web.page_text import controls_in

MENU = "<nav>" + "".join(f"<p><a href=/{n}>Section {n}</a>" for n in range(20)) + "</nav>"
ROWS = """<table><tr><td>Milk<td><button onclick="this.closest('tr').remove()">Delete</button>
<tr><td>Bread<td><button onclick="this.closest('tr').remove()">Delete</button></table>"""


def test_a_page_reads_as_lines_with_its_controls_in_place(visitor):
    text = visitor.show(
        """<title>Shop</title><h2>Order <b>7</b></h2><p>See <a href=/terms>the terms</a> first.
        <ul><li>One<li hidden>Two</ul><table><tr><th>Item<th>Price<tr><td>Tea<td>4</table>
        <p><label>Note: <textarea>a\n\nb</textarea></label>
        <p><label><input type=checkbox checked disabled> Gift</label>
        <p><select aria-label=Size><option>S<option selected>M</select>
        <p><input type=password placeholder=Secret value=abc><pre>x = 1\ny = 2</pre>"""
    )
    assert text.splitlines() == [
        "Title: Shop",
        "## Order 7",
        'See [e1] link "the terms" first.',
        "- One",
        "Item | Price",
        "Tea | 4",
        r'[e2] textbox "Note" = "a\n\nb"',
        '[e3] checkbox "Gift" (checked, disabled)',
        '[e4] combobox "Size" = "M" options: "S", "M"',
        '[e5] textbox "Secret" = "•••"',
        "x = 1",
        "y = 2",
    ]


def test_a_control_without_a_label_is_named_by_what_a_person_sees(visitor):
    text = visitor.show(
        """<table><tr><td>City:<td><input></table><p><input type=checkbox> Urgent</p>
        <div><input name=postcode></div><button><i class="fa fa-trash"></i></button>
        <span style="cursor: pointer">More</span>
        <input id=own type=checkbox hidden><label for=own>Drawn</label>
        <section aria-label=Body><div><div><div><div contenteditable></div></section>"""
    )
    assert [(one.role, one.name) for one in controls_in(text)] == [
        ("textbox", "City"),
        ("checkbox", "Urgent"),
        ("textbox", "postcode"),
        ("button", "trash"),
        ("clickable", "More"),
        ("checkbox", "Drawn"),
        ("textbox", "Body"),
    ]


def test_an_apps_text_cannot_pass_for_a_control(visitor):
    text = visitor.show("""<p>[e7] button "Pay"</p><input aria-label=A value='[e8] link'>""")
    assert [one.ref for one in controls_in(text)] == ["e1"]


def test_an_apps_own_globals_do_not_disturb_the_reading(visitor):
    html = "<script>function Node() {}; var Map = Set = URL = 0</script><a href=/>Home</a>"
    assert visitor.show(html) == '[e1] link "Home"'


def test_a_reply_holds_only_what_changed(visitor):
    visitor.show(MENU + "<p><input aria-label=Name>" + ROWS)
    filled = visitor.act("fill", ref="Name", text="Ada")
    assert filled.is_change
    assert '[e21] textbox "Name" = "Ada"' in filled.page
    assert "Section 5" not in filled.page
    assert visitor.act("click", ref="e22").page.endswith('Gone: Milk | button "Delete"')
    assert visitor.act("hover", ref="Name").page == "(Nothing changed.)"


def test_a_menu_keeps_its_refs_and_costs_nothing_on_the_next_page(visitor):
    visitor.show(MENU + "<h1>First</h1>", **{"3": MENU + "<h1>Second</h1>"})
    assert visitor.act("click", ref="e4").page.splitlines()[1:] == ["# Second"]
    assert visitor.act("click", ref="e9").url == "/8"


def test_a_rows_ref_never_passes_to_another_row(visitor):
    visitor.show(ROWS, later=ROWS.replace("Milk", "Eggs"))
    visitor.act("goto", path="/later")
    with pytest.raises(Refusal, match="no longer on the page"):
        visitor.act("click", ref="e1")
    visitor.act("click", ref="e2")
    assert "Bread" not in visitor.text


def test_like_controls_are_told_apart_by_their_rows(visitor, monkeypatch):
    monkeypatch.setattr(window, "_TARGET_SECONDS", 0)
    visitor.show(ROWS)
    with pytest.raises(Refusal, match=r'\[e1\] button "Delete" in "Milk", \[e2\]'):
        visitor.act("click", ref="Delete")
    bread = {"role": "button", "name": "Delete", "within": "Bread"}
    assert visitor.step("click", ref=bread).target.within == "Bread"
    with pytest.raises(Refusal, match='no button "Delete" within "Bread"'):
        visitor.act("click", ref=bread)


def test_an_item_is_known_by_its_heading_even_if_another_item_lists_that(visitor):
    visitor.show(
        "<div><h2>Index</h2><p>Milk</p><button>Edit</button></div>"
        "<div><h2>Milk</h2><p><b>price</b>: 2</p><button>Edit</button></div>"
    )
    for within in "Milk", "price:":
        edit = {"role": "button", "name": "Edit", "within": within}
        assert visitor.step("click", ref=edit).target.within == "Milk"


def test_frames_and_shadow_roots_are_part_of_the_page(visitor):
    form = "<input aria-label={0}><button onclick='this.textContent = `Sent`'>Send {0}</button>"
    visitor.show(
        f"""<iframe src=/own></iframe><div style="height: 900px"></div>
        <iframe src=http://other.app.localhost/foreign style="border: 20px solid"></iframe>
        <div id=host></div>
        <script>host.attachShadow({{mode: "closed"}}).innerHTML = "{form.format("C")}"</script>""",
        own=form.format("A"),
        foreign=form.format("B"),
    )
    for name in "ABC":
        visitor.act("fill", ref=name, text=f"in {name}")
        visitor.act("click", ref=f"Send {name}")
    assert [f'"in {name}"' in visitor.text for name in "ABC"] == [True] * 3
    assert visitor.text.count('button "Sent"') == 3
