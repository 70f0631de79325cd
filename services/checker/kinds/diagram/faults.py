"""Finds the faults of any condition by its id, whether the goal's own or the guard."""

from collections.abc import Iterator

from practonaut.kinds.diagram.goals.cast import REST
from practonaut.services.checker.kinds.diagram.guard import faults_of_rest
from practonaut.services.checker.kinds.diagram.rules import faults_of
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene


def faults_under(condition: str, scene: Scene) -> Iterator[Fault]:
    if condition == REST:
        return faults_of_rest(scene)
    return faults_of(scene.case.by_id[condition], scene)
