"""Whatever is added, moved or resized is large enough, near the drawing, and clear of others."""

from collections.abc import Iterator

from practonaut.kinds.diagram.board.figures import TOLERANCE, Node, moved, same_place
from practonaut.kinds.diagram.board.geometry import bounds, covered_share, touching
from practonaut.services.checker.kinds.diagram.case import Case
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene, fault

_SMALLEST_SIDE = 20
_AREA_OF_A_LETTER = 40
_WIDTH_OF_A_LETTER, _WIDTH_OF_A_WORD = 8, 48
_OVERHANG = 12
_DEEPEST_ATTACHMENT = 8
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
        if sentence := _illegible(node, role, scene):
            yield fault("illegible", sentence, what=node)
        frame = scene.figure.nodes.get(node.frame)
        if frame and "overhang" not in case.free[role] and _sticks_out(node, frame, role, case):
            yield Fault("wrong_frame", "sticks_out", {"what": node, "frame": frame}, "overhang")
    steps = [node for node in placed.values() if node.kind == "step"]
    seen = set()
    for one, other in touching(steps, scene.figure.steps):
        roles = frozenset((scene.role(one.id), scene.role(other.id)))
        if len(roles) == 2 and other.id in scene.role_of and roles not in seen:
            seen.add(roles)
            if _carries(one, other, scene) or _carries(other, one, scene):
                continue
            if (share := covered_share(one, other)) and share > _allowed_cover(roles, case):
                yield fault("overlap", what=one, other=other)


def _illegible(node: Node, role: str, scene: Scene) -> str | None:
    case = scene.case
    rect, model = node.rect, case.cast.node(role).rect
    any_looks = "looks" in case.free[role]
    is_standard = any(
        (s.name, s.width, s.height) == (node.shape, rect.width, rect.height)
        for s in case.traits.shapes
    )
    if node.kind != "scenery" and node.shape != "text" and not (any_looks or is_standard):
        sides = zip((rect.width, rect.height), (model.width, model.height), strict=True)
        narrow = any(side < min(_SMALLEST_SIDE, (was or 99) - 1) for side, was in sides)
        room = min(_AREA_OF_A_LETTER * len(node.label), (model.width * model.height or 1e9) * 0.9)
        # In anything narrower, the app breaks a word after every other letter.
        word = min(
            _WIDTH_OF_A_LETTER * max(map(len, node.label.split()), default=0), _WIDTH_OF_A_WORD
        )
        narrow |= rect.width < min(word, (model.width or word) - TOLERANCE)
        if narrow or rect.width * rect.height < room:
            return "too_small"
    extent = max(case.bounds.width, case.bounds.height)
    reach = _NEAR + extent / 2 + _ROOM_FOR_A_NEW_STEP * len(case.cast.new)
    if not case.bounds.grown(reach).holds(rect):
        return "too_far"
    return None


def _carries(holder: Node, step: Node, scene: Scene) -> bool:
    """Whether the step is attached to the holder, directly or not."""
    for _ in range(_DEEPEST_ATTACHMENT):
        if step.attached_to == holder.id:
            return True
        if step.attached_to not in scene.figure.nodes:
            break
        step = scene.figure.nodes[step.attached_to]
    return False


def _sticks_out(node: Node, frame: Node, role: str, case: Case) -> bool:
    """Growing over the edge to fit a label is the app's doing. Being put there is not."""
    before = case.figure.nodes.get(role)
    if before and not ("place" in case.free[role] and moved(before.rect, node.rect)):
        return not frame.rect.touches(node.rect)
    was_in = before and case.figure.nodes.get(before.frame)
    if before and was_in and not was_in.rect.grown(_OVERHANG).holds(bounds(before)):
        return not frame.rect.touches(node.rect)
    return not frame.rect.grown(_OVERHANG).holds(bounds(node))


def _allowed_cover(roles: frozenset[str], case: Case) -> float:
    shares = [one.share for one in case.guard.overlaps if roles == set(one.steps)]
    if roles <= case.figure.nodes.keys():
        shares.append(covered_share(*(case.figure.nodes[role] for role in roles)))
    most = max(shares, default=0)
    return most and most + _MORE_COVER
