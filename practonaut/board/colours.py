"""When a colour is the one that was asked for."""

from dataclasses import dataclass

from practonaut.v1.traits_pb2 import Traits


@dataclass(frozen=True)
class Palette:
    """`aspect` is "stroke" or "fill"."""

    traits: Traits

    def matches(self, found: str, wanted: str, aspect: str) -> bool:
        """A name stands for each of its shades, and so does the app's default."""
        wanted = wanted.lower()
        for colour in self.traits.palette:
            is_default = not getattr(colour, aspect)
            if wanted == colour.name or (is_default and wanted in ("", *colour.shades)):
                return found in colour.shades or (is_default and not found)
        return found == wanted

    def name_of(self, found: str, aspect: str) -> str:
        names = (colour.name for colour in self.traits.palette)
        return next((name for name in names if self.matches(found, name, aspect)), found)
