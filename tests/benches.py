"""Runs a bench in the test's own process, which is quicker than the command."""

from practonaut.bench.plan import Plan
from practonaut.bench.runner import locally, run_plan


def run_bench(owner, agent, tasks, *, out=None, script=None, **choices):
    """Gives the finished plan. `script`, a function of a run's context, replaces the agent."""
    plan = Plan.new(agent, [*map(str, tasks)], choices, owner, out=out)
    if script:
        plan.agent.run = script
    with locally(plan, owner, jobs=1) as start:
        run_plan(plan, start, 1, on_run=lambda run: None)
    return plan
