"""A small issue tracker's rows, and sessions on them that need no app."""

import json

from practonaut.history.chain import first_link, link_after, world_hash
from practonaut.history.parts import apply_changes, patch_of
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.rows.model import Link, Snapshot, Table, rehash, row_json, rows_hash
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.tasks.files import world_with
from practonaut.services.checker.histories import CheckedHistory
from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.web_pb2 import WebStep

TO_TICKET = Link(table="ticket", column="id")
TABLES = {
    "ticket": Table(key=("id",), generated=("id",), links={"blocks": TO_TICKET}),
    "comment": Table(key=("id",), generated=("id",), links={"ticket": TO_TICKET}),
    "log": Table(links={"ticket": TO_TICKET}),
    "milestone": Table(key=("name",)),
}
ROWS = {
    "ticket[1]": {"id": 1, "summary": "Crash on start", "status": "new", "owner": "ada"},
    "ticket[2]": {"id": 2, "summary": "Slow search", "status": "new", "owner": "ben"},
    "ticket[3]": {"id": 3, "summary": "Typo in footer", "status": "closed", "owner": "ada"},
    "comment[1]": {"id": 1, "ticket": 2, "text": "Only with many results."},
    "comment[2]": {"id": 2, "ticket": 3, "text": "Fixed."},
    "milestone[1.0]": {"name": "1.0", "due": "May"},
    "milestone[2.0]": {"name": "2.0"},
}


def world_of(*conditions, allow=(), rows=ROWS, tables=TABLES, profile=None, prompt="Do it."):
    start = Snapshot(profile or Profile(), tables, rows)
    world = world_with(RowGoal.from_fields(conditions, {"allow": list(allow)}), start.to_bytes())
    world.app = "tracker"
    world.language = "en"
    world.prompt = prompt
    return world


def new(table, id, **values):
    return {f"{table}[{id}]": {"id": id, **values}}


def edited(id, **values):
    return {id: ROWS[id] | values}


def logged(name, ticket, field, value):
    return {f"log[{name}]": {"ticket": ticket, "field": field, "value": value}}


def gone(*ids):
    return dict.fromkeys(ids)


def history_of(world, *steps, answer=None):
    """Each step is what one input changed."""
    parts = Snapshot.from_bytes(world.document).parts()
    start = Start(world=world_hash(world), hash=rows_hash(parts))
    entries = []
    for changes in [*steps, *([] if answer is None else [{}])]:
        come = {id: None if row is None else row_json(row) for id, row in changes.items()}
        before = entries[-1].hash if entries else start.hash
        entry = Entry(revision=len(entries) + 1, web=WebStep(), patch=patch_of(come))
        entry.hash = rehash(before, gone=apply_changes(parts, come), come=come)
        if len(entries) == len(steps):
            entry.web.answer = json.dumps(answer)
        entry.link = link_after(entries[-1].link if entries else first_link(start), entry)
        entries.append(entry)
    return start, entries


def verdict_after(world, *steps, answer=None, language=""):
    start, entries = history_of(world, *steps, answer=answer)
    history = CheckedHistory(world, start)
    history.extend(entries)
    return history.replay.verdict(language, trace=True)


def classes(world, *steps, answer=None):
    verdict = verdict_after(world, *steps, answer=answer)
    assert verdict.passed == (not verdict.errors)
    return [error.kind for error in verdict.errors]


def assert_answers(world, right, wrong, error="wrong_answer"):
    assert [one for one in right if classes(world, answer=one)] == []
    assert [one for one in wrong if classes(world, answer=one) != [error]] == []
