"""What an `app.toml` holds. `manifest_file` reads one, and names the line of a mistake."""

import re
import shlex
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from practonaut.base.errors import Refusal
from practonaut.base.jsonfiles import Format
from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.apps.placeholders import names_in
from practonaut.kinds.web.rows.profile import Profile
from practonaut.kinds.web.rows.stores import Stores

# The name of the process that serves the page, and of its port.
PAGE_PROCESS = "app"
PAGE_HOST = "app.localhost"
_SHELL_OPERATORS = frozenset({"&&", "||", "|", "&", ">", ">>", "<", "2>&1"})


def _matching(pattern: str, advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


def runnable(command: str) -> str:
    """The command. Raises `ValueError` if it cannot run without a shell."""
    words = shlex.split(command)
    if not words or "\0" in command:
        raise ValueError("Give a command")
    if re.match(r"\w+=", words[0]):
        raise ValueError("A command runs without a shell. Set variables in `env`")
    if words[0] == "cd" or not _SHELL_OPERATORS.isdisjoint(shlex.split(command, posix=False)):
        raise ValueError("A command runs without a shell. Write it as: sh -c '...'")
    return command


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Name = Annotated[
    str, _matching(r"[a-z][a-z0-9-]{0,39}", "Use up to 40 small letters, digits and hyphens")
]
Command = Annotated[str, AfterValidator(runnable)]
# One command, or a list of commands that run in order.
Commands = Annotated[tuple[Command, ...], BeforeValidator(_as_list)]
Variables = dict[
    Annotated[str, _matching(r"[^=\0]+", "This is no name of a variable")],
    Annotated[str, _matching(r"[^\0]*", "A variable cannot hold a null character")],
]
InnerPath = Annotated[
    str,
    _matching(r"(?!/|~|(.*/)?\.\.(/|$))[^\0{}]+", 'Give a relative path without ".."'),
]
Host = Annotated[
    str,
    _matching(
        r"(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?",
        'Give a host such as "cdn.example.com", "*.example.com" or "example.com:8443"',
    ),
]
Port = Annotated[int, Field(ge=1024, le=65535, strict=True)]


class _Startable(Format):
    """What the page's server, at the top of a manifest, has in common with other processes."""

    name: Name
    start: Command | None = None
    # A folder of files to serve, in place of `start`.
    static: str | None = None
    # For a server that cannot be told its port.
    port: Port | None = None
    # A command that succeeds once it is ready. Without one, it is ready when its port is open.
    ready: Command | None = None
    env: Variables = {}

    @model_validator(mode="after")
    def _starts_in_one_way(self) -> Self:
        if (self.start is None) == (self.static is None):
            raise ValueError("Give either `start` or `static`")
        return self


class Process(_Startable):
    """A server or a worker. In its own command and `env`, `{port}` is its own port."""

    @property
    def has_port(self) -> bool:
        if self.static is not None or self.port or self.name == PAGE_PROCESS:
            return True
        own = {"port", f"port.{self.name}"}
        texts = (self.start or "", *self.env.values())
        return any(name in own for text in texts for name in names_in(text))


class Database(Process):
    """A database server. It starts first, runs during the seed, and no browser reaches it."""

    # Makes its empty data folder, once, before it first starts.
    init: Commands = ()
    # Files in the state folder that a killed server leaves, and that would stop the next one.
    lock_files: tuple[InnerPath, ...] = ()


class LoginAction(Format):
    """An action as an agent would send it."""

    name: str
    params: dict[str, Any] = {}

    @model_validator(mode="after")
    def _is_an_action(self) -> Self:
        try:
            read_action(self.name, self.params)
        except Refusal as refusal:
            raise ValueError(refusal.message) from None
        return self


class Login(Format):
    """`actions` are taken once, after the seed. `headers` go with every request to the app."""

    actions: tuple[LoginAction, ...] = ()
    headers: dict[
        Annotated[str, _matching(r"[A-Za-z0-9_-]+", "This is no name of a header")],
        Annotated[str, _matching(r"[ -~]*", "A header holds one line of ASCII")],
    ] = {}


class Manifest(_Startable):
    """How to install, seed, start and read one web app. Its `env` is for all processes."""

    install: Commands = ()
    seed: Commands = ()
    databases: tuple[Database, ...] = ()
    processes: tuple[Process, ...] = ()
    # Paths outside the app's folder that its server may read.
    reads: tuple[str, ...] = ()
    # Folders in the app's folder that its server may write to. They start empty, and are not kept.
    scratch: tuple[InnerPath, ...] = ()
    # Seconds.
    start_timeout: float = Field(60, gt=0, le=600)

    page: Annotated[str, _matching(r"/(?![/\\])[^\0-\x20]*", 'Give a path such as "/"')] = "/"
    allowed_hosts: tuple[Host, ...] = ()
    login: Login = Login()
    # Seconds that the app may take to save by itself, after the page is still.
    save_wait: float = Field(0, ge=0, le=60)
    # Whether the state may be replaced under the running server, in place of a restart.
    live_swap: bool = False

    stores: Stores = Field(min_length=1)
    # Patterns of paths in the state folder that no store reads, and that are not content.
    ignore_files: tuple[InnerPath, ...] = ()
    profile: Profile = Field(default_factory=Profile)

    @cached_property
    def page_process(self) -> Process:
        return Process(
            name=PAGE_PROCESS,
            start=self.start,
            static=self.static,
            port=self.port,
            ready=self.ready,
        )

    @property
    def all_processes(self) -> tuple[Process, ...]:
        """In the order in which they start."""
        return *self.databases, *self.processes, self.page_process

    @property
    def servers(self) -> tuple[Process, ...]:
        """The processes that a browser may reach. The first serves the page."""
        return self.page_process, *(process for process in self.processes if process.has_port)

    @property
    def hosts(self) -> dict[str, str]:
        """For each `Host` by which a page may call the app, the name of the server that answers.

        One with a fixed port also answers as `localhost:PORT`, which pages often have built in.
        """
        hosts = {host_of(server.name): server.name for server in self.servers}
        for server in self.servers:
            if server.port:
                for host in "localhost", "127.0.0.1", PAGE_HOST:
                    hosts[f"{host}:{server.port}"] = server.name
        return hosts


def host_of(server: str) -> str:
    """All are of one site, so that a page's cookies go with its calls to an API."""
    return PAGE_HOST if server == PAGE_PROCESS else f"{server}.{PAGE_HOST}"
