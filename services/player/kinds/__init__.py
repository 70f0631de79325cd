"""The Player's table of the kinds of app. The page has its own, in `page/index.ts`."""

from practonaut.kinds import kind_of
from practonaut.services.player.kinds.contract import KindPlayer
from practonaut.services.player.kinds.diagram.provider import DiagramPlayer
from practonaut.services.player.kinds.web.provider import WebPlayer

PLAYERS: dict[str, KindPlayer] = {"diagram": DiagramPlayer(), "web": WebPlayer()}


def player_of(app: str) -> KindPlayer:
    return PLAYERS[kind_of(app).name]
