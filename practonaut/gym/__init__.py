"""The Python API, and thin adapters over it. Importing this registers `Practonaut-v0`."""

import sys

# `gymnasium.make("practonaut.gym:Practonaut-v0")` has imported it. Nobody else need pay for that.
if "gymnasium" in sys.modules:
    sys.modules["gymnasium"].register("Practonaut-v0", f"{__name__}.environment:PractonautEnv")
