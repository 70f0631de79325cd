"""Arrows that come, go or change."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from practonaut.kinds.diagram.authoring.changes import is_bound
from practonaut.kinds.diagram.authoring.proposal import Phase, Proposal, Ref
from practonaut.kinds.diagram.authoring.propose import details
from practonaut.kinds.diagram.authoring.propose.steps import colour_changes
from practonaut.kinds.diagram.board.figures import Link


def propose(proposal: Proposal) -> None:
    arrows = _Arrows(proposal)
    arrows.propose_altered()
    arrows.propose_drawn()
    arrows.propose_erased()


class _Arrows:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self._changes = changes = proposal.changes
        self._erased = [link for link in changes.erased if not link.locked]
        self._gone = {node.id for node in changes.removed}
        self._after = [*changes.drawn, *(new for _, new in (*changes.kept, *changes.altered))]
        self._between = Counter(link.ends for link in self._after)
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
        proposal, changes, steady = self._proposal, self._changes, []
        touched = {link.ends for link in changes.drawn}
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
        for link in (link for link in steady if link.ends in touched):
            branching = details.branching_of(proposal.start, link)
            proposal.ask("connected", stays=True, label=link.label, **self._way(link), **branching)

    def propose_drawn(self) -> None:
        proposal = self._proposal
        for link in filter(self._can_name, self._changes.drawn):
            label, style = self._label(link), colour_changes(proposal, None, link, "stroke")
            branching = details.branching_changes(proposal, None, link)
            id = self._ask(link, style.get("stroke"), says_label=bool(label), **branching)
            if not self._reconnect(link, label, id):
                heads = None if link.heads == "end" else link.heads
                ends = {"from": Ref(link.source), "to": Ref(link.target)}
                role = f"@{link.id}"
                proposal.plan(
                    Phase.ARROWS, id, "connect", role, label=label or None, heads=heads, **ends
                )
                if style:
                    proposal.plan(Phase.ARROWS, id, "set_style", id=Ref(role), **style)
                details.plan_branching(proposal, id, role, link, branching)

    def propose_erased(self) -> None:
        proposal, barred = self._proposal, dict[tuple[str, str], str]()
        orphans = [link for link in self._erased if link.ends & self._gone]
        for link in (link for link in self._erased if not link.ends & self._gone):
            way = link.source, link.target
            if self._can_name(link) and not self._still_leads(*way):
                names = {"source": proposal.name(link.source), "target": proposal.name(link.target)}
                id = barred[way] = barred.get(way) or proposal.ask("not_connected", **names)
            else:
                id = proposal.ask("absent", arrow=f"#{link.id}")
            if link.id not in self._moved:
                phase = Phase.ARRANGE if link.ends & self._entering else Phase.DELETE
                proposal.plan(phase, id, "disconnect", id=Ref(link.id))
        if not proposal.traits.arrows_need_both_ends:
            for link in self._deleted(orphans):
                id = proposal.ask("absent", arrow=f"#{link.id}")
                if link.id not in self._moved:
                    proposal.plan(Phase.ARROWS, id, "disconnect", id=Ref(link.id))

    def _deleted(self, orphans: list[Link]) -> Iterator[Link]:
        """Of the arrows whose step is gone, those that the author did not leave lying loose."""
        changes = self._changes
        loose = (*changes.drawn, *(new for _, new in changes.reworked))
        left = Counter((link.ends, link.label) for link in loose if "" in link.ends)
        for link in sorted(orphans, key=lambda link: link.id not in changes.after.links):
            remnant = frozenset("" if end in self._gone else end for end in link.ends), link.label
            if left[remnant]:
                left[remnant] -= 1
            else:
                yield link

    def _ask(self, link: Link, stroke: str | None, *, says_label: bool, **more: Any) -> str:
        body: dict[str, Any] = self._way(link) | {"stroke": stroke} | more
        if says_label or self._between[link.ends] > 1:
            body["label"] = self._label(link)
        if caption := self._changes.captions.get(link.id):
            body["caption"] = True
            self._proposal.note("caption", caption)
        return self._proposal.ask("connected", **body)

    def _reconnect(self, link: Link, label: str, condition: str) -> bool:
        """Plans to move one end of an arrow that has to go anyway, if there is one."""
        for old in self._erased:
            alike = (old.label, old.heads, old.stroke) == (label, link.heads, link.stroke)
            alike = alike and self._keeps_its_branching(old, link)
            is_free = old.id not in self._moved and len(old.ends) == 2 and old.ends != link.ends
            is_free = is_free and not old.ends & self._entering
            if alike and is_free and (old.source == link.source or old.target == link.target):
                end, target = (
                    ("end", link.target) if old.source == link.source else ("start", link.source)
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

    def _keeps_its_branching(self, old: Link, new: Link) -> bool:
        """A flow that gets another source may lose its condition, and is no default there."""
        was = details.branching_of(self._proposal.start, old)
        now = details.branching_of(self._proposal.goal, new)
        return was == now and (not was or old.source == new.source)

    def _still_leads(self, source: str, target: str) -> bool:
        between = (link for link in self._after if link.ends == {source, target})
        return any(link.heads != "end" or link.source == source for link in between)

    def _can_name(self, link: Link) -> bool:
        """Whether an action could draw it."""
        start = self._changes.before.nodes
        fixed = any(
            end in start and (start[end].locked or start[end].kind != "step") for end in link.ends
        )
        return is_bound(link) and link.ends <= self._proposal.cast and not fixed

    def _label(self, link: Link) -> str:
        return self._changes.captions.get(link.id, link).label

    def _way(self, link: Link) -> dict[str, Any]:
        name = self._proposal.name
        heads = "" if link.heads == "end" else link.heads
        return {"source": name(link.source), "target": name(link.target), "heads": heads}
