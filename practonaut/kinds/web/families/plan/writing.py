"""Writes a planning problem as a wiki page, and as tickets with comments."""

from collections.abc import Mapping, Sequence

from practonaut.kinds.web.families import trac
from practonaut.kinds.web.families.draws import Draw, Json
from practonaut.kinds.web.families.plan.drawing import DAYS
from practonaut.kinds.web.families.plan.problem import Problem, Ticket

_CHANCE_OF_A_NEW_ESTIMATE = 0.25
_CHANCE_OF_NEW_POINTS = 0.15
_CHANCE_OF_A_LATE_BLOCKER = 0.3
_CHANCE_OF_A_LIFTED_BLOCKER = 0.5
_CHANCE_OF_CHATTER = 0.2
_MOST_POINTS_REVISED = 9


def rules_page(draw: Draw, problem: Problem, team_of: Mapping[str, str], backlog: str) -> Json:
    headers = draw.texts["headers"]
    releases = list(problem.factors)
    teams = [
        [
            team,
            ", ".join(sorted(component for component in team_of if team_of[component] == team)),
            *(problem.capacities[team, release] for release in releases),
        ]
        for team in sorted(set(team_of.values()))
    ]
    days_in = [headers["days"].format(release=release) for release in releases]
    text = draw.sentence(
        "page",
        "text",
        backlog=backlog,
        releases=trac.wiki_table(headers["releases"], problem.factors.items()),
        teams=trac.wiki_table([*headers["teams"], *days_in], teams),
        blockers=draw.sentence("page", "shared" if problem.may_share_release else "strict"),
    )
    return trac.wiki_row("ReleasePlanning", text)


def ticket_rows(
    draw: Draw, problem: Problem, ticket: Ticket, lifted: Sequence[int], backlog: str
) -> list[Json]:
    """`lifted` are tickets that it may be said to have waited for, until a comment frees it."""
    description, comments = _estimates(draw, ticket)
    for blocker in ticket.blockers:
        if draw.chance(_CHANCE_OF_A_LATE_BLOCKER):
            comments.append(draw.sentence("comments", "blocker", number=blocker))
        else:
            description.append(draw.sentence("descriptions", "blocker", number=blocker))
    for blocker in lifted:
        if draw.chance(_CHANCE_OF_A_LIFTED_BLOCKER):
            description.append(draw.sentence("descriptions", "blocker", number=blocker))
            comments.append(draw.sentence("comments", "lifted", number=blocker))
    for one, other in problem.rivals:
        if ticket.number in (one, other):
            rival = other if ticket.number == one else one
            description.append(draw.sentence("descriptions", "rival", number=rival))
    if ticket.promised:
        comments.append(draw.sentence("comments", "promised", release=ticket.promised))
    elif draw.chance(_CHANCE_OF_CHATTER):
        comments.append(draw.sentence("comments", "chatter"))
    people = list(trac.colleagues())
    fields = {
        "type": "enhancement",
        "reporter": draw.choice(people),
        "milestone": ticket.promised or backlog,
        "component": ticket.component,
        "summary": ticket.summary,
        "description": " ".join([ticket.purpose, *description]),
    }
    signed = [trac.Comment(draw.choice(people), text) for text in draw.shuffled(comments)]
    return trac.ticket_rows(ticket.number, fields, signed)


def _estimates(draw: Draw, ticket: Ticket) -> tuple[list[str], list[str]]:
    """The sentences on days and points for the description, and the comments that revise them."""
    days = ticket.days
    points = ticket.points
    comments = []
    if draw.chance(_CHANCE_OF_A_NEW_ESTIMATE):
        days = draw.choice([other for other in DAYS if other != ticket.days])
        comments.append(draw.sentence("comments", "days", number=ticket.days))
    if draw.chance(_CHANCE_OF_NEW_POINTS):
        near = range(max(2, points - _MOST_POINTS_REVISED), points + _MOST_POINTS_REVISED)
        points = draw.choice([other for other in near if other != ticket.points])
        comments.append(draw.sentence("comments", "points", number=ticket.points))
    description = [
        draw.sentence("descriptions", "days", number=days),
        draw.sentence("descriptions", "points", number=points),
    ]
    return draw.shuffled(description), comments
