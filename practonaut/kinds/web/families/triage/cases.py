"""Chooses the facts of the tickets, so that every rule and every amendment matters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from practonaut.kinds.web.families.draws import Draw
from practonaut.kinds.web.families.triage.policy import (
    THRESHOLDS,
    Amendment,
    Change,
    Facts,
    Rule,
    amended,
    deciding_rule,
)

# The facts that a ticket gives in its text. Its component and its station are never in doubt.
REPORTED = ("riders", "days", "cost_money", "has_workaround", "is_reproduced")
_CANDIDATES = 150
_CHANCE_OF_A_THRESHOLD = 0.15
# Of the numbers that tickets report.
_RANGES = {"riders": (2, 240), "days": (2, 21)}


@dataclass(frozen=True)
class Policy:
    rules: Sequence[Rule]
    amendments: Sequence[Amendment]
    # By station.
    zones: Mapping[str, str]

    @cached_property
    def adopted(self) -> list[Amendment]:
        return [one for one in self.amendments if one.decision == "adopted"]

    @cached_property
    def in_force(self) -> list[Rule]:
        return amended(self.rules, self.adopted)

    def change_for(self, facts: Facts) -> Change:
        return deciding_rule(self.in_force, facts).change


def draw_cases(draw: Draw, policy: Policy, count: int) -> list[Facts] | None:
    """In random order. None if a rule or an amendment would decide nothing."""
    changes = [rule.change for rule in policy.in_force]
    if any(changes.count(change) > 1 for change in changes):
        return None
    candidates = [_draw_facts(draw, policy) for _ in range(_CANDIDATES)]
    needs = [_decided_by_amendment(policy, one) for one in policy.amendments]
    needs += [partial(_gets, policy, change) for change in changes]
    cases: list[Facts] = []
    for need in needs:
        if not any(map(need, cases)):
            if not (found := next(filter(need, candidates), None)):
                return None
            candidates.remove(found)
            cases.append(found)
    if len(cases) > count:
        return None
    return draw.shuffled(cases + draw.sample(candidates, count - len(cases)))


def draw_value(draw: Draw, fact: str) -> int | bool:
    if fact not in THRESHOLDS:
        return draw.choice([True, False])
    if draw.chance(_CHANCE_OF_A_THRESHOLD):
        return draw.choice(THRESHOLDS[fact])
    least, most = _RANGES[fact]
    # Small numbers are the more common.
    return draw.randint(least, draw.randint(least, most))


def _draw_facts(draw: Draw, policy: Policy) -> Facts:
    station = draw.choice(list(policy.zones))
    return {
        "component": draw.choice(list(draw.names["faults"])),
        "station": station,
        "zone": policy.zones[station],
        **{fact: draw_value(draw, fact) for fact in REPORTED},
    }


def _gets(policy: Policy, change: Change, facts: Facts) -> bool:
    return policy.change_for(facts) == change


def _decided_by_amendment(policy: Policy, amendment: Amendment) -> Callable[[Facts], bool]:
    """True of a ticket that would fare otherwise, had the amendment been decided the other way."""
    others = [one for one in policy.adopted if one is not amendment]
    misread = amended(policy.rules, others if amendment in policy.adopted else [*others, amendment])
    return lambda facts: deciding_rule(misread, facts).change != policy.change_for(facts)
