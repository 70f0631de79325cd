"""Whatever is added, moved or resized must be legible, near the drawing, and cover nothing."""

from collections.abc import Iterator

from practonaut.board.figures import Node, same_place
from practonaut.board.geometry import covered_share, touching
from practonaut.services.checker.case import Case
from practonaut.services.checker.scene import Fault, Scene, fault

_SMALLEST_SIDE = 20
_AREA_OF_A_LETTER = 40
_NEAR = 1000
_ROOM_FOR_A_NEW_STEP = 250
# How much more of each other two steps may cover than they do for the author.
_MORE_COVER = 0.15


def faults(scene: Scene) -> Iterator[Fault]:
    case = scene.case
    placed = {
        role: node
        for role, node in scene.at.items()
        if role in case.cast.new or not same_place(node.rect, case.figure.nodes[role].rect)
    }
    for role, node in placed.items():
        if sentence := _illegible(node, case.cast.node(role), role, case):
            yield fault("illegible", sentence, what=node)
        frame = scene.figure.nodes.get(node.frame)
        if frame and not frame.rect.touches(node.rect) and "looks" not in case.free[role]:
            yield fault("wrong_frame", "sticks_out", what=node, frame=frame)
    steps = [node for node in placed.values() if node.kind == "step"]
    seen = set()
    for one, other in touching(steps, scene.figure.steps):
        roles = frozenset((scene.role(one.id), scene.role(other.id)))
        if len(roles) == 2 and other.id in scene.role_of and roles not in seen:
            seen.add(roles)
            if (share := covered_share(one, other)) and share > _allowed_cover(roles, case):
                yield fault("overlap", what=one, other=other)


def _illegible(node: Node, like: Node, role: str, case: Case) -> str | None:
    rect, model = node.rect, like.rect
    any_looks = "looks" in case.free[role]
    is_standard = any(
        (s.name, s.width, s.height) == (node.shape, rect.width, rect.height)
        for s in case.traits.shapes
    )
    if node.kind != "scenery" and node.shape != "text" and not (any_looks or is_standard):
        sides = zip((rect.width, rect.height), (model.width, model.height), strict=True)
        narrow = any(side < min(_SMALLEST_SIDE, (was or 99) - 1) for side, was in sides)
        room = min(_AREA_OF_A_LETTER * len(node.label), (model.width * model.height or 1e9) * 0.9)
        if narrow or rect.width * rect.height < room:
            return "too_small"
    extent = max(case.bounds.width, case.bounds.height)
    reach = _NEAR + extent / 2 + _ROOM_FOR_A_NEW_STEP * len(case.cast.new)
    if not case.bounds.grown(reach).holds(rect):
        return "too_far"
    if (
        role in case.cast.new
        and node.kind == "step"
        and not any_looks
        and _is_faint(node, role, case)
    ):
        return "too_faint"
    return None


def _is_faint(node: Node, role: str, case: Case) -> bool:
    if any(one.styled.step == role and one.styled.HasField("stroke") for one in case.conditions):
        return False
    unseen = (node.fill or "#ffffff", "transparent")
    if not node.label:
        return "faint" in node.looks or (node.stroke in unseen and not node.fill)
    return "faint" in node.looks or node.looks.get("label_ink", node.stroke) == unseen[0]


def _allowed_cover(roles: frozenset[str], case: Case) -> float:
    shares = [one.share for one in case.guard.overlaps if roles == set(one.steps)]
    if roles <= case.figure.nodes.keys():
        shares.append(covered_share(*(case.figure.nodes[role] for role in roles)))
    most = max(shares, default=0)
    return most and most + _MORE_COVER
