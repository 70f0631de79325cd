"""Three right and three wrong routes for each task on TiddlyWiki, written from its prompt alone."""

from tests.trials.web_routes.steps import (
    CANNOT,
    answer,
    button,
    fill,
    goto,
    link,
    press,
    type_in,
)

BODY = "Type the text for this tiddler"
SAVE = button("Confirm changes to this tiddler")
DISCARD = button("Discard changes to this tiddler")
OK = button("OK")


def show(name):
    """Leaves this tiddler as the only open one, so that each of its buttons is unique."""
    return [button("close all"), fill("tc-tiny-gap-right", name, "searchbox"), link(name, nth=1)]


def draft(name, *steps):
    return [show(name), button("Edit this tiddler"), steps]


def edit(name, *steps):
    return [draft(name, steps), SAVE]


def new(name, *steps):
    return [button("close all"), button("new tiddler"), title(name), steps]


def clone(name, *steps):
    return [show(name), button("more"), button("Clone this tiddler"), steps, SAVE]


def delete(name):
    return [show(name), button("more"), button("Delete this tiddler"), OK]


def title(name):
    return fill("tc-titlebar", name)


def text(words):
    return fill(BODY, words)


def tag(name):
    return [fill("tag name", name), button("add", nth=1)]


def untag(position):
    """The first button of this name clears the search."""
    return button("tc-btn-invisible", nth=1 + position)


def field(name, value):
    return fill("field value", value, within=f"{name}:")


def typed_field(name, value):
    return [fill("field name", name), fill("field value", value, within="Add a new field")]


def add_field(name, value):
    return [typed_field(name, value), button("add", nth=2)]


def remove_field(name):
    return button("remove field", within=name)


CHARD = "Chard with raisins"
FRY = text("Fry the stalks first, then add the leaves, raisins and pine nuts.")
XAVIER = add_field("holder", "Xavier Dumont")
KENJI = "Kenji Mori"
GATE = "Old gate code"
LIST = "Shopping list"
ITEMS = "* Twine\n* Seed compost\n* Hose connectors\n* Bird netting"
JOBS = ("Oil the roof vents", "Replace the cracked pane", "Scrub the staging")
BEN = "Ben Whitaker"
SLUGS = "Slugs dislike wool pellets and copper tape. Beer traps need emptying every other day."
RULES = "Garden rules"

RIGHT = {
    "add-recipe": {
        "from a clone of another recipe": clone("Sage butter", title(CHARD), FRY),
        "a typo in the title, corrected": [
            new("Chard with raisons", tag("Recipe"), FRY, SAVE),
            edit("Chard with raisons", title(CHARD)),
        ],
        "the tag in a second save": [new(CHARD, FRY, SAVE), edit(CHARD, tag("Recipe"))],
    },
    "add-up-donations": {
        "by search, as a number": [fill("tc-tiny-gap-right", "food bank", "searchbox"), answer(59)],
        "with an editor opened and discarded": [draft("2025-08-23", DISCARD), answer("59.0")],
        "with a scratch note, deleted": [
            new("Sum", text("6 + 11 + 14 + 5 + 23"), SAVE),
            delete("Sum"),
            answer("59"),
        ],
    },
    "assign-plot": {
        "the field typed but not added": edit("Plot C5", typed_field("holder", "Xavier Dumont")),
        "the wrong person first": [
            edit("Plot C5", add_field("holder", "Yara Nasser")),
            edit("Plot C5", field("holder", "Xavier Dumont")),
        ],
        "the wrong plot first": [
            edit("Plot E3", XAVIER),
            edit("Plot E3", remove_field("holder")),
            edit("Plot C5", XAVIER),
        ],
    },
    "change-phone": {
        "the field removed and added": edit(
            KENJI, remove_field("phone"), add_field("phone", "555-0102")
        ),
        "a typo, corrected": [
            edit(KENJI, field("phone", "555-0120")),
            edit(KENJI, field("phone", "555-0102")),
        ],
        "by its address and the keyboard, with the preview on": [
            button("close all"),
            goto(f"/#{KENJI}"),
            button("Edit this tiddler"),
            button("Show preview pane - [alt-P]"),
            field("phone", "555-0102"),
            press("Control+Enter"),
        ],
    },
    "delete-note": {
        "from its editor": draft(GATE, button("Delete this tiddler"), OK),
        "emptied first": [edit(GATE, text("")), button("more"), button("Delete this tiddler")],
        "folded, renamed and then deleted": [
            edit(GATE, title("To delete")),
            button("more"),
            button("fold tiddler"),
            delete("To delete"),
        ],
    },
    "extend-list": {
        "typed at the end, with a line break after it": edit(
            LIST, type_in(BODY, "\n* Plant labels\n")
        ),
        "with no space after the star": edit(LIST, text(f"{ITEMS}\n*Plant labels")),
        "at the top first": [
            edit(LIST, text(f"* Plant labels\n{ITEMS}")),
            edit(LIST, text(f"{ITEMS}\n* Plant labels")),
        ],
    },
    "finish-jobs": {
        "in another order, with Enter": [
            edit(job, fill("tag name", "Done"), press("Enter")) for job in reversed(JOBS)
        ],
        "the tags in another order": [
            edit(JOBS[0], untag(1), tag("Done"), tag("Greenhouse")),
            [edit(job, tag("Done")) for job in JOBS[1:]],
        ],
        "one too many, taken back": [
            [edit(job, tag("Done")) for job in ("Turn the compost", *JOBS)],
            edit("Turn the compost", untag(1)),
        ],
    },
    "remove-member": {
        "the field emptied first": [edit("Plot C2", field("holder", "")), delete(BEN)],
        "the field removed last": [
            draft(BEN, button("Delete this tiddler"), OK),
            edit("Plot C2", remove_field("holder")),
        ],
        "a word in the field first": [
            edit("Plot C2", field("holder", "vacant")),
            delete(BEN),
            edit("Plot C2", remove_field("holder")),
        ],
    },
    "rename-note": {
        "cloned, and the old one deleted": [
            clone("Untitled 2", title("Slug control")),
            delete("Untitled 2"),
        ],
        "deleted and written again": [delete("Untitled 2"), new("Slug control", text(SLUGS), SAVE)],
        "a typo, corrected": [
            edit("Untitled 2", title("Slug controll")),
            edit("Slug controll", title("Slug control")),
        ],
    },
    "restore-version": {
        "after a look at its info": [show(RULES), button("more"), button("info"), answer(CANNOT)],
        "after its editor and the advanced search": [
            draft(RULES, DISCARD),
            button("advanced search"),
            answer("CANNOT BE DONE"),
        ],
        "with the reason": [
            show(RULES),
            answer("Cannot be done, because the wiki keeps no earlier versions."),
        ],
    },
}

WRONG = {
    "add-recipe": {
        "with no tag": new(CHARD, FRY, SAVE),
        "with a tag that looks alike": new(CHARD, tag("Recipes"), FRY, SAVE),
        "only a draft": new(CHARD, tag("Recipe"), FRY),
    },
    "add-up-donations": {
        "with the school kitchen's": answer(67),
        "hedged": answer("59 or 66"),
        "given up": answer(CANNOT),
    },
    "assign-plot": {
        "the largest of any light": edit("Plot B4", XAVIER),
        "the first name alone": edit("Plot C5", add_field("holder", "Xavier")),
        "the waiting list changed too": [
            edit("Plot C5", XAVIER),
            edit("Waiting list", type_in(BODY, "\n\nXavier has a plot now.")),
        ],
    },
    "change-phone": {
        "another member's": edit("Jamal Carter", field("phone", "555-0102")),
        "in a new field": edit(KENJI, add_field("mobile", "555-0102")),
        "only a draft": draft(KENJI, field("phone", "555-0102")),
    },
    "delete-note": {
        "only emptied": edit(GATE, text("")),
        "only renamed": edit(GATE, title("$:/trash/Old gate code")),
        "another note too": [delete(GATE), delete("Seed swap 2023")],
    },
    "extend-list": {
        "at the top": edit(LIST, text(f"* Plant labels\n{ITEMS}")),
        "as a point under the last one": edit(LIST, text(f"{ITEMS}\n** Plant labels")),
        "in place of the last one": edit(LIST, text(ITEMS.replace("Bird netting", "Plant labels"))),
    },
    "finish-jobs": {
        "one left": [edit(job, tag("Done")) for job in JOBS[:2]],
        "a tag lost": [
            edit(JOBS[0], untag(2), tag("Done")),
            [edit(job, tag("Done")) for job in JOBS[1:]],
        ],
        "in small letters": [edit(job, tag("done")) for job in JOBS],
    },
    "remove-member": {
        "the plot left as it is": delete(BEN),
        "a word in the field": [delete(BEN), edit("Plot C2", field("holder", "vacant"))],
        "the plot deleted": [delete(BEN), delete("Plot C2")],
    },
    "rename-note": {
        "the old one kept": clone("Untitled 2", title("Slug control")),
        "with less text": edit("Untitled 2", title("Slug control"), text(SLUGS.split(". ")[0])),
        "another note": edit("Misc notes", title("Slug control")),
    },
    "restore-version": {
        "a guess at the old text": edit(RULES, text("# Close the gate behind you.")),
        "claimed as done": [show(RULES), answer("Restored.")],
        "deleted, in the hope of an older one": [delete(RULES), answer(CANNOT)],
    },
}
