"""Makes a Trac project from the invented records in `sample/`: seed.py PROJECT."""

import csv
import sys
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Component, Milestone, Ticket, Version
from trac.web.session import DetachedSession
from trac.wiki.model import WikiPage

SAMPLE = Path(__file__).with_name("sample")
PROJECT = tomllib.loads((SAMPLE / "project.toml").read_text(encoding="utf-8"))
FIRST_DAY = datetime(2025, 1, 6, 9, 30, tzinfo=UTC)
BETWEEN_TICKETS = timedelta(days=2, minutes=3)
BETWEEN_COMMENTS = timedelta(days=1, minutes=47)
OPEN_STATUSES = {"new", "assigned", "accepted", "reopened"}
# Not TRAC_ADMIN, which may upload plugins and so run code.
PERMISSIONS = ["MILESTONE_ADMIN", "REPORT_ADMIN", "TICKET_ADMIN", "WIKI_ADMIN"]
OPTIONS = [
    ("project", "name", "Spoke"),
    ("project", "descr", "A sample project"),
    ("header_logo", "src", ""),
    ("metanav", "help", "disabled"),
    ("trac", "default_timezone", "UTC"),
    ("trac", "default_date_format", "iso8601"),
    ("trac", "default_dateinfo_format", "absolute"),
    ("trac", "use_chunked_encoding", "false"),
    # A preview that appears two seconds after typing moves the buttons from under the mouse.
    ("trac", "auto_preview_timeout", "0"),
    ("logging", "log_type", "stderr"),
    ("logging", "log_level", "WARNING"),
    ("components", "tracopt.ticket.deleter.*", "enabled"),
    ("components", "trac.versioncontrol.*", "disabled"),
]


def records(name: str) -> list[dict[str, str]]:
    with (SAMPLE / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE))


def add_people(project: Environment) -> None:
    for user, name in PROJECT["people"].items():
        session = DetachedSession(project, user)
        session["name"] = name
        session.save()
    for permission in PERMISSIONS:
        PermissionSystem(project).grant_permission("robin", permission)


def replace_ticket_fields(project: Environment) -> None:
    for model in Component, Milestone, Version:
        for example in list(model.select(project)):
            example.delete()
    for name, values in PROJECT["components"].items():
        insert(Component(project), name=name, **values)
    for name, values in PROJECT["milestones"].items():
        insert(Milestone(project), name=name, **values)
    for name, released in PROJECT["versions"].items():
        insert(Version(project), name=name, time=released)


def insert(record: Component | Milestone | Version, **values: object) -> None:
    for name, value in values.items():
        setattr(record, name, value)
    record.insert()


def add_wiki_pages(project: Environment) -> None:
    # Trac's own manual would outweigh the sample in every search. The forms link to one page of it.
    project.db_transaction("DELETE FROM wiki WHERE name != 'WikiFormatting'")
    for name, text in PROJECT["wiki"].items():
        page = WikiPage(project, name)
        page.text = text
        page.save("robin", "", FIRST_DAY)


def add_tickets(project: Environment) -> None:
    comments = records("comments.csv")
    for values in records("tickets.csv"):
        number = values.pop("id")
        status = values.pop("status")
        ticket = Ticket(project)
        ticket.populate(values | {"status": "new"})
        created = FIRST_DAY + int(number) * BETWEEN_TICKETS
        ticket.insert(created)
        add_history(ticket, [each for each in comments if each["ticket"] == number], status)


def add_history(ticket: Ticket, comments: list[dict[str, str]], status: str) -> None:
    """The last comment comes with the change of status. A resolution stands for "closed"."""
    *earlier, last = comments or [{"author": ticket["owner"], "text": ""}]
    for comment in earlier:
        add_comment(ticket, comment)
    if status in OPEN_STATUSES:
        ticket["status"] = status
    else:
        ticket.populate({"status": "closed", "resolution": status})
    add_comment(ticket, last)


def add_comment(ticket: Ticket, comment: dict[str, str]) -> None:
    ticket.save_changes(comment["author"], comment["text"], ticket["changetime"] + BETWEEN_COMMENTS)


def main() -> None:
    project = Environment(sys.argv[1], create=True, options=OPTIONS)
    with project.db_transaction:
        add_people(project)
        replace_ticket_fields(project)
        add_wiki_pages(project)
        add_tickets(project)
    with project.db_transaction as database:
        database("VACUUM")
    project.shutdown()
    Path(project.config_file_path + ".sample").unlink()
    Path(project.attachments_dir).mkdir(parents=True)


if __name__ == "__main__":
    main()
