"""The rows in which Wagtail stores a new section of the sample site, and its pages."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

from practonaut.kinds.web.families.draws import Json
from practonaut.kinds.web.families.rebrand.site import Page, Wording

# Above the id of each of the sample's pages and revisions.
SECTION_ID = 500
_CREATED = "2025-12-19 09:00:00"
_REDRAFTED = "2025-12-22 14:30:00"
# A page's path in the tree is its parent's, and its own place in so many digits of base 36.
_PATH_STEP = 4
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_EVENT_TERMS = {"tickets": 15, "price": 6}


class Model(NamedTuple):
    """How a type of page is stored, and what its editor calls its text."""

    table: str
    text_field: str
    is_rich_text: bool = False
    link_field: str = ""
    linked_table: str = ""

    def stored(self, text: str) -> str:
        return f"<p>{text}</p>" if self.is_rich_text else text


MODELS = {
    "section": Model("museum_sectionpage", "intro"),
    "info": Model("museum_infopage", "body", True),
    "article": Model("museum_articlepage", "body", True, "author", "museum_person"),
    "event": Model("museum_eventpage", "description", False, "venue", "museum_venue"),
}


class Sample:
    """The seed's rows, which have the ids that new rows must link to."""

    def __init__(self, rows: Mapping[str, Json]) -> None:
        self._rows = rows
        pages = self._in("wagtailcore_page")
        self.home = next(page for page in pages if page["slug"] == "home")
        self.section_count = sum(page["depth"] == self.home["depth"] + 1 for page in pages)
        self.base_content_type = self._in("wagtailcore_revision")[0]["base_content_type_id"]

    def ids_by_name(self, table: str) -> dict[str, int]:
        return dict(sorted((row["name"], row["id"]) for row in self._in(table)))

    def content_type(self, model: Model) -> int:
        example = self._in(model.table)[0]["page_ptr_id"]
        return int(self._rows[f"wagtailcore_page[{example}]"]["content_type_id"])

    def _in(self, table: str) -> list[Json]:
        return [row for id, row in self._rows.items() if id.startswith(f"{table}[")]


def section_rows(sample: Sample, section: Wording, pages: Mapping[int, Page]) -> list[Json]:
    """`pages` are by their ids, in the order of the section."""
    home = sample.home
    count = sample.section_count + 1
    parent = _place(home | {"url_path": "/home/"}, count, section.title)
    rows = [
        {"table": "wagtailcore_page", "where": {"id": home["id"]}, "values": {"numchild": count}},
        *_page_rows(
            sample,
            SECTION_ID,
            Page("info", "live", section, section),
            MODELS["section"],
            parent | {"numchild": len(pages)},
        ),
    ]
    for position, (id, page) in enumerate(pages.items(), 1):
        place = _place(parent, position, page.published.title)
        rows += _page_rows(sample, id, page, MODELS[page.type], place)
    return rows


def _place(parent: Json, position: int, title: str) -> Json:
    # The editor makes the same slug of a title that has only letters, spaces and commas.
    slug = "-".join(re.findall(r"\w+", title.lower()))
    return {
        "path": parent["path"] + _DIGITS[position].zfill(_PATH_STEP),
        "depth": parent["depth"] + 1,
        "numchild": 0,
        "slug": slug,
        "url_path": f"{parent['url_path']}{slug}/",
    }


def _page_rows(sample: Sample, id: int, page: Page, model: Model, place: Json) -> list[Json]:
    """The page, its own type's row, its entry in the search index and its revisions."""
    content_type = sample.content_type(model)
    owner = sample.home["owner_id"]
    title = page.published.title
    settings = place | {
        "title": title,
        "draft_title": title,
        "seo_title": "",
        "search_description": "",
        "show_in_menus": False,
        "expired": False,
        "locked": False,
        "translation_key": UUID(int=id).hex,
    }
    details = _details(page)
    links = {}
    if model.link_field:
        links[model.link_field] = sample.ids_by_name(model.linked_table)[page.linked]

    versions = {_CREATED: page.published}
    if page.status == "live_with_draft":
        versions[_REDRAFTED] = page.latest
    revisions = [
        {
            "id": 2 * id + at,
            "created_at": time,
            "user_id": owner,
            "object_id": str(id),
            "object_str": title,
            "content_type_id": content_type,
            "base_content_type_id": sample.base_content_type,
            "content": json.dumps(
                {"pk": id, "content_type": content_type, "locale": sample.home["locale_id"]}
                | settings
                | details
                | links
                | {model.text_field: model.stored(wording.text), "wagtail_admin_comments": []}
            ),
        }
        for at, (time, wording) in enumerate(versions.items())
    ]
    state = {
        "id": id,
        "content_type_id": content_type,
        "owner_id": owner,
        "locale_id": sample.home["locale_id"],
        "live": page.status != "draft",
        "has_unpublished_changes": page.status != "live",
        "latest_revision_id": revisions[-1]["id"],
        "latest_revision_created_at": revisions[-1]["created_at"],
    }
    if page.status != "draft":
        published = {"first_published_at": _CREATED, "last_published_at": _CREATED}
        state |= published | {"live_revision_id": revisions[0]["id"]}
    own = {"page_ptr_id": id, model.text_field: model.stored(page.published.text)} | details
    own |= {f"{field}_id": linked for field, linked in links.items()}
    entry = {"object_id": str(id), "content_type_id": content_type, "title_norm": 1.0}
    entry |= {"title": title, "autocomplete": title, "body": ""}
    return [
        {"table": "wagtailcore_page", "values": settings | state},
        {"table": model.table, "values": own},
        {"table": "wagtailsearch_indexentry", "values": entry},
        *({"table": "wagtailcore_revision", "values": revision} for revision in revisions),
    ]


def _details(page: Page) -> Json:
    dated = {"date": str(page.day)} if page.day else {}
    return dated | _EVENT_TERMS if page.type == "event" else dated
