"""Writes a policy as wiki pages, and a ticket's facts as its description and comments."""

from collections.abc import Iterator
from datetime import date, timedelta

from practonaut.kinds.web.families.draws import Draw, Json
from practonaut.kinds.web.families.trac import Comment, colleagues, wiki_row, wiki_table
from practonaut.kinds.web.families.triage.cases import REPORTED, Policy, draw_value
from practonaut.kinds.web.families.triage.policy import Amendment, Change, Facts, Rule, Test

_FIRST_MEETING = date(2025, 9, 9)
_BETWEEN_MEETINGS = timedelta(weeks=1)
_CHANCE_OF_A_LATE_FACT = 0.15
_CHANCE_OF_A_CORRECTION = 0.5
_CHANCE_OF_CHATTER = 0.35
_TRIES_TO_MISLEAD = 3


def policy_pages(draw: Draw, policy: Policy, inbox: str) -> list[Json]:
    pages = draw.texts["pages"]
    rules = "\n\n".join(_rule_text(draw, rule) for rule in policy.rules)
    amendments = [
        _amendment_row(draw, one, _FIRST_MEETING + at * _BETWEEN_MEETINGS)
        for at, one in enumerate(policy.amendments)
    ]
    parts = {
        "inbox": inbox,
        "rules": rules,
        "amendments": wiki_table(draw.texts["headers"]["amendments"], amendments),
        "stations": wiki_table(draw.texts["headers"]["stations"], sorted(policy.zones.items())),
    }
    return [wiki_row(name, text.format(**parts)) for name, text in pages.items()]


def ticket_texts(
    draw: Draw, policy: Policy, facts: Facts, fault: Json
) -> tuple[str, list[Comment]]:
    """The description and the comments. A fact is stated once, and at most corrected once."""

    def stated(table: str, fact: str, value: object) -> str:
        key = f"{fact}_{value}".lower() if isinstance(value, bool) else fact
        return draw.sentence(table, key, number=value, workaround=fault["workaround"])

    is_corrected = draw.chance(_CHANCE_OF_A_CORRECTION)
    mistaken = _mistake(draw, policy, facts) if is_corrected else {}
    description = [fault["opening"]]
    comments = []
    for fact in draw.shuffled(list(REPORTED)):
        sentence = stated("reports", fact, mistaken.get(fact, facts[fact]))
        if draw.chance(_CHANCE_OF_A_LATE_FACT):
            comments.append(sentence)
        else:
            description.append(sentence)
    comments += [stated("corrections", fact, facts[fact]) for fact in mistaken]
    if draw.chance(_CHANCE_OF_CHATTER):
        chatter = draw.sentence("reports", "chatter", number=draw_value(draw, "riders"))
        comments.insert(draw.randint(0, len(comments)), chatter)
    people = list(colleagues())
    return " ".join(description), [Comment(draw.choice(people), text) for text in comments]


def _mistake(draw: Draw, policy: Policy, facts: Facts) -> Facts:
    """A fact as it was first reported. Often, but not always, it leads to another rule."""
    mistakes = _mistakes(draw, facts)
    tried = [next(mistakes) for _ in range(_TRIES_TO_MISLEAD)]
    right = policy.change_for(facts)
    return next((one for one in tried if policy.change_for({**facts, **one}) != right), tried[0])


def _mistakes(draw: Draw, facts: Facts) -> Iterator[Facts]:
    while True:
        fact = draw.choice(REPORTED)
        if (value := draw_value(draw, fact)) != facts[fact]:
            yield {fact: value}


def _rule_text(draw: Draw, rule: Rule) -> str:
    tests = " and ".join(_test_text(draw, test) for test in rule.tests)
    change = _change_text(draw, rule.change)
    key = "rule" if tests else "last_rule"
    return draw.sentence("policy", key, rule=rule.number, tests=tests, change=change)


def _test_text(draw: Draw, test: Test) -> str:
    ending = test.value if isinstance(test.value, bool) else test.relation
    return draw.sentence("tests", f"{test.fact}_{ending}".lower(), value=test.value)


def _change_text(draw: Draw, change: Change) -> str:
    names = colleagues()
    return " and ".join(
        draw.sentence("changes", field, value=names[value] if field == "owner" else value)
        for field, value in change.items()
    )


def _amendment_row(draw: Draw, amendment: Amendment, day: date) -> list[object]:
    rule = amendment.rule
    successor = amendment.successor or rule
    values: Json = {"rule": rule.number, "change": _change_text(draw, successor.change)}
    for test in successor.tests:
        if test not in rule.tests:
            values |= {"new": test.value, "unit": test.fact}
    for test in rule.tests:
        if test not in successor.tests:
            values["old"] = test.value
    proposal = draw.sentence("amendments", amendment.kind, **values)
    decision = draw.sentence("decisions", amendment.decision, later=day + 2 * _BETWEEN_MEETINGS)
    return [day, proposal, decision]
