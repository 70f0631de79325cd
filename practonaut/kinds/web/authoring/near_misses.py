"""Turns a recording of a wrong attempt into a near miss, which `tasks validate` plays again."""

import json
from collections.abc import Sequence
from difflib import SequenceMatcher

from practonaut.kinds.web.authoring.takes import Take
from practonaut.worlds.formats import Move, NearMiss, Oracle


def near_miss_of(name: str, wrong: Take, oracle: Oracle, fails: Sequence[str]) -> NearMiss:
    """It holds only the actions in which the attempt differs from the reference."""
    reference = oracle.reference
    instead: dict[int, list[Move]] = {}
    then: list[Move] = []
    edits = SequenceMatcher(None, _spelt(reference), _spelt(wrong.moves), autojunk=False)
    for kind, first, end, wrong_first, wrong_end in edits.get_opcodes():
        moves = list(wrong.moves[wrong_first:wrong_end])
        if kind == "insert" and first == len(reference):
            then = moves
        elif kind == "insert":
            instead[first + 1] = [*moves, reference[first]]
        elif kind != "equal":
            instead |= {number: [] for number in range(first + 1, end + 1)} | {first + 1: moves}
    # A near miss with no answer of its own would give the reference's.
    answer = "" if wrong.answer is None and oracle.answer is not None else wrong.answer
    return NearMiss(name=name, instead=instead, then=then, answer=answer, fails=list(fails))


def _spelt(moves: Sequence[Move]) -> list[str]:
    return [json.dumps(move.model_dump(), sort_keys=True) for move in moves]
