"""Actions on the real app: what they do, what they refuse, and that the app's word counts."""

import asyncio
import json

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.actions import NAMES
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.runtime.home import Home
from practonaut.services.host.checker_client import CheckerClient
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram.model import predict
from practonaut.services.host.kinds.diagram.model.resolve import RESOLVERS
from practonaut.services.host.origins import Origins
from practonaut.services.host.sessions import Sessions
from practonaut.services.host.store.queries import Store
from practonaut.services.host.transaction import Transaction
from practonaut.v1.action_pb2 import Action, MoveStep
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE, Actor
from practonaut.v1.host_pb2 import ActRequest, OpenRequest, Settings
from practonaut.v1.world_pb2 import Budget
from tests.boards import arrow, client_on, drawing, edited, exported, frame, seen, step, text, world
from tests.kinds.diagram.host.placing import both_modes

A, B, C = step("A"), step("B", 400), step("C", 400, 300, locked=True)
START = drawing(A, B, C, arrow(A, B), text("Note", 0, -100), frame("F", 700, 0, 400, 300))


def named(client, label):
    return next(one for one in seen(client)["steps"] if one["label"] == label)


@both_modes
@pytest.mark.parametrize(
    "change",
    [
        ("move_step", {"id": "B", "x": -300, "y": 420}),
        ("rename_step", {"id": "A", "label": "one\ntwo\nthree\nfour\nfive\nsix"}),
        ("resize_step", {"id": "A", "width": 300, "height": 200}),
        ("set_style", {"id": "B", "shape": "diamond"}),
    ],
)
def test_an_arrow_still_meets_both_steps(owner, mode, change):
    client = client_on(owner, START, mode=mode)
    client.act(*change)
    board = client.observe(points=True).board
    [link], steps = board.arrows, {one.id: Rect.of(one) for one in board.steps}
    assert steps[link.source].distance_to(link.points[:2]) < 10
    assert steps[link.target].distance_to(link.points[-2:]) < 10


def test_both_steps_list_a_new_arrow(owner):
    client = client_on(owner, START)
    client.act("connect", {"from": "B", "to": "A", "label": "back"})
    elements = exported(owner, client)
    assert elements["new_1"]["startBinding"]["elementId"] == "B"
    for id in "AB":
        assert {"id": "new_1", "type": "arrow"} in elements[id]["boundElements"]


@both_modes
@pytest.mark.parametrize(
    "label", ["שלום עולם", "👩‍👩‍👧 family", "123", "[1]", "<b>&amp;</b>", "é", "__proto__"]
)
def test_a_label_is_kept_exactly(owner, mode, label):
    client = client_on(owner, START, mode=mode)
    assert client.act("add_step", {"label": label}).changed.put.steps[0].label == label


@both_modes
@pytest.mark.parametrize(
    ("name", "params", "code", "hint"),
    [
        ("conect", {}, "invalid_argument", 'Did you mean "connect"'),
        ("connect", {"from": "A"}, "invalid_argument", "to is missing"),
        ("connect", {"from": "A", "to": "Notee"}, "precondition_failed", 'Did you mean "Note"'),
        ("connect", {"from": "A", "to": "A"}, "precondition_failed", "two different steps"),
        ("move_step", {"id": "A", "x": float("nan"), "y": 0}, "invalid_argument", "finite"),
        ("move_step", {"id": "A", "x": float("inf"), "y": 0}, "invalid_argument", "finite"),
        ("move_step", {"id": "A", "x": None, "y": 0}, "invalid_argument", "must be a number"),
        ("move_step", {"id": "A", "x": 1_000_001, "y": 0}, "limit_exceeded", "1,000,000"),
        ("move_step", {"id": "C", "x": 1, "y": 0}, "precondition_failed", "locked"),
        ("rename_step", {"id": "A", "label": "x" * 4097}, "limit_exceeded", "4,096"),
        ("set_style", {"id": "A", "fill": "redd"}, "invalid_argument", 'Did you mean "red"'),
        ("set_frame", {"id": "A", "frame": "F", "x": 0, "y": 0}, "precondition_failed", "outside"),
        ("add_step", {"label": "x", "colour": "red"}, "invalid_argument", 'no parameter "colour"'),
    ],
)
def test_a_bad_action_says_how_to_go_on_and_changes_nothing(owner, mode, name, params, code, hint):
    client = client_on(owner, START, mode=mode)
    before = client.observe()
    with pytest.raises(Refusal, match=hint) as refusal:
        client.act(name, params)
    assert refusal.value.code == code
    assert client.observe() == before


@both_modes
def test_a_batch_is_all_or_nothing_and_a_refused_one_counts_once(owner, mode):
    client = client_on(owner, START, mode=mode, budget=Budget(actions=10))
    good = [("add_step", {"label": "N"}), ("connect", {"from": "N", "to": "A"})]
    with pytest.raises(Refusal, match="Action 3 of 3"):
        client.act_batch([*good, ("delete_step", {"id": "C"})])
    assert (client.observe().revision, client.observe().budget.actions) == (0, 9)
    change = client.act_batch(good)
    assert (change.revision, change.budget.actions, len(change.created)) == (2, 7, 2)
    client.undo()
    assert seen(client) == seen(client_on(owner, START, mode=mode))
    with pytest.raises(Refusal, match="1,000"):
        client_on(owner, START, mode=mode).act_batch(good[:1] * 1001)


def test_undo_reset_and_refusals_use_up_the_budget(owner):
    client = client_on(owner, START, budget=Budget(actions=4, checks=1))
    client.act("move_step", {"id": "A", "x": 5, "y": 5})
    client.undo()
    client.reset()
    with pytest.raises(Refusal, match="no action"):
        client.act("fly", {})
    with pytest.raises(Refusal, match="All 4 actions"):
        client.act("move_step", {"id": "A", "x": 5, "y": 5})
    client.check()
    with pytest.raises(Refusal, match="All 1 checks"):
        client.check()
    assert not client.finish().passed
    with pytest.raises(Refusal) as refusal:
        client.reset()
    assert refusal.value.code == "session_ended"


def test_a_stale_revision_is_refused_and_the_reply_tells_of_others(owner):
    client = client_on(owner, START)
    owner.as_person(client.id).act("rename_step", {"id": "B", "label": "Bee"})
    with pytest.raises(Refusal) as refusal:
        client.act("delete_step", {"id": "A"}, expected_revision=0)
    assert refusal.value.code == "stale_revision"
    assert client.act("delete_step", {"id": "A"}).others.put.steps[0].label == "Bee"
    assert owner.info(client.id).helped


@both_modes
def test_no_action_leaves_a_step_in_a_frame_that_it_lies_outside_of(owner, mode):
    client = client_on(owner, START, mode=mode)
    client.act("set_frame", {"id": "A", "frame": "F"})
    assert named(client, "A")["frame"] == "f1"
    client.act("move_step", {"id": "A", "x": -500, "y": 0})
    assert "frame" not in named(client, "A")


def test_a_large_board_is_paged_and_can_be_narrowed(owner):
    client = client_on(
        owner, drawing(*(step(f"S{n}", n % 20 * 500, n // 20 * 500) for n in range(200)))
    )
    first = client.observe(page=1)
    assert (first.pages, len(first.board.steps) + len(client.observe(page=2).board.steps)) == (
        2,
        200,
    )
    assert [one["label"] for one in seen(client, near="S21")["steps"]] == ["S21"]
    assert len(seen(client, label="s19")["steps"]) == 11


def test_a_loop_and_a_huge_dashed_line_hang_nothing(owner):
    def add_line(elements):
        points = [[0, 0], [1e14, 0]]
        elements["huge"] = {
            "id": "huge",
            "type": "line",
            "x": 0,
            "y": 900,
            "points": points,
            "strokeStyle": "dashed",
        }

    loop = arrow(A, B, id="loop", target="A")
    loop.points[:] = [40, -5, 80, -60, 120, -5]
    client = client_on(owner, edited(drawing(A, B, loop), add_line))
    client.act("move_step", {"id": "A", "x": 100, "y": 200})
    assert client.observe(points=True).board.arrows[0].points == [140, 195, 180, 140, 220, 195]
    assert client.look().data.startswith(b"\x89PNG")
    assert not client.finish().passed


def test_an_unrelated_edit_leaves_all_else_in_the_document_alone(owner):
    def decorate(elements):
        elements["A"]["customData"] = {"owner": "team"}
        elements["pen"] = {
            "id": "pen",
            "type": "freedraw",
            "x": 0,
            "y": 500,
            "points": [[0, 0], [9, 9]],
            "pressures": [],
        }
        elements["photo"] = {
            "id": "photo",
            "type": "image",
            "x": 0,
            "y": 600,
            "width": 50,
            "height": 50,
            "fileId": "f",
        }

    files = {"f": {"id": "f", "mimeType": "image/png", "dataURL": "data:image/png;base64,"}}
    client = client_on(
        owner, json.dumps(json.loads(edited(START, decorate)) | {"files": files}).encode()
    )
    before = exported(owner, client)
    client.act("rename_step", {"id": "Note", "label": "Remark"})
    after = exported(owner, client)
    assert after.pop("Note") != before.pop("Note")
    assert after == before
    assert after["A"]["customData"] == {"owner": "team"}
    assert json.loads(owner.export(client.id).data)["files"] == files


def test_model_only_says_so_and_has_no_export(owner):
    client = client_on(owner, START, mode=MODEL_ONLY)
    assert client.act("delete_step", {"id": "A"}).mode == MODEL_ONLY
    assert client.look().schematic
    assert not owner.record(client.id).history.entries[0].confirmed
    with pytest.raises(Refusal, match="practonaut setup"):
        owner.export(client.id)


def test_the_model_has_a_row_for_each_action_of_the_proto():
    assert RESOLVERS.keys() == predict.PREDICTORS.keys() == set(NAMES)


def test_the_app_rejects_what_a_wrong_model_predicts(owner, monkeypatch, tmp_path):
    """A host of our own, in this process, on the group's real engine."""
    client_on(owner, START)
    real = predict.PREDICTORS["move_step"]

    def one_pixel_off(self, action):
        real(self, action)
        self._change(action.id, x=action.x + 1)

    async def move(x, session, store):
        request = ActRequest(actions=[Action(move_step=MoveStep(id="A", x=x, y=0))])
        async with Transaction(session, store, Actor(kind=Actor.AGENT), "") as transaction:
            await session.workspace.act(transaction, request)

    async def trial():
        store, engines = Store(tmp_path / "db"), Engines(Home.default())
        sessions = Sessions(store, Origins(store, engines, CheckerClient(Home.default())), engines)
        session = await sessions.open(
            OpenRequest(world=world(START), settings=Settings(mode=REAL_ENGINE))
        )
        with monkeypatch.context() as patch:
            patch.setitem(predict.PREDICTORS, "move_step", one_pixel_off)
            with pytest.raises(Refusal, match=r"has x 50\.0, not 51\.0") as refusal:
                await move(50, session, store)
        assert refusal.value.code == "app_refused"
        assert (session.info.revision, session.state.items["A"].x) == (0, 0)
        await move(50, session, store)
        assert session.state.items["A"].x == 50

    asyncio.run(trial())


def test_a_persons_batch_that_comes_to_nothing_writes_nothing(owner):
    session = client_on(owner, drawing(step("A"))).id
    batch = [("add_step", {"label": "X"}), ("delete_step", {"id": "X"})]
    change = owner.as_person(session).act_batch(batch)
    assert (change.revision, change.changed.removed, owner.info(session).helped) == (0, [], False)
