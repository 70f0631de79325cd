"""Labels that the goal tells apart must be told apart on the board too.

Where one branch must contain "yes" and another "no", "yes or no" on both answers neither.
"""

from collections.abc import Iterator
from typing import NamedTuple

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.goals.accepting import TextRule, accepts, text_asked_by
from practonaut.kinds.diagram.goals.resolving import kind_and_body
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, mistake
from practonaut.v1.goal_pb2 import Condition


class _Answer(NamedTuple):
    """The item that answers a condition which accepts any text with some words in it."""

    rule: TextRule
    item: Node | Connection
    kind: str
    label: str


def mistakes(condition: Condition, candidate: Candidate) -> Iterator[RawMistake]:
    if (own := _answer_to(condition, candidate)) is None:
        return
    for rival in candidate.rubric.conditions:
        other = _answer_to(rival, candidate)
        if other and other.kind == own.kind and _are_confused(own, other):
            yield mistake("wrong_label", "ambiguous_label", what=[own.item, other.item])
            return


def _are_confused(one: _Answer, other: _Answer) -> bool:
    """Whether their labels could change places, though the goal's own texts could not."""

    def could_swap(first: str, second: str) -> bool:
        return accepts(one.rule, second) and accepts(other.rule, first)

    asked = text_asked_by(one.rule), text_asked_by(other.rule)
    return could_swap(one.label, other.label) and not could_swap(*asked)


def _answer_to(condition: Condition, candidate: Candidate) -> _Answer | None:
    _, rule = kind_and_body(condition)
    if not (isinstance(rule, TextRule) and rule.accept.contains):
        return None
    if connection := candidate.claimed.get(condition.id):
        return _Answer(rule, connection, "arrow", connection.edge.label)
    role = condition.exists.name or condition.labelled.step or condition.frame_named.frame
    node = candidate.at.get(role)
    return _Answer(rule, node, node.kind, node.label) if node else None
