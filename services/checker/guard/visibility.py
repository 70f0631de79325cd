"""Whether something new shows against what lies behind it."""

from collections.abc import Iterator

from practonaut.board.colours import is_clear
from practonaut.board.figures import Link, Looks, Node
from practonaut.board.rects import Rect
from practonaut.services.checker.scene import Scene


def is_faint_arrow(link: Link, scene: Scene) -> bool:
    span = Rect.around(Rect(*point, *point) for point in link.points)
    grounds = _grounds(span, scene)
    return "faint" in link.looks or not scene.case.palette.shows(link.stroke, "stroke", grounds)


def is_faint_step(node: Node, scene: Scene) -> bool:
    """A step with a label shows by that, and one without by its outline or its fill."""
    shows = scene.case.palette.shows
    if "faint" in node.looks:
        return True
    if not node.label:
        grounds = [*_grounds(node.rect, scene, but=node)]
        return not (shows(node.stroke, "stroke", grounds) or shows(node.fill, "fill", grounds))
    is_open = is_clear(node.fill) or "hatched" in node.looks
    behind = _grounds(node.rect, scene) if is_open else [node.fill]
    # A step without an outline gets its label in the default colour.
    ink = node.looks.get("label_ink", "" if node.stroke == "transparent" else node.stroke)
    return not shows(str(ink), "stroke", behind)


def canvas_of(undrawn: Looks | None) -> str:
    return str((undrawn or {}).get("canvas", "#ffffff"))


def _grounds(rect: Rect, scene: Scene, but: Node | None = None) -> Iterator[str]:
    """The canvas, and the fill of each step that it lies on."""
    yield canvas_of(scene.undrawn)
    for step in scene.figure.steps:
        if step is not but and step.rect.holds_centre_of(rect) and not is_clear(step.fill):
            yield step.fill
