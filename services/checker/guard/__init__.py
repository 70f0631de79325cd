"""The condition that every goal has: everything else stays as it was."""

from collections.abc import Iterator

from practonaut.services.checker.guard import arrows, legibility, nodes
from practonaut.services.checker.scene import Fault, Scene


def faults_of_rest(scene: Scene) -> Iterator[Fault]:
    yield from nodes.faults(scene)
    yield from arrows.faults(scene)
    yield from legibility.faults(scene)
