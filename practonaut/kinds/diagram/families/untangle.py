"""A planar graph on a grid, with some of its steps shuffled."""

from itertools import combinations

from practonaut.kinds.diagram.board.geometry import Point
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.families.builder import TaskBuilder, move

_Cell = tuple[int, int]

_CELL_WIDTH, _CELL_HEIGHT = 230, 170
_WIDTH, _HEIGHT = 90, 44
_JITTER = 14
_CLEARANCE = 8
_LEAST_SHARE_OF_VERTICALS = 0.4
_ACTIONS_A_STEP = 3
_SPARE_ACTIONS = 10


def make(builder: TaskBuilder) -> None:
    rng = builder.rng
    columns, rows, count, shuffled, density = builder.for_size(
        (4, 2, 6, 2, 0.3),
        (4, 3, 9, 4, 0.5),
        (5, 3, 13, 8, 0.7),
        (5, 4, 18, 14, 0.85),
        (6, 4, 24, 24, 1),
    )
    grid = [(column, row) for row in range(rows) for column in range(columns)]
    cells = grid[:count]
    edges = _planar_edges(grid[:count], density, builder)
    spots = {cell: _spot(cell, builder) for cell in grid}
    start = {cell: cell for cell in cells}
    while not any(
        _cross(*(spots[start[end]] for end in (*a, *b))) for a, b in combinations(edges, 2)
    ):
        moving = rng.sample(cells, shuffled)
        start = {cell: cell for cell in cells} | dict(
            zip(moving, rng.sample(moving + grid[count:], shuffled), strict=True)
        )
    frame = builder.frame(
        builder.words["frame"], Rect(0, 0, columns * _CELL_WIDTH, rows * _CELL_HEIGHT)
    )
    steps = {
        cell: builder.step(name, Rect.at(*spots[start[cell]], _WIDTH, _HEIGHT), frame=frame.id)
        for cell, name in zip(cells, builder.names(count), strict=True)
    }
    for ends in edges:
        source, target = rng.sample(ends, 2)
        builder.arrow(steps[source], steps[target])
    for cell in (cell for cell in cells if start[cell] != cell):
        builder.reference.append(
            move("move_step", id=steps[cell].label, x=spots[cell][0], y=spots[cell][1])
        )
    builder.prompt = builder.wording["prompt"].format(clearance=_CLEARANCE)
    builder.budget.actions = _ACTIONS_A_STEP * count + _SPARE_ACTIONS
    builder.rule("untangled", "no_crossing", clearance=_CLEARANCE)
    builder.rule("inside", "inside", stays=True, frame=frame.name)
    builder.rule("apart", "no_overlap", stays=True, clearance=_CLEARANCE)
    builder.goal.guard.free.add(of=sorted(step.label for step in steps.values()), aspects=["place"])
    builder.goal.guard.straight_arrows = True
    first = steps[cells[0]]
    (x, y) = spots[cells[1]]
    builder.near_miss("nothing moved", ["untangled"], omit=range(len(builder.reference)))
    builder.near_miss("stacked", ["apart"], move("move_step", id=first.label, x=x + 5, y=y + 5))
    builder.near_miss("moved out", ["inside"], move("move_step", id=first.label, x=-200, y=-200))
    builder.forbid_shortcuts(first)


def _planar_edges(
    cells: list[_Cell], density: float, builder: TaskBuilder
) -> list[tuple[_Cell, _Cell]]:
    """Rows and the first column hold it together. Each square gets at most one diagonal."""
    rng = builder.rng
    edges = list[tuple[_Cell, _Cell]]()
    for x, y in cells:
        diagonal = rng.choice([((x, y), (x + 1, y + 1)), ((x + 1, y), (x, y + 1))])
        edges.append(((x, y), (x + 1, y)))
        if x == 0 or rng.random() < _LEAST_SHARE_OF_VERTICALS + density:
            edges.append(((x, y), (x, y + 1)))
        if rng.random() < density:
            edges.append(diagonal)
    return [edge for edge in edges if set(edge) <= set(cells)]


def _spot(cell: _Cell, builder: TaskBuilder) -> tuple[int, int]:
    x = cell[0] * _CELL_WIDTH + (_CELL_WIDTH - _WIDTH) // 2
    y = cell[1] * _CELL_HEIGHT + (_CELL_HEIGHT - _HEIGHT) // 2
    x += builder.rng.randint(-_JITTER, _JITTER)
    y += builder.rng.randint(-_JITTER, _JITTER)
    return x, y


def _cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether the lines a-b and c-d cross, well clear of the four steps at their ends."""

    def straddle(start: Point, end: Point, *others: Point) -> bool:
        dx, dy = end[0] - start[0], end[1] - start[1]
        one, other = (
            (dx * (y - start[1]) - dy * (x - start[0])) / (dx * dx + dy * dy) ** 0.5
            for x, y in others
        )
        return bool(one * other < 0 and min(abs(one), abs(other)) > _HEIGHT)

    return straddle(a, b, c, d) and straddle(c, d, a, b)
