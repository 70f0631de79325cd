"""Has the real app perform a stored history again, to confirm what only the app can know."""

import secrets

from practonaut.base.errors import NoVerdict, Refusal
from practonaut.history.parts import changes_of, parts_of
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.items import Item, index, item_changes
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.host.engines import Copy, Engines
from practonaut.services.host.kinds.diagram.state import swap
from practonaut.v1.engine_pb2 import Job, Perform
from practonaut.v1.history_pb2 import History
from practonaut.v1.world_pb2 import World

# Glyphs that no bundled font has are measured in one of the machine's.
_TOLERANCE = 2


async def reenact(world: World, history: History, engines: Engines) -> None:
    app, parts = app_named(world.app), parts_of(history.start.parts)
    items, copy = index(app.read(parts)), Copy(secrets.token_hex(8), world.app)
    try:
        for entry in history.entries:
            recorded, expected = changes_of(entry.patch), item_changes(entry.diff)
            done: dict[str, str | None] = {}
            if entry.HasField("action"):
                perform = Perform(action=entry.action, created=entry.created, seed=entry.revision)
                done = changes_of((await engines.run(Job(perform=perform), copy, parts)).patch)
                before = swap(parts, done)
                found = item_changes(app.reread(parts, before))
                swap(parts, before)
                for id in found.keys() | expected.keys():
                    if not _alike(found.get(id, items.get(id)), expected.get(id, items.get(id))):
                        raise NoVerdict(
                            f'The app leaves "{id}" otherwise at entry {entry.revision}.'
                        )
            swap(parts, recorded)
            swap(items, expected)
            copy.behind |= {
                k: parts.get(k) for k in done | recorded if done.get(k, "") != parts.get(k)
            }
    except Refusal as refusal:
        raise NoVerdict(f"The app refuses an action of the history: {refusal}") from refusal
    finally:
        engines.drop(copy)


def _alike(found: Item | None, recorded: Item | None) -> bool:
    if found is None or recorded is None:
        return found is recorded
    sides = zip(Rect.of(found), Rect.of(recorded), strict=True)
    return all(abs(a - b) <= _TOLERANCE for a, b in sides)
