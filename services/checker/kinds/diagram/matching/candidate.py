"""One board with the roles of a rubric found on it, and the words for what is wrong with it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from practonaut.kinds.diagram.board.geometry import bounds, touching
from practonaut.kinds.diagram.board.graph import Edge, Looks, Node, graph_of, same_place
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.pairing import pair
from practonaut.kinds.diagram.goals.accepting import accepts
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.sentences import capitalised
from practonaut.services.checker.kinds.diagram.matching.captions import caption_of
from practonaut.services.checker.kinds.diagram.matching.connections import (
    Connection,
    by_ends,
    claims,
    has_asked_condition,
    is_default_as_asked,
)
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake, RoleRef, Word
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering
from practonaut.v1.goal_pb2 import Condition, Connected
from practonaut.v1.verdict_pb2 import Mistake

_DEEPEST_ATTACHMENT = 8


class Candidate:
    """A board that is to be judged. `at` has the node that plays each role, if one does."""

    def __init__(self, rubric: Rubric, items: Items, looks: Mapping[str, Looks]) -> None:
        self.rubric = rubric
        self.rendering = Rendering(rubric.painter, items, looks, rubric.rendering)
        alike = self.rendering.alike
        self.looks = {id: rubric.looks[id] for id in alike if id in rubric.looks}
        self.looks |= rubric.painter.kept({id: looks[id] for id in looks.keys() - alike})
        self.graph = graph_of(items, self.looks, rubric.graph, unchanged=alike)
        self.at = pair(rubric.roles_on(self.graph), self.graph)
        self.role_of = {node.id: role for role, node in self.at.items()}
        if rubric.painter.frames_enclose:
            self._put_into_enclosing_frames()
        self.connections = [
            Connection(edge, self.role(edge.source), self.role(edge.target))
            for edge in self.graph.edges.values()
        ]
        self.between = by_ends(self.connections)
        # New texts that stand in for the labels of arrows, by their ids.
        self.captions: set[str] = set()
        self.claimed = claims(rubric.conditions, self.between, self._fits)

    def role(self, id: str) -> str:
        """A node that plays no role gets one that no goal can name."""
        return id and self.role_of.get(id, f"?{id}")

    def node(self, role: str) -> Node:
        return self.at.get(role) or self.graph.nodes[role[1:]]

    def nodes(self, roles: Iterable[str]) -> list[Node]:
        """With no roles, every step."""
        return [self.at[role] for role in roles] or self.graph.steps

    def are_attached(self, one: Node, other: Node) -> bool:
        """Whether either sits on or in the other, directly or not."""
        return self._carries(one, other) or self._carries(other, one)

    @cached_property
    def unmatched(self) -> list[Node]:
        """The nodes that play no role."""
        return [node for node in self.graph.nodes.values() if node.id not in self.role_of]

    @cached_property
    def answered(self) -> dict[Connection, Condition]:
        return {connection: self.rubric.by_id[id] for id, connection in self.claimed.items()}

    def worded(self, mistake: RawMistake, condition: str, language: str) -> Mistake:
        say = catalogue_for(language)
        ids = list[str]()

        def words(value: Any) -> Any:
            match value:
                case list():
                    return say.listed([words(one) for one in value])
                case Word():
                    return say.word(value.text)
                case Connection():
                    ids.append(value.edge.id)
                    source, target = (
                        self._name(end, language) for end in (value.source, value.target)
                    )
                    return self.rubric.naming(language).edge(value.edge, (source, target))
                case Node():
                    ids.append(value.id)
                    return self._name(self.role(value.id), language)
                case RoleRef():
                    if value.id not in self.rubric.resolved.new or value.id in self.at:
                        ids.append(self.at[value.id].id if value.id in self.at else value.id)
                    return self._name(value.id, language)
            return value

        values = {key: words(value) for key, value in mistake.values.items()}
        if (frame := mistake.values.get("frame")) and frame.id in self.role_of:
            values["frame"] = self.rubric.naming(language).frame(self.role_of[frame.id])
        text = say(f"error.{mistake.sentence}", **values)
        return Mistake(
            kind=mistake.kind,
            text=capitalised(text),
            ids=ids,
            condition=condition,
            aspect=mistake.aspect,
        )

    def _carries(self, holder: Node, step: Node) -> bool:
        for _ in range(_DEEPEST_ATTACHMENT):
            if step.attached_to == holder.id:
                return True
            if step.attached_to not in self.graph.nodes:
                break
            step = self.graph.nodes[step.attached_to]
        return False

    def _put_into_enclosing_frames(self) -> None:
        """A step that may join a frame does so by being put inside it, or having it put around."""
        rubric = self.rubric
        joining = [
            node
            for role, node in self.at.items()
            if node.kind == "step"
            and not node.frame
            and (role in rubric.resolved.new or "frame" in rubric.free[role])
        ]
        if not joining:
            return
        frames = [node for node in self.graph.nodes.values() if node.kind == "frame"]
        for step, frame in touching(joining, sorted(frames, key=lambda one: one.rect.area)):
            is_inside = frame.rect.grown(1).holds(bounds(step))
            has_joined = self.graph.nodes[step.id].frame
            if is_inside and not has_joined and (self._is_placed(step) or self._is_placed(frame)):
                # A copy, since the start's graph may share the node.
                joined = replace(step, frame=frame.id)
                self.graph.nodes[step.id] = joined
                self.at[self.role_of[step.id]] = joined

    def _is_placed(self, node: Node) -> bool:
        """Whether it is new, or has been moved or resized."""
        before = self.rubric.graph.nodes.get(self.role(node.id))
        return before is None or not same_place(before.rect, node.rect)

    def _name(self, role: str, language: str) -> str:
        naming = self.rubric.naming(language)
        return naming.plain(self.node(role)) if role.startswith("?") else role and naming(role)

    def _fits(self, rule: Connected, connection: Connection) -> bool:
        edge = connection.edge
        if rule.HasField("stroke") and not self.rubric.palette.matches(
            edge.stroke, rule.stroke, "stroke"
        ):
            return False
        if not (has_asked_condition(rule, edge) and is_default_as_asked(rule, edge)):
            return False
        if not rule.HasField("label") or accepts(rule, edge.label):
            return True
        return rule.caption and not edge.label and self._claim_caption(rule, edge)

    def _claim_caption(self, rule: Connected, edge: Edge) -> bool:
        texts = (
            text
            for text in self.unmatched
            if text.shape == "text" and accepts(rule, text.label) and text.id not in self.captions
        )
        if caption := caption_of(edge, texts, self.graph, self.rendering):
            self.captions.add(caption.id)
        return caption is not None
