"""Web apps as a `HostKind`."""

import asyncio
from typing import Any

import orjson

from practonaut.base.errors import BadInput, Refusal
from practonaut.kinds.web.goals.sentences import findings
from practonaut.kinds.web.live.starts import StartRows, start_rows
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.contract import StartReading
from practonaut.services.host.kinds.web.state import RowState
from practonaut.services.host.kinds.web.workspace import WebWorkspace
from practonaut.services.host.store.queries import Store
from practonaut.v1.history_pb2 import History, Mode, Start
from practonaut.v1.host_pb2 import ACTIONS, PIXELS, URL, ActRequest, File, Interface, SessionInfo
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.web_pb2 import WebAction
from practonaut.v1.world_pb2 import World


class WebHost:
    """`HostKind` says what each method is for."""

    state_format = 1
    interfaces: tuple[Interface.ValueType, ...] = (ACTIONS, PIXELS, URL)
    # It is as large as the app's stores, and the history holds all that matters of it.
    stores_export = False

    def __init__(self) -> None:
        # Held between `read_start` and `start_state`, so that the rows are read only once.
        self._last_read: StartRows | None = None

    async def read_start(
        self, world: World, mode: Mode.ValueType, engines: Engines
    ) -> StartReading:
        try:
            self._last_read = await asyncio.to_thread(start_rows, world.document)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise BadInput(f"The world's document does not hold an app's rows: {error}") from None
        return StartReading(self._last_read.hash, parts={}, snapshot=b"")

    def start_state(self, world: World, start: Start, snapshot: bytes) -> RowState:
        return RowState(start_rows(world.document))

    def describe_goal(self, world: World, start: RowState) -> list[Finding]:
        return findings(world) if world.row_goal else []

    def workspace(self, info: SessionInfo, store: Store, engines: Engines) -> WebWorkspace:
        return WebWorkspace(info.id, info.app, store, engines)

    def logged_actions(self, request: ActRequest) -> list[dict[str, Any]]:
        return [{"name": one.name, "params": _params(one)} for one in request.web_actions]

    async def export(self, app: str, document: bytes, format: str, engines: Engines) -> File:
        raise Refusal("precondition_failed", f"{app} is a web app, and has no document to export.")

    async def reenact(self, world: World, history: History, engines: Engines) -> None:
        raise Refusal(
            "precondition_failed",
            "A web app does not repeat itself exactly, so its history cannot be re-enacted.",
        )


def _params(action: WebAction) -> object:
    try:
        return orjson.loads(action.params or "{}")
    except orjson.JSONDecodeError:
        return action.params
