"""A list of marks that renders to SVG and to PNG alike."""

import re
from dataclasses import dataclass, field
from functools import cache
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

Point = tuple[float, float]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
# PNGs are drawn at twice their size and then shrunk, which smooths their lines.
_OVERSAMPLING = 2
# How far a line's baseline lies below its middle, as a share of the font's size.
_BASELINE = 0.35


def xml_safe(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _NOT_XML.sub("\ufffd", text)


@dataclass(frozen=True)
class Line:
    points: list[Point]
    stroke: str = ""
    fill: str = ""
    width: float = 2
    closed: bool = True


@dataclass(frozen=True)
class Text:
    """`y` is the middle of its one line."""

    text: str
    x: float
    y: float
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"


@dataclass
class Canvas:
    """A picture made of lines and texts, which are drawn in the order of `marks`."""

    width: int
    height: int
    background: str = "#ffffff"
    title: str = ""
    marks: list[Line | Text] = field(default_factory=list)

    def box(self, left: float, top: float, right: float, bottom: float, **style: Any) -> None:
        self.marks.append(
            Line([(left, top), (right, top), (right, bottom), (left, bottom)], **style)
        )

    def svg(self) -> str:
        size = f'width="{self.width}" height="{self.height}"'
        return xml_safe(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self.width} '
            f'{self.height}" font-family="{_FONT}" role="img"><title>{escape(self.title)}</title>'
            f'<rect {size} fill="{self.background}"/>{"".join(map(_element, self.marks))}</svg>'
        )

    def png(self) -> bytes:
        from PIL import Image, ImageDraw

        scale = _OVERSAMPLING
        image = Image.new("RGB", (self.width * scale, self.height * scale), self.background)
        pen = ImageDraw.Draw(image)
        for mark in self.marks:
            if isinstance(mark, Text):
                anchor = {"start": "lm", "middle": "mm", "end": "rm"}[mark.anchor]
                font = _font(max(1, round(mark.size * scale)))
                pen.text((mark.x * scale, mark.y * scale), mark.text, mark.colour, font, anchor)
                continue
            points = [(x * scale, y * scale) for x, y in mark.points]
            if mark.fill:
                pen.polygon(points, mark.fill)
            if mark.stroke:
                width = max(1, round(mark.width * scale))
                if mark.closed:
                    # Going on to the second point rounds the corner at the first.
                    points += points[:2]
                pen.line(points, mark.stroke, width, "curve")
        file = BytesIO()
        image.reduce(scale).save(file, "PNG")
        return file.getvalue()


def text_width(text: str, size: int) -> float:
    return float(_font(size).getlength(text))


def _element(mark: Line | Text) -> str:
    if isinstance(mark, Text):
        place = (
            f'x="{mark.x:.1f}" y="{mark.y + mark.size * _BASELINE:.1f}" text-anchor="{mark.anchor}"'
        )
        paint = f'font-size="{mark.size:.1f}" fill="{mark.colour}"'
        return f"<text {place} {paint}>{escape(mark.text)}</text>"
    tag = "polygon" if mark.closed else "polyline"
    points = " ".join(f"{x:.0f},{y:.0f}" for x, y in mark.points)
    paint = f'fill="{mark.fill or "none"}" stroke="{mark.stroke or "none"}"'
    return f'<{tag} points="{points}" {paint} stroke-width="{mark.width:.1f}"/>'


@cache
def _font(size: int) -> Any:
    from PIL import ImageFont

    return ImageFont.truetype(Path(__file__).parent / "dist" / "sans.woff2", size)
