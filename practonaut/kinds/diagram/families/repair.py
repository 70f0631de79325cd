"""A sound flow, shaped as a tree, with faults put in."""

from dataclasses import dataclass, field
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from itertools import count, permutations

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.families.builder import TaskBuilder, move
from practonaut.v1.board_pb2 import Step

_FILLS = {"blue": "#a5d8ff", "green": "#b2f2bb", "yellow": "#ffec99"}
_SIZES = {"rectangle": (160, 60), "diamond": (150, 90), "ellipse": (140, 60)}
_COLUMN, _ROW = 240, 120
_CHECKS = 3


class _Fault(Enum):
    """What is wrong with the exit of a rectangle."""

    # It is missing.
    CUT = auto()
    # It leads back.
    LOOP = auto()
    # It leads to the end of another branch.
    STRAY = auto()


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


def make(builder: TaskBuilder) -> None:
    decisions, boxes, cuts, loops, strays, mislabelled, miscoloured = builder.for_size(
        (1, 4, 1, 0, 0, 0, 1),
        (2, 8, 2, 0, 0, 1, 1),
        (4, 13, 2, 1, 0, 1, 2),
        (6, 20, 3, 2, 1, 2, 3),
        (8, 28, 4, 5, 3, 3, 4),
    )
    root = _tree(decisions, boxes, builder)
    nodes = root.all()
    words = builder.words
    rng = builder.rng
    _lay_out(root, builder)
    by_shape = {shape: [node for node in nodes if node.shape == shape] for shape in _SIZES}
    ends = by_shape["ellipse"][1:]
    rectangles = by_shape["rectangle"]
    kinds = [_Fault.CUT] * cuts + [_Fault.LOOP] * loops + [_Fault.STRAY] * strays
    faults = dict(zip(rng.sample(rectangles, len(kinds)), kinds, strict=True))
    _draw_arrows(nodes, faults, rng.sample(by_shape["diamond"], mislabelled), ends, builder)
    edits = len(builder.reference)
    for node in rng.sample(rectangles, miscoloured):
        node.step.fill = _FILLS[rng.choice([name for name in _FILLS if name != node.colour])]
        builder.reference.append(move("set_style", id=node.step.label, fill=node.colour))
    start = root.step.label
    flow = sorted(node.step.label for node in nodes)
    single = sorted(node.step.label for node in (root, *rectangles))
    builder.rule(
        "reachable", "reachable", source=start, steps=[label for label in flow if label != start]
    )
    builder.rule("acyclic", "acyclic", stays=not _has_cycle(builder))
    builder.rule("one-exit", "degree", steps=single, exits=1)
    builder.rule(
        "decisions",
        "degree",
        stays=not mislabelled,
        shape="diamond",
        exit_labels=[words["yes"], words["no"]],
    )
    builder.rule(
        "ends", "degree", stays=True, steps=sorted(end.step.label for end in ends), exits=0
    )
    builder.rule("colours", "follows_legend", frame=words["legend"])
    builder.goal.guard.free.add(of=flow, aspects=["fill"])
    builder.goal.guard.arrow_edits = edits
    builder.prompt = builder.wording["prompt"].format(edits=edits, **words)
    # A quarter more actions than the reference takes, and one.
    builder.budget.actions = len(builder.reference) * 5 // 4 + 1
    builder.budget.checks = _CHECKS
    builder.blind_checks = True
    cut = next(at for at, one in enumerate(builder.reference) if one.name == "connect")
    end = ends[0].step.label
    diamond = by_shape["diamond"][0].step.label
    builder.near_miss("a gap left", ["reachable", "one-exit"], omit=[cut])
    builder.near_miss("a colour left", ["colours"], omit=[edits])
    builder.near_miss(
        "a way back", ["acyclic", "ends", "rest"], move("connect", **{"from": end, "to": start})
    )
    builder.near_miss(
        "a third exit", ["decisions"], move("connect", **{"from": diamond, "to": end})
    )
    builder.near_miss(
        "a decision disguised", ["rest"], move("set_style", id=diamond, shape="ellipse")
    )
    builder.forbid_shortcuts(rectangles[0].step)


def _tree(decisions: int, boxes: int, builder: TaskBuilder) -> _Node:
    root = _Node("ellipse")
    tips = [root.grow("rectangle")]
    shapes = ["diamond"] * decisions + ["rectangle"] * (boxes - 1)
    for shape in builder.rng.sample(shapes, len(shapes)):
        tip = tips.pop(builder.rng.randrange(len(tips))).grow(shape)
        # A decision has two exits to grow from.
        tips += [tip, tip] if shape == "diamond" else [tip]
    for tip in tips:
        tip.grow("ellipse")
    return root


def _lay_out(root: _Node, builder: TaskBuilder) -> None:
    words = builder.words
    rng = builder.rng
    rows = count()
    legend = builder.frame(words["legend"], Rect.at(0, -180, 560, 100))
    colours = dict(zip(words["kinds"], rng.sample([*_FILLS], len(_FILLS)), strict=True))
    for at, (kind, colour) in enumerate(colours.items()):
        builder.step(
            kind, Rect.at(20 + 180 * at, -160, 160, 60), fill=_FILLS[colour], frame=legend.id
        )
    # The same few digits in another order, so that labels look alike.
    codes = ["".join(digits) for digits in permutations(rng.sample("123456789", 5), 3)]
    rng.shuffle(codes)
    mark = words["frame"][0]

    def place(node: _Node, depth: int, row: int) -> None:
        kind = rng.choice(words["kinds"])
        code = codes.pop()
        labels = {
            "rectangle": f"{kind} {code}",
            "diamond": f"{mark}{code}?",
            "ellipse": f"{words['end']} {code}",
        }
        if node.shape == "rectangle":
            node.colour = colours[kind]
        width, height = _SIZES[node.shape]
        rect = Rect.at(depth * _COLUMN, row * _ROW - height / 2 + 30, width, height)
        label = labels[node.shape] if node.parent else words["start"]
        node.step = builder.step(label, rect, node.shape, fill=_FILLS.get(node.colour, ""))
        for number, child in enumerate(node.children):
            place(child, depth + 1, next(rows) if number else row)

    place(root, 0, next(rows))


def _draw_arrows(
    nodes: list[_Node],
    faults: dict[_Node, _Fault],
    mislabelled: list[_Node],
    ends: list[_Node],
    builder: TaskBuilder,
) -> None:
    answers = [builder.words["yes"], builder.words["no"]]
    reference = builder.reference
    for node in nodes:
        labels = builder.rng.sample(answers, 2) if node.shape == "diamond" else [""]
        for number, child in enumerate(node.children):
            right = child.step.label
            label = labels[number]
            if faults.get(node) is _Fault.CUT:
                reference.append(move("connect", **{"from": node.step.label, "to": right}))
            elif node in faults:
                assert node.parent
                astray = builder.rng.choice(
                    [end for end in ends if end not in node.all()] or [node.parent]
                )
                earlier = node.parent.parent or node.parent
                wrong = earlier if faults[node] is _Fault.LOOP else astray
                arrow = builder.arrow(node.step, wrong.step)
                reference.append(move("reconnect_end", id=f"#{arrow.id}", end="end", target=right))
            elif node in mislabelled and number:
                arrow = builder.arrow(node.step, child.step, labels[0])
                reference.append(move("label_arrow", id=f"#{arrow.id}", label=label))
            else:
                builder.arrow(node.step, child.step, label)


def _has_cycle(builder: TaskBuilder) -> bool:
    graph = TopologicalSorter[str]()
    for arrow in builder.board.arrows:
        graph.add(arrow.target, arrow.source)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False
