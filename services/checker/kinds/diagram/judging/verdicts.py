"""Judges a board by a rubric: which conditions it meets, and what its mistakes are."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from practonaut import CHECKER_VERSION
from practonaut.base import limits
from practonaut.kinds.diagram.board.digests import board_hash
from practonaut.kinds.diagram.board.graph import Edge
from practonaut.services.checker.kinds.diagram.history.replay import BoardReplay
from practonaut.services.checker.kinds.diagram.judging.conditions import mistakes_under
from practonaut.services.checker.kinds.diagram.judging.optional import candidate_of
from practonaut.services.checker.kinds.diagram.judging.tracing import add_trace
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, mistake
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric
from practonaut.services.checker.kinds.diagram.parsers import read_file
from practonaut.v1.verdict_pb2 import Verdict


def verdict_on_file(rubric: Rubric, document: bytes, *, every_error: bool) -> Verdict:
    world = rubric.world
    reading = rubric.start if document == world.document else read_file(world.app, document)
    candidate = candidate_of(rubric, reading.items, reading.looks)
    verdict, _ = _verdict(
        rubric, candidate, world.language, None if every_error else limits.ERRORS_NAMED
    )
    verdict.hash = board_hash(reading.items.values())
    verdict.notes.extend(reading.notes[: limits.ERRORS_NAMED])
    return verdict


def verdict_on_replay(replay: BoardReplay, language: str, *, trace: bool) -> Verdict:
    candidate = candidate_of(replay.rubric, replay.items, replay.looks)
    verdict, mistakes = _verdict(
        replay.rubric, candidate, language or replay.rubric.world.language, limits.ERRORS_NAMED
    )
    verdict.revision = replay.revision
    verdict.hash = replay.hash
    if trace:
        add_trace(verdict, mistakes, candidate, replay)
    return verdict


def _verdict(
    rubric: Rubric, candidate: Candidate, language: str, most_errors: int | None
) -> tuple[Verdict, list[RawMistake]]:
    """The verdict, and the mistake behind each of its errors."""
    verdict = Verdict(conditions=rubric.findings(language), checker_version=CHECKER_VERSION)
    mistakes = {
        one.id: list(islice(mistakes_under(one.id, candidate), most_errors))
        for one in verdict.conditions
    }
    for finding in verdict.conditions:
        finding.met = not mistakes[finding.id]
    verdict.passed = all(finding.met for finding in verdict.conditions)
    gains = [finding.met for finding in verdict.conditions if not finding.stays]
    if all(finding.met for finding in verdict.conditions if finding.stays):
        verdict.progress = sum(gains) / len(gains)
        if not any(gains) and _looks_untouched(candidate):
            mistakes = {"": [mistake("nothing_done")]} | mistakes
    verdict.score = verdict.progress
    told: dict[tuple[str, ...], RawMistake] = {}
    for id, found in mistakes.items():
        for one in found:
            worded = candidate.worded(one, id, language)
            if (key := (worded.text, *worded.ids)) not in told:
                told[key] = one
                verdict.errors.append(worded)
    return verdict, list(told.values())


def _looks_untouched(candidate: Candidate) -> bool:
    start = candidate.rubric.graph

    def wording(edges: Iterable[Edge]) -> Counter[object]:
        return Counter((edge.label, *sorted(edge.looks.items())) for edge in edges)

    return wording(candidate.graph.edges.values()) == wording(start.edges.values()) and all(
        (now := candidate.at.get(role))
        and (now.rect, now.label, now.shape, now.stroke, now.fill, now.looks, len(now.groups))
        == (was.rect, was.label, was.shape, was.stroke, was.fill, was.looks, len(was.groups))
        for role, was in start.nodes.items()
    )
