"""Finds a best plan exactly, by dynamic programming over the tickets.

SciPy's `milp` would do, and the tests hold this against it. But about once in 200 problems it
prints to stdout, which may carry MCP or JSON, and none of its options stops that.
"""

from collections.abc import Sequence
from typing import NamedTuple

from practonaut.kinds.web.families.plan.problem import Choice, Limit, Problem

# What is left of each limit.
_Slack = tuple[int, ...]


class _Plan(NamedTuple):
    worth: int
    choices: tuple[Choice, ...]


class _Effect(NamedTuple):
    """What deciding about a ticket in one way does to one limit."""

    limit: int
    use: int
    # The least and the most that the tickets after it can still use.
    least_to_come: int
    most_to_come: int


def best_plan(problem: Problem) -> tuple[Choice, ...]:
    """All numbers are whole and the order is fixed, so it is the same on every machine."""
    limits = list(problem.limits().values())
    worths = problem.worths()
    # Team by team, so that the days of only one team are in play at a time.
    tickets = sorted(problem.candidates, key=lambda one: (one.team, one.component))
    choices = [[Choice(one.number, release) for release in problem.factors] for one in tickets]
    # Of the plans that leave the same slack, only the best is worth going on with.
    plans = {tuple(limit.most for limit in limits): _Plan(0, ())}
    for at, own in enumerate(choices):
        longer: dict[_Slack, _Plan] = {}
        for step in _Plan(0, ()), *(_Plan(worths[choice], (choice,)) for choice in own):
            effects = _effects(limits, step.choices, own, choices[at + 1 :])
            for slack, plan in plans.items():
                left = _slack_after(slack, effects)
                worth = plan.worth + step.worth
                if left is not None and (left not in longer or longer[left].worth < worth):
                    longer[left] = _Plan(worth, plan.choices + step.choices)
        plans = longer
    return max(plans.values()).choices


def _effects(
    limits: Sequence[Limit],
    taken: Sequence[Choice],
    own: Sequence[Choice],
    to_come: Sequence[Sequence[Choice]],
) -> list[_Effect]:
    """On each limit that the ticket with the choices `own` has a part in."""
    effects = []
    for at, limit in enumerate(limits):
        if any(choice in limit.uses for choice in own):
            use = sum(limit.uses.get(choice, 0) for choice in taken)
            later = [[0, *(limit.uses.get(one, 0) for one in choices)] for choices in to_come]
            effects.append(_Effect(at, use, sum(map(min, later)), sum(map(max, later))))
    return effects


def _slack_after(slack: _Slack, effects: Sequence[_Effect]) -> _Slack | None:
    """None if a limit can no longer be kept. Slack that nothing could use up is dropped."""
    after = list(slack)
    for limit, use, least_to_come, most_to_come in effects:
        left = after[limit] - use
        if left < least_to_come:
            return None
        after[limit] = min(left, most_to_come)
    return tuple(after)
