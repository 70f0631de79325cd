"""Whatever is added, moved or resized is of a usual size, near the drawing, and clear of others."""

import math
from collections.abc import Iterator

from practonaut.kinds.diagram.board.geometry import bounds, covered_share, touching
from practonaut.kinds.diagram.board.graph import TOLERANCE, Graph, Node, moved, same_place
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.guard import room
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, mistake
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric

_SMALLEST_SIDE = 20
_AREA_OF_A_LETTER = 40
_WIDTH_OF_A_LETTER = 12
_WIDTH_OF_A_WORD = 48
_SHARE_FOR_A_LABEL = {"diamond": 0.5, "ellipse": 0.7}
_MOST_AREA_OF_A_LETTER = 1000
# How many times as wide or as high as any known size a step may be.
_MOST_GROWTH = 5
_MIDDLE_OF_AN_ICON = 15
# Turned by about 45 degrees, each of these looks like the other.
_SQUARE_CORNERED = ("rectangle", "diamond")
_NEARLY_ON_ITS_CORNER = math.radians(20)
_NEAR = 1000
_ROOM_FOR_A_NEW_STEP = 250
# How much more of each other two steps may cover than they do for the author.
_MORE_COVER = 0.15
# A step that was cramped already may shrink to this share of its area.
_LEAST_AREA = 0.9


def mistakes(candidate: Candidate) -> Iterator[RawMistake]:
    rubric = candidate.rubric
    placed = {
        role: node
        for role, node in candidate.at.items()
        if role in rubric.resolved.new or not same_place(node.rect, rubric.graph.nodes[role].rect)
    }
    for role, node in placed.items():
        if sentence := _illegible(node, role, candidate):
            yield mistake("illegible", sentence, what=node)
        elif "visibility" not in rubric.free[role] and (
            touched := room.step_touched_by(node, candidate)
        ):
            yield RawMistake("overlap", "too_close", {"what": node, "other": touched}, "visibility")
        frame = candidate.graph.nodes.get(node.frame)
        if frame and "overhang" not in rubric.free[role] and _sticks_out(node, frame, role, rubric):
            yield RawMistake(
                "wrong_frame", "sticks_out", {"what": node, "frame": frame}, "overhang"
            )
        elif box := _box_left_by(node, role, candidate):
            yield RawMistake(
                "wrong_frame", "left_its_box", {"what": node, "other": box}, "overhang"
            )
    steps = [node for node in placed.values() if node.kind == "step"]
    seen = set()
    for one, other in touching(steps, candidate.graph.steps):
        roles = frozenset((candidate.role(one.id), candidate.role(other.id)))
        if len(roles) == 2 and other.id in candidate.role_of and roles not in seen:
            seen.add(roles)
            if candidate.are_attached(one, other):
                continue
            if (share := covered_share(one, other)) and share > _allowed_cover(roles, rubric):
                yield mistake("overlap", what=one, other=other)
    yield from _interruptions(candidate)


def _interruptions(candidate: Candidate) -> Iterator[RawMistake]:
    """Steps that come to stand within a line whose order the goal asks for."""
    rubric = candidate.rubric
    lined_up = {frozenset(one.aligned.steps) for one in rubric.conditions}
    for roles in (one.ordered.steps for one in rubric.conditions if not one.stays):
        if roles and frozenset(roles) in lined_up and candidate.at.keys() >= set(roles):
            olds = [rubric.graph.nodes[role] for role in roles if role in rubric.graph.nodes]
            were_within = {step.id for step in _steps_within(olds, rubric.graph.steps)}
            for step in _steps_within(candidate.nodes(roles), candidate.graph.steps):
                role = candidate.role_of.get(step.id)
                if role and role not in were_within and "visibility" not in rubric.free[role]:
                    yield RawMistake("wrong_order", "in_the_line", {"what": step}, "visibility")


def _steps_within(line: list[Node], steps: list[Node]) -> list[Node]:
    if not line:
        return []
    around = Rect.around(step.rect for step in line).grown(-TOLERANCE)
    members = {step.id for step in line}
    return [
        step
        for step in steps
        if step.label
        and step.id not in members
        and _stands_in(around, step.rect)
        and not any(_is_one_with(member.rect, step.rect) for member in line)
    ]


def _stands_in(line: Rect, step: Rect) -> bool:
    """Whether it reaches into a row or a column from the side, or further."""
    x, y = step.centre
    is_abreast = (
        line.left < x < line.right if line.width > line.height else line.top < y < line.bottom
    )
    return is_abreast and line.touches(step)


def _is_one_with(member: Rect, step: Rect) -> bool:
    """As a caption, a badge or a box around it is."""
    return member.grown(-TOLERANCE).touches(step)


def _illegible(node: Node, role: str, candidate: Candidate) -> str | None:
    rubric = candidate.rubric
    rect = node.rect
    model = rubric.resolved.node(role).rect
    any_looks = "looks" in rubric.free[role]
    is_standard = any(
        (s.name, s.width, s.height) == (node.shape, rect.width, rect.height)
        for s in rubric.traits.shapes
    )
    if node.kind != "scenery" and node.shape != "text" and not (any_looks or is_standard):
        sides = zip((rect.width, rect.height), (model.width, model.height), strict=True)
        narrow = any(side < min(_SMALLEST_SIDE, (was or math.inf) - 1) for side, was in sides)
        least_area = min(
            _AREA_OF_A_LETTER * len(node.label),
            (model.width * model.height or math.inf) * _LEAST_AREA,
        )
        # In anything narrower, the app breaks a word after every other letter.
        word = min(
            _WIDTH_OF_A_LETTER * max(map(len, node.label.split()), default=0), _WIDTH_OF_A_WORD
        )
        needed = word / _SHARE_FOR_A_LABEL.get(node.shape, 1)
        narrow |= rect.width < min(needed, (model.width or needed) - TOLERANCE)
        if narrow or rect.width * rect.height < least_area:
            return "too_small"
        if node.kind == "step" and _is_too_large(node, role, candidate):
            return "too_large"
    if _covers_an_icon(node, role, candidate) and not any_looks:
        return "on_an_icon"
    asked = rubric.resolved.new.get(role)
    is_on_its_corner = abs(node.angle % (math.pi / 2) - math.pi / 4) < _NEARLY_ON_ITS_CORNER
    if asked and asked.shape in _SQUARE_CORNERED and is_on_its_corner and not any_looks:
        return "on_its_corner"
    extent = max(rubric.bounds.width, rubric.bounds.height)
    reach = _NEAR + extent / 2 + _ROOM_FOR_A_NEW_STEP * len(rubric.resolved.new)
    if not rubric.bounds.grown(reach).holds(rect):
        return "too_far"
    return None


def _covers_an_icon(node: Node, role: str, candidate: Candidate) -> bool:
    """Whether it is newly put on the corner of its task that shows the task's type."""

    def covers(event: Node | None, graph: Graph) -> bool:
        task = graph.nodes.get(event.attached_to) if event else None
        if event is None or task is None or not task.shape.endswith("_task"):
            return False
        icon = task.rect.left + _MIDDLE_OF_AN_ICON, task.rect.top + _MIDDLE_OF_AN_ICON
        return math.dist(event.rect.centre, icon) < event.rect.width / 2

    start = candidate.rubric.graph
    return covers(node, candidate.graph) and not covers(start.nodes.get(role), start)


def _is_too_large(step: Node, role: str, candidate: Candidate) -> bool:
    """Whether it dwarfs every size that the task knows, and neither words nor steps fill it."""
    rubric = candidate.rubric
    rect = step.rect

    def dwarfs(sizes: list[tuple[float, float]]) -> bool:
        widest = max(width for width, _ in sizes)
        highest = max(height for _, height in sizes)
        return rect.width > _MOST_GROWTH * widest or rect.height > _MOST_GROWTH * highest

    model = rubric.resolved.node(role).rect
    sizes = [(model.width, model.height)]
    sizes += [(one.width, one.height) for one in rubric.traits.shapes if one.name == step.shape]
    if not dwarfs(sizes) or rect.area <= _MOST_AREA_OF_A_LETTER * len(step.label):
        return False
    alike = (one.rect for one in rubric.graph.steps if one.shape == step.shape and one.label)
    asked = (one.sized for one in rubric.conditions if one.sized.step == role)
    sizes += [(one.width, one.height) for one in alike]
    sizes += [(one.min_width, one.min_height) for one in asked]
    holds_steps = any(one is not step and rect.holds(one.rect) for one in candidate.graph.steps)
    return len(sizes) > 1 and dwarfs(sizes) and not holds_steps


def _box_left_by(node: Node, role: str, candidate: Candidate) -> Node | None:
    """A shape that held it, and that it has grown out of, though neither was to be moved."""
    rubric = candidate.rubric
    before = rubric.graph.nodes.get(role)
    if before is None or not rubric.free[role].isdisjoint(("place", "overhang")):
        return None
    for id in rubric.rendering.everything.touching(before.rect):
        old, now = rubric.graph.nodes.get(id), candidate.at.get(id)
        if old and now and id != role and old.kind == "step" and old.shape != "text":
            has_stayed = same_place(old.rect, now.rect) and old.rect.holds(before.rect)
            if has_stayed and not now.rect.holds_centre_of(node.rect):
                return now
    return None


def _sticks_out(node: Node, frame: Node, role: str, rubric: Rubric) -> bool:
    """Growing over the edge to fit a label is the app's doing. Being put there is not."""
    before = rubric.graph.nodes.get(role)
    if before and not ("place" in rubric.free[role] and moved(before.rect, node.rect)):
        return not frame.rect.touches(node.rect)
    was_in = before and rubric.graph.nodes.get(before.frame)
    if before and was_in and not was_in.rect.grown(TOLERANCE).holds(bounds(before)):
        return not frame.rect.touches(node.rect)
    return not frame.rect.grown(TOLERANCE).holds(bounds(node))


def _allowed_cover(roles: frozenset[str], rubric: Rubric) -> float:
    shares = [one.share for one in rubric.guard.overlaps if roles == set(one.steps)]
    if roles <= rubric.graph.nodes.keys():
        shares.append(covered_share(*(rubric.graph.nodes[role] for role in roles)))
    most = max(shares, default=0)
    return most and most + _MORE_COVER
