"""Serves one Trac project with Trac's own web server: serve.py PROJECT PORT."""

import gc
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from jinja2 import ChoiceLoader, ModuleLoader
from trac.cache import CacheManager
from trac.env import open_environment
from trac.web.chrome import Chrome
from trac.web.main import dispatch_request
from trac.web.standalone import TracHTTP11RequestHandler, TracHTTPServer

USER = "robin"
CACHE_FOR_A_DAY = ("Cache-Control", "max-age=86400")

project = sys.argv[1]
port = int(sys.argv[2])


def application(request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    request["trac.env_path"] = project
    if request["PATH_INFO"].startswith("/chrome/"):
        start_response = cacheable(start_response)
    else:
        forget_cached_rows()
    # Trac has no login form: it leaves it to the web server to say who asks for /login.
    if request["PATH_INFO"] == "/login":
        request["REMOTE_USER"] = USER
    body: Iterable[bytes] = dispatch_request(request, start_response)
    return body


def cacheable(start_response: StartResponse) -> StartResponse:
    def start(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        without_cookies = [header for header in headers if header[0] != "Set-Cookie"]
        return start_response(status, [*without_cookies, CACHE_FOR_A_DAY], error)

    return start


def forget_cached_rows() -> None:
    """The database may have been swapped for another since the last request."""
    CacheManager(open_environment(project, use_cache=True))._cache.clear()


def use_compiled_templates() -> None:
    chrome = Chrome(open_environment(project, use_cache=True))
    # Trac makes its Jinja environment when it first loads a template. This one is small.
    chrome.load_template("progress_bar.html")
    compiled = ModuleLoader(Path(sys.prefix, "templates"))
    chrome.jenv.loader = ChoiceLoader([compiled, chrome.jenv.loader])


use_compiled_templates()
# Trac collects garbage after every request. This keeps what is loaded by now out of that search.
gc.freeze()
TracHTTP11RequestHandler.disable_nagle_algorithm = True
TracHTTPServer.request_queue_size = 64
TracHTTPServer(("127.0.0.1", port), application, None, [project], use_http_11=True).serve_forever()
