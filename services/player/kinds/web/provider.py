"""Web apps as a `KindPlayer`."""

from collections.abc import Callable
from html import escape
from pathlib import Path

import orjson

from practonaut.base.messages import plain
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.web.goals.sentences import findings
from practonaut.services.player.create.drafts import Drafts
from practonaut.services.player.kinds.contract import Calls
from practonaut.services.player.kinds.web.create import WebCreate
from practonaut.services.player.kinds.web.live_page import LivePageCalls
from practonaut.services.player.kinds.web.past import PastCalls
from practonaut.services.player.translations import Translations
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.host_pb2 import Record
from practonaut.v1.web_pb2 import WebAction, WebStep
from practonaut.v1.world_pb2 import World

_FOLDER = Path(__file__).parent
# Of a text in an entry. A file's content can be megabytes.
_LONGEST_VALUE = 200


class WebPlayer:
    """The page holds no copy of the app. It shows pictures, and sends the person's inputs."""

    translations = Translations(_FOLDER / "failures.toml")
    create = WebCreate()

    def static_folders(self) -> dict[str, Path]:
        return {}

    def preview(self, app: str, world: Callable[[], World]) -> str:
        """Only the app's name, since its start would need it installed and running."""
        return (_FOLDER / "preview.svg").read_text(encoding="utf-8").format(app=escape(app))

    def start_json(self, record: Record, language: str) -> Json:
        # A hidden condition may hold the answer. A check shows it.
        is_hidden = record.world.hide_conditions
        conditions = [] if is_hidden else findings(record.world, language)
        return {
            "conditions": [*map(plain, conditions)],
            "terms": {},
            "canUndo": False,
            "pictured": [call.revision for call in record.calls if call.screenshot.data],
        }

    def entry_json(self, entry: Entry) -> Json:
        step = entry.web
        return {
            "action": _action_json(step) if entry.HasField("web") else None,
            "target": plain(step.target) or None,
            "destination": plain(step.destination) or None,
            "url": step.url,
            "changesRows": entry.patch.ByteSize() > 0,
        }

    def calls(self, owner: Owner, drafts: Drafts) -> Calls:
        live = LivePageCalls(owner)
        past = PastCalls(owner)
        return {
            "web_picture": live.picture,
            "web_wake": live.wake,
            "web_mouse": live.mouse,
            "web_input": live.input,
            "web_text": live.text,
            "web_answer": live.answer,
            "web_changed_rows": past.changed_rows,
            "web_past_picture": past.picture,
        }


def _action_json(step: WebStep) -> Json:
    """An input is given as the action that does the same. It has no name if it only led to one."""
    match step.WhichOneof("kind"):
        case "action":
            return _named(step.action)
        case "answer":
            return {"name": "answer", "params": {"answer": step.answer}}
        case "input" if step.HasField("meaning"):
            return _named(step.meaning)
        case "input":
            input = step.input
            name = input.WhichOneof("kind") or ""
            params = {"text": input.type, "keys": input.key, "count": input.click.count}
            return {"name": "press" if name == "key" else name, "params": _shortened(params)}
    return {"name": "saved", "params": {}}


def _named(action: WebAction) -> Json:
    return {"name": action.name, "params": _shortened(orjson.loads(action.params or "{}"))}


def _shortened(params: Json) -> Json:
    return {
        name: value[:_LONGEST_VALUE] + "…"
        if isinstance(value, str) and len(value) > _LONGEST_VALUE
        else value
        for name, value in params.items()
    }
