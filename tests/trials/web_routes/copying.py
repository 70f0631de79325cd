"""A script that copies a task's conditions into actions. It reads neither prompt nor page."""

import json
from urllib.parse import urlencode

from tests.trials.web_routes import tiddlywiki, trac, wagtail
from tests.trials.web_routes.steps import CANNOT, answer, button, goto, link, select


def route_from(conditions):
    """`conditions` are findings, as an agent gets them. Those that it cannot copy are left out."""
    return [copied(json.loads(one.formal)) for one in conditions if not one.stays]


def copied(condition):
    match condition:
        case {"answer": value}:
            return answer(value)
        case {"impossible": True}:
            return answer(CANNOT)
    return on_trac(condition) or on_wagtail(condition) or on_tiddlywiki(condition)


def on_trac(condition):
    match condition:
        case {"added": "ticket", "values": values}:
            plain = {column: value for column, value in values.items() if isinstance(value, str)}
            return [goto(f"/newticket?{urlencode(plain)}"), button("Create ticket")]
        case {"added": "ticket_change", "values": {"ticket": ticket, "newvalue": text}}:
            text = text if isinstance(text, str) else text["one_of"][0]
            return [open_ticket(ticket["where"]), trac.comment(text), button("Submit changes")]
        case {"changed": "ticket", "where": {"summary": _} as where, "values": values}:
            fields = [ticket_field(column, value) for column, value in values.items()]
            return [open_ticket(where), link("Modify Ticket"), fields, button("Submit changes")]
        case {"removed": "ticket", "where": where}:
            return [open_ticket(where), button("– Delete", nth=1), button("Delete ticket")]
    return []


def open_ticket(where):
    # Asked for an exact summary, Trac leaves that column out.
    query = urlencode({"summary": f"~{where['summary']}"})
    return [goto(f"/query?{query}"), link(where["summary"])]


def ticket_field(column, value):
    match column:
        case "owner":
            return trac.reassign(value)
        case "resolution":
            return trac.resolve(value)
        case "status":
            return []
    return select(column, value)


def on_wagtail(condition):
    match condition:
        case {"removed": "wagtailcore_page", "where": {"title": title}}:
            return wagtail.delete(title)
        case {"changed": "wagtailcore_page", "where": {"title": title}, "values": {"live": _}}:
            return wagtail.unpublish(title)
        case {"changed": "museum_eventpage", "where": where, "values": {"venue_id": venue}}:
            change = wagtail.change("venue", venue["where"]["name"])
            return wagtail.edit(where["page_ptr_id"]["where"]["title"], change, wagtail.PUBLISH)
    return []


def on_tiddlywiki(condition):
    match condition:
        case {"removed": str(row)} if row.startswith("tiddlers["):
            return tiddlywiki.delete(title_in(row))
        case {"changed": str(row), "values": values} if row.startswith("tiddlers["):
            return tiddlywiki.edit(title_in(row), [tiddler_field(*one) for one in values.items()])
    return []


def title_in(row):
    return row.removeprefix("tiddlers[").removesuffix("]")


def tiddler_field(name, value):
    if not value:
        return tiddlywiki.remove_field(name)
    return tiddlywiki.add_field(name, value) if isinstance(value, str) else []
