"""What the families share: random numbers, words, and the task under construction."""

import tomllib
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from practonaut.kinds.diagram.apps.excalidraw.composing import compose, straight_route
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Board, Frame, Step
from practonaut.v1.goal_pb2 import Goal
from practonaut.v1.world_pb2 import Budget, World
from practonaut.worlds.formats import Move, NearMiss, Oracle
from practonaut.worlds.library import FIRST_TEST_SEED

# Training and test seeds get names with different first letters, and so share none.
_INITIALS = {"train": "BDFGKL", "test": "NPRSTV"}
_SECONDS_AT_EACH_SIZE = 300


class TaskBuilder:
    """Collects the board, the goal and the oracle of one instance as a generator makes them."""

    def __init__(self, task: str, family: str, size: int, seed: int, language: str) -> None:
        self.size = size
        self.rng = Random(f"{task} {seed}")
        self._split = "test" if seed >= FIRST_TEST_SEED else "train"
        self.wording: dict[str, str] = _wording()[language][family]
        self.words: dict[str, Any] = _wording()[language]["words"][self._split]
        self.board = Board()
        self.goal = Goal()
        self.budget = Budget()
        self.prompt = ""
        self.blind_checks = False
        self.reference: list[Move] = []
        self._near_misses: list[NearMiss] = []
        self._heading = {"task": task, "language": language}

    def for_size(self, *by_size: Any) -> Any:
        """Of five values, one for each size, the one for this instance."""
        return by_size[self.size - 1]

    def names(self, count: int) -> list[str]:
        """Made-up words of four letters."""
        words = ["".join(word) for word in product(_INITIALS[self._split], "aeiou", "lnrst", "aio")]
        return self.rng.sample(words, count)

    def step(self, label: str, rect: Rect, shape: str = "rectangle", **fields: Any) -> Step:
        return self.board.steps.add(
            id=self._id(), label=label, shape=shape, **rect.as_box(), **fields
        )

    def frame(self, name: str, rect: Rect) -> Frame:
        return self.board.frames.add(id=self._id(), name=name, **rect.as_box())

    def arrow(self, source: Step, target: Step, label: str = "") -> Arrow:
        ends = {"source": source.id, "target": target.id, "points": straight_route(source, target)}
        return self.board.arrows.add(id=self._id(), label=label, heads="end", **ends)

    def rule(self, id: str, kind: str, *, stays: bool = False, **body: Any) -> None:
        fields: dict[str, Any] = {kind: body}
        self.goal.conditions.add(id=id, stays=stays, **fields)

    def near_miss(self, name: str, fails: list[str], *then: Move, omit: Any = ()) -> None:
        """`omit` are places in the reference, from 0."""
        instead: dict[int, list[Move]] = {at + 1: [] for at in omit}
        self._near_misses.append(NearMiss(name=name, instead=instead, then=[*then], fails=fails))

    def forbid_shortcuts(self, step: Step) -> None:
        """Adds the near misses that change a step in ways that no family allows."""
        self.near_miss(
            "shrunk",
            ["rest"],
            move("resize_step", id=step.label, width=step.width - 20, height=step.height),
        )
        self.near_miss("deleted", ["rest"], move("delete_step", id=step.label))
        self.near_miss("renamed", ["rest"], move("rename_step", id=step.label, label="?"))

    def world(self) -> World:
        # Neither the ids nor the order of the document may tell how the task was made.
        for items in self.board.steps, self.board.arrows:
            items.sort(key=lambda item: item.id)
        self.budget.seconds = _SECONDS_AT_EACH_SIZE * (self.size + 1)
        made = {"document": compose(self.board), "goal": self.goal, "budget": self.budget}
        fields: dict[str, Any] = made | self._heading
        return World(
            app="excalidraw",
            level=self.size,
            prompt=self.prompt,
            blind_checks=self.blind_checks,
            **fields,
        )

    def oracle(self) -> Oracle:
        return Oracle(reference=self.reference, near_misses=self._near_misses)

    def _id(self) -> str:
        return f"{self.rng.getrandbits(48):012x}"


def move(name: str, /, **params: Any) -> Move:
    return Move(name=name, params=params)


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "wording.toml").read_text("utf-8"))
