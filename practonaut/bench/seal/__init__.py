"""Runs an agent's program under bubblewrap, where it sees only what it needs, and no answer."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from practonaut.base.errors import BadInput
from practonaut.base.files import expanded
from practonaut.bench.seal.answers import holds_only_answers
from practonaut.bench.seal.needs import Needs, is_too_wide
from practonaut.bench.seal.view import View
from practonaut.runtime.home import RUNTIME_ROOT, Home

# Without its capabilities, even root cannot change a mount.
_ISOLATION = (
    *("--unshare-pid", "--unshare-ipc", "--proc", "/proc", "--dev", "/dev"),
    *("--cap-drop", "ALL", "--die-with-parent", "--new-session"),
)
# They name places to write to outside the seal. Without them, programs use the home and /tmp.
_WRITABLE_PLACES = frozenset(
    {
        *("TMPDIR", "TMP", "TEMP", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "XDG_STATE_HOME"),
        *("XDG_DATA_HOME", "UV_CACHE_DIR", "UV_TOOL_DIR", "PIP_CACHE_DIR", "NPM_CONFIG_CACHE"),
    }
)


@cache
def can_seal() -> bool:
    if not shutil.which("bwrap"):
        return False
    trial = ["bwrap", "--ro-bind", "/", "/", *_ISOLATION, "true"]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


def shareable(path: Path, home: Home) -> Path:
    """The absolute path. Raises `BadInput` unless `--share` can show it."""
    real = expanded(path).resolve()
    if not os.path.exists(real):
        raise BadInput(f"--share {path}: there is no such file or folder.")
    if is_too_wide(real):
        raise BadInput(f"--share {path} would show too much. Name what the agent needs in it.")
    is_private = real.is_relative_to(home.root) or real.is_relative_to(RUNTIME_ROOT)
    is_oracle = real.name == "oracle.json"
    if is_private or is_oracle or any(map(holds_only_answers, (real, *real.parents))):
        raise BadInput(f"--share {path} could give answers away, and stays hidden.")
    return Path(os.path.abspath(expanded(path)))


class Seal:
    """The sandbox of an agent. It is prepared once for a bench, so each run only mounts it."""

    def __init__(self, needs: Needs, shared: Sequence[str], home: Home) -> None:
        self.view = View(needs, [shareable(Path(path), home) for path in shared], home)
        # The home of a user who has none is the root.
        has_home = self.view.user_home != Path("/")
        self._home = self.view.user_home if has_home else Path("/tmp/home")

    def environment(self, outside: Mapping[str, str]) -> dict[str, str]:
        kept = {name: outside[name] for name in outside if name.upper() not in _WRITABLE_PLACES}
        return kept | {"HOME": str(self._home)}

    def command(
        self, folder: Path, answers: Iterable[Path], login: Mapping[str, Path], status: int
    ) -> list[str]:
        """What goes before the agent's command.

        `folder` is the run's, with `work` and `home` in it. `login` has the files that stay
        writable, by their place in the home. Bubblewrap reports to the descriptor `status`.
        """
        empty = Path("/tmp"), Path("/var/tmp")
        steps: list[tuple[str, *tuple[Path, ...]]] = [("--tmpfs", path) for path in empty]
        steps += [("--bind", folder / "home", self._home), ("--bind", folder, folder)]
        steps += self.view.mounts()
        steps += [("--bind", file, self._home / place) for place, file in login.items()]
        for path in answers:
            steps += [("--tmpfs", path) if path.is_dir() else ("--ro-bind", Path(os.devnull), path)]
        # A folder is mounted before what is in it.
        steps.sort(key=lambda step: len(Path(step[-1]).parts))
        return [
            *(shutil.which("bwrap") or "bwrap", *_ISOLATION, "--json-status-fd", str(status)),
            *(str(word) for step in steps for word in step),
            *("--remount-ro", "/", "--chdir", str(folder / "work"), "--"),
        ]


def has_started(status: bytes) -> bool:
    """Bubblewrap reports an exit code only of a program that it got to run."""
    return b'"exit-code"' in status
