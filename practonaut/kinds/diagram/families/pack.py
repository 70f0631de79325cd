"""Frames that are cut into pieces, which then lie in a heap below them."""

from itertools import combinations

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.families.builder import TaskBuilder, move
from practonaut.v1.board_pb2 import Step

_WIDTH = 520
_HEIGHT = 380
_GAP = 50
_CLEARANCE = 4
_GAP_IN_THE_HEAP = 20
_ACTIONS_A_STEP = 3
_SPARE_ACTIONS = 10
_LEAST_WIDTH, _LEAST_HEIGHT = 120, 80


def make(builder: TaskBuilder) -> None:
    rng = builder.rng
    count, pieces, scale, rules = builder.for_size(
        (2, 2, 0.62, 1), (2, 4, 0.74, 2), (3, 4, 0.9, 4), (3, 5, 0.96, 6), (4, 6, 1, 9)
    )
    homes: list[tuple[str, Rect]] = []
    for number in range(count):
        room = Rect.at(number * (_WIDTH + _GAP), 0, _WIDTH, _HEIGHT)
        frame = builder.frame(f"{builder.words['frame']} {number + 1}", room)
        homes += [(frame.name, piece) for piece in _cut(room, pieces, builder)]
    rng.shuffle(homes)
    steps: list[Step] = []
    x, y = 0.0, float(_HEIGHT + 2 * _GAP)
    for name, (home, piece) in zip(builder.names(len(homes)), homes, strict=True):
        width, height = (
            round(side * scale) - 2 * _CLEARANCE for side in (piece.width, piece.height)
        )
        if x + width > count * (_WIDTH + _GAP):
            x, y = 0, max(step.y + step.height for step in steps) + _GAP_IN_THE_HEAP
        steps.append(builder.step(name, Rect.at(x, y, width, height), fill="#e9ecef"))
        x += width + _GAP_IN_THE_HEAP
        spot = {"x": piece.left + _CLEARANCE, "y": piece.top + _CLEARANCE}
        builder.reference.append(move("set_frame", id=name, frame=home, **spot))
    builder.rule("packed", "inside")
    builder.rule("clear", "no_overlap", stays=True, clearance=_CLEARANCE)
    sentences = [
        _rule(builder, n, *pair, homes)
        for n, pair in enumerate(rng.sample([*combinations(range(len(steps)), 2)], rules), 1)
    ]
    builder.prompt = builder.wording["prompt"].format(
        clearance=_CLEARANCE, rules=" ".join(sentences)
    )
    builder.budget.actions = _ACTIONS_A_STEP * len(steps) + _SPARE_ACTIONS
    builder.goal.guard.free.add(of=sorted(step.label for step in steps), aspects=["place", "frame"])
    builder.near_miss("one left out", ["packed"], omit=[0])
    under = {axis: builder.reference[1].params[axis] for axis in ("x", "y")}
    builder.near_miss("stacked", ["clear"], move("move_step", id=steps[0].label, **under))
    builder.forbid_shortcuts(steps[0])


def _rule(
    builder: TaskBuilder, number: int, one: int, other: int, homes: list[tuple[str, Rect]]
) -> str:
    """Adds whichever rule the solution keeps for two steps, and gives its sentence."""
    names = [builder.board.steps[at].label for at in (one, other)]
    kind = "together" if homes[one][0] == homes[other][0] else "apart"
    # Steps that are in no frame yet are in no frame together.
    builder.rule(f"{kind}-{number}", kind, stays=kind == "apart", steps=names)
    frame = homes[other][0] if kind == "apart" else next(h for h, _ in homes if h != homes[one][0])
    room = next(Rect.of(found) for found in builder.board.frames if found.name == frame)
    slip = move("set_frame", id=names[0], frame=frame, x=room.left, y=room.top)
    builder.near_miss(f"against rule {number}", [f"{kind}-{number}"], slip)
    return builder.wording[kind].format(*names)


def _cut(room: Rect, count: int, builder: TaskBuilder) -> list[Rect]:
    pieces = [room]
    while len(pieces) < count:
        piece = max(
            pieces, key=lambda one: max(one.width / _LEAST_WIDTH, one.height / _LEAST_HEIGHT)
        )
        pieces.remove(piece)
        left, top, right, bottom = map(int, piece)
        if piece.width / _LEAST_WIDTH > piece.height / _LEAST_HEIGHT:
            at = _somewhere(left, right, _LEAST_WIDTH, builder)
            pieces += Rect(left, top, at, bottom), Rect(at, top, right, bottom)
        else:
            at = _somewhere(top, bottom, _LEAST_HEIGHT, builder)
            pieces += Rect(left, top, right, at), Rect(left, at, right, bottom)
    return pieces


def _somewhere(low: int, high: int, least: int, builder: TaskBuilder) -> int:
    margin = min(max(least, (high - low) // 3), (high - low) // 2)
    return builder.rng.randint(low + margin, high - margin)
