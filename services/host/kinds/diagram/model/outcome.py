"""Compares a prediction with what the app did or, with no app, estimates what it left open."""

import math
from collections import ChainMap
from collections.abc import Iterator

from practonaut.kinds.diagram.board.items import Item, Items
from practonaut.kinds.diagram.traits import is_text
from practonaut.services.host.kinds.diagram.model.estimates import fitted, routed
from practonaut.services.host.kinds.diagram.model.predict import ItemChanges, Prediction
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.traits_pb2 import Traits


def estimated(prediction: Prediction, items: Items, traits: Traits) -> ItemChanges:
    sized = {id: item for id, item in prediction.changes.items() if item is not None}
    after = ChainMap(sized, items)  # type: ignore[arg-type]
    opened = [after[id] for id, fields in prediction.open.items() if fields]
    for step in opened:
        if isinstance(step, Step):
            sized[step.id] = fitted(step, is_text=is_text(traits, step.shape))
    routes = {arrow.id: routed(arrow, items, after) for arrow in opened if isinstance(arrow, Arrow)}
    return prediction.changes | sized | routes


def disagreements(
    prediction: Prediction, read_back: ItemChanges, items: Items
) -> Iterator[tuple[Item, str]]:
    """Each item that the app did not leave as predicted, and how."""
    for id in prediction.changes | read_back:
        expected = prediction.changes.get(id, items.get(id))
        found = read_back.get(id, items.get(id))
        if expected is None or found is None or type(expected) is not type(found):
            if item := expected or found:
                yield item, "is missing" if expected else "is there, and should not be"
        elif not is_finite(found):
            yield found, "has a number that is not finite"
        elif expected != found:
            for name in expected.DESCRIPTOR.fields_by_name:
                wanted, got = getattr(expected, name), getattr(found, name)
                if wanted != got and not _is_open(prediction, expected, name, got):
                    yield expected, f"has {name} {got!r}, not {wanted!r}"


def is_finite(item: Item) -> bool:
    numbers = item.points if isinstance(item, Arrow) else (item.x, item.y, item.width, item.height)
    return math.isfinite(sum(numbers) + getattr(item, "angle", 0))


def _is_open(prediction: Prediction, expected: Item, name: str, found: float) -> bool:
    if name not in prediction.open.get(expected.id, ()):
        return False
    grows_only = name in ("width", "height") and not prediction.may_shrink
    return not grows_only or bool(found > getattr(expected, name))
