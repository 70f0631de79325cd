"""Conditions on the graph that the arrows form. A two-headed arrow leads both ways."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.services.checker.kinds.diagram.guard.among_arrows import named
from practonaut.services.checker.kinds.diagram.guard.arrow_pairs import ends_on_tail, run_against
from practonaut.services.checker.kinds.diagram.guard.drawn_arrows import DrawnArrow
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, mistake
from practonaut.v1 import goal_pb2 as pb


def reachable(rule: pb.Reachable, candidate: Candidate) -> Iterator[RawMistake]:
    source = candidate.at[rule.source]
    exits = _exits(candidate)
    reached = {source.id}
    frontier = [source.id]
    while frontier:
        onward = {target for target, _ in exits[frontier.pop()]} - reached
        reached |= onward
        frontier += onward
    for step in candidate.nodes(rule.steps):
        if step.id not in reached:
            yield mistake("graph_rule", "unreachable", source=source, what=step)


def acyclic(rule: pb.Acyclic, candidate: Candidate) -> Iterator[RawMistake]:
    steps = {step.id: step for step in candidate.nodes(rule.steps)}
    exits = _exits(candidate)
    try:
        TopologicalSorter(
            {id: [to for to, _ in exits[id] if to in steps] for id in steps}
        ).prepare()
    except CycleError as cycle:
        yield mistake("graph_rule", "cycle", what=[steps[id] for id in cycle.args[1][:0:-1]])


def seeming_cycles(rule: pb.Acyclic, candidate: Candidate) -> Iterator[RawMistake]:
    """An arrow that runs back along another to its tail looks like a second head of that one."""
    steps = {step.id for step in candidate.nodes(rule.steps)}
    edges = (one for one in candidate.graph.edges.values() if one.ends <= steps)
    arrows = [DrawnArrow(edge, candidate.graph, candidate.rendering) for edge in edges]
    leaving = defaultdict(list)
    for arrow in arrows:
        leaving[arrow.edge.source].append(arrow)
    for back in arrows:
        for onward in leaving[back.edge.target]:
            if ends_on_tail(back, onward) and run_against(back, onward):
                what, other = (named(one.edge, candidate) for one in (back, onward))
                yield mistake("graph_rule", "seeming_cycle", what=what, other=other)


def degree(rule: pb.Degree, candidate: Candidate) -> Iterator[RawMistake]:
    exits = _exits(candidate)
    entries = defaultdict[str, int](int)
    for target, _ in (exit for leaving in exits.values() for exit in leaving):
        entries[target] += 1
    wanted_labels = sorted(map(comparable, rule.exit_labels))
    for step in candidate.nodes(rule.steps):
        labels = sorted(label for _, label in exits[step.id])
        if rule.shape in ("", step.shape) and (
            (rule.HasField("exits") and len(labels) != rule.exits)
            or (rule.HasField("entries") and entries[step.id] != rule.entries)
            or (wanted_labels and labels != wanted_labels)
        ):
            counts = {"exits": len(labels), "entries": entries[step.id]}
            shown = ", ".join(map(quoted, labels)) or "–"
            yield mistake("graph_rule", "wrong_degree", what=step, labels=shown, **counts)


def _exits(candidate: Candidate) -> dict[str, list[tuple[str, str]]]:
    """For each node's id, where its arrows lead and how they are labelled."""
    exits = defaultdict(list)
    for edge in candidate.graph.edges.values():
        if edge.source and edge.target and edge.heads != "none":
            exits[edge.source].append((edge.target, edge.label))
            if edge.heads == "both":
                exits[edge.target].append((edge.source, edge.label))
    return exits
