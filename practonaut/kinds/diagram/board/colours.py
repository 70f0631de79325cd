"""What a colour is called, and how well it shows on another."""

import colorsys
import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from practonaut.v1.traits_pb2 import Traits


class Rgba(NamedTuple):
    """Each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1


BLACK = Rgba(0, 0, 0)
WHITE = Rgba(1, 1, 1)
CLEAR = Rgba(0, 0, 0, 0)

_PLAIN_HEX = re.compile("#[0-9a-f]{6}")
_FAINTEST_ALPHA = 0.2
# A colour is black up to the first brightness, and up to the second unless it is a vivid fill.
_BLACK_UP_TO = 0.25
_DARK_UP_TO = 0.35
_WHITE_FROM = 0.96
# A tint as light as this, such as ivory, is taken for white.
_TINTED_WHITE_FROM = 0.93
# Between two colours that pass for each other, with each channel from 0 to 1.
_MOST_DISTANCE = 0.21
# In degrees. The palette's darkest yellows shift further, and look orange.
_MOST_SHIFT_OF_HUE = 8
# The least CIEDE2000 difference that is plain to see. A thin line needs more than an area.
_LEAST_VISIBLE_DIFFERENCE = {"fill": 3, "stroke": 8}
# Chroma is the difference between the highest and the lowest channel.
_LEAST_CHROMA = 0.05
_LEAST_DARK_CHROMA = 0.12
# Purity is the saturation of HSL. A slate colour is gray up to this purity and this chroma.
_GRAY_UP_TO = 0.22
_MOST_CHROMA_OF_GRAY = 0.13
# Anything duller or darker has a name of its own: mauve, beige, brown, olive, plum.
_USUAL_LEAST_PURITY = 0.25
_LEAST_PURITY = {"red": 0.5, "orange": 0.65, "yellow": 0.6, "pink": 0.5, "bronze": 0}
_LEAST_BRIGHTNESS = {"red": 0.45, "orange": 0.8, "yellow": 0.8, "pink": 0.7}
# Further from pure red, a light colour is pink or peach, and a dark, warm one is brown.
_RED_TINT_HUES = 350, 7
_BROWN_UP_TO = 0.7
# Beyond this hue, only a light colour is pink. A strong one is red.
_STRONG_PINK_UP_TO = 343
_LIGHT_FROM = 0.5


@dataclass(frozen=True)
class Palette:
    """`aspect` is "stroke" or "fill". An empty colour is the app's default."""

    traits: Traits

    def same(self, one: str, other: str, aspect: str) -> bool:
        """Whether two colours of a document look alike. "red" there is CSS's, not the palette's."""
        if one == other:
            return True
        both = {canonical(self._spelt_out(colour, aspect)) for colour in (one, other)}
        return len(both) == 1 or both <= set(self._default_shades(aspect))

    def matches(self, found: str, wanted: str, aspect: str) -> bool:
        """Whether a document's colour is what a goal asks for, by hex or by the palette's name."""
        wanted = wanted.lower()
        if any(colour.name == wanted for colour in self.traits.palette):
            return wanted in self._names_for(found, aspect)
        return self.same(found, wanted, aspect)

    def resembles(self, found: str, sample: str, aspect: str) -> bool:
        """Whether it has the sample's colour, and is near it or is the shade that actions give."""
        name = self.name_of(sample, aspect)
        if not self.matches(found, name, aspect):
            return False
        one, other = (parsed(self._spelt_out(colour, aspect)) for colour in (found, sample))
        if one is None or other is None:
            return True
        one, other = laid_over(one, WHITE), laid_over(other, WHITE)
        is_near = self.is_given_by(found, name, aspect) or math.dist(one, other) <= _MOST_DISTANCE
        return is_near and _have_one_hue(one, other)

    def visibly_differ(self, one: str, other: str, aspect: str, ground: Rgba) -> bool:
        """Whether a person sees the change from one to the other, when they lie on that ground."""
        from coloraide import Color

        colours = (parsed(self._spelt_out(colour, aspect)) or CLEAR for colour in (one, other))
        first, second = (Color("srgb", laid_over(colour, ground)[:3]) for colour in colours)
        return first.delta_e(second, method="2000") >= _LEAST_VISIBLE_DIFFERENCE[aspect]

    def is_given_by(self, found: str, wanted: str, aspect: str) -> bool:
        """Whether it is the very shade that an action gives when it is asked for `wanted`."""
        shades = (getattr(one, aspect) for one in self.traits.palette if one.name == wanted.lower())
        return self.same(found, next(shades, wanted), aspect)

    def name_of(self, found: str, aspect: str) -> str:
        """The palette's name for one of its own shades. Any other colour stays as it is."""
        found = self._spelt_out(found, aspect)
        shade = canonical(found)
        return next((one.name for one in self.traits.palette if shade in one.shades), found)

    def _names_for(self, found: str, aspect: str) -> list[str]:
        """What a person would call it, on white. Outside the palette, it may have two names."""
        found = self._spelt_out(found, aspect)
        if names := [one.name for one in self.traits.palette if canonical(found) in one.shades]:
            return names
        if (colour := parsed(found)) is None:
            return []
        if colour.alpha < _FAINTEST_ALPHA:
            return ["transparent"]
        channels = laid_over(colour, WHITE)[:3]
        hue, _, purity = colorsys.rgb_to_hls(*channels)
        brightness, lowest = max(channels), min(channels)
        chroma = brightness - lowest
        if brightness < _BLACK_UP_TO:
            return ["black"]
        if brightness < _DARK_UP_TO and chroma < _LEAST_DARK_CHROMA:
            return ["black", "gray"]
        if brightness < _DARK_UP_TO and aspect == "stroke":
            return ["black"]
        if lowest > _WHITE_FROM or (lowest > _TINTED_WHITE_FROM and chroma > _LEAST_CHROMA):
            return ["white"]
        if chroma <= _LEAST_CHROMA or (purity < _GRAY_UP_TO and chroma < _MOST_CHROMA_OF_GRAY):
            return ["gray"]
        degrees = 360 * hue
        return [
            one.name
            for one in self.traits.palette
            if one.hues
            and _is_within(degrees, *one.hues)
            and _keeps_its_name(one.name, degrees, purity, brightness, lowest)
        ]

    def _default_shades(self, aspect: str) -> list[str]:
        defaults = (one for one in self.traits.palette if not getattr(one, aspect))
        return [shade for colour in defaults for shade in colour.shades]

    def _spelt_out(self, colour: str, aspect: str) -> str:
        return colour or next(iter(self._default_shades(aspect)), "")


@lru_cache(maxsize=1024)
def parsed(css: str) -> Rgba | None:
    """None for what is no colour to a browser, or one that depends on the page around it."""
    # Apps write these two forms, and importing coloraide takes as long as 30 checks.
    if css == "transparent":
        return CLEAR
    if _PLAIN_HEX.fullmatch(css):
        return Rgba(*(channel / 255 for channel in bytes.fromhex(css[1:])))
    from coloraide import Color

    # Spaces that start with two hyphens are coloraide's own.
    match = None if "--" in css else Color.match(css.strip(" \t\r\n\f"), fullmatch=True)
    if match is None:
        return None
    colour = match.color.convert("srgb").clip()
    red, green, blue = colour.coords(nans=False)
    return Rgba(red, green, blue, colour.alpha(nans=False))


@lru_cache(maxsize=1024)
def canonical(css: str) -> str:
    """One spelling for each colour. What is no colour stays as it is."""
    if (colour := parsed(css)) is None:
        return css
    digits = bytes(round(channel * 255) for channel in colour).hex()
    if digits.endswith("00"):
        return "transparent"
    return f"#{digits.removesuffix('ff')}"


def laid_over(colour: Rgba, ground: Rgba) -> Rgba:
    """The ground is taken as opaque."""
    share = colour.alpha
    return Rgba(*(colour[at] * share + ground[at] * (1 - share) for at in range(3)))


@lru_cache(maxsize=1024)
def contrast(one: Rgba, other: Rgba) -> float:
    """The contrast ratio of WCAG 2: 1 for equal colours, and 21 for black on white."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _keeps_its_name(
    name: str, degrees: float, purity: float, brightness: float, lowest: float
) -> bool:
    """Whether a colour with the hue of that name is pure and bright enough to be called so."""
    if name == "red" and not _is_within(degrees, *_RED_TINT_HUES):
        is_brown = degrees < 180 and brightness < _BROWN_UP_TO
        if is_brown or lowest >= _LIGHT_FROM:
            return False
    if name == "pink" and degrees > _STRONG_PINK_UP_TO and lowest < _LIGHT_FROM:
        return False
    is_pure = purity >= _LEAST_PURITY.get(name, _USUAL_LEAST_PURITY)
    return is_pure and brightness >= _LEAST_BRIGHTNESS.get(name, 0)


def _is_within(degrees: float, first: float, last: float) -> bool:
    return (degrees - first) % 360 <= (last - first) % 360


def _luminance(colour: Rgba) -> float:
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in colour[:3]
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _have_one_hue(one: Rgba, other: Rgba) -> bool:
    if any(max(colour[:3]) - min(colour[:3]) <= _LEAST_CHROMA for colour in (one, other)):
        # A gray has no hue to speak of.
        return True
    hue, others_hue = (360 * colorsys.rgb_to_hsv(*colour[:3])[0] for colour in (one, other))
    return abs(math.remainder(hue - others_hue, 360)) <= _MOST_SHIFT_OF_HUE
