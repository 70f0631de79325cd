"""Puts people and venues in the admin's menu."""

from wagtail.snippets.models import register_snippet
from wagtail.snippets.views.snippets import SnippetViewSet

from museum.models import Person, Venue


class People(SnippetViewSet):
    model = Person
    icon = "user"
    add_to_admin_menu = True
    list_display = ["name", "role", "extension"]


class Venues(SnippetViewSet):
    model = Venue
    icon = "home"
    add_to_admin_menu = True
    list_display = ["name", "capacity", "step_free"]


register_snippet(People)
register_snippet(Venues)
