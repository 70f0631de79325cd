"""A triage policy: rules of which the first that fits decides, and amendments to them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from practonaut.kinds.web.families.draws import Draw
from practonaut.kinds.web.families.trac import colleagues

# What is true of a ticket's fault, by the name of the fact.
Facts = Mapping[str, Any]
# The values that a ticket gets, by field.
Change = Mapping[str, str]

# The numbers that rules compare with, by fact.
THRESHOLDS = {"riders": (15, 25, 40, 60, 100, 150), "days": (3, 5, 7, 10, 14)}
_LATER_MILESTONES = ("2.3", "3.0")
_CHANCE_OF_A_SECOND_TEST = 0.6


class Test(NamedTuple):
    fact: str
    relation: Literal["is", "is_not", "at_least", "below"]
    value: Any

    def holds(self, facts: Facts) -> bool:
        found = facts[self.fact]
        match self.relation:
            case "is":
                return bool(found == self.value)
            case "is_not":
                return bool(found != self.value)
            case "at_least":
                return bool(found >= self.value)
            case "below":
                return bool(found < self.value)


Purpose = Literal["urgent", "can_wait", "dismiss", "hand_over", "otherwise"]
Decision = Literal["adopted", "rejected", "repealed"]


@dataclass(frozen=True)
class Rule:
    number: int
    purpose: Purpose
    tests: tuple[Test, ...]
    change: Change


@dataclass(frozen=True)
class Amendment:
    kind: Literal["threshold", "change", "exemption", "withdrawal", "precedence"]
    rule: Rule
    # What takes the rule's place. None if nothing does.
    successor: Rule | None
    decision: Decision


def deciding_rule(rules: Iterable[Rule], facts: Facts) -> Rule:
    return next(rule for rule in rules if all(test.holds(facts) for test in rule.tests))


def amended(rules: Sequence[Rule], amendments: Iterable[Amendment]) -> list[Rule]:
    """No two amendments are about the same rule, so their order does not matter."""
    result = list(rules)
    for amendment in amendments:
        at = result.index(amendment.rule)
        del result[at]
        if amendment.successor:
            result.insert(0 if amendment.kind == "precedence" else at, amendment.successor)
    return result


def draw_rules(draw: Draw, count: int) -> list[Rule]:
    """The last one fits every ticket."""
    others: list[Purpose] = ["urgent", "can_wait", "dismiss", "hand_over", "hand_over"]
    purposes: list[Purpose] = draw.shuffled(["urgent", *draw.sample(others, count - 2)])
    return [
        Rule(number, purpose, _draw_tests(draw, purpose), _draw_change(draw, purpose))
        for number, purpose in enumerate([*purposes, "otherwise"], 1)
    ]


def draw_amendments(draw: Draw, rules: Sequence[Rule], count: int) -> list[Amendment]:
    """At least one is in force."""
    further: list[Decision] = ["adopted", "adopted", "rejected", "repealed"]
    decisions: list[Decision] = ["adopted", *draw.choices(further, k=count - 1)]
    amendments: list[Amendment] = []
    for rule, decision in zip(
        draw.sample(rules[:-1], count), draw.shuffled(decisions), strict=True
    ):
        # Two rules could not both come first, and two withdrawals would leave little to apply.
        used = {one.kind for one in amendments} & {"precedence", "withdrawal"}
        successors = _successors(draw, rule)
        kind = draw.choice([kind for kind in successors if kind not in used])
        amendments.append(Amendment(kind, rule, successors[kind], decision))
    return amendments


def _successors(draw: Draw, rule: Rule) -> dict[Any, Rule | None]:
    """What each kind of amendment that suits the rule would make of it."""
    successors: dict[str, Rule | None] = {
        "change": replace(rule, change=_draw_change(draw, rule.purpose)),
        "withdrawal": None,
    }
    if rule.number > 1:
        successors["precedence"] = rule
    if all(test.fact != "component" for test in rule.tests):
        exemption = Test("component", "is_not", draw.choice(list(draw.names["faults"])))
        successors["exemption"] = replace(rule, tests=(*rule.tests, exemption))
    if numeric := [test for test in rule.tests if test.fact in THRESHOLDS]:
        old = draw.choice(numeric)
        value = draw.choice([value for value in THRESHOLDS[old.fact] if value != old.value])
        tests = tuple(old._replace(value=value) if test == old else test for test in rule.tests)
        successors["threshold"] = replace(rule, tests=tests)
    return successors


def _draw_tests(draw: Draw, purpose: Purpose) -> tuple[Test, ...]:
    riders = draw.choice(THRESHOLDS["riders"])
    days = draw.choice(THRESHOLDS["days"])
    zone = Test("zone", "is", draw.choice(draw.texts["zones"]))
    grave = [
        Test("riders", "at_least", riders),
        Test("days", "at_least", days),
        Test("cost_money", "is", True),
        Test("has_workaround", "is", False),
    ]
    slight = [
        Test("riders", "below", riders),
        Test("days", "below", days),
        Test("cost_money", "is", False),
        Test("has_workaround", "is", True),
    ]
    reproduced = Test("is_reproduced", "is", True)
    match purpose:
        case "otherwise":
            return ()
        case "dismiss":
            return Test("is_reproduced", "is", False), draw.choice(slight)
        case "urgent":
            first = draw.choice(grave)
            further = [*grave, zone, reproduced]
        case "can_wait":
            first = draw.choice(slight)
            further = slight
        case "hand_over":
            component = Test("component", "is", draw.choice(list(draw.names["faults"])))
            first = draw.choice([component, zone])
            further = [*grave, reproduced]
    if not draw.chance(_CHANCE_OF_A_SECOND_TEST):
        return (first,)
    return first, draw.choice([test for test in further if test != first])


def _draw_change(draw: Draw, purpose: Purpose) -> Change:
    later = draw.choice(_LATER_MILESTONES)
    match purpose:
        case "urgent":
            return {"milestone": "2.2", "priority": draw.choice(["blocker", "critical"])}
        case "can_wait":
            return {"milestone": later, "priority": draw.choice(["minor", "trivial"])}
        case "dismiss":
            return {"resolution": draw.choice(["worksforme", "wontfix", "invalid"])}
        case "hand_over":
            milestone = draw.choice(["2.2", later])
            return {"milestone": milestone, "owner": draw.choice(list(colleagues()))}
        case "otherwise":
            return {"milestone": later}
