"""The table of how each kind of app is judged. The rest of the checker knows no kind by name."""

from collections.abc import Callable

from practonaut.kinds import kind_of
from practonaut.services.checker.kinds.contract import Judge
from practonaut.services.checker.kinds.diagram.judge import DiagramJudge
from practonaut.v1.world_pb2 import World


def _web_judge(world: World) -> Judge:
    # A checker that only ever judges diagrams does not load it.
    from practonaut.services.checker.kinds.web.judge import WebJudge

    return WebJudge(world)


_JUDGES: dict[str, Callable[[World], Judge]] = {"diagram": DiagramJudge, "web": _web_judge}


def judge_of(world: World) -> Judge:
    """Raises `BadInput` if the world's goal cannot be trusted."""
    return _JUDGES[kind_of(world.app).name](world)
