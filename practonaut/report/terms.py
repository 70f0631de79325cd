"""The settings of a session that a bench runs."""

from practonaut.report.format import Setup
from practonaut.v1.host_pb2 import BENCH, Interface, Settings
from practonaut.v1.world_pb2 import World
from practonaut.worlds.budget import budget_for


def settings_for(setup: Setup, world: World) -> Settings:
    settings = Settings(
        interface=Interface.Value(setup.interface.upper()),
        purpose=BENCH,
        budget=budget_for(world, setup.interface),
        hide_conditions=setup.hide_conditions or world.hide_conditions,
    )
    chosen = {"actions": setup.max_actions, "checks": setup.max_checks, "seconds": setup.timeout}
    for name, most in chosen.items():
        if most is not None:
            setattr(settings.budget, name, most)
    return settings
