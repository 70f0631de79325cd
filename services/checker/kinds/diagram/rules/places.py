"""Conditions on where a step lies, in relation to others."""

from collections.abc import Iterator

from practonaut.kinds.diagram.board.relations import (
    is_in_the_way,
    lies_after,
    lies_beside,
    lies_between,
)
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, mistake
from practonaut.v1 import goal_pb2 as pb


def between(rule: pb.Between, candidate: Candidate) -> Iterator[RawMistake]:
    step, source, target = candidate.nodes((rule.step, rule.source, rule.target))
    if not lies_between(step.rect, source.rect, target.rect):
        yield mistake("wrong_order", "not_between", what=step, source=source, target=target)


def after(rule: pb.After, candidate: Candidate) -> Iterator[RawMistake]:
    step, anchor = candidate.nodes((rule.step, rule.anchor))
    if not lies_after(step.rect, anchor.rect):
        yield mistake("wrong_order", "not_after", what=step, anchor=anchor)
        return
    for other in candidate.graph.steps:
        if other.shape != "text" and is_in_the_way(other.rect, anchor.rect, step.rect):
            yield mistake("wrong_order", "in_the_way", what=step, anchor=anchor, other=other)
            return


def beside(rule: pb.Beside, candidate: Candidate) -> Iterator[RawMistake]:
    step, anchor = candidate.nodes((rule.step, rule.anchor))
    if not lies_beside(step.rect, anchor.rect, rule.side):
        yield mistake("wrong_order", f"not_{rule.side}", what=step, anchor=anchor)
