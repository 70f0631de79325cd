"""Puts a planning problem and its best plan together as a task."""

from collections.abc import Sequence

from practonaut.kinds.web.families import trac
from practonaut.kinds.web.families.draws import Draw, Json, prompts
from practonaut.kinds.web.families.plan.drawing import draw_problem
from practonaut.kinds.web.families.plan.problem import Choice, Problem
from practonaut.kinds.web.families.plan.solving import best_plan
from practonaut.kinds.web.families.plan.writing import rules_page, ticket_rows


def plan(seed: int, size: int, language: str) -> Json:
    draw = Draw("plan", seed, size)
    backlog = draw.choice(draw.names["backlogs"])
    problem, team_of, lifted = draw_problem(draw)
    releases = list(problem.factors)
    setup = [
        trac.milestone_row(backlog, draw.sentence("page", "backlog")),
        *(trac.milestone_row(name, draw.sentence("page", "release")) for name in releases),
        rules_page(draw, problem, team_of, backlog),
    ]
    for ticket in problem.tickets:
        former_blockers = [blocker for number, blocker in lifted if number == ticket.number]
        setup += ticket_rows(draw, problem, ticket, former_blockers, backlog)
    best = best_plan(problem)
    numbers = [ticket.number for ticket in problem.candidates]
    return {
        "app": "trac",
        "prompt": _prompt(language, backlog, releases),
        "setup": setup,
        "conditions": [_condition(problem, best)],
        "guard": trac.comments_allowed(numbers),
        "budget": draw.budget(trac.SPARE_ACTIONS + trac.ACTIONS_A_TICKET * len(numbers)),
        "reference": _reference(best, releases),
        "near_misses": [
            {
                "name": "one ticket taken out again",
                "then": trac.batch_change([best[0].ticket], {"milestone": backlog}),
                "fails": ["plan"],
            }
        ],
    }


def _prompt(language: str, backlog: str, releases: Sequence[str]) -> str:
    say = prompts(language)
    *most, last = (f'"{release}"' for release in releases)
    listed = say("phrase.or", most=", ".join(most), last=last) if most else last
    return say("plan.prompt", backlog=backlog, releases=listed)


def _condition(problem: Problem, best: Sequence[Choice]) -> Json:
    worths = problem.worths()
    limits = problem.limits()
    options = [
        {
            "changed": f"ticket[{choice.ticket}]",
            "values": {"milestone": choice.release},
            "worth": worth,
            "uses": {name: one.uses[choice] for name, one in limits.items() if choice in one.uses},
        }
        for choice, worth in worths.items()
    ]
    return {
        "id": "plan",
        "best": sum(worths[choice] for choice in best),
        "limits": {name: limit.most for name, limit in limits.items()},
        "options": options,
    }


def _reference(best: Sequence[Choice], releases: Sequence[str]) -> list[Json]:
    actions = []
    for release in releases:
        if numbers := [choice.ticket for choice in best if choice.release == release]:
            actions += trac.batch_change(numbers, {"milestone": release})
    return actions
