"""Draws a section of the museum's site that mentions a sponsor, and says what must change."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, NamedTuple

from practonaut.kinds.web.families.draws import Draw, Json

PageType = Literal["info", "article", "event"]
Status = Literal["live", "draft", "live_with_draft"]

_FIRST_DATES: Mapping[str, date] = {"article": date(2025, 1, 6), "event": date(2026, 1, 12)}
_DAYS_IN_THE_SEASON = 340
# A date that an exception names has at least so many days of the season on each side.
_MARGIN_DAYS = 90
_EXCEPTIONS = ("longer_name", "quotations", "old_articles", "author", "early_events", "venue")
_CHOICES_OF_PERSON_OR_VENUE = 4
_CHANCE_OF_A_NAME_IN_THE_TITLE = 0.3
_CHANCE_OF_A_MENTION = 0.65
_CHANCE_OF_A_PROTECTED_MENTION = 0.35
_QUOTATION = "“[^”]*”"


class Wording(NamedTuple):
    title: str
    text: str


@dataclass(frozen=True)
class Page:
    type: PageType
    status: Status
    # What the editor shows. Where a live page has a newer draft, visitors see `published`.
    latest: Wording
    published: Wording
    # Of an article or an event: its date, and the name of its author or its venue.
    day: date | None = None
    linked: str = ""


@dataclass(frozen=True)
class Renaming:
    old: str
    new: str
    # By their kind. Each has the name or the date that it is about, if any.
    exceptions: Mapping[str, str]

    def applied_to(self, page: Page) -> Wording:
        if self._spares(page):
            return page.latest
        return Wording(*map(self._renamed, page.latest))

    def without(self, exception: str) -> "Renaming":
        others = {kind: value for kind, value in self.exceptions.items() if kind != exception}
        return replace(self, exceptions=others)

    def _spares(self, page: Page) -> bool:
        if page.type == "info":
            return False
        kinds = {"article": ("old_articles", "author"), "event": ("early_events", "venue")}
        before, linked = (self.exceptions.get(kind, "") for kind in kinds[page.type])
        return str(page.day) < before or page.linked == linked

    def _renamed(self, text: str) -> str:
        kept = [_QUOTATION] if "quotations" in self.exceptions else []
        if longer := self.exceptions.get("longer_name"):
            kept.append(longer)
        pattern = "|".join([*kept, self.old])
        return re.sub(pattern, lambda found: self.new if found[0] == self.old else found[0], text)


def draw_site(draw: Draw, people: list[str], venues: list[str]) -> tuple[Renaming, list[Page]]:
    """Every exception spares something, and from size 2 on a draft must change."""
    page_count, edit_count, exception_count = draw.for_size(
        (3, 1, 1), (5, 2, 2), (7, 2, 3), (10, 3, 3), (13, 4, 4)
    )
    linked = {
        "article": draw.sample(people, _CHOICES_OF_PERSON_OR_VENUE),
        "event": draw.sample(venues, _CHOICES_OF_PERSON_OR_VENUE),
    }
    renaming = _draw_renaming(draw, exception_count, linked)
    while True:
        topics = draw.sample(draw.names["topics"], page_count)
        # Which pages must change is chosen first, so that their type and place do not tell.
        to_edit = draw.sample(range(page_count), edit_count)
        pages = [
            _draw_page_until(draw, topic, renaming, linked, must_change=at in to_edit)
            for at, topic in enumerate(topics)
        ]
        if _is_telling(renaming, pages, needs_draft=draw.size > 1):
            return renaming, pages


def _draw_renaming(draw: Draw, exception_count: int, linked: Mapping[str, list[str]]) -> Renaming:
    old, new = draw.sample(draw.names["sponsors"], 2)
    days = range(_MARGIN_DAYS, _DAYS_IN_THE_SEASON - _MARGIN_DAYS)
    subjects = {
        "longer_name": f"{old} {draw.choice(list(draw.texts['longer_names']))}",
        "quotations": "",
        "old_articles": str(_FIRST_DATES["article"] + timedelta(draw.choice(days))),
        "author": draw.choice(linked["article"]),
        "early_events": str(_FIRST_DATES["event"] + timedelta(draw.choice(days))),
        "venue": draw.choice(linked["event"]),
    }
    kinds = draw.sample(_EXCEPTIONS, exception_count)
    return Renaming(old, new, {kind: subjects[kind] for kind in kinds})


def _is_telling(renaming: Renaming, pages: list[Page], *, needs_draft: bool) -> bool:
    right = [renaming.applied_to(page) for page in pages]
    statuses = {page.status for page, new in zip(pages, right, strict=True) if new != page.latest}
    if needs_draft and ("live" not in statuses or len(statuses) == 1):
        return False
    return all(
        [renaming.without(kind).applied_to(page) for page in pages] != right
        for kind in renaming.exceptions
    )


def _draw_page_until(
    draw: Draw,
    topic: Json,
    renaming: Renaming,
    linked: Mapping[str, list[str]],
    *,
    must_change: bool,
) -> Page:
    while True:
        page = _draw_page(draw, topic, renaming, linked)
        if (renaming.applied_to(page) != page.latest) == must_change:
            return page


def _draw_page(
    draw: Draw, topic: Json, renaming: Renaming, linked: Mapping[str, list[str]]
) -> Page:
    sentences = [topic["text"]]
    title = topic["title"]
    if draw.chance(_CHANCE_OF_A_MENTION):
        sentences += draw.sample(draw.texts["mentions"][topic["type"]], draw.randint(1, 2))
        if draw.chance(_CHANCE_OF_A_NAME_IN_THE_TITLE):
            title = topic["named"]
    if "quotations" in renaming.exceptions and draw.chance(_CHANCE_OF_A_PROTECTED_MENTION):
        sentences.insert(draw.randint(1, len(sentences)), draw.choice(draw.texts["quotations"]))
    longer = renaming.exceptions.get("longer_name")
    if longer and draw.chance(_CHANCE_OF_A_PROTECTED_MENTION):
        wordings = draw.texts["longer_names"][longer.split()[-1]]
        sentences.insert(draw.randint(1, len(sentences)), draw.choice(wordings))
    published = Wording(
        title.format(name=renaming.old), " ".join(sentences).format(name=renaming.old)
    )
    statuses: list[Status] = ["live", "draft", "live_with_draft"]
    status = draw.choices(statuses, [4, 1, 1])[0]
    latest = published
    if status == "live_with_draft":
        latest = published._replace(text=f"{published.text} {draw.choice(draw.texts['pending'])}")
    page = Page(topic["type"], status, latest, published)
    if page.type == "info":
        return page
    day = _FIRST_DATES[page.type] + timedelta(draw.randrange(_DAYS_IN_THE_SEASON))
    return replace(page, day=day, linked=draw.choice(linked[page.type]))
