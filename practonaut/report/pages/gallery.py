"""The pictures of a page. Each distinct one is drawn once, and stored once."""

from base64 import b64encode
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

from practonaut.base.errors import BadInput

# Once a page's pictures are so many or so large, only the screenshots of calls at fault are added.
_MOST_PICTURES = 300
_MOST_BYTES = 16 * 2**20
_SCREENSHOT_QUALITY = 60


class Area(NamedTuple):
    """The part of a document, or of the screen, that a picture shows."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(frozen=True)
class Picture:
    id: int
    area: Area
    uri: str
    is_schematic: bool = False


class Gallery:
    """A page's pictures by key. Keys whose pictures are equal share one copy."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, Picture] = {}
        self._by_content: dict[tuple[bytes, Area], Picture] = {}
        self._bytes = 0

    @property
    def pictures(self) -> list[Picture]:
        return list(self._by_content.values())

    @property
    def share_used(self) -> float:
        return max(len(self._by_content) / _MOST_PICTURES, self._bytes / _MOST_BYTES)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._by_key

    def __getitem__(self, key: Hashable) -> Picture:
        return self._by_key[key]

    def add(
        self, key: Hashable, data: bytes, media_type: str, area: Area, *, is_schematic: bool = False
    ) -> Picture:
        if (data, area) not in self._by_content:
            uri = f"data:{media_type};base64,{b64encode(data).decode()}"
            self._by_content[data, area] = Picture(len(self._by_content), area, uri, is_schematic)
            self._bytes += len(uri)
        self._by_key[key] = self._by_content[data, area]
        return self._by_key[key]

    def screenshot(self, key: Hashable, read: Callable[[], bytes], shrink: int) -> Picture:
        """Raises `BadInput` if the file is missing or damaged."""
        from PIL import Image

        if key in self:
            return self[key]
        try:
            image = Image.open(BytesIO(read()), formats=["PNG"]).convert("RGB")
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
            raise BadInput(f"A screenshot is damaged: {error}") from None
        file = BytesIO()
        image.reduce(shrink).save(file, "WEBP", quality=_SCREENSHOT_QUALITY, method=0)
        return self.add(key, file.getvalue(), "image/webp", Area(0, 0, *image.size))
