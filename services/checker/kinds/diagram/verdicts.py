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
from practonaut.kinds.diagram.board.figures import Link
from practonaut.kinds.diagram.board.items import Item, altered
from practonaut.kinds.diagram.goals.cast import REST
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.case import Case
from practonaut.services.checker.kinds.diagram.faults import faults_under
from practonaut.services.checker.kinds.diagram.optional import scene_of
from practonaut.services.checker.kinds.diagram.parsers import read_file
from practonaut.services.checker.kinds.diagram.replay import Replay
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene, fault
from practonaut.services.checker.kinds.diagram.soundness import require_sound
from practonaut.services.checker.kinds.diagram.tracing import add_trace
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World


@cached(
    LRUCache(2 * limits.DOCUMENT_BYTES, lambda case: 2**19 + len(case.world.document)),
    key=world_hash,
    lock=threading.Lock(),
)
def trusted_case(world: World) -> Case:
    """Raises `BadInput` unless the start, an empty board and a wrong one all fail."""
    require_sound(world.goal, traits_of(world.app))
    case = whole = Case(world)
    if case.guard.optional:
        # This refuses a condition that names a step which is only optional.
        case.asking_for(frozenset())
        whole = case.asking_for(frozenset(one.id for one in case.guard.optional))
    start = Scene(whole, case.start.items, case.start.looks)
    for condition in whole.conditions:
        if _is_met(condition.id, start) != condition.stays:
            flaw = (
                "must stay true, but is not true at the start"
                if condition.stays
                else 'is true at the start already. Remove it, or give it "stays": true'
            )
            raise BadInput(f'The condition "{condition.id}" {flaw}.')
    garbled = {id: _garbled(item) for id, item in case.start.items.items()}
    for name, items in ("An empty board", {}), ("A board with garbled labels", garbled):
        scene = scene_of(case, items, {})
        if all(_is_met(id, scene) for id in (*(one.id for one in case.conditions), REST)):
            raise BadInput(f"{name} would meet the goal, so it cannot be trusted.")
    return case


def verdict_on_file(world: World, document: bytes, every_error: bool = False) -> Verdict:
    case = trusted_case(world)
    reading = case.start if document == world.document else read_file(world.app, document)
    scene = scene_of(case, reading.items, reading.looks)
    verdict, _ = _verdict(case, scene, world.language, None if every_error else limits.ERRORS_NAMED)
    verdict.hash = board_hash(reading.items.values())
    verdict.notes.extend(reading.notes[: limits.ERRORS_NAMED])
    return verdict


def verdict_on_replay(replay: Replay, language: str, *, trace: bool) -> Verdict:
    scene = scene_of(replay.case, replay.items, replay.looks)
    verdict, faults = _verdict(
        replay.case, scene, language or replay.case.world.language, limits.ERRORS_NAMED
    )
    verdict.revision, verdict.hash = replay.revision, replay.hash
    if trace:
        add_trace(verdict, faults, scene, replay)
    return verdict


def _verdict(
    case: Case, scene: Scene, language: str, most_errors: int | None
) -> tuple[Verdict, list[Fault]]:
    """The verdict, and the fault behind each of its errors."""
    verdict = Verdict(conditions=case.findings(language), checker_version=CHECKER_VERSION)
    faults = {
        one.id: list(islice(faults_under(one.id, scene), most_errors)) for one in verdict.conditions
    }
    for finding in verdict.conditions:
        finding.met = not faults[finding.id]
    verdict.passed = all(finding.met for finding in verdict.conditions)
    gains = [finding.met for finding in verdict.conditions if not finding.stays]
    if all(finding.met for finding in verdict.conditions if finding.stays):
        verdict.progress = sum(gains) / len(gains)
        if not any(gains) and _looks_untouched(scene):
            faults = {"": [fault("nothing_done")]} | faults
    told: dict[tuple[str, ...], Fault] = {}
    for id, found in faults.items():
        for one in found:
            mistake = scene.worded(one, id, language)
            if (key := (mistake.text, *mistake.ids)) not in told:
                told[key] = one
                verdict.errors.append(mistake)
    return verdict, list(told.values())


def _looks_untouched(scene: Scene) -> bool:
    start = scene.case.figure

    def wording(links: Iterable[Link]) -> Counter[object]:
        return Counter((link.label, *sorted(link.looks.items())) for link in links)

    return wording(scene.figure.links.values()) == wording(start.links.values()) and all(
        (now := scene.at.get(role))
        and (now.rect, now.label, now.shape, now.stroke, now.fill, now.looks, len(now.groups))
        == (was.rect, was.label, was.shape, was.stroke, was.fill, was.looks, len(was.groups))
        for role, was in start.nodes.items()
    )


def _is_met(id: str, scene: Scene) -> bool:
    return next(faults_under(id, scene), None) is None


def _garbled(item: Item) -> Item:
    if isinstance(item, Arrow):
        return altered(item, source=item.target, target=item.source)
    return altered(item, label=f"{item.label[::-1]}?") if isinstance(item, Step) else item
