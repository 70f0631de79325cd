"""The condition that every goal has: everything else stays as it was, and all of it is legible."""

from collections.abc import Iterator
from itertools import chain, islice

from practonaut.services.checker.kinds.diagram.guard import (
    arrows,
    fields,
    labels,
    nodes,
    placement,
    routes,
    visibility,
)
from practonaut.services.checker.kinds.diagram.guard.subjects import subjects_of
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene


def faults_of_rest(scene: Scene) -> Iterator[Fault]:
    """A change often spoils the picture too. Then only the change is told."""
    told = set()
    for guard in nodes.faults, fields.of_document, arrows.faults, placement.faults:
        for fault in guard(scene):
            told.add(id(fault.values.get("what")))
            yield fault
    for subject in subjects_of(scene):
        if id(subject.what) not in told:
            yield from routes.faults(subject, scene)
            seen = chain(labels.faults(subject, scene), visibility.faults(subject, scene))
            yield from islice(seen, 1)
