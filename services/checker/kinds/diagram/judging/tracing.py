"""Finds the entry of a history that caused each error, and that lost each unmet condition."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.goals.resolving import REST
from practonaut.services.checker.kinds.diagram.history.replay import BoardReplay
from practonaut.services.checker.kinds.diagram.history.revisions import Revisions
from practonaut.services.checker.kinds.diagram.judging.conditions import mistakes_under
from practonaut.services.checker.kinds.diagram.judging.optional import candidate_of
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.connections import Connection
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, RoleRef
from practonaut.v1.verdict_pb2 import Verdict

# In items judged. A history within it is judged at every revision.
_EFFORT = 100_000
# Judging a board costs as much as judging so many more items.
_OVERHEAD = 20
# These are omissions even where the start does not have them, as with an arrow to a new step.
_OMISSIONS = ("missing_arrow", "no_group", "unreachable")


class _Identity(NamedTuple):
    """What makes a mistake the same one on another board."""

    sentence: str
    aspect: str
    things: Hashable
    # The rest of what it says, such as the label that was found.
    details: Hashable


@dataclass(frozen=True)
class _Problem:
    """One mistake of a condition or, with no identity, the condition's being unmet."""

    condition: str
    identity: _Identity | None = None
    # Something that was not done. Another mistake may stand in for a while, as a missing step
    # does for its missing arrow, and the entry that mends that other mistake is not to blame.
    is_omission: bool = False
    # For a change to a node of the start: the node as it ended up.
    changed: Node | None = field(default=None, compare=False)


def add_trace(
    verdict: Verdict, mistakes: Sequence[RawMistake], candidate: Candidate, replay: BoardReplay
) -> None:
    """`mistakes` are those behind the verdict's errors, on `candidate`, the replay's last board."""
    if verdict.passed:
        return
    unmet = [finding for finding in verdict.conditions if not finding.met]
    items_of: dict[_Problem, set[str]] = {_Problem(finding.id): set() for finding in unmet}
    start = candidate_of(replay.rubric, replay.rubric.start.items, replay.rubric.start.looks)
    errors = []
    for error, mistake in zip(verdict.errors, mistakes, strict=True):
        if not error.condition:
            error.since = 0
            continue
        problem = _problem_of(mistake, error.condition, candidate, start)
        errors.append((error, problem))
        items_of[problem] = set(error.ids)
        items_of[_Problem(error.condition)].update(error.ids)
    search = _Search(replay, items_of)
    for error, problem in errors:
        error.since = search.onset(problem, items_of[problem])
    for finding in unmet:
        problem = _Problem(finding.id)
        if onset := search.onset(problem, items_of[problem]):
            finding.lost_after = onset
        else:
            finding.never_met = True
    verdict.sampled = search.is_sampled


def _problem_of(
    mistake: RawMistake, condition: str, candidate: Candidate, start: Candidate
) -> _Problem:
    identity = _identity(mistake, candidate)
    at_start = (_identity(one, start) for one in mistakes_under(condition, start))
    is_omission = condition != REST and (mistake.sentence in _OMISSIONS or identity in at_start)
    node = mistake.values.get("what")
    is_change = mistake.aspect and isinstance(node, Node) and candidate.role(node.id) == node.id
    return _Problem(condition, identity, is_omission, node if is_change else None)


class _Search:
    """Judges earlier revisions for problems that the last one has, and none of them twice."""

    def __init__(self, replay: BoardReplay, problems: Iterable[_Problem]) -> None:
        self._replay = replay
        self._revisions = Revisions(replay)
        self._by_condition: dict[str, list[_Problem]] = defaultdict(list)
        for problem in problems:
            self._by_condition[problem.condition].append(problem)
        self._found: dict[int, set[_Problem]] = {}
        size = max(len(replay.items), len(replay.rubric.start.items)) + _OVERHEAD
        affordable = _EFFORT // size
        self.is_sampled = replay.revision > affordable
        problem_count = sum(map(len, self._by_condition.values()))
        self._dense_checks = max(2, affordable // problem_count)

    def onset(self, problem: _Problem, ids: set[str]) -> int:
        """The revision since which the problem has been there. 0 is the start."""
        present = self._replay.revision
        for revision in self._checkpoints(ids):
            if not self._has(problem, revision):
                return self._between(problem, revision, present)
            present = revision
        return 0

    def _checkpoints(self, ids: set[str]) -> Iterator[int]:
        """The revisions to judge, from the latest back to the start."""
        suspects: Sequence[int] = range(self._replay.revision, 0, -1)
        if not self.is_sampled:
            yield from (revision - 1 for revision in suspects)
            return
        suspects = sorted(self._revisions.touching(ids), reverse=True) or suspects
        position = 0
        while position < len(suspects):
            yield suspects[position] - 1
            position = position + 1 if position < self._dense_checks else position * 2
        yield 0

    def _between(self, problem: _Problem, absent: int, present: int) -> int:
        """Bisects. It tries the very next entry first, since that is the one under suspicion."""
        middle = absent + 1
        while present - absent > 1:
            if self._has(problem, middle):
                present = middle
            else:
                absent = middle
            middle = (absent + present) // 2
        return present

    def _has(self, problem: _Problem, revision: int) -> bool:
        if revision not in self._found:
            candidate = candidate_of(self._replay.rubric, *self._revisions.board_at(revision))
            self._found[revision] = {
                one
                for problems in self._by_condition.values()
                for one in _among(problems, candidate)
            }
        return problem in self._found[revision]


def _among(problems: list[_Problem], candidate: Candidate) -> set[_Problem]:
    """Those of one condition's problems that a board has."""
    left = [one for one in problems if not _is_unrecognised(one, candidate)]
    for mistake in mistakes_under(problems[0].condition, candidate):
        identity = _identity(mistake, candidate)
        left = [one for one in left if not _is_shown_by(one, identity)]
        if not left:
            break
    return set(problems) - set(left)


def _is_unrecognised(problem: _Problem, candidate: Candidate) -> bool:
    """Whether the change is made, on a node that is for now too unlike itself to be known."""
    last = problem.changed
    node = last and candidate.graph.nodes.get(last.id)
    if not (node and problem.identity) or candidate.role(node.id) == node.id:
        return False
    # Aspects such as "place" are no fields of a node, and then count as changed.
    aspect = problem.identity.aspect
    return getattr(node, aspect, None) == getattr(last, aspect, None)


def _is_shown_by(problem: _Problem, found: _Identity) -> bool:
    wanted = problem.identity
    if wanted is None or wanted == found:
        return True
    stands_in = wanted.sentence != found.sentence or wanted.things == found.things
    return problem.is_omission and stands_in


def _identity(mistake: RawMistake, candidate: Candidate) -> _Identity:
    # A set, since which of two things that overlap is named first depends on where they lie.
    things: set[Hashable] = set()
    details = []
    for value in mistake.values.values():
        for one in value if isinstance(value, list) else [value]:
            match one:
                case Node():
                    things.add(candidate.role(one.id))
                case RoleRef():
                    things.add(one.id)
                case Connection():
                    things.add((one.edge.id, one.edge.source, one.edge.target))
                case _:
                    details.append(repr(one))
    return _Identity(mistake.sentence, mistake.aspect, frozenset(things), tuple(details))
