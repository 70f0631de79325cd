"""A sound flow, shaped as a tree, with faults put in."""

from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import count, permutations

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.families.puzzles import Puzzle, move
from practonaut.v1.board_pb2 import Step

_FILLS = {"blue": "#a5d8ff", "green": "#b2f2bb", "yellow": "#ffec99"}
_SIZES = {"rectangle": (160, 60), "diamond": (150, 90), "ellipse": (140, 60)}
_COLUMN, _ROW = 240, 120


@dataclass(eq=False)
class _Node:
    shape: str
    parent: "_Node | None" = None
    children: list["_Node"] = field(default_factory=list)
    step: Step = field(default_factory=Step)
    colour: str = ""

    def grow(self, shape: str) -> "_Node":
        self.children.append(_Node(shape, self))
        return self.children[-1]

    def all(self) -> list["_Node"]:
        return [self, *(node for child in self.children for node in child.all())]


def make(puzzle: Puzzle) -> None:
    decisions, boxes, cuts, loops, strays, mislabelled, miscoloured = puzzle.dial(
        (1, 4, 1, 0, 0, 0, 1),
        (2, 8, 2, 0, 0, 1, 1),
        (4, 13, 2, 1, 0, 1, 2),
        (6, 20, 3, 2, 1, 2, 3),
        (8, 28, 4, 5, 3, 3, 4),
    )
    root = _tree(decisions, boxes, puzzle)
    nodes, words, chance = root.all(), puzzle.words, puzzle.chance
    _lay_out(root, puzzle)
    by_shape = {shape: [node for node in nodes if node.shape == shape] for shape in _SIZES}
    ends, rectangles = by_shape["ellipse"][1:], by_shape["rectangle"]
    # Where the exit of each faulty rectangle leads: nowhere, back, or to another branch's end.
    faults = dict(
        zip(
            chance.sample(rectangles, cuts + loops + strays),
            "c" * cuts + "l" * loops + "s" * strays,
            strict=True,
        )
    )
    _draw_arrows(nodes, faults, chance.sample(by_shape["diamond"], mislabelled), ends, puzzle)
    edits = len(puzzle.reference)
    for node in chance.sample(rectangles, miscoloured):
        node.step.fill = _FILLS[chance.choice([name for name in _FILLS if name != node.colour])]
        puzzle.reference.append(move("set_style", id=node.step.label, fill=node.colour))
    start, flow = root.step.label, sorted(node.step.label for node in nodes)
    single = sorted(node.step.label for node in (root, *rectangles))
    puzzle.rule(
        "reachable", "reachable", source=start, steps=[label for label in flow if label != start]
    )
    puzzle.rule("acyclic", "acyclic", stays=not _has_cycle(puzzle))
    puzzle.rule("one-exit", "degree", steps=single, exits=1)
    puzzle.rule(
        "decisions",
        "degree",
        stays=not mislabelled,
        shape="diamond",
        exit_labels=[words["yes"], words["no"]],
    )
    puzzle.rule("ends", "degree", stays=True, steps=sorted(end.step.label for end in ends), exits=0)
    puzzle.rule("colours", "follows_legend", frame=words["legend"])
    puzzle.goal.guard.free.add(of=flow, aspects=["fill"])
    puzzle.goal.guard.arrow_edits = edits
    puzzle.prompt = puzzle.wording["prompt"].format(edits=edits, **words)
    puzzle.budget.actions, puzzle.budget.checks = len(puzzle.reference) * 5 // 4 + 1, 3
    puzzle.blind_checks = True
    cut = next(at for at, one in enumerate(puzzle.reference) if one.name == "connect")
    end, diamond = ends[0].step.label, by_shape["diamond"][0].step.label
    puzzle.near_miss("a gap left", ["reachable", "one-exit"], omit=[cut])
    puzzle.near_miss("a colour left", ["colours"], omit=[edits])
    puzzle.near_miss(
        "a way back", ["acyclic", "ends", "rest"], move("connect", **{"from": end, "to": start})
    )
    puzzle.near_miss("a third exit", ["decisions"], move("connect", **{"from": diamond, "to": end}))
    puzzle.near_miss(
        "a decision disguised", ["rest"], move("set_style", id=diamond, shape="ellipse")
    )
    puzzle.forbid_shortcuts(rectangles[0].step)


def _tree(decisions: int, boxes: int, puzzle: Puzzle) -> _Node:
    root = _Node("ellipse")
    tips = [root.grow("rectangle")]
    for shape in puzzle.chance.sample("d" * decisions + "r" * (boxes - 1), decisions + boxes - 1):
        tip = tips.pop(puzzle.chance.randrange(len(tips))).grow(
            "diamond" if shape == "d" else "rectangle"
        )
        tips += [tip] * (2 if shape == "d" else 1)
    for tip in tips:
        tip.grow("ellipse")
    return root


def _lay_out(root: _Node, puzzle: Puzzle) -> None:
    words, chance, rows = puzzle.words, puzzle.chance, count()
    legend = puzzle.frame(words["legend"], Rect.at(0, -180, 560, 100))
    colours = dict(zip(words["kinds"], chance.sample([*_FILLS], len(_FILLS)), strict=True))
    for at, (kind, colour) in enumerate(colours.items()):
        puzzle.step(
            kind, Rect.at(20 + 180 * at, -160, 160, 60), fill=_FILLS[colour], frame=legend.id
        )
    # The same few digits in another order, so that labels look alike.
    codes = ["".join(digits) for digits in permutations(chance.sample("123456789", 5), 3)]
    chance.shuffle(codes)
    mark = words["frame"][0]

    def place(node: _Node, depth: int, row: int) -> None:
        kind, code = chance.choice(words["kinds"]), codes.pop()
        labels = {
            "rectangle": f"{kind} {code}",
            "diamond": f"{mark}{code}?",
            "ellipse": f"{words['end']} {code}",
        }
        node.colour, (width, height) = (
            colours[kind] * (node.shape == "rectangle"),
            _SIZES[node.shape],
        )
        rect = Rect.at(depth * _COLUMN, row * _ROW - height / 2 + 30, width, height)
        label = labels[node.shape] if node.parent else words["start"]
        node.step = puzzle.step(label, rect, node.shape, fill=_FILLS.get(node.colour, ""))
        for number, child in enumerate(node.children):
            place(child, depth + 1, next(rows) if number else row)

    place(root, 0, next(rows))


def _draw_arrows(
    nodes: list[_Node],
    faults: dict[_Node, str],
    mislabelled: list[_Node],
    ends: list[_Node],
    puzzle: Puzzle,
) -> None:
    answers, reference = [puzzle.words["yes"], puzzle.words["no"]], puzzle.reference
    for node in nodes:
        labels = puzzle.chance.sample(answers, 2) if node.shape == "diamond" else [""]
        for number, child in enumerate(node.children):
            right, label = child.step.label, labels[number]
            if faults.get(node) == "c":
                reference.append(move("connect", **{"from": node.step.label, "to": right}))
            elif node in faults:
                assert node.parent
                astray = puzzle.chance.choice(
                    [end for end in ends if end not in node.all()] or [node.parent]
                )
                wrong = (node.parent.parent or node.parent) if faults[node] == "l" else astray
                arrow = puzzle.arrow(node.step, wrong.step)
                reference.append(move("reconnect_end", id=f"#{arrow.id}", end="end", target=right))
            elif node in mislabelled and number:
                arrow = puzzle.arrow(node.step, child.step, labels[0])
                reference.append(move("label_arrow", id=f"#{arrow.id}", label=label))
            else:
                puzzle.arrow(node.step, child.step, label)


def _has_cycle(puzzle: Puzzle) -> bool:
    graph = TopologicalSorter[str]()
    for arrow in puzzle.board.arrows:
        graph.add(arrow.target, arrow.source)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False
