"""What a goal names, what it leaves free and how it reads. Only the checker evaluates one."""

from practonaut.kinds.diagram.board.items import index
from practonaut.kinds.diagram.goals.resolving import ResolvedGoal
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.v1.board_pb2 import Board
from practonaut.v1.goal_pb2 import Goal
from practonaut.v1.verdict_pb2 import Finding


def describe(goal: Goal, start: Board, language: str) -> list[Finding]:
    """Each condition, and then the guard, as a sentence and in formal form."""
    return findings(ResolvedGoal.on(goal, index(start)), language)
