"""When a colour is the one that was asked for, and when it can be seen."""

import colorsys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from practonaut.v1.traits_pb2 import Traits

# Red, green, blue and opacity, each from 0 to 1.
_Rgba = tuple[float, ...]

_CLEAR = 0.2
# The least difference, in any one channel, between a line and its ground that shows.
_SHOWING = 0.15
# Of the difference between the highest and the lowest channel.
_FAINTEST_TINT, _GRAYISH = 0.05, 0.1
_DARK, _PALE, _LIGHT = 0.2, 0.75, 0.96


@dataclass(frozen=True)
class Palette:
    """`aspect` is "stroke" or "fill". An empty colour is the app's default."""

    traits: Traits

    def same(self, one: str, other: str, aspect: str) -> bool:
        """Whether two colours of a document look alike. "red" there is CSS's, not the palette's."""
        if one == other:
            return True
        defaults = {_rgba(shade) for shade in self._default_shades(aspect)}
        both = {_rgba(self._spelt_out(colour, aspect)) for colour in (one, other)}
        return None not in both and (len(both) == 1 or both <= defaults)

    def matches(self, found: str, wanted: str, aspect: str) -> bool:
        """Whether a document's colour is what a goal asks for, by hex or by the palette's name."""
        wanted = wanted.lower()
        if any(colour.name == wanted for colour in self.traits.palette):
            return wanted in self._names_for(found, aspect)
        return self.same(found, wanted, aspect)

    def name_of(self, found: str, aspect: str) -> str:
        """The palette's name for one of its own shades. Any other colour stays as it is."""
        found = self._spelt_out(found, aspect)
        return next((one.name for one in self.traits.palette if found in one.shades), found)

    def shows(self, colour: str, aspect: str, grounds: Iterable[str]) -> bool:
        """Whether it stands out from any of the grounds."""
        if (ink := _rgba(self._spelt_out(colour, aspect))) is None:
            return True
        return any(
            ground is None or any(abs(ink[at] - ground[at]) * ink[3] > _SHOWING for at in range(3))
            for ground in map(_rgba, grounds)
        )

    def _names_for(self, found: str, aspect: str) -> list[str]:
        """What a person would call it. Outside the palette, a colour may have two names."""
        name = self.name_of(found, aspect)
        if name != found or (rgba := _rgba(found)) is None:
            return [name]
        low, high = min(rgba[:3]), max(rgba[:3])
        if rgba[3] < _CLEAR or high < _DARK:
            return ["transparent" if rgba[3] < _CLEAR else "black"]
        hue = 360 * colorsys.rgb_to_hsv(*rgba[:3])[0]
        tinted = [
            one.name
            for one in self.traits.palette
            if one.hues and (hue - one.hues[0]) % 360 <= (one.hues[1] - one.hues[0]) % 360
        ]
        plain = ["white" if low > _LIGHT else "gray"]
        # A pale tint shows with less colour in it than a dark one.
        least = _FAINTEST_TINT if low > _PALE else _GRAYISH
        return tinted * (high - low > least) + plain * (high - low <= _GRAYISH)

    def _default_shades(self, aspect: str) -> list[str]:
        defaults = (one for one in self.traits.palette if not getattr(one, aspect))
        return [shade for colour in defaults for shade in colour.shades]

    def _spelt_out(self, colour: str, aspect: str) -> str:
        return colour or next(iter(self._default_shades(aspect)), "")


def is_clear(colour: str) -> bool:
    """Whether a fill lets its ground show through."""
    return not colour or (_rgba(colour) or (1,))[-1] < _CLEAR


@lru_cache(maxsize=1024)
def _rgba(colour: str) -> _Rgba | None:
    from PIL.ImageColor import getrgb

    with suppress(ValueError):
        channels = (0, 0, 0, 0) if colour == "transparent" else (*getrgb(colour), 255)[:4]
        return tuple(channel / 255 for channel in channels)
    return None
