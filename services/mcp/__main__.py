"""The group's gateway process."""

import gc

from practonaut.runtime import serving

# The SDK is large and lives for good, so searching it for garbage only slows the start.
gc.disable()
from practonaut.services.mcp.streamable_http import serve  # noqa: E402

gc.freeze()
gc.enable()
serving.run(serve)
