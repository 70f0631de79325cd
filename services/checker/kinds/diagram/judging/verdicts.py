"""Judges a board by a case, once the case has shown that it can fail one."""

import threading
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from cachetools import LRUCache, cached

from practonaut import CHECKER_VERSION
from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.history.chain import world_hash
from practonaut.kinds.diagram.board.digests import board_hash
from practonaut.kinds.diagram.board.graph import Edge
from practonaut.kinds.diagram.board.items import Item, altered
from practonaut.kinds.diagram.goals.resolving import REST
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.history.replay import Replay
from practonaut.services.checker.kinds.diagram.judging.conditions import mistakes_under
from practonaut.services.checker.kinds.diagram.judging.optional import candidate_of
from practonaut.services.checker.kinds.diagram.judging.soundness import require_sound
from practonaut.services.checker.kinds.diagram.judging.tracing import add_trace
from practonaut.services.checker.kinds.diagram.matching.candidate import (
    Candidate,
    RawMistake,
    mistake,
)
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric
from practonaut.services.checker.kinds.diagram.parsers import read_file
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World


@cached(
    LRUCache(2 * limits.DOCUMENT_BYTES, lambda rubric: 2**19 + len(rubric.world.document)),
    key=world_hash,
    lock=threading.Lock(),
)
def trusted_rubric(world: World) -> Rubric:
    """Raises `BadInput` unless the start, an empty board and a wrong one all fail."""
    require_sound(world.goal, traits_of(world.app))
    rubric = whole = Rubric(world)
    if rubric.guard.optional:
        # This refuses a condition that names a step which is only optional.
        rubric.asking_for(frozenset())
        whole = rubric.asking_for(frozenset(one.id for one in rubric.guard.optional))
    start = Candidate(whole, rubric.start.items, rubric.start.looks)
    for condition in whole.conditions:
        if _is_met(condition.id, start) != condition.stays:
            flaw = (
                "must stay true, but is not true at the start"
                if condition.stays
                else 'is true at the start already. Remove it, or give it "stays": true'
            )
            raise BadInput(f'The condition "{condition.id}" {flaw}.')
    garbled = {id: _garbled(item) for id, item in rubric.start.items.items()}
    for name, items in ("An empty board", {}), ("A board with garbled labels", garbled):
        candidate = candidate_of(rubric, items, {})
        if all(_is_met(id, candidate) for id in (*(one.id for one in rubric.conditions), REST)):
            raise BadInput(f"{name} would meet the goal, so it cannot be trusted.")
    return rubric


def verdict_on_file(world: World, document: bytes, every_error: bool = False) -> Verdict:
    rubric = trusted_rubric(world)
    reading = rubric.start if document == world.document else read_file(world.app, document)
    candidate = candidate_of(rubric, reading.items, reading.looks)
    verdict, _ = _verdict(
        rubric, candidate, world.language, None if every_error else limits.ERRORS_NAMED
    )
    verdict.hash = board_hash(reading.items.values())
    verdict.notes.extend(reading.notes[: limits.ERRORS_NAMED])
    return verdict


def verdict_on_replay(replay: Replay, language: str, *, trace: bool) -> Verdict:
    candidate = candidate_of(replay.rubric, replay.items, replay.looks)
    verdict, mistakes = _verdict(
        replay.rubric, candidate, language or replay.rubric.world.language, limits.ERRORS_NAMED
    )
    verdict.revision, verdict.hash = replay.revision, replay.hash
    if trace:
        add_trace(verdict, mistakes, candidate, replay)
    return verdict


def _verdict(
    rubric: Rubric, candidate: Candidate, language: str, most_errors: int | None
) -> tuple[Verdict, list[RawMistake]]:
    """The verdict, and the fault behind each of its errors."""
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


def _is_met(id: str, candidate: Candidate) -> bool:
    return next(mistakes_under(id, candidate), None) is None


def _garbled(item: Item) -> Item:
    if isinstance(item, Arrow):
        return altered(item, source=item.target, target=item.source)
    return altered(item, label=f"{item.label[::-1]}?") if isinstance(item, Step) else item
