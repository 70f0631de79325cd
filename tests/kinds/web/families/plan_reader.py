"""Plans from the prompt and Trac's texts alone, by trying every plan. It uses no solver."""

import re
from itertools import product


def best_plan(prompt, trac):
    """The greatest value, and a plan that has it: each planned ticket's release, by its number."""
    page, backlog, *releases = list(dict.fromkeys(re.findall(r'"(.*?)"', prompt)))
    lines = trac.wiki(page)
    cells = [line.split(" | ") for line in lines if " | " in line]
    factors = {row[0]: int(row[1]) for row in cells if row[0] in releases}
    assert list(factors) == releases
    header = next(at for at, row in enumerate(cells) if row[0] == "Team")
    teams = [row for row in cells[header + 1 :] if len(row) == len(cells[header])]
    least_gap = 1 if any("same release is not enough" in line for line in lines) else 0

    tickets = trac.tickets([backlog, *releases])
    facts = {ticket.number: _facts(ticket) for ticket in tickets}
    # For two tickets: whether their places, as indices of releases or None, go together.
    rules = []
    for number, own in facts.items():
        rules += [(number, one, _after(least_gap)) for one in own["blockers"]]
        rules += [(number, one, lambda a, b: None in (a, b)) for one in own["rivals"]]

    shortlists = []
    for _, components, *days in teams:
        own = [ticket for ticket in tickets if ticket.component in components.split(", ")]
        free = [
            int(most) - sum(facts[one.number]["days"] for one in own if one.milestone == release)
            for most, release in zip(days, releases, strict=True)
        ]
        candidates = [ticket.number for ticket in own if ticket.milestone == backlog]
        shortlists.append(_shortlist(candidates, free, facts, list(factors.values()), rules))
    plans = (
        (sum(value for value, _ in parts), {n: at for _, part in parts for n, at in part.items()})
        for parts in product(*shortlists)
    )
    value, plan = max((one for one in plans if _keeps(one[1], rules)), key=lambda one: one[0])
    return value, {number: releases[at] for number, at in plan.items() if at is not None}


def _facts(ticket):
    facts = {"blockers": set(), "rivals": set()}
    for text in ticket.texts:
        for number, unit in re.findall(r"(\d+) (days|points)", text):
            assert unit not in facts or re.search("new estimate|again|now gives|revised", text)
            facts[unit] = int(number)
        facts["blockers"] |= {int(n) for n in re.findall(r"(?:blocked by|blocker is) #(\d+)", text)}
        facts["rivals"] |= {int(n) for n in re.findall(r"#(\d+) exclude each other", text)}
        for number in re.findall(r"#(\d+) no longer blocks", text):
            facts["blockers"].remove(int(number))
    return facts


def _after(least_gap):
    return lambda own, blocker: own is None or (blocker is not None and own - blocker >= least_gap)


def _keeps(plan, rules):
    return all(fit(plan[a], plan[b]) for a, b, fit in rules if a in plan and b in plan)


def _shortlist(candidates, free, facts, factors, rules):
    """A team's best plan for each way to place those of its tickets that other teams care about."""
    crossing = [pair for *pair, _ in rules if (pair[0] in candidates) != (pair[1] in candidates)]
    watched = [number for number in candidates if any(number in pair for pair in crossing)]
    plans = [(0, {}, free)]
    for number in candidates:
        days = facts[number]["days"]
        longer = []
        for value, plan, left in plans:
            longer.append((value, plan | {number: None}, left))
            for at, factor in enumerate(factors):
                if days <= left[at]:
                    rest = [*left[:at], left[at] - days, *left[at + 1 :]]
                    worth = factor * facts[number]["points"]
                    longer.append((value + worth, plan | {number: at}, rest))
        own_rules = [rule for rule in rules if number in rule[:2]]
        plans = [one for one in longer if _keeps(one[1], own_rules)]
    ascending = sorted(plans, key=lambda one: one[0])
    best = {tuple(plan[one] for one in watched): (value, plan) for value, plan, _ in ascending}
    return list(best.values())
