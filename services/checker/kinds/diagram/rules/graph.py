"""Conditions on the graph that the arrows form. A two-headed arrow leads both ways."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene, fault
from practonaut.v1 import goal_pb2 as pb


def reachable(rule: pb.Reachable, scene: Scene) -> Iterator[Fault]:
    source, exits = scene.at[rule.source], _exits(scene)
    reached, frontier = {source.id}, [source.id]
    while frontier:
        onward = {target for target, _ in exits[frontier.pop()]} - reached
        reached |= onward
        frontier += onward
    for step in scene.nodes(rule.steps):
        if step.id not in reached:
            yield fault("graph_rule", "unreachable", source=source, what=step)


def acyclic(rule: pb.Acyclic, scene: Scene) -> Iterator[Fault]:
    steps, exits = {step.id: step for step in scene.nodes(rule.steps)}, _exits(scene)
    try:
        TopologicalSorter(
            {id: [to for to, _ in exits[id] if to in steps] for id in steps}
        ).prepare()
    except CycleError as cycle:
        yield fault("graph_rule", "cycle", what=[steps[id] for id in cycle.args[1][:0:-1]])


def degree(rule: pb.Degree, scene: Scene) -> Iterator[Fault]:
    exits, entries = _exits(scene), defaultdict[str, int](int)
    for target, _ in (exit for leaving in exits.values() for exit in leaving):
        entries[target] += 1
    wanted_labels = sorted(map(comparable, rule.exit_labels))
    for step in scene.nodes(rule.steps):
        labels = sorted(label for _, label in exits[step.id])
        if rule.shape in ("", step.shape) and (
            (rule.HasField("exits") and len(labels) != rule.exits)
            or (rule.HasField("entries") and entries[step.id] != rule.entries)
            or (wanted_labels and labels != wanted_labels)
        ):
            counts = {"exits": len(labels), "entries": entries[step.id]}
            shown = ", ".join(map(quoted, labels)) or "–"
            yield fault("graph_rule", "wrong_degree", what=step, labels=shown, **counts)


def _exits(scene: Scene) -> dict[str, list[tuple[str, str]]]:
    """For each node's id, where its arrows lead and how they are labelled."""
    exits = defaultdict(list)
    for link in scene.figure.links.values():
        if link.source and link.target and link.heads != "none":
            exits[link.source].append((link.target, link.label))
            if link.heads == "both":
                exits[link.target].append((link.source, link.label))
    return exits
