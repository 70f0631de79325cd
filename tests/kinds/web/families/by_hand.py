"""Solves an instance as a person would: from the real pages, and one ticket or page at a time."""

from tests.kinds.web.families.plan_reader import best_plan
from tests.kinds.web.families.rebrand_reader import renamed, section_in
from tests.kinds.web.families.shown import TracInBrowser, pages_in_browser
from tests.kinds.web.families.triage_reader import triaged


def solve(family, session):
    prompt = session.call("observe").data["task"]["prompt"]
    if family == "rebrand":
        for page in renamed(prompt, pages_in_browser(session, section_in(prompt))):
            # Saving a draft first is another right route.
            edit_page(session, page, "Save draft")
            if page.status == "live":
                edit_page(session, page, "Publish")
        return
    if family == "triage":
        changes = triaged(prompt, TracInBrowser(session))
    else:
        _, plan = best_plan(prompt, TracInBrowser(session))
        changes = {number: {"milestone": release} for number, release in plan.items()}
    for number, change in changes.items():
        edit_ticket(session, number, change, comment="As agreed." if number % 2 else "")


def edit_ticket(session, number, change, comment=""):
    session.act("goto", {"path": f"/ticket/{number}"})
    session.act("click", {"ref": "Modify Ticket"})
    for field, value in change.items():
        if field == "owner":
            session.act("check", {"ref": "reassign"})
            session.act("fill", {"ref": "to", "text": value})
        elif field == "resolution":
            session.act("check", {"ref": "resolve"})
            session.act("select", {"ref": "as", "option": value})
        else:
            session.act("select", {"ref": field.capitalize(), "option": value})
    if comment:
        session.act("fill", {"ref": "You may use WikiFormatting here.", "text": comment})
    session.act("click", {"ref": "Submit changes"})


def edit_page(session, page, button):
    session.act("goto", {"path": f"/admin/pages/{page.id}/edit/"})
    session.act("fill", {"ref": "Title", "text": page.title})
    field = "Description" if page.type == "event" else "Body"
    session.act("fill", {"ref": field, "text": page.text})
    if button == "Publish":
        session.act("click", {"ref": "More actions"})
    session.act("click", {"ref": {"role": "button", "name": button}})
