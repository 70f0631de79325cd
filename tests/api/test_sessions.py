"""The sessions of the Python API."""

import os
import subprocess
import sys

import numpy as np
import pytest

import practonaut
from practonaut.base.errors import BadInput
from practonaut.worlds.instances import instance_of
from tests.commands import run

TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}


def test_a_session_is_deleted_on_close_unless_kept(owner):
    with practonaut.open_session(TASK) as gone, practonaut.open_session(TASK, keep=True) as kept:
        gone.act(**CONNECT)
        assert gone.check().passed
    assert owner.info(kept.id).revision == 0
    with pytest.raises(BadInput, match="no session"):
        owner.info(gone.id)


def test_a_fork_branches_at_any_revision_and_outlives_its_parent():
    with practonaut.open_session(TASK) as parent:
        parent.act(**CONNECT)
        parent.act("delete_step", {"id": "Archive"})
        start = parent.fork(0)
        solved = parent.fork(1)
        spoilt = parent.fork()
    assert [one.check().passed for one in (start, solved, spoilt)] == [False, True, False]
    spoilt.undo()
    start.act(**CONNECT)
    assert all(one.finish().passed for one in (start, solved, spoilt))


def test_a_batch_takes_pairs_and_the_form_of_the_tools():
    with practonaut.open_session(TASK, budget={"actions": 9}) as session:
        assert session.act_batch([CONNECT, ("add_step", {"label": "N"})]).revision == 2
        for entry in "connect", {"params": {}}, CONNECT | {"label": "yes"}:
            with pytest.raises(practonaut.Refusal, match="Each action of a batch"):
                session.act_batch([entry])
        assert session.observe().budget.actions == 4


def test_numpys_numbers_are_numbers_and_truth_values_are_not():
    with practonaut.open_session(TASK) as session:
        place = {"label": "N", "x": np.int64(900), "y": np.float32(700.5)}
        [step] = session.act("add_step", place).changed.put.steps
        assert (step.x, step.y) == (900, 700.5)
        assert not session.call("observe", {"page": np.int64(1)}).is_error
        for truth in True, np.True_:
            with pytest.raises(practonaut.Refusal, match="x must be a number"):
                session.act("add_step", place | {"x": truth})


def test_null_leaves_an_optional_parameter_out_and_fills_no_required_one():
    with practonaut.open_session(TASK) as session:
        session.act("add_step", {"label": "N", "fill": "red", "x": None, "frame": None})
        restyled = session.act("set_style", {"id": "N", "shape": "ellipse", "fill": None})
        assert [(one.shape, one.fill) for one in restyled.changed.put.steps] == [("ellipse", "red")]
        for name, params, hint in (
            ("set_style", {"id": "N", "fill": None}, "Give what to set: set_style.id, shape"),
            ("rename_step", {"id": "N", "label": None}, "label must be a text"),
            ("add_arrow", {}, "The actions are: .* connect,"),
        ):
            with pytest.raises(practonaut.Refusal, match=hint):
                session.act(name, params)


@pytest.mark.parametrize(
    "wrong",
    [
        {"seed": "1"},
        {"seed": None},
        {"interface": "pixel"},
        {"budget": "tsk"},
        {"budget": 20},
        {"budget": {"action": 20}},
        {"budget": {"actions": -1}},
        {"hide_conditions": "no"},
    ],
    ids=str,
)
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(BadInput, match=next(iter(wrong))):
        practonaut.open_session(TASK, **wrong)


def test_a_wrong_argument_is_named_and_a_document_may_be_text():
    with practonaut.open_session(TASK, seed=np.int64(0), interface="file") as session:
        for method, name in (
            (session.fork, "revision"),
            (session.observe, "page"),
            (session.export, "format"),
        ):
            with pytest.raises(BadInput, match=name):
                method(**{name: "1"})
        session.submit(session.export().decode().replace("Archive", "Ablage"))
        assert "Ablage" in [step.label for step in session.observe().board.steps]


def test_a_right_answer_passes_on_a_terminal_that_cannot_show_its_labels(tmp_path):
    task = "excalidraw/decision"
    with practonaut.open_session(task, lang="de") as session:
        session.act_batch(move.model_dump() for move in instance_of(task, 0, "de").oracle.reference)
        (file := tmp_path / "answer.excalidraw").write_bytes(session.export())
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert r"Pr\xfcfen" in run("check", task, file, "--lang", "de", env=ascii_only).stdout


def test_the_python_api_does_not_import_gymnasium():
    program = "import sys, practonaut; practonaut.Session; sys.exit('gymnasium' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
