"""What a task allows an agent, on each interface."""

from practonaut.v1.world_pb2 import Budget, World

# An action stands for several clicks and keys, and on pixels the budget counts those.
_INPUTS_AN_ACTION = 4
# For a task that sets no limit, where an agent must be stopped at some point.
DEFAULT_ACTIONS = 50
_STEPS_AN_ACTION = 4


def budget_for(world: World, interface: str) -> Budget:
    budget = Budget()
    budget.CopyFrom(world.budget)
    if interface == "pixels" and budget.HasField("actions"):
        budget.actions *= _INPUTS_AN_ACTION
    return budget


def most_steps(budget: Budget) -> int:
    """Looking costs no budget, so a model or a policy is also stopped after so many steps."""
    return _STEPS_AN_ACTION * (budget.actions or DEFAULT_ACTIONS)
