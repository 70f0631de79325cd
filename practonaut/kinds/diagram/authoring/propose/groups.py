"""Groups that are made or dissolved."""

from practonaut.kinds.diagram.authoring.proposal import Phase, Proposal, Ref
from practonaut.kinds.diagram.board.graph import Graph

Members = frozenset[str]


def propose(proposal: Proposal) -> None:
    changes = proposal.changes
    if not proposal.offers("group_steps"):
        return
    stayers = frozenset(changes.became)
    before = _of_steps(changes.before, {id: id for id in changes.before.nodes})
    after = {
        members & proposal.nameable
        for members in _of_steps(changes.after, changes.role_of).values()
    }
    were, are = ({members & stayers for members in groups} for groups in (before.values(), after))
    locked = {node.id for node in changes.before.steps if node.locked}
    # A group that only gains or loses steps which come or go is the same group.
    made = [
        m
        for m in after
        if len(m) > 1 and not m & locked and not (len(m & stayers) > 1 and m & stayers in were)
    ]
    for group, members in before.items():
        if len(members & stayers) > 1 and members & stayers not in are and not members & locked:
            id = proposal.ask("not_grouped", steps=[*map(proposal.name, sorted(members))])
            proposal.plan(Phase.UNGROUP, id, "ungroup", id=f"#{group}")
    regrouped = []
    for members in sorted(made, key=lambda one: (len(one), sorted(one))):
        id = proposal.ask("grouped", steps=[*map(proposal.name, sorted(members))])
        regrouped.append((members, id))
        # A new group is always the outermost, so those around it are dissolved and made again.
        for group, outer in list(before.items()):
            if outer & members and not outer <= members and outer & stayers in are:
                proposal.plan(Phase.UNGROUP, id, "ungroup", id=f"#{group}")
                if len(again := before.pop(group) & stayers | members) > len(members):
                    regrouped.append((again, id))
    for members, id in sorted(dict(regrouped).items(), key=lambda one: len(one[0])):
        proposal.plan(Phase.GROUP, id, "group_steps", ids=[*map(Ref, sorted(members))])


def _of_steps(graph: Graph, role_of: dict[str, str]) -> dict[str, Members]:
    return {
        group: frozenset(role_of[id] for id in members if graph.nodes[id].kind == "step")
        for group, members in graph.groups.items()
    }
