"""Sessions for Python programs, sync and async. The group starts by itself."""

import os
from collections.abc import Awaitable, Callable, Coroutine, Generator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial, wraps
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar, get_args

from practonaut.base.errors import BadInput, Outage, Refusal
from practonaut.client.arguments import message, one_of, whole
from practonaut.client.call_queue import CallQueue
from practonaut.client.connection import Connection, NoSession
from practonaut.client.owner import Owner
from practonaut.client.session_client import SessionClient
from practonaut.client.tools import Reply, Tools
from practonaut.client.toolset import Tool
from practonaut.runtime.home import Home
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import Budget, World
from practonaut.worlds.budget import budget_for
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import challenge_names, library_names
from practonaut.worlds.without_goal import world_without_goal

InterfaceName = Literal["actions", "pixels", "file", "url"]
P = ParamSpec("P")
R = TypeVar("R")


class _ApiConnection(Connection):
    """Carries every call of the Python API, which reports an outage as a `Refusal` with its code.

    So code that catches `Refusal` from a `Session` must look at the code before it blames an agent.
    """

    def call(self, method: Any, request: Any, token: str) -> Any:
        try:
            return super().call(method, request, token)
        except Outage as outage:
            refusal = Refusal(outage.code, str(outage))
            refusal.exit_code = outage.exit_code
            raise refusal from outage


class Session(SessionClient):
    """One attempt, as its agent sees it. Closing deletes it, unless `keep` is true."""

    def __init__(self, owner: Owner, info: pb.SessionInfo, *, keep: bool) -> None:
        super().__init__(*owner.host_connection, info.agent_token, info.id, info.app)
        # On the url interface: where the app answers, logged in.
        self.app_url = info.app_url
        self._owner = owner
        self._keep = keep
        self._closed = False
        self._tools = Tools(self, info.app, info.settings.interface)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def tools(self) -> Mapping[str, Tool]:
        """What an MCP client would be offered, by name."""
        return self._tools.offered

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        """A tool, exactly as over MCP. A refusal is a reply, and raises nothing."""
        return self._tools.call(tool, arguments)

    def fork(self, revision: int | None = None) -> "Session":
        """A new session with this one's history up to a revision; by default, all of it."""
        revision = None if revision is None else whole("revision", revision)
        return Session(self._owner, self._owner.fork(self.id, revision), keep=self._keep)

    def progress(self) -> float:
        """The share of the goal that is met, for a trainer. It costs the agent no check.

        If the task hides its conditions, it is 0 until the session has ended.
        """
        return self._graded().progress

    def score(self) -> float:
        """From 0 to 1: how much of the job is right. It is hidden just as `progress` is."""
        return self._graded().score

    def export(self, format: Literal["document", "svg", "png"] = "document") -> bytes:
        return self._owner.export(self.id, one_of("format", format, "document", "svg", "png")).data

    def _graded(self) -> Verdict:
        verdict = self._owner.as_person(self.id).check(untraced=True)
        return verdict if verdict.HasField("score") else self._owner.info(self.id).verdict

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        with suppress(NoSession):
            if self._keep:
                self._owner.suspend(self.id)
            else:
                self._owner.delete(self.id)


def open_session(
    task: str | Path,
    *,
    seed: int = 0,
    lang: str | None = None,
    interface: InterfaceName = "actions",
    hide_conditions: bool = False,
    budget: Mapping[str, int] | Literal["task"] | None = None,
    keep: bool = False,
) -> Session:
    """Opens a session on a task: a name such as "excalidraw/connect", a folder or a family.

    `budget` limits "actions", "checks" or "seconds", as in `{"actions": 20}`. With "task", the
    limits are the task's own.
    """
    world = world_of(str(task), seed, lang)
    owner = _owner(Home.default(), os.getpid())
    settings = message(
        pb.Settings,
        interface=_interface(interface),
        purpose=pb.PRACTICE if keep else pb.SCRATCH,
        budget=budget_for(world, interface) if budget == "task" else _budget(budget),
        hide_conditions=hide_conditions,
        seed=seed,
    )
    return Session(owner, owner.open(world, settings), keep=keep)


def open_app(
    app: str | Path, *, interface: InterfaceName = "actions", keep: bool = True
) -> Session:
    """Opens a session with no goal on an app, such as "trac", or on a copy of a diagram's file.

    It is kept under its `id`, so that a task can be made from what was done in it.
    """
    settings = pb.Settings(interface=_interface(interface), purpose=pb.RECORDING)
    owner = _owner(Home.default(), os.getpid())
    return Session(owner, owner.open(world_without_goal(str(app)), settings), keep=keep)


def _interface(name: object) -> pb.Interface.ValueType:
    return pb.Interface.Value(one_of("interface", name, *get_args(InterfaceName)).upper())


def _budget(asked: object) -> Budget:
    if not isinstance(asked, Mapping | None):
        raise BadInput(f'budget is "task", or limits such as {{"actions": 20}}, not {asked!r}.')
    limits = asked or {}
    names = Budget.DESCRIPTOR.fields_by_name
    return Budget(
        **{
            one_of("A key of budget", name, *names): whole(f'budget["{name}"]', most)
            for name, most in limits.items()
        }
    )


def seed_of(value: object) -> int:
    return whole("seed", value, below=2**63)


def world_of(task: str, seed: int, language: str | None) -> World:
    """A user's task is read afresh each time, since it may have been edited."""
    if task in _library():
        return _library_world(task, seed_of(seed), language)
    if task in _challenges():
        return _generated_world(task, seed_of(seed), language)
    return _world(task, seed_of(seed), language)


_library = cache(library_names)
_challenges = cache(challenge_names)


def _world(task: str, seed: int, language: str | None) -> World:
    return instance_of(task, seed, language).world


_library_world = lru_cache(maxsize=256)(_world)
# An episode asks for its world several times, but a seed seldom comes again.
_generated_world = lru_cache(maxsize=16)(_world)


@cache
def _owner(home: Home, process: int) -> Owner:
    """A forked process must not use its parent's connection."""
    return Owner(home, connection=_ApiConnection)


def _awaited(
    method: Callable[Concatenate[Session, P], R],
) -> Callable[Concatenate["AsyncSession", P], Coroutine[Any, Any, R]]:
    @wraps(method)
    async def awaited(self: "AsyncSession", /, *arguments: P.args, **named: P.kwargs) -> R:
        return await self._queue.run(lambda: method(self.sync, *arguments, **named))

    return awaited


class AsyncSession:
    """`Session`, with each method awaited. Calls run in the order in which they start."""

    def __init__(self, sync: Session) -> None:
        self.sync = sync
        self.id = sync.id
        self.app_url = sync.app_url
        self.tools = sync.tools
        self._queue = CallQueue()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def fork(self, revision: int | None = None) -> "Opening":
        return Opening(partial(self.sync.fork, revision), self._queue)

    observe = _awaited(Session.observe)
    act = _awaited(Session.act)
    act_batch = _awaited(Session.act_batch)
    undo = _awaited(Session.undo)
    reset = _awaited(Session.reset)
    look = _awaited(Session.look)
    submit = _awaited(Session.submit)
    check = _awaited(Session.check)
    explain = _awaited(Session.explain)
    finish = _awaited(Session.finish)
    call = _awaited(Session.call)
    progress = _awaited(Session.progress)
    score = _awaited(Session.score)
    export = _awaited(Session.export)
    close = _awaited(Session.close)


class Opening(Awaitable[AsyncSession]):
    """A session that is about to open. Await it, or enter it with `async with`."""

    def __init__(self, open: Callable[[], Session], queue: CallQueue | None = None) -> None:
        self._open = open
        self._queue = queue or CallQueue()

    def __await__(self) -> Generator[Any, None, AsyncSession]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncSession:
        self._session = AsyncSession(await self._queue.run(self._open))
        return self._session

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()


def _opening(open: Callable[P, Session]) -> Callable[P, Opening]:
    return wraps(open)(lambda *arguments, **named: Opening(partial(open, *arguments, **named)))


open_async_session = _opening(open_session)
open_async_app = _opening(open_app)
