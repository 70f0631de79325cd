"""Where one group keeps its data, and where its processes find each other."""

import hmac
import os
import secrets
import stat
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Self

from practonaut.base.errors import Unavailable
from practonaut.base.files import expanded

# A socket's path holds about 100 bytes, so sockets cannot live in the home. This is not $TMPDIR,
# which MCP clients strip from the environment: every caller must find the same group.
RUNTIME_ROOT = Path(f"/tmp/practonaut-{os.getuid()}")


@dataclass(frozen=True)
class Home:
    """The folder with a user's sessions, token and logs: PRACTONAUT_HOME, or ~/.practonaut."""

    root: Path

    @classmethod
    def default(cls) -> Self:
        return cls(expanded(os.environ.get("PRACTONAUT_HOME") or "~/.practonaut").resolve())

    def folder(self, name: str = "") -> Path:
        """A folder in the home, made on first use. The home is the user's alone."""
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            if self.root.stat().st_mode & 0o077:
                self.root.chmod(0o700)
            (self.root / name).mkdir(exist_ok=True)
        except OSError as error:
            raise Unavailable(
                f"Cannot write to {self.root}: {error.strerror}. "
                "Set PRACTONAUT_HOME to a folder that you can write to."
            ) from error
        return self.root / name

    @property
    def database(self) -> Path:
        return self.folder() / "sessions.db"

    @property
    def token_file(self) -> Path:
        return self.root / "token"

    @cached_property
    def token(self) -> str:
        """The owner's token. If several processes create it at once, the first to link it wins."""
        if not self.token_file.exists():
            try:
                with NamedTemporaryFile("w", dir=self.folder()) as draft:
                    print(secrets.token_urlsafe(32), end="", file=draft, flush=True)
                    os.link(draft.name, self.token_file)
            except FileExistsError:
                pass
            except OSError as error:
                raise Unavailable(f"Cannot write to {self.root}: {error.strerror}.") from error
        return self.token_file.read_text().strip()

    @property
    def player_token(self) -> str:
        """Opens the Player and nothing else, so that a link gives away less than the owner's."""
        return hmac.digest(self.token.encode(), b"/player", "sha256").hex()[:32]

    @cached_property
    def runtime(self) -> Path:
        """A private folder with a short path, for sockets and locks."""
        RUNTIME_ROOT.mkdir(0o700, exist_ok=True)
        found = RUNTIME_ROOT.lstat()
        if found.st_uid != os.getuid() or found.st_mode & 0o077 or not stat.S_ISDIR(found.st_mode):
            raise Unavailable(f"{RUNTIME_ROOT} is not a private folder of yours. Remove it.")
        folder = RUNTIME_ROOT / sha256(bytes(self.root)).hexdigest()[:16]
        folder.mkdir(exist_ok=True)
        return folder

    def remember(self, *paths: Path) -> None:
        """Notes task and bench folders, which sealed agents must not see."""
        for path in paths:
            link = self.folder("known") / sha256(bytes(path.resolve())).hexdigest()[:16]
            with suppress(FileExistsError):
                link.symlink_to(path.resolve())

    def known(self) -> list[Path]:
        """The remembered folders that still exist and that this user can reach."""
        links = self.folder("known").iterdir()
        return [link.readlink() for link in links if os.path.exists(link)]

    def socket(self, process: str) -> Path:
        """Where a process such as "checker" or "engine_0" listens."""
        return self.runtime / f"{process}.sock"

    def port(self, process: str) -> int:
        """The loopback port that "host", "mcp" or "player" last listened on, or 0."""
        file = self.root / "ports" / process
        return int(file.read_text()) if file.exists() else 0

    def record_port(self, process: str, port: int) -> None:
        draft = self.folder("ports") / f"{process}.new"
        draft.write_text(str(port))
        draft.replace(draft.with_suffix(""))
