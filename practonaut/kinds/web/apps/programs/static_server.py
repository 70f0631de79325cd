"""Serves a folder of files, for a manifest's `static`. Its arguments are the folder and a port."""

import sys
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

# The folder may be the app's own, with its settings and its tasks' solutions in it.
_PRIVATE_FILES = frozenset({"app.toml", "world.json", "oracle.json"})


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def translate_path(self, path: str) -> str:
        """A page that is no file gets `index.html`, as apps with their own routing need."""
        found = super().translate_path(path)
        parts = Path(found).relative_to(self.directory).parts
        if any(part.startswith(".") or part.lower() in _PRIVATE_FILES for part in parts):
            return ""
        if not Path(found).exists() and "text/html" in self.headers.get("Accept", ""):
            return f"{self.directory}/index.html"
        return found

    def list_directory(self, path: object) -> None:
        self.send_error(HTTPStatus.NOT_FOUND, "The folder has no index.html")


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    if not folder.is_dir():
        sys.exit(f"There is no folder {folder}. Build it, or let the manifest's `install` do so.")
    handler = partial(_Handler, directory=str(folder))
    _Server(("127.0.0.1", int(sys.argv[2])), handler).serve_forever()
