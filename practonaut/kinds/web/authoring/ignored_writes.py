"""Finds out what the buttons of a take write to what the profile ignores."""

from contextlib import suppress

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.authoring.noise import OF_A_VISIT
from practonaut.kinds.web.authoring.takes import Effect, Take
from practonaut.kinds.web.authoring.unseen import quiet_buttons
from practonaut.kinds.web.live.folders import Folders
from practonaut.kinds.web.rows.model import table_of
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.reader import RowReader
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import play, scratch_session
from practonaut.worlds.formats import Move


def ignored_writes(take: Take, world: World, owner: Owner) -> dict[str, set[str]]:
    """The tables that each quiet button writes to, and that only looking around does not."""
    manifest = app_named(world.app, owner.home).manifest
    profile = manifest.profile
    quiet = quiet_buttons(take)
    stores = [one for one in manifest.stores if one.sql or one.files is not None]
    if not (quiet and (profile.ignore_tables or profile.ignore_columns or profile.ignore_rows)):
        return {}
    written: dict[str, set[str]] = {}
    on_the_way: set[str] = set()
    pressed: list[str] = []
    # The ignored tables may be too large to read.
    with scratch_session(owner, world) as client, suppress(BadInput):
        if folder := Folders(owner.home).of(client.id):
            reader = RowReader(stores, Profile(), folder.state)
            reader.changes()
            for move in (*take.moves, Move(name="goto", params={"path": manifest.page})):
                play(client, [move])
                tables = {t for t in map(table_of, reader.changes()) if not OF_A_VISIT.search(t)}
                step = Effect(move, frozenset(), take.time)
                # "OK" may do what the button before it has only asked about.
                pressed = [*pressed[-1:], step.label] if step.label in quiet else []
                for label in pressed:
                    written.setdefault(label, set()).update(tables)
                if not step.is_a_press and not pressed:
                    on_the_way |= tables
    return {label: tables - on_the_way for label, tables in written.items()}
