"""What Trac and Wagtail show an agent: read from their real pages, or quickly from the setup."""

import json
import re
import tomllib
from typing import NamedTuple

from practonaut.kinds.web.apps.registry import app_named

_CONTROL = re.compile(r'\[e\d+\] link "([^"]*)"')


class Ticket(NamedTuple):
    number: int
    summary: str
    status: str
    milestone: str
    component: str
    # The description, and then each comment.
    texts: list[str]


class Page(NamedTuple):
    id: int
    type: str
    status: str
    title: str
    text: str
    date: str
    # The name of its author or its venue.
    linked: str


def rows_in(fields, table):
    return [row["values"] for row in fields["setup"] if row["table"] == table]


class TracInSetup:
    def __init__(self, fields):
        self._fields = fields

    def wiki(self, name):
        """Its lines. A table's cells are set apart by " | "."""
        pages = {row["name"]: row["text"] for row in rows_in(self._fields, "wiki")}
        if name not in pages:
            sample = (app_named("trac").folder / "sample/project.toml").read_text()
            pages = tomllib.loads(sample)["wiki"]
        return [
            re.sub(r" *=?\|\|=? *", " | ", line).strip(" |") for line in pages[name].split("\n")
        ]

    def tickets(self, milestones):
        comments = sorted(rows_in(self._fields, "ticket_change"), key=lambda row: row["time"])
        return [
            Ticket(
                *(row[column] for column in ("id", "summary", "status", "milestone", "component")),
                [
                    row["description"],
                    *(c["newvalue"] for c in comments if c["ticket"] == row["id"]),
                ],
            )
            for row in rows_in(self._fields, "ticket")
            if row["milestone"] in milestones
        ]


class TracInBrowser:
    def __init__(self, session):
        self._session = session

    def wiki(self, name):
        return self._read(f"/wiki/{name}").split("\n")

    def tickets(self, milestones):
        listed = self._read("/query?" + "&".join(f"milestone={name}" for name in milestones))
        numbers = sorted(map(int, re.findall(r"Select ticket #(\d+)", listed)))
        return [self._ticket(number) for number in numbers]

    def _ticket(self, number):
        page = self._read(f"/ticket/{number}")
        status, summary = re.search(r"## #\d+ (\w+) .*\n# (.*)", page).groups()
        milestone = re.search(r"Milestone: \| (.*)", page)[1]
        component = re.search(r"Component: \| (.*?) \|", page)[1]
        description = re.search(r'button "– Delete"\n(.*)', page)[1]
        comments = re.findall(r"### comment:\d+ by .*\n(.*)", page)
        return Ticket(number, summary, status, milestone, component, [description, *comments])

    def _read(self, path):
        return _CONTROL.sub(r"\1", text_at(self._session, path))


def text_at(session, path):
    session.act("goto", {"path": path})
    first = session.call("observe").data
    others = (
        session.call("observe", {"page": at + 1}).data for at in range(1, first.get("pages", 1))
    )
    return "\n".join(part["page"] for part in (first, *others))


def pages_in_setup(fields, seed_rows):
    """Each as its editor shows it, which is its latest revision."""
    pages = []
    for kind in "info", "article", "event":
        for own in rows_in(fields, f"museum_{kind}page"):
            id = own["page_ptr_id"]
            page = next(row for row in rows_in(fields, "wagtailcore_page") if row.get("id") == id)
            revisions = rows_in(fields, "wagtailcore_revision")
            latest = next(row for row in revisions if row["id"] == page["latest_revision_id"])
            draft = json.loads(latest["content"])
            status = "live + draft" if page["has_unpublished_changes"] else "live"
            links = f"museum_person[{draft.get('author')}]", f"museum_venue[{draft.get('venue')}]"
            pages.append(
                Page(
                    id,
                    kind,
                    status if page["live"] else "draft",
                    draft["title"],
                    re.sub("</?p>", "", draft.get("body") or draft["description"]),
                    draft.get("date", ""),
                    "".join(seed_rows[link]["name"] for link in links if link in seed_rows),
                )
            )
    return sorted(pages)


def pages_in_browser(session, section):
    """It finds the section by the admin's search, and opens each page that is listed in it."""
    text_at(session, f"/admin/pages/search/?q={section}")
    session.act("click", {"ref": {"role": "link", "name": section}})
    listing = session.call("observe").data["url"].removesuffix("edit/")
    row = r'"Select" \| \[e\d+\] link "(.*?)".*\| (\w+) page \|.*status: ([a-z +]+[a-z])'
    pages = []
    for title, kind, status in re.findall(row, text_at(session, listing)):
        session.act("goto", {"path": listing})
        session.act("click", {"ref": {"role": "link", "name": title}})
        editor = session.call("observe").data
        values = dict(re.findall(r'textbox "(\w+)".*? = "(.*)"', editor["page"]))
        linked = re.search(r"## (?:Author|Venue)\*\n *(.*)", editor["page"])
        pages.append(
            Page(
                int(re.search(r"\d+", editor["url"])[0]),
                kind.lower(),
                status,
                values["Title"],
                values.get("Body") or values["Description"],
                values.get("Date", ""),
                linked[1] if linked else "",
            )
        )
    return sorted(pages)
