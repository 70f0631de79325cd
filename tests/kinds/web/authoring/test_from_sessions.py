"""From sessions in the real app to a task's folder."""

import json
from datetime import date, timedelta

import pytest

import practonaut
from practonaut.kinds.contract.authoring import Choices
from practonaut.kinds.web.authoring.drafts import Draft
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.checking.check import check_app
from practonaut.validation.scratch import verdict_after
from practonaut.worlds.formats import Move
from practonaut.worlds.instances import instance_of
from tests.commands import run, run_json
from tests.kinds.web.notes_app import add_app, commenting, copy_of_notes, quick_notes_app


@pytest.fixture(scope="module")
def app(owner):
    return quick_notes_app().name


def new_note(title, body):
    return [
        ("click", {"ref": "New note"}),
        ("fill", {"ref": "Title", "text": title}),
        ("fill", {"ref": "Body", "text": body}),
        ("select", {"ref": "Folder", "option": "Work"}),
        ("click", {"ref": "Save"}),
    ]


def test_two_takes_become_a_task_that_another_route_passes(app, owner, tmp_path):
    with practonaut.open_app(app) as first:
        first.act_batch(new_note("False start", ""))
        first.reset()
        first.act_batch(new_note("Budget", "Due soon."))
    with practonaut.open_app(app) as second:
        second.act_batch([("check", {"ref": "Dark mode"}), *new_note("Budget", "By May.")])
    made = run_json(
        *("tasks", "from-sessions", first.id, second.id, "--out", tmp_path, "--free", "body"),
        *("--prompt", "Add a note to the Work folder.", "--prompt-de", "Lege eine Notiz an."),
        "--hide-conditions",
    )
    assert len(made["changes"]) == 1
    assert "Budget" in json.dumps(made["warnings"])
    task = instance_of(str(tmp_path), language="de")
    assert task.world.prompt == "Lege eine Notiz an."
    assert (task.world.hide_conditions, task.world.budget.checks) == (True, 0)
    assert task.oracle.reference[0].params == {"ref": {"role": "link", "name": "New note"}}
    moves = [Move(name=name, params=params) for name, params in new_note("Budget", "Other words.")]
    assert verdict_after(owner, task.world, moves).passed


def test_a_take_by_mouse_and_keyboard_becomes_actions(app, owner):
    with practonaut.open_app(app, interface="pixels") as session:

        def click(ref):
            place = owner.locate(session.id, ref)
            session.call("click", {"x": round(place.x), "y": round(place.y)})

        click("Old ideas")
        click("Delete")
        click("OK")
        click("New note")
        click({"role": "textbox", "name": "Title"})
        session.call("type", {"text": "Plam"})
        session.call("key", {"keys": "Backspace"})
        session.call("type", {"text": "n"})
        click({"role": "combobox", "name": "Folder"})
        click({"role": "option", "name": "Travel"})
        click("Save")
    record = owner.record(session.id)
    moves = Take.of(record).moves
    assert [move.name for move in moves] == [
        *("click", "click", "dialog"),
        *("click", "fill", "select", "click"),
    ]
    assert moves[4].params == {"ref": {"role": "textbox", "name": "Title"}, "text": "Plan"}
    task = Draft.of([record], Choices("job", "Job", "Do it.")).finished(owner)
    assert len(task.changes) == 3


def test_only_looking_makes_a_task_if_it_has_an_answer(app, tmp_path):
    with practonaut.open_app(app) as session:
        session.act("click", {"ref": "Team meeting"})
    command = ("tasks", "from-sessions", session.id, "--out", tmp_path, "--prompt", "Which room?")
    assert "give its answer" in run(*command, code=2).stderr
    assert list(tmp_path.iterdir()) == []
    assert "The answer is 204." in run(*command, "--answer", "204").stdout


def test_a_wrong_attempt_and_a_table_become_a_near_miss_and_variants(app, tmp_path):
    with practonaut.open_app(app) as right:
        right.act_batch(new_note("Budget", "Budget is due."))
    with practonaut.open_app(app) as wrong:
        wrong.act_batch(new_note("Budget", "Later."))
    folder = tmp_path / "task"
    command = ("tasks", "from-sessions", right.id, "--out", folder, "--max-actions", 70)
    command += ("--prompt", 'Add a note "Budget" to Work, with the text "Budget is due."')
    assert "passes the task" in run(*command, "--near-miss", f"same={right.id}", code=2).stderr
    run(*command, "--near-miss", f"another text={wrong.id}")
    table = tmp_path / "values.csv"
    before = (folder / "world/world.json").read_text()
    table.write_text("Budget,Work\nRent,Atlantis\n")
    assert "Atlantis" in run("tasks", "add-variants", folder, table, code=2).stderr
    assert (folder / "world/world.json").read_text() == before
    table.write_text("Budget,Work\nRent,Travel\n")
    run("tasks", "add-variants", folder, table)
    task = instance_of(str(folder))
    assert task.world.prompt == 'Add a note "Rent" to Travel, with the text "Rent is due."'
    assert task.world.budget.actions == 70
    [miss] = task.oracle.near_misses
    assert (miss.name, list(miss.instead), miss.fails) == ("another text", [3], ["c1"])


def test_a_typed_date_that_moves_still_does_in_the_reference_of_each_variant(app, tmp_path):
    folder, table = tmp_path / "task", tmp_path / "values.csv"
    with practonaut.open_app(app) as session:
        session.act_batch(new_note("Budget", f"{date.today() + timedelta(45):%d %b %Y}"))
    prompt = 'Add a note "Budget" to Work. Its text is the date in 45 days, as in 1 May 2001.'
    run("tasks", "from-sessions", session.id, "--out", folder, "--prompt", prompt)
    table.write_text("Budget\nBudget\nRent\n")
    run("tasks", "add-variants", folder, table)
    assert "{today+45 %d %b %Y}" in (folder / "oracle.json").read_text()


def test_a_take_that_saves_a_file_which_no_store_reads_is_refused(owner, tmp_path):
    store = '[[stores]]\nfiles = "uploads"'
    app = add_app(copy_of_notes(tmp_path / "app", {'"notes"': '"blind-notes"', store: ""}))
    upload = ("upload", {"ref": "Attachment", "name": "a.txt", "text": "Paid"})
    with practonaut.open_app(app.name) as session:
        session.act_batch([("goto", {"path": "/notes/1"}), upload, ("click", {"ref": "Save"})])
    command = ("tasks", "from-sessions", session.id, "--out", tmp_path / "task", "--prompt", "Do.")
    error = run(*command, code=2).stderr
    assert store in error
    assert 'ignore_files = ["uploads"]' in error


def test_what_a_login_writes_is_allowed_in_a_task_and_proposed_by_the_check(owner, tmp_path):
    app = add_app(copy_of_notes(tmp_path, {'"notes"': '"login-notes"', '"sessions", ': ""}))
    with practonaut.open_app(app.name) as session:
        session.act_batch(commenting("Oats too."))
    task = Draft.of([owner.record(session.id)], Choices("job", "Job", "Do it.")).finished(owner)
    login = [Move(name=one.name, params=one.params) for one in app.manifest.login.actions]
    moves = [*login, *task.instance.oracle.reference]
    assert verdict_after(owner, task.instance.world, moves).passed
    assert check_app(app).proposed_profile == 'ignore_tables = ["sessions"]'


def test_sessions_on_a_diagram_become_a_task_too(owner, tmp_path):
    with practonaut.open_app("excalidraw") as first:
        first.act("add_step", {"label": "Approve"})
        first.act("add_step", {"label": "Stray"})
    with practonaut.open_app("excalidraw") as second:
        second.act("add_step", {"label": "Approve"})
    options = ("--out", tmp_path, "--prompt", "Add a step Approve.")
    made = run_json("tasks", "from-sessions", first.id, second.id, *options)
    asked = [one["text"] for one in made["conditions"] if not one.get("stays")]
    assert len(asked) == 1
    assert "Approve" in asked[0]
    assert (tmp_path / "before-after.svg").exists()
    (table := tmp_path / "values.csv").write_text("Approve\nApprove\nReject\n")
    run("tasks", "add-variants", tmp_path, table)
    assert instance_of(str(tmp_path), seed=1).world.prompt == "Add a step Reject."
