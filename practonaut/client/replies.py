"""The host's replies as the JSON objects that agents get. Defaults are left out, to save tokens."""

from typing import Any

from practonaut.base.messages import plain
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.board_pb2 import Board, BoardDiff
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE
from practonaut.v1.verdict_pb2 import Verdict

Json = dict[str, Any]

MODES = {REAL_ENGINE: "real-engine", MODEL_ONLY: "model-only"}

_BOX = {"x": 0, "y": 0, "width": 0, "height": 0}
# The fields that are always there, in order.
_ALWAYS: dict[str, Json] = {
    "steps": {"id": "", "label": "", "shape": "", **_BOX},
    "arrows": {"id": "", "from": None, "to": None},
    "frames": {"id": "", "name": "", **_BOX},
    "scenery": {"id": "", "kind": "", **_BOX},
}


def observation_json(observation: pb.Observation) -> Json:
    conditions = [{"id": c.id, "text": c.text, "formal": c.formal} for c in observation.conditions]
    reply: Json = {
        "task": {"id": observation.task, "prompt": observation.prompt, "conditions": conditions}
    }
    if observation.HasField("board"):
        reply["board"] = {kind: [] for kind in _ALWAYS} | board_json(observation.board)
    reply |= {"revision": observation.revision, "mode": MODES[observation.mode]}
    reply["budget"] = plain(observation.budget)
    if observation.pages > 1:
        reply["pages"] = observation.pages
    return reply | {"ended": True} if observation.ended else reply


def board_json(board: Board) -> Json:
    lists = {k: [_ALWAYS[k] | item for item in items] for k, items in plain(board).items()}
    for arrow in lists.get("arrows", ()):
        if arrow.get("heads") == "end":
            del arrow["heads"]
        if numbers := arrow.get("points"):
            arrow["points"] = [numbers[at : at + 2] for at in range(0, len(numbers), 2)]
    return lists


def change_json(change: pb.Change) -> Json:
    reply = {
        "revision": change.revision,
        "created": [*change.created],
        "changed": _diff(change.changed),
    }
    if others := _diff(change.others):
        reply["others"] = others
    if budget := plain(change.budget):
        reply["budget"] = budget
    return reply | {"mode": MODES[MODEL_ONLY]} if change.mode == MODEL_ONLY else reply


def check_json(verdict: Verdict) -> Json:
    conditions = [{"id": one.id, "text": one.text, "met": one.met} for one in verdict.conditions]
    return {"passed": verdict.passed, "conditions": conditions}


def errors_json(verdict: Verdict) -> Json:
    return {"passed": verdict.passed, "errors": [plain(error) for error in verdict.errors]}


def verdict_json(verdict: Verdict) -> Json:
    """All of it, for the owner."""
    conditions = [plain(finding) | {"met": finding.met} for finding in verdict.conditions]
    return (
        {"passed": False, "progress": 0, "errors": []} | plain(verdict) | {"conditions": conditions}
    )


def session_json(info: pb.SessionInfo) -> Json:
    names = (
        "id",
        "task",
        "title",
        "app",
        "language",
        "agent",
        "revision",
        "attempts",
        "helped",
        "ended",
    )
    settings = info.settings
    return {name: getattr(info, name) for name in (*names, "opened", "changed")} | {
        "seed": settings.seed,
        "mode": MODES[settings.mode],
        "interface": pb.Interface.Name(settings.interface).lower(),
        "purpose": pb.Purpose.Name(settings.purpose).lower(),
        "passed": info.verdict.passed if info.HasField("verdict") else None,
    }


def _diff(diff: BoardDiff) -> Json:
    return board_json(diff.put) | ({"removed": [*diff.removed]} if diff.removed else {})
