"""Matches two drawings, as a person would read them, and finds what differs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from practonaut.kinds.diagram.authoring.tips import AT_A_STEP, StepsAtTips
from practonaut.kinds.diagram.board.geometry import Point, outline, route
from practonaut.kinds.diagram.board.graph import Edge, Graph, Node, graph_of
from practonaut.kinds.diagram.board.items import Items, of_kind
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.pairing import Role, pair
from practonaut.kinds.diagram.board.polylines import box_around
from practonaut.v1.board_pb2 import Step
from practonaut.v1.traits_pb2 import Traits

# A text so many pixels from an arrow may be its label.
BESIDE_AN_ARROW = 30


@dataclass
class Changes:
    """What differs between the start drawing and the goal drawing.

    A role is an id of the start drawing, or "@" and the id of something new in the goal's.
    """

    before: Graph
    after: Graph
    # What each start node has become, by role.
    became: dict[str, Node]
    role_of: dict[str, str]
    # The goal's arrows with roles at their ends, and the start arrow that each one was, if any.
    kept: list[tuple[Edge, Edge]]
    altered: list[tuple[Edge, Edge]]
    drawn: list[Edge]
    erased: list[Edge]
    # New arrows that only touch their steps, with the ids of those steps.
    attached: dict[str, tuple[str, str]]
    # The new text that stands for an arrow's label, by the arrow's id in the goal.
    captions: dict[str, Node]
    # Loose arrows and loops that were changed in some way. No condition can describe one.
    reworked: list[tuple[Edge, Edge]] = field(default_factory=list)

    @property
    def added(self) -> list[Node]:
        captions = {text.id for text in self.captions.values()}
        nodes = self.after.nodes.values()
        return [n for n in nodes if self.role_of[n.id] not in self.became and n.id not in captions]

    @property
    def removed(self) -> list[Node]:
        return [node for node in self.before.nodes.values() if node.id not in self.became]

    @property
    def pairs(self) -> Iterator[tuple[Node, Node]]:
        return (
            (node, self.became[id]) for id, node in self.before.nodes.items() if id in self.became
        )


def changes_between(start: Items, goal: Items, traits: Traits, *, by_id: bool) -> Changes:
    before = graph_of(start, plain=_parted_texts(start, goal, traits, by_id))
    after = graph_of(goal, start=before)
    became = _paired(before, after, traits, by_id)
    role_of = {id: f"@{id}" for id in after.nodes} | {
        node.id: role for role, node in became.items()
    }
    changes = Changes(
        before, after, became, role_of, [], [], [], list(before.edges.values()), {}, {}
    )
    changes.drawn = [_in_roles(edge, role_of) for edge in after.edges.values()]
    changes.kept = _take(changes, lambda edge: (_way(edge), edge.label, _loose_tips(edge)))
    if by_id:
        changes.reworked = _take(changes, lambda edge: not is_bound(edge) and edge.id)
    changes.reworked += _take(changes, lambda edge: not is_bound(edge) and _route(edge))
    changes.kept += _take(changes, lambda edge: (_way(edge), edge.label))
    _attach(changes)
    changes.reworked += _take(changes, lambda edge: not is_bound(edge), _is_akin)
    _find_captions(changes)
    changes.altered = _take(changes, lambda edge: is_bound(edge) and _way(edge))
    changes.altered += _take(changes, lambda edge: is_bound(edge) and edge.ends, _keeps_its_way)
    return changes


def is_bound(edge: Edge) -> bool:
    return bool(edge.source and edge.target and edge.source != edge.target)


def _parted_texts(start: Items, goal: Items, traits: Traits, by_id: bool) -> set[str]:
    """The labels of texts that leave their shape, or that arrows follow rather than the shape."""
    before = graph_of(start)
    named_before, named_after = before.captions, graph_of(goal, start=before).captions
    if not (named_before or named_after):
        return set()
    every = {comparable(step.label) for items in (start, goal) for step in of_kind(items, Step)}
    bare = graph_of(start, plain=every)
    became = _paired(bare, graph_of(goal, plain=every), traits, by_id)
    bound_to = {end for edge in bare.edges.values() for end in edge.ends}
    parted = set()
    for text in (step for step in bare.steps if step.shape == "text"):
        now = became.get(text.id)
        shape = became.get(named_before.get(text.id, ""))
        if now is None:
            parted |= {text.label} if shape and text.id in bound_to else set()
        elif named_after.get(now.id) != (shape and shape.id):
            parted |= (
                {text.label, now.label} if text.id in named_before or text.id in bound_to else set()
            )
        elif text.id in named_before and not shape:
            parted |= {text.label, now.label}
    return parted


def _paired(before: Graph, after: Graph, traits: Traits, by_id: bool) -> dict[str, Node]:
    known = {id: id for id in _same_by_id(before, after)} if by_id else {}
    roles = {id: Role(n, (n.label,), may_move=True) for id, n in before.nodes.items()}
    for edge in before.edges.values():
        if is_bound(edge):
            roles[edge.source].neighbours.append((">", edge.target))
            roles[edge.target].neighbours.append(("<", edge.source))
    found = pair(list(roles.values()), after, known)
    return {
        role: new for role, new in found.items() if _can_become(before.nodes[role], new, traits)
    }


def _same_by_id(before: Graph, after: Graph) -> Iterator[str]:
    """Programs number their elements, so an id may have passed to another step."""
    were, are = ({id: node.label for id, node in f.nodes.items()} for f in (before, after))
    old_labels, new_labels = {*were.values()}, {*are.values()}
    passed_on = {label for id, label in are.items() if were.get(id) != label}
    for id, old in before.nodes.items():
        if (new := after.nodes.get(id)) and new.kind == old.kind:
            renamed = old.label not in new_labels or (
                old.label not in passed_on and new.label not in old_labels
            )
            if renamed or old.label == new.label or old.rect == new.rect:
                yield id


def _can_become(old: Node, new: Node, traits: Traits) -> bool:
    """Whether the new node counts as the old one changed, and not as its replacement.

    A shape that no action makes always does, or the task would only ask to delete the old one.
    """
    family = {shape.name: shape.family for shape in traits.shapes}
    if new.kind == "step" and new.shape not in (*family, "image"):
        return True
    return family.get(old.shape, old.shape) == family.get(new.shape, new.shape)


def _in_roles(edge: Edge, role_of: dict[str, str]) -> Edge:
    return replace(edge, source=role_of.get(edge.source, ""), target=role_of.get(edge.target, ""))


def _way(edge: Edge) -> object:
    return (edge.source, edge.target) if edge.heads == "end" else (edge.ends, edge.heads)


def _keeps_its_way(old: Edge, new: Edge) -> bool:
    """A turned arrow is another arrow, and one that gains or loses a head is not."""
    return old.heads != new.heads and new.heads != "end"


def _loose_tips(edge: Edge) -> tuple[Point, ...]:
    return tuple((round(x), round(y)) for end, (x, y) in edge.tips if not end)


def _route(edge: Edge) -> tuple[Point, ...]:
    return tuple(sorted((round(x), round(y)) for x, y in edge.points))


def _is_akin(old: Edge, new: Edge) -> bool:
    """It keeps its label, a step, the place of an end, or its length and direction."""
    (a, b), (c, d) = ((edge.points[0], edge.points[-1]) for edge in (old, new))
    shifted = (b[0] + c[0] - a[0], b[1] + c[1] - a[1])
    return (
        (bool(old.label) and old.label == new.label)
        or bool(old.ends & new.ends - {""})
        or min(math.dist(a, c), math.dist(b, d), math.dist(shifted, d)) <= AT_A_STEP / 2
    )


def _take(
    changes: Changes,
    key: Callable[[Edge], object],
    fits: Callable[[Edge, Edge], bool] = lambda old, new: True,
) -> list[tuple[Edge, Edge]]:
    """Pairs up erased and drawn arrows that have the same key."""
    by_key = defaultdict(list)
    for old in changes.erased:
        by_key[key(old)].append(old)
    pairs = []
    for new in changes.drawn:
        if key(new) and (olds := [old for old in by_key[key(new)] if fits(old, new)]):
            old = min(
                olds, key=lambda o: (o.stroke != new.stroke, math.dist(o.points[0], new.points[0]))
            )
            by_key[key(new)].remove(old)
            pairs.append((old, new))
    olds_taken, news_taken = ({pair[side].id for pair in pairs} for side in (0, 1))
    changes.erased = [edge for edge in changes.erased if edge.id not in olds_taken]
    changes.drawn = [edge for edge in changes.drawn if edge.id not in news_taken]
    return pairs


def _attach(changes: Changes) -> None:
    """A start arrow that has come loose is not a new one, wherever it ends."""
    staying = {role: role for role in changes.became}
    olds = changes.before.edges.values()
    # The ends that had no step, or have none any more.
    tips = {point for edge in olds for end, point in edge.tips if end not in staying}
    remnants = {(_in_roles(edge, staying).ends, edge.label) for edge in changes.erased}
    steps_at = StepsAtTips(changes.after)
    for at, edge in enumerate(changes.drawn):
        own = changes.after.edges[edge.id]
        loose = [point for end, point in edge.tips if not end]
        were_there = all(
            any(math.dist(tip, point) <= AT_A_STEP / 2 for tip in tips) for point in loose
        )
        if were_there or (edge.ends, edge.label) in remnants:
            continue
        source, target = (
            end or next((step.id for step in steps_at(point)), "") for end, point in own.tips
        )
        if source and target and source != target:
            changes.attached[edge.id] = source, target
            changes.drawn[at] = _in_roles(
                replace(own, source=source, target=target), changes.role_of
            )
    changes.kept += _take(changes, lambda edge: is_bound(edge) and (_way(edge), edge.label))


def _find_captions(changes: Changes) -> None:
    attached_to = {end for edge in changes.drawn for end in edge.ends}
    texts = [n for n in changes.added if n.shape == "text" and f"@{n.id}" not in attached_to]
    bare = [
        edge
        for edge in (*changes.drawn, *(new for _, new in changes.kept))
        if is_bound(edge) and not edge.label
    ]
    for text in texts if bare else ():
        box = outline(text)
        free = (edge for edge in bare if edge.id not in changes.captions)
        near = [one for one in free if text.rect.touches(box_around(one.points), BESIDE_AN_ARROW)]
        distances = {edge.id: route(edge.points).distance(box) for edge in near}
        if distances and min(distances.values()) <= BESIDE_AN_ARROW:
            nearest = min(distances, key=distances.__getitem__)
            if not _is_nearer_to_another(text, nearest, distances[nearest], changes.after):
                changes.captions[nearest] = text


def _is_nearer_to_another(text: Node, arrow: str, distance: float, goal: Graph) -> bool:
    """Whether it lies at another arrow or in a step, where the checker takes it for no caption."""
    box = outline(text)
    others = (edge for edge in goal.edges.values() if edge.id != arrow)
    near = (edge for edge in others if text.rect.touches(box_around(edge.points), distance))
    around = (one.rect for one in goal.steps if one.id != text.id and one.shape == "rectangle")
    own = goal.edges[arrow]
    return any(route(edge.points).distance(box) < distance for edge in near) or any(
        rect.holds_centre_of(text.rect) and not any(map(rect.has, own.points)) for rect in around
    )
