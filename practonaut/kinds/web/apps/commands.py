"""The arguments and environment variables of a manifest's commands, with placeholders filled in."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from practonaut.kinds.web.apps import placeholders
from practonaut.kinds.web.apps.launching import program
from practonaut.kinds.web.apps.manifest import PAGE_PROCESS, Process, host_of
from practonaut.kinds.web.apps.registry import App


def install_values(app: App) -> dict[str, str]:
    """The placeholders that need no session."""
    return {
        "python": sys.executable,
        "env": str(app.environment),
        "app": str(app.folder),
        "url": f"http://{host_of(PAGE_PROCESS)}",
        **{f"url.{one.name}": f"http://{host_of(one.name)}" for one in app.manifest.servers},
    }


@dataclass(frozen=True)
class Commands:
    """The commands of one session. The paths are as its processes see them."""

    app: App
    state: Path
    temporary: Path
    home: Path
    ports: Mapping[str, int]

    def start(self, process: Process) -> list[str]:
        if process.static is None:
            return self.arguments(process.start or "", process)
        folder = placeholders.fill(process.static, self._values(process.name))
        return [*program("static_server"), folder, str(self.ports[process.name])]

    def arguments(self, command: str, process: Process) -> list[str]:
        return placeholders.arguments(command, self._values(process.name))

    def variables(self, process: Process) -> dict[str, str]:
        """None is inherited, so the user's secrets stay out, and every caller gets the same app."""
        return {
            "PATH": os.pathsep.join([str(self.app.environment / "bin"), self.app.search_path]),
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "LANG": "C.UTF-8",
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            **self._filled(self.app.manifest.env, PAGE_PROCESS),
            **self._filled(process.env, process.name),
        }

    def _filled(self, variables: Mapping[str, str], process: str) -> dict[str, str]:
        values = self._values(process)
        return {name: placeholders.fill(text, values) for name, text in variables.items()}

    def _values(self, process: str) -> dict[str, str]:
        return {
            **install_values(self.app),
            "state": str(self.state),
            "port": str(self.ports.get(process, self.ports[PAGE_PROCESS])),
            **{f"port.{name}": str(port) for name, port in self.ports.items()},
        }
