"""Puts a section and its renaming together as a task."""

from collections.abc import Iterator

from practonaut.kinds.web.families.draws import Draw, Json, act, goto, prompts
from practonaut.kinds.web.families.rebrand.rows import MODELS, SECTION_ID, Sample, section_rows
from practonaut.kinds.web.families.rebrand.site import Page, Renaming, Wording, draw_site
from practonaut.worlds.family_tasks import rows_of

# Reading a page, editing it and finding the next, with room for slips.
_ACTIONS_A_PAGE = 15
_SPARE_ACTIONS = 30
_ANY = {"any": True}


def rebrand(seed: int, size: int, language: str) -> Json:
    draw = Draw("rebrand", seed, size)
    sample = Sample(rows_of("wagtail"))
    people = list(sample.ids_by_name(MODELS["article"].linked_table))
    venues = list(sample.ids_by_name(MODELS["event"].linked_table))
    renaming, drawn = draw_site(draw, people, venues)
    section = Wording(draw.choice(draw.names["sections"]), draw.texts["intro"])
    pages = dict(enumerate(drawn, SECTION_ID + 1))
    conditions: list[Json] = []
    allowed: list[Json] = []
    reference: list[Json] = []
    for id, page in pages.items():
        if (new := renaming.applied_to(page)) != page.latest:
            conditions += _conditions(id, page, new)
            allowed += _allowances(id, page, new)
            reference += _edit(id, page, new)
    spared = next(id for id, page in pages.items() if renaming.applied_to(page) == page.latest)
    retitled = pages[spared].latest._replace(title=renaming.new)
    return {
        "app": "wagtail",
        "prompt": _prompt(language, renaming, section.title),
        "setup": section_rows(sample, section, pages),
        "conditions": conditions,
        "guard": {"allow": allowed},
        "budget": draw.budget(_SPARE_ACTIONS + _ACTIONS_A_PAGE * len(pages)),
        "reference": reference,
        "near_misses": [
            {
                "name": "another page retitled",
                "then": _edit(spared, pages[spared], retitled),
                "fails": ["rest"],
            }
        ],
    }


def _prompt(language: str, renaming: Renaming, section: str) -> str:
    say = prompts(language)
    exceptions = [
        say(f"rebrand.{kind}", name=subject, date=subject)
        for kind, subject in renaming.exceptions.items()
    ]
    listed = "\n- ".join([say("rebrand.exceptions"), *exceptions])
    names = {"old": renaming.old, "new": renaming.new}
    return say("rebrand.prompt", section=section, exceptions=listed, **names)


def _conditions(id: int, page: Page, new: Wording) -> Iterator[Json]:
    """The latest revision is the draft. The page's own rows are what visitors see."""
    model = MODELS[page.type]
    values = {"content.title": new.title, f"content.{model.text_field}": model.stored(new.text)}
    yield {"id": f"draft-{id}", "changed": f"wagtailcore_revision[{id}]", "values": values}
    if page.status == "live":
        for field, change in _changes_to_own_rows(id, page, new).items():
            yield {"id": f"published-{field}-{id}", **change}


def _allowances(id: int, page: Page, new: Wording) -> Iterator[Json]:
    if page.status == "draft":
        # Wagtail also saves a draft into the rows of a page that is not live.
        for change in _changes_to_own_rows(id, page, new).values():
            yield change | {"values": dict.fromkeys(change["values"], _ANY)}
    if new.title != page.latest.title:
        # The editor lets a draft's slug follow its title, and an agent may do so on any page.
        yield {"changed": f"wagtailcore_page[{id}]", "values": {"slug": _ANY}}
        yield {"changed": f"wagtailcore_revision[{id}]", "values": {"content.slug": _ANY}}


def _changes_to_own_rows(id: int, page: Page, new: Wording) -> dict[str, Json]:
    model = MODELS[page.type]
    changes = {}
    if new.title != page.latest.title:
        changes["title"] = {"changed": f"wagtailcore_page[{id}]", "values": {"title": new.title}}
    if new.text != page.latest.text:
        values = {model.text_field: model.stored(new.text)}
        changes["text"] = {"changed": f"{model.table}[{id}]", "values": values}
    return changes


def _edit(id: int, page: Page, new: Wording) -> list[Json]:
    actions = [goto(f"/admin/pages/{id}/edit/")]
    if new.title != page.latest.title:
        actions.append(act("fill", "textbox", "Title", text=new.title))
    if new.text != page.latest.text:
        label = MODELS[page.type].text_field.capitalize()
        actions.append(act("fill", "textbox", label, text=new.text))
    if page.status == "live":
        return [*actions, act("click", "button", "More actions"), act("click", "button", "Publish")]
    return [*actions, act("click", "button", "Save draft")]
