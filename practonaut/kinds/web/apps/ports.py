"""Chooses the ports on which one session's processes listen."""

import socket
from contextlib import suppress

from practonaut.kinds.web.apps.manifest import Manifest

# A sandbox has all ports to itself. These are below the ones that the kernel gives to clients.
_FIRST_PORT = 18000


class Ports:
    """A number for each process that has a port, by its name."""

    def __init__(self, manifest: Manifest, *, isolated: bool) -> None:
        self._claims: list[socket.socket] = []
        processes = [process for process in manifest.all_processes if process.has_port]
        self.numbers = {process.name: process.port for process in processes if process.port}
        for process in processes:
            if not process.port:
                self.numbers[process.name] = self._unused() if isolated else self._claim()

    def release(self) -> None:
        for claim in self._claims:
            claim.close()

    def _unused(self) -> int:
        port = _FIRST_PORT
        while port in self.numbers.values():
            port += 1
        return port

    def _claim(self) -> int:
        """A free port of the machine.

        We hold the UDP port of that number, so that no other session takes it while the server
        is still starting. That session would then act on this one's data.
        """
        claim = socket.socket(type=socket.SOCK_DGRAM)
        self._claims.append(claim)
        while True:
            with socket.create_server(("127.0.0.1", 0)) as free, suppress(OSError):
                claim.bind(free.getsockname())
                return int(free.getsockname()[1])
