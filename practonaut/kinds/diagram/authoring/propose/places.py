"""Where a new step belongs: between the ends of an arrow that it parts, or as the prompt says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from practonaut.base.mentions import as_whole_words
from practonaut.kinds.diagram.authoring.changes import is_bound
from practonaut.kinds.diagram.authoring.proposal import Proposal
from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.relations import (
    SIDES,
    is_in_the_way,
    lies_after,
    lies_beside,
    lies_between,
)


def propose(proposal: Proposal, prompt: str) -> None:
    """It asks for no place that the author's own drawing does not show."""
    changes = proposal.changes
    steps = {
        role: step
        for step in changes.after.steps
        if (role := changes.role_of[step.id]) in proposal.nameable
    }
    new = {role: step for role, step in steps.items() if role not in changes.became}
    old = {role: step for role, step in steps.items() if role in changes.became}
    inserted = {}
    for role, source, target in _insertions(proposal, new, prompt):
        is_shown = {source, target} <= old.keys() and lies_between(
            new[role].rect, old[source].rect, old[target].rect
        )
        if is_shown and role not in inserted:
            step, source, target = map(proposal.name, (role, source, target))
            inserted[role] = proposal.ask("between", step=step, source=source, target=target)
    for word, anchor in _places_named(proposal, old, prompt):
        for role in _meant(proposal, new, anchor):
            names = {"step": proposal.name(role), "anchor": proposal.name(anchor)}
            if word != "after":
                if lies_beside(new[role].rect, old[anchor].rect, word):
                    proposal.ask("beside", side=word, **names)
            elif role not in inserted and _follows(new[role], old[anchor], changes.after.steps):
                proposal.ask("after", **names)


def _insertions(
    proposal: Proposal, new: Mapping[str, Node], prompt: str
) -> Iterator[tuple[str, str, str]]:
    """Each new step on a way that has replaced an arrow, with that arrow's ends."""
    onward, back = defaultdict(list), defaultdict(list)
    for edge in filter(is_bound, proposal.changes.drawn):
        onward[edge.source].append(edge.target)
        back[edge.target].append(edge.source)
    ways = [(edge.source, edge.target) for edge in proposal.changes.erased if is_bound(edge)]
    if re.search(rf"\b{proposal.say('place.between')}\b", prompt, re.IGNORECASE):
        ways += [(back[r][0], onward[r][0]) for r in new if len(back[r]) == len(onward[r]) == 1]
    for source, target in ways:
        on_the_way = _reached(source, onward, new) & _reached(target, back, new)
        yield from ((role, source, target) for role in sorted(on_the_way))


def _reached(start: str, next_of: Mapping[str, list[str]], new: Mapping[str, Node]) -> set[str]:
    """The new steps that can be reached by way of new steps alone."""
    reached = set[str]()
    frontier = [start]
    while frontier:
        found = {role for role in next_of[frontier.pop()] if role in new} - reached
        reached |= found
        frontier += found
    return reached


def _places_named(
    proposal: Proposal, old: Mapping[str, Node], prompt: str
) -> Iterator[tuple[str, str]]:
    """Each word of place in the prompt, with the step whose label follows it."""
    found = set()
    prompt = comparable(prompt).casefold()
    for word in "after", *SIDES:
        pattern = rf"\b(?:{proposal.say(f'place.{word}')}) {proposal.say('place.filler')}\W?"
        for match in re.finditer(pattern, prompt):
            rest = prompt[match.end() :]
            named = [r for r, s in old.items() if _starts_with(rest, s.label)]
            if named:
                found.add((word, max(named, key=lambda role: len(old[role].label))))
    yield from sorted(found)


def _starts_with(text: str, label: str) -> bool:
    """As whole words: "billing" does not start with the label "Bill"."""
    words = label.casefold().split()
    return bool(words and text.startswith(words[0]) and re.match(as_whole_words(words), text))


def _meant(proposal: Proposal, new: Mapping[str, Node], anchor: str) -> list[str]:
    """The new step that a word of place is about, if only one can be."""
    joined = {end for edge in proposal.changes.drawn if anchor in edge.ends for end in edge.ends}
    candidates = [role for role in new if role in joined] or list(new)
    return candidates if len(candidates) == 1 else []


def _follows(step: Node, anchor: Node, steps: list[Node]) -> bool:
    return lies_after(step.rect, anchor.rect) and not any(
        is_in_the_way(other.rect, anchor.rect, step.rect) for other in steps
    )
