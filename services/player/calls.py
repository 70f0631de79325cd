"""The table of all that the page may call. Nothing else is reachable under `/api`."""

from practonaut.client.owner import Owner
from practonaut.services.player.create.calls import create_calls
from practonaut.services.player.create.drafts import Drafts
from practonaut.services.player.demonstrations import DemonstrationCalls
from practonaut.services.player.kinds import PLAYERS
from practonaut.services.player.kinds.contract import Calls
from practonaut.services.player.playing import SessionCalls
from practonaut.services.player.session_list import SessionList
from practonaut.services.player.tasks import TaskCalls


def calls_for(owner: Owner) -> Calls:
    tasks = TaskCalls(owner)
    session = SessionCalls(owner)
    demonstrations = DemonstrationCalls(owner)
    drafts = Drafts(owner)
    calls: Calls = {
        **create_calls(owner, drafts),
        "ping": _ping,
        "tasks": tasks.tasks,
        "open": tasks.open,
        "apps": tasks.apps,
        "open_app": tasks.open_app,
        "next_variant": tasks.next_variant,
        "translate": tasks.translate,
        "example": tasks.example,
        "sessions": SessionList(owner).sessions,
        "session": session.session,
        "act": session.act,
        "edit": session.edit,
        "undo": session.undo,
        "reset": session.reset,
        "check": session.check,
        "demonstrate": demonstrations.demonstrate,
        "demonstrate_next": demonstrations.demonstrate_next,
        "end_demonstration": demonstrations.end_demonstration,
    }
    for player in PLAYERS.values():
        calls = {**calls, **player.calls(owner, drafts)}
    return calls


def _ping() -> None:
    """An answer tells the page that the Player is running and accepts its token."""
