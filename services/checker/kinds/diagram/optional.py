"""Finds the optional changes that were made on a board, so as to judge it as if asked for them."""

from collections.abc import Hashable, Mapping

from practonaut.kinds.diagram.board.figures import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.goals.optional import with_dependents
from practonaut.services.checker.kinds.diagram.case import Case
from practonaut.services.checker.kinds.diagram.rules import faults_of
from practonaut.services.checker.kinds.diagram.scene import Scene
from practonaut.v1.goal_pb2 import Condition


def scene_of(case: Case, items: Mapping[str, Item], looks: Mapping[str, Looks]) -> Scene:
    if not case.guard.optional:
        return Scene(case, items, looks)

    def without(ids: set[str]) -> Scene:
        left = made - with_dependents(case.cast, ids)
        return Scene(case.asking_for(left), items, looks)

    made = frozenset(one.id for one in case.guard.optional)
    scene = without(set())
    while True:
        unmet = _unmet(scene)
        missed = unmet - made
        # An optional step or arrow must not take the place of an equal one that is asked for.
        wanted = {_what_it_adds(case.by_id[id]) for id in missed} - {None}
        rivals = (o.id for o in case.guard.optional if o.id in made and _what_it_adds(o) in wanted)
        tries = (without({id}) for id in rivals if id not in unmet)
        if better := next((one for one in tries if _unmet(one) - made < missed), None):
            scene = better
        elif unmet & made:
            scene = without(unmet & made)
        else:
            return scene
        made = made.intersection(scene.case.by_id)


def _unmet(scene: Scene) -> set[str]:
    return {one.id for one in scene.case.conditions if next(faults_of(one, scene), None)}


def _what_it_adds(condition: Condition) -> Hashable:
    match condition.WhichOneof("kind"):
        case "exists":
            return "step", condition.exists.label
        case "frame_named":
            return "frame", condition.frame_named.name
        case "connected":
            return "arrow", frozenset((condition.connected.source, condition.connected.target))
        case _:
            return None
