"""The addresses of a running group."""

from urllib.parse import urlencode

from practonaut.runtime.home import Home


def player_link(home: Home, **place: str) -> str:
    """The token is in the fragment, which a browser sends to no server."""
    fragment = urlencode({"token": home.player_token, **place})
    return f"http://127.0.0.1:{home.port('player')}/#{fragment}"


def mcp_url(home: Home, token: str = "") -> str:
    """With an agent's token in its path, for clients that cannot send a header."""
    url = f"http://127.0.0.1:{home.port('mcp')}/mcp"
    return f"{url}/{token}" if token else url
