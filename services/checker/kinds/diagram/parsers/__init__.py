"""The checker's own parser for each app: a module here, named as the app is."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.rendering.painter import Painter


@dataclass
class Reading:
    items: dict[str, Item] = field(default_factory=dict)
    # Every field that the board does not hold: see `appearance`.
    looks: dict[str, Looks] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_file(app: str, document: bytes) -> Reading:
    """The board that the app would show after loading the document."""
    limits.require_document_size(len(document))
    with _failing_clearly():
        reading: Reading = import_module(f"{__name__}.{traits_of(app).name}").read_file(document)
    return reading


def read_parts(app: str, parts: Mapping[str, str]) -> Reading:
    with _failing_clearly():
        reading: Reading = import_module(f"{__name__}.{traits_of(app).name}").read_parts(parts)
    return reading


@cache
def painter_of(app: str) -> Painter:
    parser = import_module(f"{__name__}.{traits_of(app).name}")
    return Painter(parser.FIELDS, parser.draw, getattr(parser, "FRAMES_ENCLOSE", False))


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
