"""Plans from the prompt and Trac's texts alone, with SciPy's solver. The generator has its own."""

import re
from itertools import product

from scipy.optimize import Bounds, LinearConstraint, milp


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
    candidates = [ticket.number for ticket in tickets if ticket.milestone == backlog]
    choices = list(product(candidates, releases))

    # Each is the weights of some choices, and the most that they may add up to.
    rules = []
    for number in candidates:
        for other in number, *facts[number]["rivals"]:
            rules.append((dict.fromkeys(product({number, other}, releases), 1), 1))
        for blocker, (at, release) in product(facts[number]["blockers"], enumerate(releases)):
            in_time = {(blocker, one): -1 for one in releases[: at + 1 - least_gap]}
            rules.append(({(number, release): 1} | in_time, 0))
    for _, components, *capacities in teams:
        own = [ticket for ticket in tickets if ticket.component in components.split(", ")]
        for release, capacity in zip(releases, capacities, strict=True):
            days = {(one.number, release): facts[one.number]["days"] for one in own}
            promised = sum(days[one.number, release] for one in own if one.milestone == release)
            rules.append((days, int(capacity) - promised))

    worths = [facts[number]["points"] * factors[release] for number, release in choices]
    result = milp(
        [-worth for worth in worths],
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(
            [[weights.get(choice, 0) for choice in choices] for weights, _ in rules],
            ub=[most for _, most in rules],
        ),
        options={"mip_rel_gap": 0},
    )
    assert result.success
    return round(-result.fun), dict(
        one for one, x in zip(choices, result.x, strict=True) if round(x)
    )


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
