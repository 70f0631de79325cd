"""Reads the text of an `app.toml`. Each mistake is named with its line."""

import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from practonaut.base.errors import BadInput
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web.apps.manifest import PAGE_PROCESS, Manifest, Process, runnable
from practonaut.kinds.web.apps.placeholders import names_in

_MOST_MISTAKES_NAMED = 3

# The keys and list indexes that lead to a value.
_Place = tuple[str | int, ...]


class _Mistake(NamedTuple):
    place: _Place
    message: str


def parse_manifest(text: str, file: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{file} is not valid TOML: {error}.") from None
    except ValidationError as error:
        mistakes = [_mistake_of(fault) for fault in error.errors()]
        # A list whose items are all wrong is also reported as too short.
        outer = {one.place[:end] for one in mistakes for end in range(len(one.place))}
        mistakes = [one for one in mistakes if one.place not in outer]
    else:
        mistakes = [*_process_mistakes(manifest), *_command_mistakes(manifest)]
        if not mistakes:
            return manifest
    named = [_sentence(mistake, text, file) for mistake in mistakes[:_MOST_MISTAKES_NAMED]]
    raise BadInput("\n".join(named))


def _mistake_of(fault: ErrorDetails) -> _Mistake:
    place = tuple(key for key in fault["loc"] if key != "[key]")
    match fault["type"]:
        case "extra_forbidden":
            return _Mistake(place, _unknown_key(place))
        case "missing":
            return _Mistake(place, "This is missing.")
        case "tuple_type":
            return _Mistake(place, "Give a list. A list of tables is written as [[name]].")
        case _:
            message = fault["msg"].removeprefix("Value error, ")
            return _Mistake(place, message if message.endswith((".", "?")) else f"{message}.")


def _unknown_key(place: _Place) -> str:
    key = str(place[-1])
    if len(place) > 1 and key in Manifest.model_fields:
        return "This key belongs above the first [table]."
    schema = Manifest.model_json_schema()
    models = [schema] if len(place) == 1 else schema["$defs"].values()
    keys = {name for model in models for name in model.get("properties", ())} - {key}
    return f"There is no such key.{did_you_mean(key, sorted(keys))}"


def _processes(manifest: Manifest) -> Iterator[tuple[_Place, Process]]:
    yield (), manifest.page_process
    yield from ((("databases", at), one) for at, one in enumerate(manifest.databases))
    yield from ((("processes", at), one) for at, one in enumerate(manifest.processes))


def _process_mistakes(manifest: Manifest) -> Iterator[_Mistake]:
    names: set[str] = set()
    ports: set[int] = set()
    for place, process in _processes(manifest):
        if process.name in names:
            message = f'Give each process its own name. "{PAGE_PROCESS}" is the page\'s.'
            yield _Mistake((*place, "name"), message)
        if process.port in ports:
            yield _Mistake((*place, "port"), "Another process has this port.")
        names.add(process.name)
        if process.port:
            ports.add(process.port)
    for at, database in enumerate(manifest.databases):
        if not (database.ready or database.has_port):
            message = "Give `ready`, a command that succeeds once it is up."
            yield _Mistake(("databases", at), message)


def _command_mistakes(manifest: Manifest) -> Iterator[_Mistake]:
    with_ports = [one.name for _, one in _processes(manifest) if one.has_port]
    fixed = ["python", "env", "app", "url", *(f"url.{one.name}" for one in manifest.servers)]
    known = [*fixed, "state", "port", *(f"port.{name}" for name in with_ports)]
    for at, command in enumerate(manifest.install):
        yield from _unknown_placeholders(("install", at), command, fixed)
    for at, path in enumerate(manifest.reads):
        yield from _unknown_placeholders(("reads", at), path, ())
    for place, text in _session_texts(manifest):
        yield from _unknown_placeholders(place, text, known)
    for at, store in enumerate(manifest.stores):
        if store.command is not None:
            try:
                runnable(store.command)
            except ValueError as error:
                yield _Mistake(("stores", at, "command"), f"{error}.")
    page = manifest.page_process
    texts = (page.start or "", *manifest.env.values())
    is_told = any({"port", f"port.{PAGE_PROCESS}"} & {*names_in(text)} for text in texts)
    if page.start and not (page.port or is_told):
        message = "Pass {port} to the server, here or in `env`. If its port is fixed, give `port`."
        yield _Mistake(("start",), message)


def _session_texts(manifest: Manifest) -> Iterator[tuple[_Place, str]]:
    """The texts whose placeholders are filled in for a session."""
    yield from ((("seed", at), command) for at, command in enumerate(manifest.seed))
    yield from ((("env", name), value) for name, value in manifest.env.items())
    for place, process in _processes(manifest):
        yield (*place, "start"), process.start or ""
        yield (*place, "static"), process.static or ""
        yield (*place, "ready"), process.ready or ""
        yield from (((*place, "env", name), value) for name, value in process.env.items())
    for at, database in enumerate(manifest.databases):
        yield from ((("databases", at, "init"), command) for command in database.init)
    for at, store in enumerate(manifest.stores):
        yield ("stores", at, "command"), store.command or ""


def _unknown_placeholders(place: _Place, text: str, known: Sequence[str]) -> Iterator[_Mistake]:
    for name in names_in(text):
        if name not in known:
            choices = ", ".join(f"{{{one}}}" for one in known) or "none"
            yield _Mistake(
                place,
                f"{{{name}}} is no placeholder. Those that work here are: {choices}. "
                f"For the text itself, write {{{{{name}}}}}.",
            )


def _sentence(mistake: _Mistake, text: str, file: Path) -> str:
    line = _line_of(mistake.place, text)
    where = f"{file}, line {line}" if line else str(file)
    keys = ".".join(key for key in mistake.place if isinstance(key, str))
    return f"{where}: {keys}: {mistake.message}" if keys else f"{where}: {mistake.message}"


def _line_of(place: _Place, text: str) -> int | None:
    """Where the value begins, or else the table that lacks it.

    `tomllib` keeps no positions, so this looks for the shortest start of the text that has it.
    """
    lines = text.split("\n")

    def depth_with(count: int) -> int:
        for end in range(count, len(lines) + 1):
            for closing in "", "\n]":
                with suppress(tomllib.TOMLDecodeError):
                    return _depth(place, tomllib.loads("\n".join(lines[:end]) + "\n" + closing))
        return 0

    deepest = depth_with(len(lines))
    return bisect_left(range(len(lines) + 1), deepest, key=depth_with) or None


def _depth(place: _Place, data: Any) -> int:
    """How many steps of the way to the place exist."""
    for depth, key in enumerate(place):
        if isinstance(data, str):
            return depth
        try:
            data = data[key]
        except (LookupError, TypeError):
            return depth
    return len(place)
