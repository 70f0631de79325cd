"""Holds each generator's goal against what a reader derives from the texts alone."""

import csv
from functools import cache
from unittest.mock import patch

from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.families import GENERATORS
from tests.kinds.web.families.plan_reader import best_plan
from tests.kinds.web.families.rebrand_reader import renamed
from tests.kinds.web.families.shown import TracInSetup, pages_in_setup
from tests.kinds.web.families.triage_reader import triaged


@cache
def small_wagtail():
    """Just those rows of Wagtail's seed that `rebrand` reads, so that it need not be installed."""
    page = {"depth": 2, "path": "00010001", "owner_id": 1, "locale_id": 1}
    rows = {"wagtailcore_revision[1]": {"base_content_type_id": 1}}
    for id, (slug, kind) in enumerate(
        {"home": "section", "a": "info", "b": "article", "c": "event"}.items(), 1
    ):
        rows[f"wagtailcore_page[{id}]"] = page | {"id": id, "slug": slug, "content_type_id": id}
        rows[f"museum_{kind}page[{id}]"] = {"page_ptr_id": id}
    for table, file in ("museum_person", "people.csv"), ("museum_venue", "venues.csv"):
        lines = (app_named("wagtail").folder / "museum/sample" / file).read_text().splitlines()
        for id, record in enumerate(csv.DictReader(lines, delimiter="|"), 1):
            rows[f"{table}[{id}]"] = {"id": id, "name": record["name"]}
    return rows


def generated(family, seed, size, language="en"):
    with patch("practonaut.kinds.web.families.rebrand.task.rows_of", lambda app: small_wagtail()):
        return GENERATORS[family](seed=seed, size=size, language=language)


def require_agreement(family, seed, size):
    """Every other seed is read in German."""
    fields = generated(family, seed, size, "de" if seed % 2 else "en")
    derived, wanted = {"triage": _triage, "plan": _plan, "rebrand": _rebrand}[family](fields)
    assert derived == wanted, (family, seed, size)


def _triage(fields):
    trac = TracInSetup(fields)
    inbox = fields["prompt"].split('"')[1]
    untouched = {"milestone": inbox, "priority": "major", "owner": None, "resolution": None}
    derived = {
        f"ticket[{number}]": untouched
        | change
        | {"status": "closed" if "resolution" in change else {"lacks": "closed"}}
        for number, change in triaged(fields["prompt"], trac).items()
    }
    return derived, {one["changed"]: one["values"] for one in fields["conditions"]}


def _plan(fields):
    """The reader's plan must also be worth the best, and keep the limits, as the goal has them."""
    value, plan = best_plan(fields["prompt"], TracInSetup(fields))
    (goal,) = fields["conditions"]
    choices = [(f"ticket[{number}]", {"milestone": release}) for number, release in plan.items()]
    taken = [one for one in goal["options"] if (one["changed"], one["values"]) in choices]
    exceeded = [
        name
        for name, most in goal["limits"].items()
        if sum(one["uses"].get(name, 0) for one in taken) > most
    ]
    return (value, sum(one["worth"] for one in taken), exceeded), (goal["best"], goal["best"], [])


def _rebrand(fields):
    """Each page's new draft, and which pages are published."""
    pages = renamed(fields["prompt"], pages_in_setup(fields, small_wagtail()))
    drafts = {page.id: [page.title, page.text] for page in pages}
    published = {page.id for page in pages if page.status == "live"}
    wanted_drafts = {}
    wanted_published = set()
    for condition in fields["conditions"]:
        table, id = condition["changed"].removesuffix("]").split("[")
        texts = [t.removeprefix("<p>").removesuffix("</p>") for t in condition["values"].values()]
        if table == "wagtailcore_revision":
            wanted_drafts[int(id)] = texts
        else:
            wanted_published.add(int(id))
            assert texts[0] in wanted_drafts[int(id)]
    return (drafts, published), (wanted_drafts, wanted_published)
