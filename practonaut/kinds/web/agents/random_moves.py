"""Well-formed actions and inputs, chosen at random. They show what chance alone scores."""

from random import Random
from typing import Any

from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.kinds.web.page_text import controls_in

_WORDS = ("draft", "review", "42", "later", "done")
_KEYS = ("Enter", "Tab", "ArrowDown", "Escape", "Space")
_FIELDS = frozenset({"textbox", "searchbox", "spinbutton"})


def random_action(page: str, rng: Random) -> dict[str, Any]:
    """Uses one of the page's controls in the way that its role suggests."""
    controls = controls_in(page)
    if not controls:
        return {"name": "back", "params": {}}
    ref, role, _ = rng.choice(controls)
    if role in _FIELDS:
        return {"name": "fill", "params": {"ref": ref, "text": rng.choice(_WORDS)}}
    if role == "combobox":
        return {"name": "press", "params": {"ref": ref, "keys": "ArrowDown"}}
    return {"name": "click", "params": {"ref": ref}}


def random_input(rng: Random) -> tuple[str, dict[str, Any]]:
    point = {"x": rng.randrange(SCREEN_WIDTH), "y": rng.randrange(SCREEN_HEIGHT)}
    inputs: list[tuple[str, dict[str, Any]]] = [
        ("click", point),
        ("type", {"text": rng.choice(_WORDS)}),
        ("key", {"keys": rng.choice(_KEYS)}),
        ("scroll", point | {"dy": rng.randint(-SCREEN_HEIGHT, SCREEN_HEIGHT)}),
    ]
    return rng.choice(inputs)
