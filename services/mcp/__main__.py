"""The group's gateway process."""

from practonaut.runtime import serving
from practonaut.services.mcp.streamable_http import serve

serving.run(serve)
