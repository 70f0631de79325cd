"""Guards arrows. One that was drawn again, between the same steps, is the same arrow."""

import operator
from collections.abc import Callable, Iterable, Iterator

from practonaut.services.checker.kinds.diagram.guard import fields
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.guard.nodes import changed
from practonaut.services.checker.kinds.diagram.guard.routes import is_bent
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection, by_ends
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, RoleRef, mistake


def mistakes(candidate: Candidate) -> Iterator[RawMistake]:
    rubric = candidate.rubric
    answering = {
        candidate.claimed[one.id] for one in rubric.arrows.new if one.id in candidate.claimed
    }
    for one in rubric.arrows.new:
        before = rubric.arrows.altered.get(one.id)
        after = candidate.claimed.get(one.id)
        asked = {field.name for field, _ in one.connected.ListFields()}
        if before and after:
            # An arrow that is asked for with heads keeps the kind of those that it has.
            yield from _changes(before, after, asked - {"heads"}, candidate)
        elif after:
            yield from _flaws_of_new(after, asked, candidate)
    pool = _Pool(
        [connection for connection in candidate.connections if connection not in answering]
    )
    lost = pool.take_each(
        rubric.arrows.kept, lambda a, b: a.runs_like(b) and _is_same(a, b, candidate)
    )
    for connection in (*rubric.arrows.optional, *_still_to_change(candidate)):
        if remnant := pool.take_remnant(connection, candidate):
            yield from _changes(
                connection, remnant, _branching_asked_of(connection, candidate), candidate
            )
    if rubric.guard.arrow_edits:
        yield from _too_many_edits(lost, pool.rest, candidate)
    else:
        yield from _lost_and_found(lost, pool, candidate)
    if rubric.guard.straight_arrows:
        yield from (
            changed(connection, "route")
            for connection in candidate.connections
            if is_bent(connection.edge)
        )


class _Pool:
    """The arrows of the board that nothing accounts for yet."""

    def __init__(self, connections: list[Connection]) -> None:
        self._between = by_ends(connections)

    @property
    def rest(self) -> list[Connection]:
        return [connection for connections in self._between.values() for connection in connections]

    def take(
        self, like: Connection, fits: Callable[[Connection, Connection], bool]
    ) -> Connection | None:
        connections = self._between.get(like.ends, [])
        for at, connection in enumerate(connections):
            if fits(like, connection):
                return connections.pop(at)
        return None

    def take_each(
        self, wanted: list[Connection], fits: Callable[[Connection, Connection], bool]
    ) -> list[Connection]:
        """Gives those that it has nothing for."""
        return [connection for connection in wanted if not self.take(connection, fits)]

    def take_remnant(self, connection: Connection, candidate: Candidate) -> Connection | None:
        """The arrow as it was, but loose where its step is gone."""
        source, target = (
            end if end in candidate.at else "" for end in (connection.source, connection.target)
        )
        return self.take(
            Connection(connection.edge, source, target),
            lambda a, b: b.leads(source, target) and a.edge.label == b.edge.label,
        )


def _still_to_change(candidate: Candidate) -> list[Connection]:
    """Arrows that should have gone or changed. Their conditions say so if they have not."""
    expected = candidate.rubric.arrows
    accounted = {*expected.kept, *expected.optional}
    accounted |= {
        connection for id, connection in expected.altered.items() if id in candidate.claimed
    }
    return [
        e for connections in expected.at_start.values() for e in connections if e not in accounted
    ]


def _branching_asked_of(connection: Connection, candidate: Candidate) -> set[str]:
    """If a flow has the wrong condition, the goal's own condition says so."""
    rubric = candidate.rubric
    rules = (
        rubric.by_id[id].connected for id, old in rubric.arrows.altered.items() if old is connection
    )
    return {name for rule in rules for name in ("condition", "is_default") if rule.HasField(name)}


def _flaws_of_new(
    connection: Connection, asked: set[str], candidate: Candidate
) -> Iterator[RawMistake]:
    yield from _fields_of_new(connection, asked, candidate)
    if (
        connection.edge.label
        and "label" not in asked
        and not _may_be_labelled(connection, candidate)
    ):
        yield mistake("wrong_label", "unasked_label", what=connection)


def _fields_of_new(
    connection: Connection, asked: set[str], candidate: Candidate, lost: Iterable[Connection] = ()
) -> Iterator[RawMistake]:
    """An arrow that was turned round, or led to another step, brings its old fields along."""
    rubric = candidate.rubric
    guarded = GuardedItem(connection, None, asked | rubric.free_for_new, is_nameless=True)
    if mistakes := list(fields.of_new(guarded, rubric)):
        olds = (*rubric.arrows.optional, *_still_to_change(candidate), *lost)
        kin = (old for old in olds if old.ends & connection.ends)
        if not any(connection.edge.looks.items() <= old.edge.looks.items() for old in kin):
            yield from mistakes


def _may_be_labelled(connection: Connection, candidate: Candidate) -> bool:
    """A rule may call for labels, and an arrow may keep that of one which it replaces."""
    rubric = candidate.rubric
    if any(one.degree.exit_labels for one in rubric.conditions):
        return True
    if any("label" in freedom.aspects and not freedom.of for freedom in rubric.guard.free):
        return True
    replaced = (*rubric.arrows.optional, *_still_to_change(candidate))
    return any(old.edge.label == connection.edge.label for old in replaced)


def _is_same(before: Connection, after: Connection, candidate: Candidate) -> bool:
    is_equal = before.edge is after.edge or before.edge == after.edge
    return is_equal or not any(_changes(before, after, set(), candidate))


def _changes(
    before: Connection, after: Connection, asked: set[str], candidate: Candidate
) -> Iterator[RawMistake]:
    old = before.edge
    new = after.edge
    free = asked | candidate.rubric.free[old.id] | ({"heads"} if old.heads != new.heads else set())
    differs = {
        "label": old.label != new.label,
        "stroke": not candidate.rubric.palette.same(new.stroke, old.stroke, "stroke"),
        "looks": old.locked != new.locked,
    }
    for aspect, is_different in differs.items():
        if is_different and aspect not in free:
            yield changed(after, aspect)
    # Fields follow these aspects, and one mistake should be told once.
    free |= {aspect for aspect in ("label", "stroke") if differs[aspect]}
    if asked:
        free |= candidate.rubric.free_for_new
    guarded = GuardedItem(after, old, free, is_nameless=bool(asked))
    is_turned_round = before.source != after.source and before.source == after.target
    yield from fields.of_kept(guarded, candidate.rubric, is_turned_round=is_turned_round)


def _lost_and_found(
    lost: list[Connection], pool: _Pool, candidate: Candidate
) -> Iterator[RawMistake]:
    for before in lost:
        any_label = not before.is_loose or "label" in candidate.rubric.free[before.edge.id]
        after = (
            pool.take(before, Connection.runs_like)
            or pool.take(before, lambda a, b: a.edge.label == b.edge.label)
            or (pool.take(before, lambda a, b: True) if any_label else None)
        )
        if after is None:
            if before.ends - {""} <= candidate.at.keys():
                yield RawMistake(
                    "missing_arrow", "gone", {"what": RoleRef(before.edge.id)}, "presence"
                )
            else:
                pool.take_remnant(before, candidate)
            continue
        if not after.leads(before.source, before.target):
            source = RoleRef(before.source)
            target = RoleRef(before.target)
            yield mistake("reversed_arrow", what=after, source=source, target=target)
        elif not before.runs_like(after):
            aspect = "place" if before.edge.heads == after.edge.heads else "style"
            if aspect not in candidate.rubric.free[before.edge.id]:
                yield changed(after, aspect)
        yield from _changes(before, after, set(), candidate)
    _take_unlabelled_answers(pool, candidate)
    spare = sum(extra.kind == "arrow" for extra in candidate.rubric.guard.extras)
    for connection in pool.rest:
        is_odd = (
            connection.is_loose
            or len(connection.ends) == 1
            or not _joins_steps(connection, candidate)
        )
        if is_odd and spare:
            spare -= 1
            yield from _fields_of_new(connection, set(), candidate)
        else:
            yield mistake("loose_arrow" if connection.is_loose else "extra_arrow", what=connection)


def _take_unlabelled_answers(pool: _Pool, candidate: Candidate) -> None:
    """Where an arrow that is asked for lacks its label, the goal's own condition says so."""
    for one in candidate.rubric.arrows.new:
        rule = one.connected
        if rule.label and one.id not in candidate.claimed:
            for connection in candidate.between.get(frozenset((rule.source, rule.target)), ()):
                is_answer = connection.leads(rule.source, rule.target) and not connection.edge.label
                if is_answer and pool.take(connection, operator.is_):
                    break


def _joins_steps(connection: Connection, candidate: Candidate) -> bool:
    """Whether an action could have drawn it."""
    ends = [candidate.node(end) for end in connection.ends]
    return all(n.kind == "step" and not n.locked and n.id in candidate.role_of for n in ends)


def _has_stray_label(connection: Connection, lost: list[Connection], candidate: Candidate) -> bool:
    """Whether the goal says whose exits are labelled, and this is a new label on another's."""
    edge = connection.edge
    source = candidate.graph.nodes.get(edge.source)
    rules = [one.degree for one in candidate.rubric.conditions if one.degree.exit_labels]
    if not (rules and source and edge.label) or any(
        old.edge.label == edge.label and old.source == connection.source for old in lost
    ):
        return False
    return not any(
        rule.shape in ("", source.shape) and (not rule.steps or connection.source in rule.steps)
        for rule in rules
    )


def _too_many_edits(
    lost: list[Connection], found: list[Connection], candidate: Candidate
) -> Iterator[RawMistake]:
    yield from (
        mistake("loose_arrow", what=connection) for connection in found if connection.is_loose
    )
    for connection in found:
        yield from _fields_of_new(connection, set(), candidate, lost)
        if _has_stray_label(connection, lost, candidate):
            yield mistake("wrong_label", "unasked_label", what=connection)
    count = len(lost) + len(found)
    most = candidate.rubric.guard.arrow_edits
    if count > most and lost and found:
        from scipy.optimize import linear_sum_assignment

        # One that keeps an end, or is turned round, was changed, which is one edit and not two.
        kin = [
            [a.source == b.source or a.target == b.target or a.ends == b.ends for b in found]
            for a in lost
        ]
        count -= sum(kin[i][j] for i, j in zip(*linear_sum_assignment(kin, True), strict=True))
    if count > most:
        yield mistake("extra_arrow", "too_many_edits", count=count, most=most)
