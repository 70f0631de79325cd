"""Frames that are cut into pieces, which then lie in a heap below them."""

from itertools import combinations

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.families.puzzles import Puzzle, move
from practonaut.v1.board_pb2 import Step

_WIDTH, _HEIGHT, _BETWEEN = 520, 380, 50
_CLEARANCE = 4
_LEAST_WIDTH, _LEAST_HEIGHT = 120, 80


def make(puzzle: Puzzle) -> None:
    chance = puzzle.chance
    count, pieces, scale, rules = puzzle.dial(
        (2, 2, 0.62, 1), (2, 4, 0.74, 2), (3, 4, 0.9, 4), (3, 5, 0.96, 6), (4, 6, 1, 9)
    )
    homes: list[tuple[str, Rect]] = []
    for number in range(count):
        room = Rect.at(number * (_WIDTH + _BETWEEN), 0, _WIDTH, _HEIGHT)
        frame = puzzle.frame(f"{puzzle.words['frame']} {number + 1}", room)
        homes += [(frame.name, piece) for piece in _cut(room, pieces, puzzle)]
    chance.shuffle(homes)
    steps: list[Step] = []
    x, y = 0.0, float(_HEIGHT + 2 * _BETWEEN)
    for name, (home, piece) in zip(puzzle.names(len(homes)), homes, strict=True):
        width, height = (
            round(side * scale) - 2 * _CLEARANCE for side in (piece.width, piece.height)
        )
        if x + width > count * (_WIDTH + _BETWEEN):
            x, y = 0, max(step.y + step.height for step in steps) + 20
        steps.append(puzzle.step(name, Rect.at(x, y, width, height), fill="#e9ecef"))
        x += width + 20
        spot = {"x": piece.left + _CLEARANCE, "y": piece.top + _CLEARANCE}
        puzzle.reference.append(move("set_frame", id=name, frame=home, **spot))
    puzzle.rule("packed", "inside")
    puzzle.rule("clear", "no_overlap", stays=True, clearance=_CLEARANCE)
    sentences = [
        _rule(puzzle, n, *pair, homes)
        for n, pair in enumerate(chance.sample([*combinations(range(len(steps)), 2)], rules), 1)
    ]
    puzzle.prompt = puzzle.wording["prompt"].format(clearance=_CLEARANCE, rules=" ".join(sentences))
    puzzle.budget.actions = 3 * len(steps) + 10
    puzzle.goal.guard.free.add(of=sorted(step.label for step in steps), aspects=["place", "frame"])
    puzzle.near_miss("one left out", ["packed"], omit=[0])
    under = {axis: puzzle.reference[1].params[axis] for axis in ("x", "y")}
    puzzle.near_miss("stacked", ["clear"], move("move_step", id=steps[0].label, **under))
    puzzle.forbid_shortcuts(steps[0])


def _rule(puzzle: Puzzle, number: int, one: int, other: int, homes: list[tuple[str, Rect]]) -> str:
    """Adds whichever rule the solution keeps for two steps, and gives its sentence."""
    names = [puzzle.board.steps[at].label for at in (one, other)]
    kind = "together" if homes[one][0] == homes[other][0] else "apart"
    # Steps that are in no frame yet are in no frame together.
    puzzle.rule(f"{kind}-{number}", kind, stays=kind == "apart", steps=names)
    frame = homes[other][0] if kind == "apart" else next(h for h, _ in homes if h != homes[one][0])
    room = next(Rect.of(found) for found in puzzle.board.frames if found.name == frame)
    slip = move("set_frame", id=names[0], frame=frame, x=room.left, y=room.top)
    puzzle.near_miss(f"against rule {number}", [f"{kind}-{number}"], slip)
    return puzzle.wording[kind].format(*names)


def _cut(room: Rect, count: int, puzzle: Puzzle) -> list[Rect]:
    pieces = [room]
    while len(pieces) < count:
        piece = max(
            pieces, key=lambda one: max(one.width / _LEAST_WIDTH, one.height / _LEAST_HEIGHT)
        )
        pieces.remove(piece)
        left, top, right, bottom = map(int, piece)
        if piece.width / _LEAST_WIDTH > piece.height / _LEAST_HEIGHT:
            at = _somewhere(left, right, _LEAST_WIDTH, puzzle)
            pieces += Rect(left, top, at, bottom), Rect(at, top, right, bottom)
        else:
            at = _somewhere(top, bottom, _LEAST_HEIGHT, puzzle)
            pieces += Rect(left, top, right, at), Rect(left, at, right, bottom)
    return pieces


def _somewhere(low: int, high: int, least: int, puzzle: Puzzle) -> int:
    margin = min(max(least, (high - low) // 3), (high - low) // 2)
    return puzzle.chance.randint(low + margin, high - margin)
