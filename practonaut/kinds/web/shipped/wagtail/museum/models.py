"""The site's types of page, and the people and venues that they refer to."""

from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page

FORMATTING = ["h2", "bold", "italic", "ol", "ul", "link"]


class Person(models.Model):
    name = models.CharField(max_length=100)
    role = models.CharField(max_length=100)
    extension = models.CharField("phone extension", max_length=10)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return str(self.name)


class Venue(models.Model):
    name = models.CharField(max_length=100)
    capacity = models.PositiveIntegerField()
    step_free = models.BooleanField("step-free access", default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return str(self.name)


class SectionPage(Page):
    intro = models.TextField(blank=True)

    content_panels = [*Page.content_panels, "intro"]


class InfoPage(Page):
    body = RichTextField(features=FORMATTING, blank=True)

    content_panels = [*Page.content_panels, "body"]
    subpage_types: list[str] = []


class ArticlePage(Page):
    date = models.DateField()
    author = models.ForeignKey(Person, null=True, on_delete=models.PROTECT)
    body = RichTextField(features=FORMATTING, blank=True)

    content_panels = [*Page.content_panels, "date", "author", "body"]
    subpage_types: list[str] = []


class EventPage(Page):
    date = models.DateField()
    venue = models.ForeignKey(Venue, null=True, on_delete=models.PROTECT)
    tickets = models.PositiveIntegerField(help_text="How many are on sale.")
    price = models.PositiveIntegerField(help_text="In whole euros.")
    description = models.TextField(blank=True)

    content_panels = [*Page.content_panels, "date", "venue", "tickets", "price", "description"]
    subpage_types: list[str] = []
