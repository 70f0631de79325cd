"""Greedy scripts on the generated families: `python -m benchmarks.baselines [SEEDS] [CHART]`."""

import math
import sys
from itertools import product
from pathlib import Path

import numpy as np

import practonaut
from practonaut.base.canvas import Canvas, Line, Text
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import FIRST_TEST_SEED, SIZES

COLOURS = {"untangle": "#5b52d6", "pack": "#0c8599", "repair": "#e8590c"}
# So many that a spot on top of another step never wins.
FAULTS_OF_AN_OVERLAP = 99


def untangle(session, goal):
    """Makes the one move that removes the most faults, until none does."""
    board = session.observe().board
    room = Rect.of(board.frames[0])
    size = np.array([board.steps[0].width, board.steps[0].height])
    ids = [step.id for step in board.steps]
    centres = np.array([Rect.of(step).centre for step in board.steps])
    edges = np.array([(ids.index(arrow.source), ids.index(arrow.target)) for arrow in board.arrows])
    spots = np.array(
        [
            *product(
                np.arange(room.left + 60, room.right - 55, 50),
                np.arange(room.top + 35, room.bottom - 30, 50),
            )
        ]
    )
    for _ in range(session.observe().budget.actions):
        options = []
        for node in range(len(ids)):
            faults = _faults(node, np.vstack([centres[node], spots]), centres, edges, size / 2 + 12)
            options.append((faults[0] - faults.min(), node, faults.argmin() - 1))
        gain, node, spot = max(options)
        if not gain:
            return
        centres[node] = spots[spot]
        x, y = (spots[spot] - size / 2).tolist()
        session.act("move_step", {"id": ids[node], "x": x, "y": y})


def _faults(node, spots, centres, edges, half):
    """For each spot, the faults that the node would be part of there."""
    own = edges[(edges == node).any(1)]
    others = np.delete(np.arange(len(centres)), node)
    rest = edges[(edges != node).all(1)]
    at = spots[:, None]
    faults = FAULTS_OF_AN_OVERLAP * (np.abs(at - centres[others]) < 2 * half).all(-1).sum(1)
    faults += _meets(centres[rest[:, 0]], centres[rest[:, 1]], at, half).sum(1)
    for neighbour in own[own != node]:
        apart = rest[(rest != neighbour).all(1)]
        far = centres[neighbour]
        a, b = centres[apart[:, 0]], centres[apart[:, 1]]
        faults += (
            (_side(at, far, a) * _side(at, far, b) < 0) & (_side(a, b, at) * _side(a, b, far) < 0)
        ).sum(1)
        faults += _meets(at, far, centres[others[others != neighbour]], half).sum(1)
    return faults


def _side(a, b, point):
    along = b - a
    to = point - a
    return along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]


def _meets(a, b, centre, half):
    """Whether the segment from a to b meets the box around a centre."""
    boxes_meet = (np.abs((a + b) / 2 - centre) < np.abs(b - a) / 2 + half).all(-1)
    return boxes_meet & (np.abs(_side(a, b, centre)) < (np.abs(b - a)[..., ::-1] * half).sum(-1))


def pack(session, goal):
    """Largest first, each into the first place of the first frame that the rules allow."""
    board = session.observe().board
    homes = {}
    taken = {frame.id: [] for frame in board.frames}
    for step in sorted(board.steps, key=lambda step: -step.width * step.height):
        bound = _homes_of_partners(step, [one.together for one in goal.conditions], homes)
        barred = _homes_of_partners(step, [one.apart for one in goal.conditions], homes)
        allowed = (f for f in board.frames if f.id not in barred and bound <= {f.id})
        fits = (
            (frame, rect)
            for frame in allowed
            for rect in _places(step, Rect.of(frame), taken[frame.id])
        )
        if not (found := next(fits, None)):
            return
        frame, rect = found
        homes[step.label] = frame.id
        taken[frame.id].append(rect)
        session.act("set_frame", {"id": step.id, "frame": frame.id, "x": rect.left, "y": rect.top})


def _homes_of_partners(step, rules, homes):
    """The frames of the packed steps that share one of the rules with this step."""
    partners = {name for rule in rules if step.label in rule.steps for name in rule.steps}
    return {homes[name] for name in partners if name in homes}


def _places(step, room, taken):
    for y, x in product(
        sorted([room.top, *(r.bottom + 4 for r in taken)]),
        sorted([room.left, *(r.right + 4 for r in taken)]),
    ):
        rect = Rect.at(x, y, step.width, step.height)
        if room.holds(rect) and not any(rect.touches(other, 4) for other in taken):
            yield rect


def repair(session, goal):
    """Mends the first fault that it sees where it sees it, and looks again."""
    labels = next(one.degree.exit_labels for one in goal.conditions if one.degree.exit_labels)
    while session.observe().budget.actions and (
        fix := next(_fixes(session.observe().board, labels), None)
    ):
        session.act(*fix)


def _fixes(board, labels):
    flow = {step.id: step for step in board.steps if not step.frame}
    exits = {id: [arrow for arrow in board.arrows if arrow.source == id] for id in flow}
    entered = {arrow.target for arrow in board.arrows}
    for step in flow.values():
        for key in (key for key in board.steps if key.frame and step.label.startswith(key.label)):
            if key.fill != step.fill:
                yield "set_style", {"id": step.id, "fill": key.fill}
        if step.shape == "diamond" and len(own := {arrow.label for arrow in exits[step.id]}) < len(
            exits[step.id]
        ):
            yield "label_arrow", {"id": exits[step.id][0].id, "label": min({*labels} - own)}
        if step.shape == "rectangle" and not exits[step.id]:
            orphans = [
                one for one in flow.values() if one.id not in entered and one.x and one is not step
            ]
            for other in sorted(
                orphans, key=lambda one: math.dist((one.x, one.y), (step.x + 200, step.y))
            )[:1]:
                yield "connect", {"from": step.id, "to": other.id}
    for arrow in board.arrows:
        if flow[arrow.target].x <= flow[arrow.source].x:
            yield "disconnect", {"id": arrow.id}


SCRIPTS = {"untangle": untangle, "pack": pack, "repair": repair}


def pass_rate(family, size, seeds):
    task = f"challenge/{family}-{size}"
    passes = 0
    for seed in range(FIRST_TEST_SEED, FIRST_TEST_SEED + seeds):
        with practonaut.open_session(task, seed=seed, budget="task") as session:
            SCRIPTS[family](session, instance_of(task, seed).world.goal)
            passes += session.finish().passed
    return passes / seeds


def chart(rates, seeds):
    canvas = Canvas(560, 300, title="Pass rates of greedy scripts, by size")

    def at(size, rate):
        return 60 + (size - 1) * 100, 250 - 200 * rate

    canvas.marks.append(
        Text(
            f"Scripted greedy baselines, not models: {seeds} test seeds each", 60, 20, 14, "#1b1b24"
        )
    )
    for rate in 0, 0.2, 0.8, 1:
        canvas.marks += (
            Line([at(1, rate), at(5, rate)], "#dee2e6", width=1, closed=False),
            Text(f"{rate:.0%}", 50, at(1, rate)[1], 12, "#5d5c70", "end"),
        )
    canvas.marks += [
        Text(f"size {size}", at(size, 0)[0], 272, 12, "#5d5c70", "middle") for size in SIZES
    ]
    for number, (family, own) in enumerate(rates.items()):
        canvas.marks.append(Line([*map(at, SIZES, own)], COLOURS[family], width=3, closed=False))
        canvas.marks.append(Text(family, 480, 70 + 24 * number, 14, COLOURS[family]))
    return canvas.svg()


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 50
    found = {family: [pass_rate(family, size, count) for size in SIZES] for family in COLOURS}
    print(found)
    for file in sys.argv[2:]:
        Path(file).write_text(chart(found, count))
