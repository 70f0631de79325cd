"""The pictures of a page. Each distinct one is drawn once, and stored once."""

from base64 import b64encode
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from practonaut.base.errors import BadInput, PractonautError
from practonaut.kinds.diagram.board.items import Items, board_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.board.schematic import full_size_schematic
from practonaut.v1.host_pb2 import File

# Once a page's pictures are so many or so large, only the screenshots of calls at fault are added.
_MOST_PICTURES = 300
_MOST_BYTES = 16 * 2**20
_SCREENSHOT_QUALITY = 60


@dataclass(frozen=True)
class Picture:
    id: int
    # The part of the board, or of the screen, that it shows.
    area: Rect
    uri: str
    is_schematic: bool = False


class Gallery:
    def __init__(self) -> None:
        self._by_source: dict[Hashable, Picture] = {}
        self._by_content: dict[tuple[bytes, Rect], Picture] = {}
        self._bytes = 0

    @property
    def pictures(self) -> list[Picture]:
        return list(self._by_content.values())

    @property
    def share_used(self) -> float:
        return max(len(self._by_content) / _MOST_PICTURES, self._bytes / _MOST_BYTES)

    def has(self, source: Hashable) -> bool:
        return source in self._by_source

    def board(self, source: Hashable, draw: Callable[[], File], items: Items) -> Picture:
        """The real app's picture or, if `draw` cannot get one, a schematic of the items."""
        if source not in self._by_source:
            with suppress(PractonautError):
                file = draw()
                self._keep(source, file.data, file.media_type, Rect.of(file.area))
        if source not in self._by_source:
            canvas, area = full_size_schematic(board_of(items.values()))
            self._keep(source, canvas.svg().encode(), "image/svg+xml", area, is_schematic=True)
        return self._by_source[source]

    def screenshot(self, source: Hashable, read: Callable[[], bytes], shrink: int) -> Picture:
        """Raises `BadInput` if the file is missing or damaged."""
        from PIL import Image

        if source not in self._by_source:
            try:
                image = Image.open(BytesIO(read()), formats=["PNG"]).convert("RGB")
            except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
                raise BadInput(f"A screenshot is damaged: {error}") from None
            file = BytesIO()
            image.reduce(shrink).save(file, "WEBP", quality=_SCREENSHOT_QUALITY, method=0)
            self._keep(source, file.getvalue(), "image/webp", Rect(0, 0, *image.size))
        return self._by_source[source]

    def _keep(
        self, source: Hashable, data: bytes, kind: str, area: Rect, *, is_schematic: bool = False
    ) -> None:
        if (data, area) not in self._by_content:
            uri = f"data:{kind};base64,{b64encode(data).decode()}"
            self._by_content[data, area] = Picture(len(self._by_content), area, uri, is_schematic)
            self._bytes += len(uri)
        self._by_source[source] = self._by_content[data, area]
