"""Diagram editors as a `HostKind`."""

import asyncio
from typing import Any

from practonaut.kinds.diagram.actions import name_and_params
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.digests import board_hash
from practonaut.kinds.diagram.board.formats import BOARD_FORMAT
from practonaut.kinds.diagram.board.items import each
from practonaut.kinds.diagram.goals import describe
from practonaut.services.host.engines import Engines
from practonaut.services.host.kinds.contract import StartReading
from practonaut.services.host.kinds.diagram import exports, reenactment
from practonaut.services.host.kinds.diagram.state import BoardState, Instance
from practonaut.services.host.kinds.diagram.workspace import DiagramWorkspace
from practonaut.services.host.store.queries import Store
from practonaut.v1.board_pb2 import Board
from practonaut.v1.history_pb2 import REAL_ENGINE, Mode, Start
from practonaut.v1.host_pb2 import ACTIONS, FILE, PIXELS, ActRequest, Interface, SessionInfo
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World


class DiagramHost:
    """`HostKind` says what each method is for."""

    state_format = BOARD_FORMAT
    interfaces: tuple[Interface.ValueType, ...] = (ACTIONS, PIXELS, FILE)
    stores_export = True

    export = staticmethod(exports.export_document)
    reenact = staticmethod(reenactment.reenact)

    async def read_start(
        self, world: World, mode: Mode.ValueType, engines: Engines
    ) -> StartReading:
        app = app_named(world.app)
        if mode == REAL_ENGINE:
            parts = await exports.load(world.app, world.document, engines)
        else:
            parts = await asyncio.to_thread(app.split, world.document)
        board = app.read(parts)
        return StartReading(board_hash(each(board)), parts, board.SerializeToString())

    def start_state(self, world: World, start: Start, snapshot: bytes) -> BoardState:
        return BoardState.at_start(Instance(world, start, Board.FromString(snapshot)))

    def describe_goal(self, world: World, start: BoardState) -> list[Finding]:
        return describe(world.goal, start.instance.start_board, world.language)

    def workspace(self, info: SessionInfo, store: Store, engines: Engines) -> DiagramWorkspace:
        workspace = DiagramWorkspace(info.id, info.app, info.settings.interface, store, engines)
        # A page's inputs are kept in memory only.
        if workspace.page and info.attempts and not info.ended:
            workspace.page.mark_lost()
        return workspace

    def logged_actions(self, request: ActRequest) -> list[dict[str, Any]]:
        pairs = map(name_and_params, request.actions)
        return [{"name": name, "params": params} for name, params in pairs]
