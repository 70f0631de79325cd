"""What the package of an app provides. `page.ts` says the same for its page script."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol

from practonaut.base.errors import BadInput
from practonaut.base.files import blaming, read_file
from practonaut.kinds.diagram.board.items import Item, index
from practonaut.kinds.diagram.kind import APPS
from practonaut.kinds.diagram.traits import app_folder, traits_of
from practonaut.v1.board_pb2 import Board, BoardDiff


class App(Protocol):
    """An app's package. Its functions need no browser, and raise `BadInput` on a bad document."""

    def recognises(self, file: bytes) -> bool:
        """Whether the file is plainly meant for this app, whatever it is called."""

    def unpack(self, file: bytes) -> bytes:
        """The document in a file as people save it, such as a picture that embeds one."""

    def relabel(self, document: bytes, labels: Mapping[str, str]) -> bytes:
        """The document with each label or frame name that is a key replaced by its value."""

    def split(self, document: bytes) -> dict[str, str]:
        """The document's parts, mended as the app's loader mends them."""

    def require_editable(self, document: bytes) -> None:
        """Refuses a document that the app loads, but not whole, or cannot then edit."""

    def attach(self, document: bytes, ends: Mapping[str, tuple[str, str]]) -> bytes:
        """The document with each of these arrows bound to a source and a target."""

    def remarks(self, document: bytes) -> list[str]:
        """What the app drops on loading that the document's author should know of."""

    def unclear_items(self, document: bytes) -> set[str]:
        """The ids of items that a person may not see, or not read as the board has them."""

    def predates(self, document: bytes, other: bytes) -> bool:
        """Whether the other was evidently made by editing this one."""

    def read(self, parts: Mapping[str, str]) -> Board:
        """The whole board."""

    def reread(self, parts: Mapping[str, str], before: Mapping[str, str | None]) -> BoardDiff:
        """At least the items that an action changed, given the old values of its parts."""


def _excalidraw() -> App:
    from practonaut.kinds.diagram.apps import excalidraw

    return excalidraw


def _bpmn() -> App:
    from practonaut.kinds.diagram.apps import bpmn

    return bpmn


# An app's package is imported only when it is used, so that commands start quickly.
_LOADERS: dict[str, Callable[[], App]] = {"excalidraw": _excalidraw, "bpmn": _bpmn}


@cache
def app_named(name: str) -> App:
    """Raises `BadInput` if there is no such app."""
    return _LOADERS[traits_of(name).name]()


def app_of(file_name: str, file: bytes = b"") -> str:
    """By its content, or else by an extension in its name, or else the first app."""
    named = (app for app in APPS if traits_of(app).extension in file_name.lower())
    return _recognising(file) or next(named, APPS[0])


def read_document(app: str, path: Path) -> bytes:
    """The document in a user's file. Raises `BadInput` unless the app can load all of it."""
    with blaming(path):
        return usable_document(app, read_file(path))


def usable_document(app: str, file: bytes) -> bytes:
    document = loadable_document(app, file)
    app_named(app).require_editable(document)
    return document


def answer_document(app: str, start: bytes, file: bytes) -> bytes:
    """As `usable_document`, but an answer is not refused for a flaw that its task came with."""
    reader = app_named(app)
    document = loadable_document(app, file)
    try:
        reader.require_editable(document)
    except BadInput as flaw:
        try:
            reader.require_editable(start)
        except BadInput:
            return document
        raise flaw from None
    return document


def loadable_document(app: str, file: bytes) -> bytes:
    """For the start of a task that exists already, which must open even if the app drops a part."""
    try:
        document = app_named(app).unpack(file)
        app_named(app).split(document)
    except BadInput:
        if (other := _recognising(file)) not in (None, app):
            raise BadInput(f"It is a file for {other}, where one for {app} is needed.") from None
        raise
    return document


def items_of(app: str, document: bytes) -> dict[str, Item]:
    return index(Board.FromString(_serialised_board(app, document)))


# Making or testing a task asks for the same one or two documents again and again.
@lru_cache(maxsize=2)
def _serialised_board(app: str, document: bytes) -> bytes:
    reader = app_named(app)
    return reader.read(reader.split(document)).SerializeToString()


def blank_document(app: str) -> bytes:
    return (app_folder(app) / f"blank{traits_of(app).extension}").read_bytes()


def _recognising(file: bytes) -> str | None:
    return next((app for app in APPS if app_named(app).recognises(file)), None)
