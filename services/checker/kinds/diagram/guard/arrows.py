"""Guards arrows. One that was drawn again, between the same steps, is the same arrow."""

from collections.abc import Callable, Iterable, Iterator

from practonaut.services.checker.kinds.diagram.edges import Edge, by_ends
from practonaut.services.checker.kinds.diagram.guard import fields
from practonaut.services.checker.kinds.diagram.guard.nodes import changed
from practonaut.services.checker.kinds.diagram.guard.routes import is_bent
from practonaut.services.checker.kinds.diagram.guard.subjects import Subject
from practonaut.services.checker.kinds.diagram.scene import Fault, Role, Scene, fault


def faults(scene: Scene) -> Iterator[Fault]:
    case = scene.case
    answering = {scene.claimed[one.id] for one in case.arrows.new if one.id in scene.claimed}
    for one in case.arrows.new:
        before, after = case.arrows.altered.get(one.id), scene.claimed.get(one.id)
        asked = {field.name for field, _ in one.connected.ListFields()}
        if before and after:
            # An arrow that is asked for with heads keeps the kind of those that it has.
            yield from _changes(before, after, asked - {"heads"}, scene)
        elif after:
            yield from _flaws_of_new(after, asked, scene)
    pool = _Pool([edge for edge in scene.edges if edge not in answering])
    lost = pool.take_each(case.arrows.kept, lambda a, b: a.runs_like(b) and _is_same(a, b, scene))
    for edge in (*case.arrows.optional, *_still_to_change(scene)):
        if remnant := pool.take_remnant(edge, scene):
            yield from _changes(edge, remnant, _branching_asked_of(edge, scene), scene)
    if case.guard.arrow_edits:
        yield from _too_many_edits(lost, pool.rest, scene)
    else:
        yield from _lost_and_found(lost, pool, scene)
    if case.guard.straight_arrows:
        yield from (changed(edge, "route") for edge in scene.edges if is_bent(edge.link))


class _Pool:
    """The arrows of the board that nothing accounts for yet."""

    def __init__(self, edges: list[Edge]) -> None:
        self._between = by_ends(edges)

    @property
    def rest(self) -> list[Edge]:
        return [edge for edges in self._between.values() for edge in edges]

    def take(self, like: Edge, fits: Callable[[Edge, Edge], bool]) -> Edge | None:
        edges = self._between.get(like.ends, [])
        for at, edge in enumerate(edges):
            if fits(like, edge):
                return edges.pop(at)
        return None

    def take_each(self, wanted: list[Edge], fits: Callable[[Edge, Edge], bool]) -> list[Edge]:
        """Gives those that it has nothing for."""
        return [edge for edge in wanted if not self.take(edge, fits)]

    def take_remnant(self, edge: Edge, scene: Scene) -> Edge | None:
        """The arrow as it was, but loose where its step is gone."""
        source, target = (end if end in scene.at else "" for end in (edge.source, edge.target))
        return self.take(
            Edge(edge.link, source, target),
            lambda a, b: b.leads(source, target) and a.link.label == b.link.label,
        )


def _still_to_change(scene: Scene) -> list[Edge]:
    """Arrows that should have gone or changed. Their conditions say so if they have not."""
    expected = scene.case.arrows
    accounted = {*expected.kept, *expected.optional}
    accounted |= {edge for id, edge in expected.altered.items() if id in scene.claimed}
    return [e for edges in expected.at_start.values() for e in edges if e not in accounted]


def _branching_asked_of(edge: Edge, scene: Scene) -> set[str]:
    """If a flow has the wrong condition, the goal's own condition says so."""
    case = scene.case
    rules = (case.by_id[id].connected for id, old in case.arrows.altered.items() if old is edge)
    return {name for rule in rules for name in ("condition", "is_default") if rule.HasField(name)}


def _flaws_of_new(edge: Edge, asked: set[str], scene: Scene) -> Iterator[Fault]:
    yield from _fields_of_new(edge, asked, scene)
    if edge.link.label and "label" not in asked and not _may_be_labelled(edge, scene):
        yield fault("wrong_label", "unasked_label", what=edge)


def _fields_of_new(
    edge: Edge, asked: set[str], scene: Scene, lost: Iterable[Edge] = ()
) -> Iterator[Fault]:
    """An arrow that was turned round, or led to another step, brings its old fields along."""
    case = scene.case
    subject = Subject(edge, None, asked | case.free_for_new, is_nameless=True)
    if faults := list(fields.of_new(subject, case)):
        olds = (*case.arrows.optional, *_still_to_change(scene), *lost)
        kin = (old for old in olds if old.ends & edge.ends)
        if not any(edge.link.looks.items() <= old.link.looks.items() for old in kin):
            yield from faults


def _may_be_labelled(edge: Edge, scene: Scene) -> bool:
    """A rule may call for labels, and an arrow may keep that of one which it replaces."""
    case = scene.case
    if any(one.degree.exit_labels for one in case.conditions):
        return True
    if any("label" in freedom.aspects and not freedom.of for freedom in case.guard.free):
        return True
    replaced = (*case.arrows.optional, *_still_to_change(scene))
    return any(old.link.label == edge.link.label for old in replaced)


def _is_same(before: Edge, after: Edge, scene: Scene) -> bool:
    return before.link == after.link or not any(_changes(before, after, set(), scene))


def _changes(before: Edge, after: Edge, asked: set[str], scene: Scene) -> Iterator[Fault]:
    old, new = before.link, after.link
    free = asked | scene.case.free[old.id] | ({"heads"} if old.heads != new.heads else set())
    differs = {
        "label": old.label != new.label,
        "stroke": not scene.case.palette.same(new.stroke, old.stroke, "stroke"),
        "looks": old.locked != new.locked,
    }
    for aspect, is_different in differs.items():
        if is_different and aspect not in free:
            yield changed(after, aspect)
    # Fields follow these aspects, and one mistake should be told once.
    free |= {aspect for aspect in ("label", "stroke") if differs[aspect]}
    if asked:
        free |= scene.case.free_for_new
    subject = Subject(after, old, free, is_nameless=bool(asked))
    is_turned_round = before.source != after.source and before.source == after.target
    yield from fields.of_kept(subject, scene.case, is_turned_round=is_turned_round)


def _lost_and_found(lost: list[Edge], pool: _Pool, scene: Scene) -> Iterator[Fault]:
    for before in lost:
        any_label = not before.is_loose or "label" in scene.case.free[before.link.id]
        after = (
            pool.take(before, Edge.runs_like)
            or pool.take(before, lambda a, b: a.link.label == b.link.label)
            or (pool.take(before, lambda a, b: True) if any_label else None)
        )
        if after is None:
            if before.ends - {""} <= scene.at.keys():
                yield Fault("missing_arrow", "gone", {"what": Role(before.link.id)}, "presence")
            else:
                pool.take_remnant(before, scene)
            continue
        if not after.leads(before.source, before.target):
            source, target = Role(before.source), Role(before.target)
            yield fault("reversed_arrow", what=after, source=source, target=target)
        elif not before.runs_like(after):
            aspect = "place" if before.link.heads == after.link.heads else "style"
            if aspect not in scene.case.free[before.link.id]:
                yield changed(after, aspect)
        yield from _changes(before, after, set(), scene)
    spare = sum(extra.kind == "arrow" for extra in scene.case.guard.extras)
    for edge in pool.rest:
        is_odd = edge.is_loose or len(edge.ends) == 1 or not _joins_steps(edge, scene)
        if is_odd and spare:
            spare -= 1
            yield from _fields_of_new(edge, set(), scene)
        else:
            yield fault("loose_arrow" if edge.is_loose else "extra_arrow", what=edge)


def _joins_steps(edge: Edge, scene: Scene) -> bool:
    """Whether an action could have drawn it."""
    ends = [scene.node(end) for end in edge.ends]
    return all(n.kind == "step" and not n.locked and n.id in scene.role_of for n in ends)


def _too_many_edits(lost: list[Edge], found: list[Edge], scene: Scene) -> Iterator[Fault]:
    yield from (fault("loose_arrow", what=edge) for edge in found if edge.is_loose)
    for edge in found:
        yield from _fields_of_new(edge, set(), scene, lost)
    count, most = len(lost) + len(found), scene.case.guard.arrow_edits
    if count > most and lost and found:
        from scipy.optimize import linear_sum_assignment

        # One that keeps an end, or is turned round, was changed, which is one edit and not two.
        kin = [
            [a.source == b.source or a.target == b.target or a.ends == b.ends for b in found]
            for a in lost
        ]
        count -= sum(kin[i][j] for i, j in zip(*linear_sum_assignment(kin, True), strict=True))
    if count > most:
        yield fault("extra_arrow", "too_many_edits", count=count, most=most)
