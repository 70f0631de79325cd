"""The checker's own parser for each app. It shares no code with the host's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.parsers.contract import Parser, Reading
from practonaut.services.checker.kinds.diagram.rendering.painter import Painter


def _excalidraw() -> Parser:
    from practonaut.services.checker.kinds.diagram.parsers.excalidraw import PARSER

    return PARSER


def _bpmn() -> Parser:
    from practonaut.services.checker.kinds.diagram.parsers.bpmn import PARSER

    return PARSER


# Each is imported when it is first needed, which keeps the checker's start short.
_PARSERS = {"excalidraw": _excalidraw, "bpmn": _bpmn}


def read_file(app: str, document: bytes) -> Reading:
    """The board that the app would show after loading the document."""
    limits.require_document_size(len(document))
    with _failing_clearly():
        return _parser_of(app).read_file(document)


def read_parts(app: str, parts: Mapping[str, str], earlier: Reading | None = None) -> Reading:
    """An `earlier` reading of similar parts makes it quicker, and does not change the result."""
    if earlier and earlier.parts == parts:
        return earlier
    with _failing_clearly():
        reading = _parser_of(app).read_parts(parts, earlier or Reading())
    reading.parts = dict(parts)
    return reading


def painter_of(app: str) -> Painter:
    return _parser_of(app).painter


@cache
def _parser_of(app: str) -> Parser:
    return _PARSERS[traits_of(app).name]()


@contextmanager
def _failing_clearly() -> Iterator[None]:
    try:
        yield
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        SyntaxError,
        RecursionError,
        OverflowError,
    ) as error:
        raise BadInput(f"The document is damaged: {type(error).__name__}: {error}") from error
