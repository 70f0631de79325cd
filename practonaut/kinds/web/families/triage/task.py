"""Puts a policy and its tickets together as a task."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from practonaut.kinds.web.families import trac
from practonaut.kinds.web.families.draws import Draw, Json, prompts
from practonaut.kinds.web.families.triage.cases import Policy, draw_cases
from practonaut.kinds.web.families.triage.policy import Change, Facts, draw_amendments, draw_rules
from practonaut.kinds.web.families.triage.writing import policy_pages, ticket_texts

_STATIONS = 9


def triage(seed: int, size: int, language: str) -> Json:
    draw = Draw("triage", seed, size)
    inbox = draw.choice(draw.names["inboxes"])
    policy, cases = _policy_and_cases(draw)
    setup = [
        trac.milestone_row(inbox, draw.sentence("policy", "inbox")),
        *policy_pages(draw, policy, inbox),
    ]
    changes: dict[int, Change] = {}
    # One ticket has been withdrawn, and is no longer to be triaged.
    withdrawn = trac.FIRST_TICKET + draw.randrange(len(cases) + 1)
    cases.insert(withdrawn - trac.FIRST_TICKET, draw.choice(cases))
    for number, (facts, fault) in enumerate(_with_faults(draw, cases), trac.FIRST_TICKET):
        description, comments = ticket_texts(draw, policy, facts, fault)
        fields = {
            "type": "defect",
            "reporter": "helpdesk",
            "milestone": inbox,
            "component": facts["component"],
            "summary": fault["summary"].format(station=facts["station"]),
            "description": description,
        }
        if number == withdrawn:
            fields |= {"status": "closed", "resolution": "fixed"}
            comments.append(trac.Comment("helpdesk", draw.sentence("reports", "withdrawn")))
        else:
            changes[number] = policy.change_for(facts)
        setup += trac.ticket_rows(number, fields, comments)
    reference = _reference(changes)
    return {
        "app": "trac",
        "prompt": prompts(language)("triage.prompt", inbox=inbox),
        "setup": setup,
        "conditions": [_condition(number, change, inbox) for number, change in changes.items()],
        "guard": trac.comments_allowed(changes),
        "budget": draw.budget(trac.SPARE_ACTIONS + trac.ACTIONS_A_TICKET * len(changes)),
        "reference": reference,
        "near_misses": [
            {
                "name": "the closed ticket triaged too",
                "then": trac.batch_change([withdrawn], {"milestone": "3.0"}),
                "fails": ["rest"],
            }
        ],
    }


def _policy_and_cases(draw: Draw) -> tuple[Policy, list[Facts]]:
    ticket_count, rule_count, amendment_count = draw.for_size(
        (4, 3, 1), (6, 4, 1), (9, 4, 2), (13, 5, 3), (18, 6, 4)
    )
    zones = draw.texts["zones"]
    stations = draw.sample(draw.names["stations"], _STATIONS)
    zone_of = {station: zones[at % len(zones)] for at, station in enumerate(stations)}
    while True:
        rules = draw_rules(draw, rule_count)
        policy = Policy(rules, draw_amendments(draw, rules, amendment_count), zone_of)
        cases = draw_cases(draw, policy, ticket_count)
        if cases and _have_faults_enough(draw, cases):
            return policy, cases


def _have_faults_enough(draw: Draw, cases: list[Facts]) -> bool:
    """No station may have a fault twice. One fault is kept for the withdrawn ticket."""
    places = [(facts["component"], facts["station"]) for facts in cases]
    faults = draw.names["faults"]
    return all(places.count(place) < len(faults[place[0]]) for place in places)


def _with_faults(draw: Draw, cases: list[Facts]) -> Iterator[tuple[Facts, Json]]:
    """Each gets the rarest fault of its component that its station does not have yet."""
    stations: dict[str, list[str]] = defaultdict(list)
    for facts in cases:
        faults = draw.shuffled(draw.names["faults"][facts["component"]])
        free = [fault for fault in faults if facts["station"] not in stations[fault["summary"]]]
        fault = min(free, key=lambda one: len(stations[one["summary"]]))
        stations[fault["summary"]].append(facts["station"])
        yield facts, fault


def _condition(number: int, change: Change, inbox: str) -> Json:
    """It names every field that a rule can set, so a misjudged ticket costs only its own share."""
    untouched = {"milestone": inbox, "priority": "major", "owner": None, "resolution": None}
    # Trac's workflow has no way back to "new", so a slip that is undone leaves another status.
    status = "closed" if "resolution" in change else {"lacks": "closed"}
    values = {**untouched, **change, "status": status}
    return {"id": f"ticket-{number}", "changed": f"ticket[{number}]", "values": values}


def _reference(changes: Mapping[int, Change]) -> list[Json]:
    """One batch for each rule."""
    batches: dict[tuple[tuple[str, str], ...], list[int]] = defaultdict(list)
    for number, change in changes.items():
        batches[tuple(change.items())].append(number)
    return [
        action
        for change, numbers in batches.items()
        for action in trac.batch_change(numbers, dict(change))
    ]
