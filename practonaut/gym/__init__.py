"""Adapters for Gymnasium, Inspect, OpenEnv and TRL. Importing this registers `Practonaut-v0`."""

from importlib.util import find_spec

# Gymnasium is an extra. This cannot wait for its import, since a module runs only once.
if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register("Practonaut-v0", f"{__name__}.environment:PractonautEnv")
