"""Boards and their changes as the JSON that agents get. Defaults are left out, to save tokens."""

from typing import Any

from practonaut.base.messages import plain
from practonaut.v1.board_pb2 import Board, BoardDiff
from practonaut.v1.host_pb2 import Change, Observation

_BOX = {"x": 0, "y": 0, "width": 0, "height": 0}
# For each list of a board, the fields that its items have even at their defaults, in order.
_ALWAYS_SHOWN: dict[str, dict[str, Any]] = {
    "steps": {"id": "", "label": "", "shape": "", **_BOX},
    "arrows": {"id": "", "from": None, "to": None},
    "frames": {"id": "", "name": "", **_BOX},
    "scenery": {"id": "", "kind": "", **_BOX},
}


def board_json(board: Board) -> dict[str, Any]:
    """The board's lists of items. An empty list is left out."""
    lists = {
        name: [_ALWAYS_SHOWN[name] | item for item in items] for name, items in plain(board).items()
    }
    for arrow in lists.get("arrows", ()):
        if arrow.get("heads") == "end":
            del arrow["heads"]
        if numbers := arrow.get("points"):
            arrow["points"] = [numbers[at : at + 2] for at in range(0, len(numbers), 2)]
    return lists


def state_json(observation: Observation) -> dict[str, Any]:
    if not observation.HasField("board"):
        return {}
    return {"board": {name: [] for name in _ALWAYS_SHOWN} | _for_agent(observation.board)}


def shows_state(observation: Observation) -> bool:
    return bool(observation.board.ListFields())


def change_json(change: Change) -> dict[str, Any]:
    reply = {"created": [*change.created], "changed": _diff_json(change.changed)}
    if others := _diff_json(change.others):
        reply["others"] = others
    return reply


def _for_agent(board: Board) -> dict[str, Any]:
    """With routes in whole pixels."""
    lists = board_json(board)
    for arrow in lists.get("arrows", ()):
        if "points" in arrow:
            arrow["points"] = [[round(x), round(y)] for x, y in arrow["points"]]
    return lists


def _diff_json(diff: BoardDiff) -> dict[str, Any]:
    lists = _for_agent(diff.put)
    if diff.removed:
        lists["removed"] = [*diff.removed]
    return lists
