"""Plays a take's actions again in a fresh session, and refuses one that no goal could judge."""

import json
import re
import time
from dataclasses import replace

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import Outage, Refusal
from practonaut.client.owner import Owner
from practonaut.client.session_client import SessionClient
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.apps.unread_files import (
    changed_content,
    place_of,
    store_for,
    unread_files,
)
from practonaut.kinds.web.authoring.logs import may_hold_records
from practonaut.kinds.web.authoring.proposal import NoTask
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.live.folders import Folders
from practonaut.kinds.web.rows.model import table_of
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import play, scratch_session

_QUOTED = r'"(?:[^"\\\n]|\\["\\nt])*"'
# Of a control in a page's text, such as: [e5] combobox "Size" (required) = "M"
_VALUE = re.compile(rf"\[\w+\] \w+(?: {_QUOTED})?(?: \([^)\n]*\))* = ({_QUOTED})")
_TEXT_FIELD = re.compile(rf"\[\w+\] (?:textbox|spinbutton) ({_QUOTED})")


def replay_of(take: Take, world: World, owner: Owner, say: Catalogue) -> Take:
    """Raises `NoTask` if the actions change a file that no store reads."""
    manifest = app_named(world.app, owner.home).manifest
    uploads = [move.params["name"] for move in take.moves if move.name == "upload"]
    with scratch_session(owner, world) as client:
        folder = Folders(owner.home).of(client.id)
        if folder is None:
            raise Outage("The session in which the take is played again has lost its folder.")
        # Not the seed's files, since an app may write some whenever it starts.
        before = unread_files(manifest, folder.state)
        in_fields, text_fields = _play_and_read_fields(client, take)
        time.sleep(manifest.save_wait)
        if changed := changed_content(before, unread_files(manifest, folder.state), uploads):
            file = changed[0]
            store = store_for(manifest, folder.state, file)
            place = place_of(manifest, file)
            raise NoTask(say("problem.unread_file", file=file, store=store, place=place))
        client.finish()
        replay = Take.of(owner.record(client.id))
        return replace(replay, in_fields=in_fields, text_fields=text_fields)


def _play_and_read_fields(client: SessionClient, take: Take) -> tuple[set[str], set[str]]:
    """`in_fields` and `text_fields`. No action shows a field that nobody touched."""
    saving = [effect.move for effect in take.effects]
    logging = [e.move for e in take.effects if any(map(may_hold_records, map(table_of, e.rows)))]
    values: set[str] = set()
    labels: set[str] = set()
    done = 0
    for at in (at for at, move in enumerate(take.moves) if move in saving):
        play(client, take.moves[done:at])
        done = at
        first = client.observe()
        pages = [first, *(client.observe(page=n) for n in range(2, first.pages + 1))]
        text = "\n".join(page.view.page for page in pages)
        labels.update(map(json.loads, _TEXT_FIELD.findall(text)))
        if take.moves[at] in logging:
            values.update(map(json.loads, _VALUE.findall(text)))
    play(client, take.moves[done:])
    return values, labels


def saved_again(take: Take, world: World, owner: Owner) -> Take | None:
    """The take with its last click or key repeated. None if the page has no such element then."""
    saves = [at for at, move in enumerate(take.moves) if move.name in ("click", "press")]
    if not saves:
        return None
    moves = [*take.moves[: saves[-1] + 1], *take.moves[saves[-1] :]]
    try:
        with scratch_session(owner, world, moves) as client:
            client.finish()
            return Take.of(owner.record(client.id))
    except Refusal:
        return None
