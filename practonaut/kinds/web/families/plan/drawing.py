"""Draws a planning problem: tickets with their costs and blockers, teams and releases."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from practonaut.kinds.web.families.draws import Draw, Json
from practonaut.kinds.web.families.plan.problem import Problem, Ticket
from practonaut.kinds.web.families.trac import FIRST_TICKET

DAYS = range(2, 10)
_POINTS_A_DAY = (1.5, 4.5)
# Of all the days that a team's candidates would take.
_SHARE_THAT_FITS = (0.45, 0.75)
_CHANCE_OF_A_BLOCKER = 0.55
_CHANCE_OF_STRICT_BLOCKERS = 0.35
_MOST_FACTOR = 5


def draw_problem(draw: Draw) -> tuple[Problem, dict[str, str], list[tuple[int, int]]]:
    """With each component's team, and pairs of a ticket and one that no longer blocks it."""
    candidate_count, release_count, team_count, promise_count, rival_count = draw.for_size(
        (6, 1, 1, 0, 0), (9, 2, 1, 1, 1), (12, 2, 2, 1, 1), (16, 2, 3, 2, 2), (20, 3, 3, 3, 2)
    )
    first = draw.randrange(len(draw.names["releases"]) - release_count + 1)
    releases = draw.names["releases"][first : first + release_count]
    factors = sorted(draw.sample(range(1, _MOST_FACTOR + 1), release_count), reverse=True)
    teams = draw.sample(draw.names["teams"], team_count)
    components = draw.shuffled(list(draw.names["features"]))
    team_of = {component: teams[at % team_count] for at, component in enumerate(components)}

    features = _draw_features(draw, components, candidate_count + promise_count)
    tickets = [
        _draw_ticket(draw, number, feature, team_of)
        for number, feature in enumerate(features, FIRST_TICKET)
    ]
    links = _links(features)
    linked = {number for link in links for number in link}
    # A promise never waits for a candidate, so it can always be kept.
    for ticket in sorted(draw.shuffled(tickets), key=lambda one: one.number in linked)[
        :promise_count
    ]:
        ticket.promised = draw.choice(releases)
    candidates = {ticket.number: ticket for ticket in tickets if not ticket.promised}
    lifted = []
    for number, blocker in links:
        if number in candidates and blocker in candidates:
            if draw.chance(_CHANCE_OF_A_BLOCKER):
                candidates[number].blockers.append(blocker)
            else:
                lifted.append((number, blocker))
    pairs = [pair for pair in combinations(candidates, 2) if not _are_linked(pair, links)]
    problem = Problem(
        tickets,
        dict(zip(releases, factors, strict=True)),
        _draw_capacities(draw, tickets, sorted(teams), releases),
        rivals=draw.sample(pairs, rival_count),
        may_share_release=release_count == 1 or not draw.chance(_CHANCE_OF_STRICT_BLOCKERS),
    )
    return problem, team_of, lifted


def _draw_features(draw: Draw, components: Sequence[str], count: int) -> list[Json]:
    """In random order. They come from few components, so that some build on others."""
    pool: list[Json] = []
    for component in components:
        if len(pool) <= count:
            pool += [one | {"component": component} for one in draw.names["features"][component]]
    return draw.sample(pool, count)


def _draw_ticket(draw: Draw, number: int, feature: Json, team_of: Mapping[str, str]) -> Ticket:
    days = draw.choice(DAYS)
    points = round(days * draw.uniform(*_POINTS_A_DAY))
    component = feature["component"]
    return Ticket(
        number, team_of[component], component, feature["summary"], feature["why"], days, points
    )


def _links(features: Sequence[Json]) -> list[tuple[int, int]]:
    """The number of each ticket that could build on another, with the number of that one."""
    numbered = list(enumerate(features, FIRST_TICKET))
    by_key = {feature["key"]: number for number, feature in numbered if "key" in feature}
    return [
        (number, by_key[key])
        for number, feature in numbered
        for key in feature.get("after", ())
        if key in by_key
    ]


def _are_linked(pair: tuple[int, int], links: Sequence[tuple[int, int]]) -> bool:
    return pair in links or pair[::-1] in links


def _draw_capacities(
    draw: Draw, tickets: Sequence[Ticket], teams: Sequence[str], releases: Sequence[str]
) -> dict[tuple[str, str], int]:
    capacities = {}
    for team in teams:
        own = [ticket for ticket in tickets if ticket.team == team]
        wanted = sum(ticket.days for ticket in own if not ticket.promised)
        for release in releases:
            free = round(wanted * draw.uniform(*_SHARE_THAT_FITS) / len(releases))
            promised = sum(ticket.days for ticket in own if ticket.promised == release)
            # Any one ticket fits, so the best plan is never the empty one.
            capacities[team, release] = max(free, max(DAYS)) + promised
    return capacities
