"""What a task allows an agent, on each interface."""

from bisect import bisect_left
from collections.abc import Sequence

from practonaut.v1.world_pb2 import Budget, World

# An action stands for several clicks and keys, and on pixels the budget counts those.
_INPUTS_AN_ACTION = 4
# For a task that sets no limit, where an agent must be stopped at some point.
DEFAULT_ACTIONS = 50
_STEPS_AN_ACTION = 4
# A new task's budget: at least so much, and so much for each action of its reference.
_LEAST_SECONDS = 300
_ACTIONS_AN_ACTION = 5
_SECONDS_AN_ACTION = 20


def fit_to_reference(world: World, actions: int, level_limits: Sequence[int]) -> None:
    """Sets a new task's budget and level. `level_limits` are each level's longest reference."""
    world.level = 1 + bisect_left(level_limits, actions)
    world.budget.MergeFrom(Budget(**budget_for_reference(actions)))


def budget_for_reference(actions: int) -> dict[str, int]:
    """As `world.json` spells it, for a reference of so many actions."""
    return {
        "actions": max(DEFAULT_ACTIONS, _ACTIONS_AN_ACTION * actions),
        "seconds": max(_LEAST_SECONDS, _SECONDS_AN_ACTION * actions),
    }


def budget_for(world: World, interface: str) -> Budget:
    budget = Budget()
    budget.CopyFrom(world.budget)
    if interface == "pixels" and budget.HasField("actions"):
        budget.actions *= _INPUTS_AN_ACTION
    return budget


def most_steps(budget: Budget) -> int:
    """Looking costs no budget, so a model or a policy is also stopped after so many steps."""
    return _STEPS_AN_ACTION * (budget.actions or DEFAULT_ACTIONS)
