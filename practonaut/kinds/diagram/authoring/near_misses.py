"""Makes wrong answers that come close: a slip in the reference, or a change nobody asked for."""

from collections.abc import Callable, Iterator
from typing import Any

from practonaut.base.errors import BadInput, Refusal
from practonaut.client.owner import Owner
from practonaut.client.session_client import SessionClient
from practonaut.kinds.diagram.actions import parameters_of
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.authoring.propose.steps import DELETE_ACTIONS
from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.goals.resolving import REST, ResolvedGoal, all_names, kind_and_body
from practonaut.kinds.diagram.goals.scope import PLACING, freedoms
from practonaut.v1.action_pb2 import Param
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import broken_by
from practonaut.worlds.formats import Move, NearMiss, Oracle
from practonaut.worlds.instances import Instance

# A near miss's `name`, `instead` and `then`.
_Candidate = tuple[str, dict[int, list[Move]], list[Move]]

# A goal that any of these meets is unsound. Others may be right answers by chance, and are dropped.
_ALWAYS_WRONG = ("reversed arrow", "doubled arrow", "harmed bystander")
_TRIES_OF_A_KIND = 2
_SHORT_REFERENCE = 8
_OFF_THE_DRAWING = 300
_LONGEST_LABEL = 40
_MOST_DELETIONS = 3


def near_misses_for(
    world: World, reference: list[Move], solved: SessionClient, owner: Owner
) -> list[NearMiss]:
    """One of each kind, and as many more as it takes to break every condition.

    In `solved`, the reference has been played.
    """
    instance = Instance(world, Oracle(reference=reference))
    return _chosen(
        world, _Mutator(world, reference), lambda miss: broken_by(miss, instance, solved, owner)
    )


def _chosen(
    world: World, mutator: "_Mutator", trial: Callable[[NearMiss], list[str]]
) -> list[NearMiss]:
    unbroken = {REST, *(condition.id for condition in world.goal.conditions)}
    found: list[NearMiss] = []
    tried: list[str] = []
    for name, instead, then in mutator.candidates(unbroken):
        kind = name.partition(":")[0]
        has_one = any(miss.name.startswith(kind) for miss in found)
        if kind not in ("omitted", "undone") and (has_one or tried.count(kind) >= _TRIES_OF_A_KIND):
            continue
        tried.append(kind)
        miss = NearMiss(name=name, instead=instead, then=then, fails=[REST])
        try:
            fails = trial(miss)
        except Refusal:
            continue
        if not fails and kind in _ALWAYS_WRONG and not world.goal.guard.arrow_edits:
            raise BadInput(f"The goal is too lax: it accepts an answer with a {kind}.")
        if fails and (not has_one or not unbroken.isdisjoint(fails)):
            found.append(miss.model_copy(update={"fails": fails}))
            unbroken.difference_update(fails)
    return found


class _Mutator:
    """Offers changed copies of a reference, which may or may not fail the goal."""

    def __init__(self, world: World, reference: list[Move]) -> None:
        self._resolved = ResolvedGoal.on(world.goal, items_of(world.app, world.document))
        self._reference = reference
        self._steps = [step for step in self._resolved.start.steps if not step.locked]
        free = freedoms(self._resolved)
        named = {role for one in self._resolved.goal.conditions for role in _roles(one)}
        others = [step for step in self._steps if step.id not in named and step.shape != "image"]
        self._unrelated_steps = sorted(
            others, key=lambda step: (len(free[step.id]), not step.label)
        )

    def candidates(self, unbroken: set[str]) -> Iterator[_Candidate]:
        """The caller takes ids out of `unbroken` as it goes, which ends the offers early."""
        numbered = list(enumerate(self._reference, 1))
        is_long = len(numbered) > _SHORT_REFERENCE
        # Only the actions from a slip onwards are played again, so a late slip is quicker to try.
        for number, move in reversed(numbered) if is_long else numbered:
            for name, moves in self._slips(move):
                yield name, {number: moves}, []
        for step in self._unrelated_steps[:_TRIES_OF_A_KIND]:
            label = f"{step.label[:_LONGEST_LABEL]} (old)".strip()
            yield "harmed bystander", {}, [_move("rename_step", id=self._name(step), label=label)]
        for move in self._misplacings():
            yield "wrong place", {}, [move]
        yield "stray step", {}, [_move("add_step", label="Stray")]
        nothing_done: _Candidate = "omitted: all", {number: [] for number, _ in numbered}, []
        if is_long:
            # A try for every action would take quadratic time.
            number, last = numbered[-1]
            yield f"omitted: {last.name}", {number: []}, []
            yield nothing_done
            yield from self._undoings(unbroken)
            return
        for number, move in numbered:
            if unbroken or number == 1:
                yield f"omitted: {move.name}", {number: []}, []
        yield from self._undoings(unbroken)
        yield from self._mislabellings(unbroken)
        # Where later actions need an earlier one, that one cannot be left out alone.
        if unbroken:
            yield nothing_done

    def _undoings(self, unbroken: set[str]) -> Iterator[_Candidate]:
        for condition in self._resolved.goal.conditions:
            for move in self._breaking(condition):
                if condition.id in unbroken:
                    yield f"undone: {condition.id}", {}, [move]

    def _mislabellings(self, unbroken: set[str]) -> Iterator[_Candidate]:
        for number, move in enumerate(self._reference, 1):
            for name, moves in self._slips(move):
                if unbroken and name == "wrong label":
                    yield f"undone: {move.name}", {number: moves}, []

    def _misplacings(self) -> Iterator[Move]:
        """Moves a step that has a place to the far side of the drawing."""
        for condition in self._resolved.goal.conditions:
            kind, body = kind_and_body(condition)
            if kind in PLACING:
                whole = Rect.around(step.rect for step in self._resolved.start.steps)
                step = self._resolved.node(body.step)
                x, y = whole.left - step.rect.width - _OFF_THE_DRAWING, whole.bottom
                yield _move("move_step", id=self._name(step), x=round(x), y=round(y))

    def _slips(self, move: Move) -> Iterator[tuple[str, list[Move]]]:
        params = move.params

        def but(**changes: Any) -> list[Move]:
            return [_move(move.name, **params | changes)]

        if move.name == "connect":
            yield "doubled arrow", [move, move]
            if params.get("heads", "end") == "end":
                yield "reversed arrow", but(**{"from": params["to"], "to": params["from"]})
        for key, parameter in parameters_of(move.name).items():
            if (value := params.get(key)) is None:
                continue
            if key == "condition":
                yield "wrong condition", but(condition="${false}" if value != "${false}" else "")
            elif parameter.kind == Param.EVENT:
                yield "wrong event", but(event="signal" if value != "signal" else "message")
            elif parameter.kind == Param.TEXT:
                yield "wrong label", but(**{key: "Something else"})
            elif parameter.kind in (Param.STROKE, Param.FILL):
                yield "wrong colour", but(**{key: "blue" if value != "blue" else "red"})
            elif parameter.kind in (Param.STEP, Param.STEP_OR_ARROW):
                for other in map(self._name, self._unrelated_steps[:1]):
                    yield (
                        "wrong target",
                        but(**{key: [*value[1:], other] if parameter.is_list else other}),
                    )

    def _breaking(self, condition: Any) -> Iterator[Move]:
        kind, body = kind_and_body(condition)
        nodes = [
            self._resolved.node(r) for r in _roles(condition) if r not in self._resolved.start.edges
        ]
        names = [self._name(node) for node in nodes or self._steps]
        if kind == "not_connected":
            yield _move("connect", **{"from": names[0], "to": names[1]}, label=body.label)
        elif kind == "not_grouped":
            yield _move("group_steps", ids=names)
        for node in (nodes or self._steps)[:_MOST_DELETIONS]:
            if action := DELETE_ACTIONS.get(node.kind):
                yield _move(action, id=self._name(node))

    def _name(self, node: Node) -> str:
        is_plain = node.label and len(self._resolved.namesakes(node)) == 1 and not node.caption
        return node.label if is_plain or node.id in self._resolved.new else f"#{node.id}"


def _roles(condition: Any) -> list[str]:
    named = [condition.exists.name] if condition.HasField("exists") else []
    return named + all_names(condition)


def _move(name: str, /, **params: Any) -> Move:
    return Move(name=name, params=params)
