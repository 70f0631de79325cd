"""The Python API, and thin adapters over it. Importing this registers `Practonaut-v0`."""

from importlib.util import find_spec

# Gymnasium is an extra. If it is there, this is the only chance: a module is imported once.
if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register("Practonaut-v0", f"{__name__}.environment:PractonautEnv")
