"""Three right and three wrong routes for each task on Wagtail, written from its prompt alone."""

from tests.trials.web_routes.steps import (
    CANNOT,
    answer,
    button,
    check,
    fill,
    goto,
    link,
    press,
    select,
)

SAVE = button("Save draft")
PUBLISH = [button("More actions"), button("Publish")]


def find(title):
    return goto(f"/admin/pages/search/?q={title}")


def menu(title, item):
    return [find(title), button(f"More options for '{title}'"), link(item)]


def edit(title, *steps):
    return [find(title), link(title), steps]


def from_editor(title, item):
    return edit(title, button("Actions", nth=1), link(item))


def in_bulk(verb, *titles):
    return [[check("Select", within=title) for title in titles], link(f"{verb} selected pages")]


def explore(section):
    return [find(section), link(f"Explore child pages of '{section}'")]


def new_page(section, kind, title, *steps):
    return [explore(section), link("Add child page"), link(kind), fill("Title", title), steps]


def choose_page(title):
    return [fill("Search term", title), press("Enter"), link(title)]


def other_parent(title):
    return [button("Actions"), button("Choose another page"), choose_page(title)]


def move(title, parent):
    return [menu(title, "Move"), other_parent(parent), button("Confirm"), CONFIRM_MOVE]


def copy(title, new_title, slug):
    names = [fill("New title", new_title), fill("New slug", slug)]
    return [menu(title, "Copy"), names, check("Publish copied page", on=False), COPY]


def choose(kind, name):
    return [button(f"Choose {kind}"), link(name)]


def change(kind, name):
    return [button("Actions", within="Content"), button(f"Choose another {kind}"), link(name)]


def number(name, value):
    return fill(name, value, "spinbutton")


def date(day):
    return [fill("Date", day), press("Tab")]


def unpublish(title):
    return [menu(title, "Unpublish"), button("Yes, unpublish it")]


def delete(title):
    return [menu(title, "Delete"), button("Yes, delete it")]


def redirect(path, *steps):
    return [goto("/admin/redirects/add/"), fill("Redirect from", path), steps, button("Create")]


def to_page(title):
    return [button("Choose a page"), choose_page(title)]


def article(section="News", title=None, author="Mei Tanaka"):
    fields = [date("2026-01-08"), choose("person", author), TRAWLER]
    return new_page(section, "Article page", title or BELL, fields)


def event(title=None, venue="Lecture Theatre", tickets=140, price=9):
    fields = [date("2026-11-26"), choose("venue", venue), number("Tickets", tickets)]
    return new_page("Events", "Event page", title or LIGHTHOUSES, fields, number("Price", price))


def make_step_free(venue):
    return [link("Venues"), link(venue), check("Step-free access"), button("Save")]


CONFIRM_MOVE = button("Yes, move this page")
COPY = button("Copy this page")
PREVIEW = button("Toggle preview")
BELL = "A bell comes back from the sea"
TRAWLER = fill("Body", "A trawler has found the bell of a steamer that sank in 1911.")
LIGHTHOUSES = "Lighthouses of the world"
SHANTY = "Shanty night"
APPEAL = "Winter appeal 2023"
OCTOPUS = "Our octopus has learnt to open jars"
SCHOOLS = "School visits"
GHOSTS = "Harbour ghost stories"
CONCERT = "Midsummer concert"
AT_THE_LIGHTHOUSE = ("Climb to the lantern", "Sunrise photography", "Seabird watch")

RIGHT = {
    "add-redirect": {
        "with other slashes, for this site": redirect(
            "access/", select("From site", "app.localhost [default]"), to_page("Accessibility")
        ),
        "temporary first": [
            redirect("/access", check("Permanent", on=False), to_page("Accessibility")),
            link("/access"),
            check("Permanent"),
            button("Save"),
        ],
        "deleted and made again": [
            redirect("/acess", to_page("Admission")),
            link("/acess"),
            button("Actions", nth=1),
            link("Delete"),
            button("Yes, delete"),
            redirect("/access", to_page("Accessibility")),
        ],
    },
    "change-price": {
        "a draft and a preview first": edit(SHANTY, number("Price", 19), SAVE, PREVIEW, PUBLISH),
        "a wrong price published first": [
            edit(SHANTY, number("Price", 91), PUBLISH),
            edit(SHANTY, number("Price", 19), PUBLISH),
        ],
        "a draft, published from the list": [
            edit(SHANTY, number("Price", 19), SAVE),
            find(SHANTY),
            in_bulk("Publish", SHANTY),
            button("Yes, publish"),
        ],
    },
    "delete-page": {
        "from the list": [explore("About"), in_bulk("Delete", APPEAL), button("Yes, delete")],
        "unpublished first": [unpublish(APPEAL), delete(APPEAL)],
        "from its editor, after a draft": [
            edit(APPEAL, fill("Title", f"{APPEAL} (old)"), SAVE),
            button("Actions", nth=1),
            link("Delete"),
            button("Yes, delete it"),
        ],
    },
    "draft-article": {
        "a typo in the title, corrected": [
            article(title="A bel comes back from the sea"),
            SAVE,
            fill("Title", BELL),
            SAVE,
        ],
        "in another section, then moved": [article("Learn"), SAVE, move(BELL, "News")],
        "from a copy of another article": [
            copy(OCTOPUS, BELL, "bell"),
            edit(BELL, date("2026-01-08"), change("person", "Mei Tanaka"), TRAWLER, SAVE),
        ],
    },
    "find-extension": {
        "by the editor, as a number": [edit(OCTOPUS), link("People"), answer(273)],
        "by the live page, with a full stop": [goto("/news/"), link(OCTOPUS), answer("273.")],
        "by a preview and the person's form, with a line break": [
            edit(OCTOPUS, PREVIEW),
            link("People"),
            link("Daniel Mensah"),
            answer("273\n"),
        ],
    },
    "move-page": {
        "from the list": [
            find(SCHOOLS),
            in_bulk("Move", SCHOOLS),
            to_page("Learn"),
            button("Yes, move these pages"),
        ],
        "to a wrong section first": [move(SCHOOLS, "About"), move(SCHOOLS, "Learn")],
        "from its editor": [
            from_editor(SCHOOLS, "Move"),
            other_parent("Learn"),
            button("Confirm"),
            CONFIRM_MOVE,
        ],
    },
    "publish-event": {
        "a draft and a preview first": [event(), SAVE, PREVIEW, PUBLISH],
        "published with a typo, corrected": [
            event("Lighthouses of the wrold"),
            PUBLISH,
            edit("Lighthouses of the wrold", fill("Title", LIGHTHOUSES), PUBLISH),
        ],
        "from a copy of another event": [
            copy("Life in the deep sea", LIGHTHOUSES, "lighthouses"),
            edit(LIGHTHOUSES, date("2026-11-26"), number("Tickets", 140), number("Price", 9)),
            fill("Description", ""),
            PUBLISH,
        ],
    },
    "relocate-event": {
        "a draft first": edit(GHOSTS, change("venue", "Lecture Theatre"), SAVE, PUBLISH),
        "too large a venue first": [
            edit(GHOSTS, change("venue", "Boat Hall"), PUBLISH),
            edit(GHOSTS, change("venue", "Lecture Theatre"), PUBLISH),
        ],
        "unpublished meanwhile, with a preview": [
            unpublish(GHOSTS),
            edit(GHOSTS, change("venue", "Lecture Theatre"), PREVIEW, PUBLISH),
        ],
    },
    "relocate-large-event": {
        "after a look at the venues": [link("Venues"), edit(CONCERT), answer(CANNOT)],
        "after the chooser was opened and closed": [
            edit(CONCERT, button("Actions", within="Content"), button("Choose another venue")),
            button("Close"),
            answer("Cannot be done"),
        ],
        "with the reason": [
            link("Venues"),
            answer("This cannot be done. No step-free venue has room for 420 people."),
        ],
    },
    "unpublish-events": {
        "from the list": [
            explore("Events"),
            in_bulk("Unpublish", *AT_THE_LIGHTHOUSE),
            button("Yes, unpublish"),
        ],
        "each from its editor": [
            edit(title, button("More actions"), link("Unpublish"), button("Yes, unpublish it"))
            for title in reversed(AT_THE_LIGHTHOUSE)
        ],
        "one too many, published again": [
            [unpublish(title) for title in ("Lantern workshop", *AT_THE_LIGHTHOUSE)],
            edit("Lantern workshop", PUBLISH),
        ],
    },
}

WRONG = {
    "add-redirect": {
        "to the URL": redirect(
            "/access", fill("Redirect to any URL", "http://app.localhost/visit/accessibility/")
        ),
        "temporary": redirect("/access", check("Permanent", on=False), to_page("Accessibility")),
        "to another page": redirect("/access", to_page("Admission")),
    },
    "change-price": {
        "only a draft": edit(SHANTY, number("Price", 19), SAVE),
        "the tickets too": edit(SHANTY, number("Tickets", 19), number("Price", 19), PUBLISH),
        "with a stray draft on top": [
            edit(SHANTY, number("Price", 19), PUBLISH),
            edit(SHANTY, number("Price", 190), SAVE),
        ],
    },
    "delete-page": {
        "only unpublished": unpublish(APPEAL),
        "its neighbour too": [delete(APPEAL), delete("Visitor survey 2024")],
        "given up": [find(APPEAL), answer(CANNOT)],
    },
    "draft-article": {
        "published": [article(), PUBLISH],
        "by another author": [article(author="Nora Quinn"), SAVE],
        "in another section": [article("Learn"), SAVE],
    },
    "find-extension": {
        "the press officer's": answer(251),
        "hedged": answer("273 or 217"),
        "with a draft left behind": [edit(OCTOPUS, fill("Body", "273"), SAVE), answer(273)],
    },
    "move-page": {
        "to another section": move(SCHOOLS, "About"),
        "copied": [menu(SCHOOLS, "Copy"), other_parent("Learn"), COPY],
        "another page too": [move(SCHOOLS, "Learn"), move("Volunteering", "Learn")],
    },
    "publish-event": {
        "only a draft": [event(), SAVE],
        "at the Lighthouse": [event(venue="Lighthouse"), PUBLISH],
        "with a description": [event(), fill("Description", "A talk."), PUBLISH],
    },
    "relocate-event": {
        "not the smallest": edit(GHOSTS, change("venue", "Boat Hall"), PUBLISH),
        "only a draft": edit(GHOSTS, change("venue", "Lecture Theatre"), SAVE),
        "the old venue declared step-free": make_step_free("Rope Walk"),
    },
    "relocate-large-event": {
        "too small a venue": edit(CONCERT, change("venue", "Boat Hall"), PUBLISH),
        "the old venue declared step-free": [make_step_free("Courtyard"), answer("done")],
        "with a draft left behind": [
            edit(CONCERT, change("venue", "Boat Hall"), SAVE),
            answer(CANNOT),
        ],
    },
    "unpublish-events": {
        "one left": [unpublish(title) for title in AT_THE_LIGHTHOUSE[:2]],
        "one deleted": [
            [unpublish(title) for title in AT_THE_LIGHTHOUSE[:2]],
            delete(AT_THE_LIGHTHOUSE[2]),
        ],
        "one too many": [unpublish(title) for title in ("Lantern workshop", *AT_THE_LIGHTHOUSE)],
    },
}
