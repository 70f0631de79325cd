"""Fills a migrated, empty database with the invented records in `sample/`."""

import csv
from collections.abc import Iterator
from datetime import UTC, date, datetime
from html import escape
from pathlib import Path

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, Permission, User
from django.core.management import BaseCommand
from django.db import transaction
from django.utils.text import slugify
from museum.models import ArticlePage, EventPage, InfoPage, Person, SectionPage, Venue
from wagtail.contrib.redirects.models import Redirect
from wagtail.models import Page, Site

SAMPLE = Path(__file__).parents[2] / "sample"


class Command(BaseCommand):
    requires_system_checks: list[str] = []

    def handle(self, **options: object) -> None:
        settings.MEDIA_ROOT.mkdir()
        with transaction.atomic():
            editor = add_editor()
            add_pages(editor)
            for record in records("redirects.csv"):
                Redirect.add_redirect(record["path"], Page.objects.get(title=record["page"]))


def records(name: str) -> Iterator[dict[str, str]]:
    with (SAMPLE / name).open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE)


def add_editor() -> User:
    """A user who may change and publish all content, but not manage other users."""
    editor = User.objects.create(
        username="robin",
        first_name="Robin",
        last_name="Hale",
        password=make_password("tidewater", salt="the same in every sample"),
        date_joined=datetime(2025, 1, 6, tzinfo=UTC),
    )
    editor.groups.add(Group.objects.get(name="Moderators"))
    models = ["person", "venue", "redirect"]
    editor.user_permissions.set(Permission.objects.filter(content_type__model__in=models))
    return editor


def add_pages(editor: User) -> None:
    people = {each["name"]: Person.objects.create(**each) for each in records("people.csv")}
    venues = {each["name"]: Venue.objects.create(**each) for each in records("venues.csv")}
    home = replace_home_page(editor)
    sections = {
        record["title"]: add_page(home, SectionPage(**record), editor)
        for record in records("sections.csv")
    }
    for record in records("info.csv"):
        page = InfoPage(title=record["title"], body=rich_text(record["body"]))
        add_page(sections[record["section"]], page, editor, record["status"])
    for record in records("articles.csv"):
        page = ArticlePage(
            title=record["title"],
            date=date.fromisoformat(record["date"]),
            author=people[record["author"]],
            body=rich_text(record["body"]),
        )
        add_page(sections["News"], page, editor, record["status"])
    for record in records("events.csv"):
        page = EventPage(
            title=record["title"],
            date=date.fromisoformat(record["date"]),
            venue=venues[record["venue"]],
            tickets=int(record["tickets"]),
            price=int(record["price"]),
            description=record["description"],
        )
        add_page(sections["Events"], page, editor, record["status"])


def replace_home_page(editor: User) -> Page:
    Page.objects.get(slug="home").delete()
    intro = "A sample site. The museum, its people and its events are invented."
    page = SectionPage(title=settings.WAGTAIL_SITE_NAME, slug="home", intro=intro)
    home = add_page(Page.get_first_root_node(), page, editor)
    Site.objects.create(hostname="app.localhost", root_page=home, is_default_site=True)
    return home


def add_page(parent: Page, page: Page, editor: User, status: str = "live") -> Page:
    page.slug = page.slug or slugify(page.title)
    page.owner = editor
    page.live = False
    parent.add_child(instance=page)
    revision = page.save_revision(user=editor)
    if status == "live":
        revision.publish()
    return page


def rich_text(text: str) -> str:
    """Escaped as Wagtail's editor would, so that saving a page does not change its body."""
    return f"<p>{escape(text, quote=False)}</p>"
