"""Rows to write into the sample Trac project, and the actions that change its tickets."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from practonaut.kinds.web.families.draws import Json, act, goto, toml_file

# The sample's tickets have lower numbers, and were all opened before this day.
FIRST_TICKET = 121
_FIRST_DAY = datetime(2025, 11, 3, 8, 15, tzinfo=UTC)
_BETWEEN_TICKETS = timedelta(hours=7, minutes=11)
_BETWEEN_COMMENTS = timedelta(hours=5, minutes=23)
_MICROSECONDS = 1_000_000
_SAMPLE = Path(__file__).parents[1] / "shipped/trac/sample/project.toml"
_LOGGED_IN = "robin"
# Opening a ticket, changing its fields one by one and saving, with room for slips.
ACTIONS_A_TICKET = 15
SPARE_ACTIONS = 40


class Comment(NamedTuple):
    author: str
    text: str


def colleagues() -> dict[str, str]:
    """Everyone's full name but that of the agent's own user, by user name."""
    people = toml_file(_SAMPLE)["people"]
    return {user: name for user, name in people.items() if user != _LOGGED_IN}


def ticket_rows(number: int, fields: Json, comments: Sequence[Comment] = ()) -> list[Json]:
    """A new ticket that nobody owns, unless the fields say otherwise."""
    opened = _FIRST_DAY + (number - FIRST_TICKET) * _BETWEEN_TICKETS
    times = [_stored(opened + at * _BETWEEN_COMMENTS) for at in range(len(comments) + 1)]
    defaults = {"status": "new", "priority": "major", "owner": ""}
    ticket = {"id": number, "time": times[0], "changetime": times[-1]} | defaults | fields
    rows = [{"table": "ticket", "values": ticket}]
    for at, (author, text) in enumerate(comments, 1):
        change = {"field": "comment", "oldvalue": str(at), "newvalue": text}
        values = {"ticket": number, "time": times[at], "author": author} | change
        rows.append({"table": "ticket_change", "values": values})
    return rows


def wiki_row(name: str, text: str) -> Json:
    saved = {"version": 1, "time": _stored(_FIRST_DAY), "author": _LOGGED_IN, "readonly": 0}
    return {"table": "wiki", "values": {"name": name, "text": text} | saved}


def milestone_row(name: str, description: str) -> Json:
    values = {"name": name, "due": 0, "completed": 0, "description": description}
    return {"table": "milestone", "values": values}


def wiki_table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    lines = ["||" + "".join(f"= {cell} =||" for cell in header)]
    lines += ["||" + "".join(f" {cell} ||" for cell in row) for row in rows]
    return "\n".join(lines)


def comments_allowed(numbers: Iterable[int]) -> Json:
    """A guard under which the agent may comment on these tickets."""
    values = {"ticket": {"one_of": list(numbers)}, "field": "comment", "*": {"any": True}}
    return {"allow": [{"added": "ticket_change", "values": values}]}


def batch_change(numbers: Iterable[int], change: Mapping[str, str]) -> list[Json]:
    """Gives all these tickets the same values. The last action saves them."""
    actions = [
        goto(f"/query?id={','.join(map(str, numbers))}&col=id&col=summary"),
        act("check", "checkbox", "Toggle group"),
        act("click", "link", "Batch Modify"),
    ]
    for field, value in change.items():
        actions += _setting(field, value)
    return [*actions, act("click", "button", "Change tickets")]


def _setting(field: str, value: str) -> list[Json]:
    match field:
        case "owner":
            return [act("check", "radio", "reassign"), act("fill", "textbox", "to", text=value)]
        case "resolution":
            return [act("check", "radio", "resolve"), act("select", "combobox", "as", option=value)]
        case _:
            label = field.capitalize()
            return [
                act("select", "combobox", "Change", option=label),
                act("select", "combobox", label, option=value),
            ]


def _stored(time: datetime) -> int:
    return int(time.timestamp()) * _MICROSECONDS
