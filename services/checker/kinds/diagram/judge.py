"""What the checker's general part calls to judge a diagram. See `kinds/contract.py`."""

from practonaut.services.checker.kinds.diagram.history.replay import BoardReplay
from practonaut.services.checker.kinds.diagram.judging.trust import trusted_rubric
from practonaut.services.checker.kinds.diagram.judging.verdicts import (
    verdict_on_file,
    verdict_on_replay,
)
from practonaut.v1.history_pb2 import Start
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World


class DiagramReplay(BoardReplay):
    """A replayed board that can be judged."""

    def verdict(self, language: str, *, trace: bool) -> Verdict:
        return verdict_on_replay(self, language, trace=trace)


class DiagramJudge:
    """Judges files and histories by one world's goal."""

    def __init__(self, world: World) -> None:
        self._rubric = trusted_rubric(world)

    def verdict_on_file(self, document: bytes, *, every_error: bool = False) -> Verdict:
        return verdict_on_file(self._rubric, document, every_error=every_error)

    def replay(self, start: Start) -> DiagramReplay:
        return DiagramReplay(self._rubric, start)
