"""Has the real app perform a stored history again, to confirm what only the app can know."""

import secrets

from practonaut.base.errors import NoVerdict, Refusal
from practonaut.history.parts import PartChanges, apply_changes, changes_of, parts_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.items import Item, Items, index, item_changes
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges
from practonaut.services.host.replica import Replica
from practonaut.v1.engine_pb2 import Job, Perform
from practonaut.v1.history_pb2 import Entry, History
from practonaut.v1.world_pb2 import World

# Glyphs that no bundled font has are measured in one of the machine's.
_TOLERANCE_PIXELS = 2


async def reenact(world: World, history: History, engines: Engines) -> None:
    app = app_named(world.app)
    parts = parts_of(history.start.parts)
    items = index(app.read(parts))
    replica = Replica(world.app, secrets.token_hex(8))
    try:
        for entry in history.entries:
            performed: PartChanges = {}
            if entry.HasField("action"):
                perform = Perform(action=entry.action, created=entry.created, seed=entry.revision)
                result = await engines.run(Job(perform=perform), replica, parts)
                performed = changes_of(result.patch)
                old_parts = apply_changes(parts, performed)
                _require_as_recorded(item_changes(app.reread(parts, old_parts)), entry, items)
                apply_changes(parts, old_parts)
            # The next entry starts from the recorded document, and not from the one just made.
            recorded = changes_of(entry.patch)
            apply_changes(parts, recorded)
            apply_changes(items, item_changes(entry.diff))
            touched = {key: parts.get(key) for key in {**performed, **recorded}}
            replica.queue(
                {key: part for key, part in touched.items() if performed.get(key, "") != part}
            )
    except Refusal as refusal:
        raise NoVerdict(f"The app refuses an action of the history: {refusal}") from refusal
    finally:
        engines.drop(replica)


def _require_as_recorded(found: ItemChanges, entry: Entry, items: Items) -> None:
    recorded = item_changes(entry.diff)
    for id in found.keys() | recorded.keys():
        if not _alike(found.get(id, items.get(id)), recorded.get(id, items.get(id))):
            raise NoVerdict(f'The app leaves "{id}" otherwise at entry {entry.revision}.')


def _alike(found: Item | None, recorded: Item | None) -> bool:
    if found is None or recorded is None:
        return found is recorded
    sides = zip(Rect.of(found), Rect.of(recorded), strict=True)
    return all(abs(a - b) <= _TOLERANCE_PIXELS for a, b in sides)
