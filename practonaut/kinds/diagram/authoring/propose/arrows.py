"""Arrows that come, go or change."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from practonaut.kinds.diagram.authoring.changes import is_bound
from practonaut.kinds.diagram.authoring.proposal import Phase, Proposal, Ref
from practonaut.kinds.diagram.authoring.propose import details
from practonaut.kinds.diagram.authoring.propose.steps import colour_changes
from practonaut.kinds.diagram.board.graph import Edge


def propose(proposal: Proposal) -> None:
    arrows = _Arrows(proposal)
    arrows.propose_altered()
    arrows.propose_drawn()
    arrows.propose_erased()


class _Arrows:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self._changes = changes = proposal.changes
        self._erased = [edge for edge in changes.erased if not edge.locked]
        self._gone = {node.id for node in changes.removed}
        self._after = [*changes.drawn, *(new for _, new in (*changes.kept, *changes.altered))]
        self._between = Counter(edge.ends for edge in self._after)
        # The arrows that a reference moves, in place of deleting them.
        self._moved: set[str] = set()
        # These get into a sub-process, which they can only without their flows.
        self._entering = {
            old.id
            for old, new in changes.pairs
            if details.changes_holder(proposal, old, new)
            and not details.is_on_border(proposal, new)
        }

    def propose_altered(self) -> None:
        proposal = self._proposal
        changes = self._changes
        steady = []
        touched = {edge.ends for edge in changes.drawn}
        for old, new in (*changes.kept, *changes.altered):
            label = self._label(new)
            style = colour_changes(proposal, old, new, "stroke")
            style |= {"heads": new.heads} if old.heads != new.heads else {}
            if old.locked or not self._can_name(new):
                continue
            branching = details.branching_changes(proposal, old, new)
            if label == old.label and not style and not branching:
                steady.append(old)
                continue
            touched.add(new.ends)
            id = self._ask(new, style.get("stroke"), says_label=label != old.label, **branching)
            details.plan_branching(proposal, id, old.id, new, branching)
            if label != old.label:
                proposal.plan(Phase.ARROWS, id, "label_arrow", id=Ref(old.id), label=label)
            if style:
                proposal.plan(Phase.ARROWS, id, "set_style", id=Ref(old.id), **style)
        # One that stays beside a new or changed arrow must be named, or it is taken for that.
        for edge in (edge for edge in steady if edge.ends in touched):
            branching = details.branching_of(proposal.start, edge)
            proposal.ask("connected", stays=True, label=edge.label, **self._way(edge), **branching)

    def propose_drawn(self) -> None:
        proposal = self._proposal
        for edge in filter(self._can_name, self._changes.drawn):
            label = self._label(edge)
            style = colour_changes(proposal, None, edge, "stroke")
            branching = details.branching_changes(proposal, None, edge)
            id = self._ask(edge, style.get("stroke"), says_label=bool(label), **branching)
            if not self._reconnect(edge, label, id):
                heads = None if edge.heads == "end" else edge.heads
                ends = {"from": Ref(edge.source), "to": Ref(edge.target)}
                role = f"@{edge.id}"
                proposal.plan(
                    Phase.ARROWS, id, "connect", role, label=label or None, heads=heads, **ends
                )
                if style:
                    proposal.plan(Phase.ARROWS, id, "set_style", id=Ref(role), **style)
                details.plan_branching(proposal, id, role, edge, branching)

    def propose_erased(self) -> None:
        proposal = self._proposal
        barred = dict[tuple[str, str], str]()
        orphans = [edge for edge in self._erased if edge.ends & self._gone]
        for edge in (edge for edge in self._erased if not edge.ends & self._gone):
            way = edge.source, edge.target
            if self._can_name(edge) and not self._still_leads(*way):
                names = {"source": proposal.name(edge.source), "target": proposal.name(edge.target)}
                id = barred[way] = barred.get(way) or proposal.ask("not_connected", **names)
            else:
                id = proposal.ask("absent", arrow=f"#{edge.id}")
            if edge.id not in self._moved:
                phase = Phase.ARRANGE if edge.ends & self._entering else Phase.DELETE
                proposal.plan(phase, id, "disconnect", id=Ref(edge.id))
        if not proposal.traits.arrows_need_both_ends:
            for edge in self._deleted(orphans):
                id = proposal.ask("absent", arrow=f"#{edge.id}")
                if edge.id not in self._moved:
                    proposal.plan(Phase.ARROWS, id, "disconnect", id=Ref(edge.id))

    def _deleted(self, orphans: list[Edge]) -> Iterator[Edge]:
        """Of the arrows whose step is gone, those that the author did not leave lying loose."""
        changes = self._changes
        loose = (*changes.drawn, *(new for _, new in changes.reworked))
        left = Counter((edge.ends, edge.label) for edge in loose if "" in edge.ends)
        for edge in sorted(orphans, key=lambda edge: edge.id not in changes.after.edges):
            remnant = frozenset("" if end in self._gone else end for end in edge.ends), edge.label
            if left[remnant]:
                left[remnant] -= 1
            else:
                yield edge

    def _ask(self, edge: Edge, stroke: str | None, *, says_label: bool, **more: Any) -> str:
        body: dict[str, Any] = self._way(edge) | {"stroke": stroke} | more
        if says_label or self._between[edge.ends] > 1:
            body["label"] = self._label(edge)
        if caption := self._changes.captions.get(edge.id):
            body["caption"] = True
            self._proposal.note("caption", caption)
        return self._proposal.ask("connected", **body)

    def _reconnect(self, edge: Edge, label: str, condition: str) -> bool:
        """Plans to move one end of an arrow that has to go anyway, if there is one."""
        for old in self._erased:
            alike = (old.label, old.heads, old.stroke) == (label, edge.heads, edge.stroke)
            alike = alike and self._keeps_its_branching(old, edge)
            is_free = old.id not in self._moved and len(old.ends) == 2 and old.ends != edge.ends
            is_free = is_free and not old.ends & self._entering
            if alike and is_free and (old.source == edge.source or old.target == edge.target):
                end, target = (
                    ("end", edge.target) if old.source == edge.source else ("start", edge.source)
                )
                self._moved.add(old.id)
                self._proposal.plan(
                    Phase.ARROWS,
                    condition,
                    "reconnect_end",
                    id=Ref(old.id),
                    end=end,
                    target=Ref(target),
                )
                return True
        return False

    def _keeps_its_branching(self, old: Edge, new: Edge) -> bool:
        """A flow that gets another source may lose its condition, and is no default there."""
        was = details.branching_of(self._proposal.start, old)
        now = details.branching_of(self._proposal.goal, new)
        return was == now and (not was or old.source == new.source)

    def _still_leads(self, source: str, target: str) -> bool:
        between = (edge for edge in self._after if edge.ends == {source, target})
        return any(edge.heads != "end" or edge.source == source for edge in between)

    def _can_name(self, edge: Edge) -> bool:
        """Whether an action could draw it."""
        start = self._changes.before.nodes
        fixed = any(
            end in start and (start[end].locked or start[end].kind != "step") for end in edge.ends
        )
        return is_bound(edge) and edge.ends <= self._proposal.nameable and not fixed

    def _label(self, edge: Edge) -> str:
        return self._changes.captions.get(edge.id, edge).label

    def _way(self, edge: Edge) -> dict[str, Any]:
        name = self._proposal.name
        heads = "" if edge.heads == "end" else edge.heads
        return {"source": name(edge.source), "target": name(edge.target), "heads": heads}
