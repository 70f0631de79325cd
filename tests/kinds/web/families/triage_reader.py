"""Triages from the prompt and Trac's texts alone. It shares nothing with the generator."""

import re

# For each fact: what denies it, which is looked for first, and what affirms it.
_SWITCHES = {
    "money": (
        r"[Nn]o(body| rider) has (lost|paid)|charges were correct",
        r"lo(st|se) money|cost riders money|riders paid for|overtime charges|out of pocket",
    ),
    "workaround": (
        r"no (workaround|way around)|workaround turned out not",
        r"workaround|a way around",
    ),
    "reproduced": (
        r"not been (reproduced|able to reproduce)|did not happen when we tried",
        r"reproduce|happened again when we tried",
    ),
}


def triaged(prompt, trac):
    """What each ticket's fields must become, by its number."""
    inbox, policy, amendments = re.findall(r'"(.*?)"', prompt)
    users = {cells[0]: cells[1] for cells in _table(trac.wiki("Team"))}
    zones = dict(_table(trac.wiki("Stations")))
    rules = {}
    for line in trac.wiki(policy):
        if found := re.fullmatch(r"Rule (\d+): If (.*?), (.*)", line):
            rules[found[1]] = {"tests": found[2], "change": found[3], "skips": None}
    for _, proposal, decision in _table(trac.wiki(amendments)):
        if decision.startswith("Adopted") and "repealed" not in decision:
            rules = _amended(rules, proposal)
    changes = {}
    for ticket in trac.tickets([inbox]):
        if ticket.status != "closed":
            facts = _facts(ticket, zones)
            rule = next(rule for rule in rules.values() if _fits(rule, facts))
            changes[ticket.number] = _change(rule["change"], users)
    return changes


def _table(lines):
    return [line.split(" | ") for line in lines if " | " in line][1:]


def _amended(rules, proposal):
    number = re.search(r"[Rr]ule (\d+)", proposal)[1]
    rule = rules[number]
    if re.search("dropped|Strike out", proposal):
        return {other: one for other, one in rules.items() if other != number}
    if re.search("before all others|first", proposal):
        return {number: rule} | rules
    if found := re.search(r"instead: (.*)", proposal):
        rule["change"] = found[1]
    elif found := re.search(r"component (.*)\.", proposal):
        rule["skips"] = found[1]
    else:
        new, unit, old = re.search(r"(\d+) (riders|days)\D+(\d+)", proposal).groups()
        rule["tests"], count = re.subn(rf"\b{old}(?=( or more)? {unit})", new, rule["tests"])
        assert count == 1, proposal
    return rules


def _facts(ticket, zones):
    """A fact may be stated again only by a comment that corrects it."""
    (zone,) = (zone for station, zone in zones.items() if station in ticket.summary)
    facts = {"zone": zone, "component": ticket.component}
    for text in ticket.texts:
        is_correction = re.search("Correction|again,|counted again|after all|turned out|now", text)
        for sentence in [text] if text is not ticket.texts[0] else text.split(". ")[1:]:
            for fact, value in _stated(sentence):
                assert fact not in facts or is_correction, ticket
                facts[fact] = value
    return facts


def _stated(sentence):
    if "unrelated" in sentence:
        return
    if found := re.search(r"(\d+) (?:affected )?(riders|days)", sentence):
        yield found[2], int(found[1])
    yield from _switches(sentence)


def _switches(text):
    for fact, (denial, affirmation) in _SWITCHES.items():
        if re.search(denial, text):
            yield fact, False
        elif re.search(affirmation, text):
            yield fact, True


def _fits(rule, facts):
    tests = rule["tests"].split(" and ")
    return facts["component"] != rule["skips"] and all(_holds(test, facts) for test in tests)


def _holds(test, facts):
    if test == "no other rule fits":
        return True
    if found := re.search(r"(zone|component)(?: is)? (.*)", test):
        return facts[found[1]] == found[2]
    if found := re.search(r"(\d+)(?: or more)? (riders|days)", test):
        is_below = facts[found[2]] < int(found[1])
        return is_below if re.search("(fewer|less) than", test) else not is_below
    ((fact, value),) = _switches(test)
    return facts[fact] == value


def _change(text, users):
    patterns = {
        "milestone": r"milestone (\d\.\d)",
        "priority": r"priority (?:to )?(\w+)",
        "resolution": r"close the ticket as (\w+)",
    }
    change = {f: found[1] for f, pattern in patterns.items() if (found := re.search(pattern, text))}
    for name, user in users.items():
        if name in text:
            change["owner"] = user
    return change
