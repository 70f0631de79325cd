"""Diagram editors as a `HostKind`."""

import asyncio
from collections.abc import Mapping
from typing import Any

from practonaut.kinds.diagram.actions import name_and_params
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.digests import board_hash
from practonaut.kinds.diagram.board.formats import BOARD_FORMAT
from practonaut.kinds.diagram.board.items import board_of, each, index
from practonaut.kinds.diagram.board.schematic import schematic
from practonaut.kinds.diagram.goals import describe
from practonaut.services.host.kinds.contract import StartReading
from practonaut.services.host.kinds.diagram import acting, observing, reenactment, views
from practonaut.services.host.kinds.diagram.state import READING_ERRORS, BoardState, Instance
from practonaut.v1.board_pb2 import Board
from practonaut.v1.history_pb2 import Start
from practonaut.v1.host_pb2 import ActRequest
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World


class DiagramHost:
    """`HostKind` says what each method is for."""

    state_format = BOARD_FORMAT

    act = staticmethod(acting.act)
    observe = staticmethod(observing.observe)
    view_change = staticmethod(views.view_change)
    reenact = staticmethod(reenactment.reenact)

    def split(self, app: str, document: bytes) -> dict[str, str]:
        return app_named(app).split(document)

    def read_start(self, app: str, parts: Mapping[str, str]) -> StartReading:
        board = app_named(app).read(parts)
        return StartReading(board_hash(each(board)), board.SerializeToString())

    def start_state(self, world: World, start: Start, snapshot: bytes) -> BoardState:
        return BoardState.at_start(Instance(world, start, Board.FromString(snapshot)))

    def same_content(self, app: str, one: Mapping[str, str], other: Mapping[str, str]) -> bool:
        read = app_named(app).read
        try:
            return index(read(one)) == index(read(other))
        except READING_ERRORS:
            return False

    def describe_goal(self, start: BoardState) -> list[Finding]:
        world = start.instance.world
        return describe(world.goal, start.instance.start_board, world.language)

    async def draw_schematic(self, state: BoardState, format: str) -> bytes:
        canvas = schematic(board_of(state.items.values()))
        return canvas.svg().encode() if format == "svg" else await asyncio.to_thread(canvas.png)

    def logged_actions(self, request: ActRequest) -> list[dict[str, Any]]:
        pairs = map(name_and_params, request.actions)
        return [{"name": name, "params": params} for name, params in pairs]
