"""The web apps of a home: those that ship, and those that `apps add` has registered.

A command runs only if it is in a shipped manifest, or in the copy of one that `apps add` kept.
"""

import json
import os
import secrets
import shutil
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from practonaut.base.errors import BadInput
from practonaut.base.files import expanded, read_file, write_file
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web.apps.edits import data_files, digests_in
from practonaut.runtime.home import Home

if TYPE_CHECKING:
    from practonaut.kinds.web.apps.manifest import Manifest

MANIFEST_FILE = "app.toml"
_MANIFEST_BYTES = 2**16
_SHIPPED = Path(__file__).parent.parent / "shipped"
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
_RECORD_FILE = "app.json"
# Lists the data files that the app was added with. Any that appear later are someone's output.
_DATA_LIST_FILE = "data-files.json"
_DIGEST_CHARACTERS = 16
# The files that pin what an install fetches.
_PIN_FILES = ("requirements*.txt", "package.json", "package-lock.json", "install*")


@dataclass(frozen=True)
class App:
    """A web app as one home knows it."""

    home: Home
    # Where its commands run.
    folder: Path
    manifest_text: str
    # Changes whenever the app must be seeded again.
    seed_id: str
    # The PATH of its commands.
    search_path: str

    @cached_property
    def manifest(self) -> "Manifest":
        from practonaut.kinds.web.apps.manifest_file import parse_manifest

        return parse_manifest(self.manifest_text, self.folder / MANIFEST_FILE)

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def version(self) -> str:
        """A digest of its manifest and its files as they are now."""
        if self.is_shipped:
            return self.seed_id
        listing = self.data / _DATA_LIST_FILE
        data = set(json.loads(listing.read_bytes())) if listing.exists() else set()
        # The manifest that counts is the copy that was kept.
        own = digests_in(self.folder, data - {MANIFEST_FILE})
        shared = [digests_in(self.folder / expanded(path)) for path in self.manifest.reads]
        return _digest(json.dumps([self.manifest_text, own, shared], sort_keys=True).encode())

    @property
    def is_shipped(self) -> bool:
        return self.folder.parent == _SHIPPED.resolve()

    @property
    def data(self) -> Path:
        """The folder with all that the home keeps of this app, earlier seeds included."""
        return self.home.folder("apps") / self.name

    @property
    def frozen(self) -> Path:
        """The folder of the frozen seed. It exists once the app has been prepared."""
        return self.data / f"seed-{self.seed_id}"

    @cached_property
    def environment(self) -> Path:
        """The folder that `{env}` names. Homes share it, so that an app is installed once."""
        pins = [file for pattern in _PIN_FILES for file in sorted(self.folder.glob(pattern))]
        source = _digest_of_files(pins) if self.is_shipped else str(self.folder)
        key = json.dumps([self.manifest.install, source, sys.base_prefix, sys.version])
        return _cache_folder() / "apps" / f"{self.name}-{_digest(key.encode())}"


def app_names(home: Home | None = None) -> list[str]:
    """The shipped apps, then the added ones."""
    records = ((home or Home.default()).root / "apps").glob(f"*/{_RECORD_FILE}")
    added = sorted(record.parent.name for record in records)
    return list(dict.fromkeys([*shipped_names(), *added]))


@cache
def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(file.parent.name for file in _SHIPPED.glob(f"*/{MANIFEST_FILE}")))


def app_named(name: str, home: Home | None = None) -> App:
    home = home or Home.default()
    if name in shipped_names():
        return _shipped_app(name, home)
    if name not in (names := app_names(home)):
        raise BadInput(
            f'There is no web app "{name}".{did_you_mean(name, names)} '
            "Add one with: practonaut apps add FOLDER"
        )
    return _recorded_app(read_file(home.root / "apps" / name / _RECORD_FILE), home)


def read_app(folder: Path, home: Home | None = None) -> App:
    """The app in a user's folder, not yet seeded. No name leads to it until it is registered."""
    folder = (folder.parent if folder.name == MANIFEST_FILE else folder).resolve()
    file = folder / MANIFEST_FILE
    if not file.exists():
        raise BadInput(f"There is no {file}. Write one with: practonaut apps init {folder}")
    try:
        text = read_file(file, _MANIFEST_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not in UTF-8. Save it in that encoding.") from None
    entries = os.environ.get("PATH", os.defpath).split(os.pathsep)
    app = App(
        home=home or Home.default(),
        folder=folder,
        manifest_text=text,
        seed_id=secrets.token_hex(_DIGEST_CHARACTERS // 2),
        search_path=os.pathsep.join(str(Path(entry).absolute()) for entry in entries if entry),
    )
    if app.name in shipped_names():
        raise BadInput(f'{file}: "{app.name}" is the name of a shipped app. Choose another.')
    return app


def register(app: App) -> None:
    """Makes the app's name lead to this manifest and seed."""
    record = {
        "folder": str(app.folder),
        "manifest": app.manifest_text,
        "seed_id": app.seed_id,
        "search_path": app.search_path,
    }
    # Its seed could give a task's answer away.
    app.home.remember(app.folder)
    write_file(app.data / _DATA_LIST_FILE, json.dumps(data_files(app.folder)))
    write_file(app.data / _RECORD_FILE, json.dumps(record, indent=2))


def remove_app(name: str, home: Home | None = None) -> None:
    """Forgets an added app, and deletes its seeds. A shipped one is seeded again on next use."""
    home = home or Home.default()
    if name not in app_names(home):
        app_named(name, home)
    data = home.root / "apps" / name
    (data / _RECORD_FILE).unlink(missing_ok=True)
    shutil.rmtree(data, ignore_errors=True)


@cache
def _recorded_app(record: bytes, home: Home) -> App:
    fields = json.loads(record)
    return App(
        home=home,
        folder=Path(fields["folder"]),
        manifest_text=fields["manifest"],
        seed_id=fields["seed_id"],
        search_path=fields["search_path"],
    )


@cache
def _shipped_app(name: str, home: Home) -> App:
    folder = (_SHIPPED / name).resolve()
    files = sorted(file for file in folder.rglob("*") if "__pycache__" not in file.parts)
    return App(
        home=home,
        folder=folder,
        manifest_text=(folder / MANIFEST_FILE).read_text(encoding="utf-8"),
        seed_id=_digest_of_files(files),
        search_path=_SYSTEM_PATH,
    )


def _cache_folder() -> Path:
    # Not $XDG_CACHE_HOME, which MCP clients strip: every caller must find the same folder.
    return expanded(os.environ.get("PRACTONAUT_CACHE") or "~/.cache/practonaut").resolve()


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:_DIGEST_CHARACTERS]


def _digest_of_files(files: list[Path]) -> str:
    digests = [(file.name, _digest(file.read_bytes())) for file in files if file.is_file()]
    return _digest(json.dumps(digests).encode())
