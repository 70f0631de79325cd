"""Widens a goal's guard, so that it accepts what the author did and no condition asks for."""

from collections import defaultdict
from collections.abc import Mapping

from practonaut.kinds.diagram.authoring.notes import words_for
from practonaut.kinds.diagram.authoring.proposal import Proposal
from practonaut.kinds.diagram.board.geometry import covered_share, touching
from practonaut.kinds.diagram.board.graph import Graph, moved, resized, same_place
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.goals.resolving import FOR_NEW, REST
from practonaut.v1.board_pb2 import Box
from practonaut.v1.goal_pb2 import Extra, Freedom, Guard, Overlap
from practonaut.v1.verdict_pb2 import Mistake, Verdict

_ASPECT_OF = {"ink": "visibility", "shape": "style", "stroke": "style", "fill": "style"}
# How far beyond the start drawing the author's may reach before the guard names its area.
_FAR = 500
_LEAST_OVERLAP = 0.01
# An overlap that was there at the start may grow by this share unmentioned.
_OVERLAP_SLACK = 0.05


class Tolerance:
    """Collects what the guard must allow, such as a step that the author happened to move."""

    def __init__(self, proposal: Proposal, *, free_layout: bool) -> None:
        self._proposal = proposal
        self._free: dict[str, dict[str, None]] = defaultdict(dict)
        self._extras: list[Extra] = []
        self._overlaps: dict[tuple[str, ...], float] = {}
        self._free_for_all: dict[str, None] = {}
        self._free_layout = free_layout
        for old, new in proposal.changes.pairs:
            # A new label or shape frees the size that it needs by itself.
            reshaped = (old.label, old.shape) != (new.label, new.shape)
            if moved(old.rect, new.rect) and not (
                reshaped and old.shape == "text" and old.rect.touches(new.rect)
            ):
                self._free["place"][old.id] = None
            if resized(old.rect, new.rect) and not (reshaped and old.kind == "step"):
                self._free["size"][old.id] = None

    def guard(self, nameable: set[str]) -> Guard:
        """`nameable` are the roles that the goal may name."""
        proposal = self._proposal
        guard = Guard(extras=self._extras)
        guard.plain_texts.extend(sorted(proposal.changes.before.plain))
        if self._free_layout:
            guard.free.append(Freedom(aspects=["place"]))
        if self._free_for_all:
            guard.free.append(Freedom(aspects=self._free_for_all))
        for aspect, freed in self._free.items():
            names = [
                proposal.name(role) for role in freed if role in nameable or role in proposal.start
            ]
            if names and not (self._free_layout and aspect == "place"):
                guard.free.append(Freedom(of=names, aspects=[aspect]))
        for roles, share in self._overlaps.items():
            if nameable >= {*roles}:
                guard.overlaps.append(
                    Overlap(
                        steps=map(proposal.name, roles), share=round(share, 2) or _LEAST_OVERLAP
                    )
                )
        before, after = (
            Rect.around([node.rect for node in graph.nodes.values()] or [Rect(0, 0, 0, 0)])
            for graph in (proposal.changes.before, proposal.changes.after)
        )
        if not before.grown(_FAR).holds(after):
            guard.area.MergeFrom(Box(**after.as_box()))
        return guard

    def absorb(self, other: "Tolerance") -> None:
        """Also frees what another take on the same start has moved or resized."""
        for aspect in "place", "size":
            self._free[aspect] |= other._free[aspect]

    def allow_overlaps(self, graph: Graph, role_of: Mapping[str, str]) -> None:
        start = self._proposal.changes.before.nodes
        steps = [step for step in graph.steps if role_of.get(step.id) in self._proposal.nameable]
        placed = [
            s
            for s in steps
            if not ((old := start.get(role_of[s.id])) and same_place(old.rect, s.rect))
        ]
        for one, other in touching(placed, steps):
            roles = tuple(sorted((role_of[one.id], role_of[other.id])))
            if one is not other and (share := covered_share(one, other)):
                was = (
                    covered_share(start[roles[0]], start[roles[1]])
                    if start.keys() >= {*roles}
                    else 0
                )
                if share > max(was and was + _OVERLAP_SLACK, self._overlaps.get(roles, 0)):
                    self._overlaps[roles] = share

    def accept(self, verdict: Verdict, graph: Graph, role_of: Mapping[str, str]) -> list[str]:
        """Frees whatever the guard objects to on that board, and names each such difference."""
        say = self._proposal.say
        accepted = []
        for error in verdict.errors:
            if error.aspect.startswith("undrawn"):
                self._free_for_all[error.aspect] = None
                is_elsewhere = error.aspect == "undrawn:diagrams"
                accepted.append(say("note.other_diagram" if is_elsewhere else "note.undrawn"))
        for error in (error for error in verdict.errors if error.condition == REST and error.ids):
            first = error.ids[0]
            if error.aspect == "presence":
                self._free["presence"][first] = None
            elif error.aspect.startswith(FOR_NEW):
                self._free_for_all[error.aspect] = None
            elif error.aspect == "overhang":
                self._free["overhang"][role_of[first]] = None
            elif error.aspect or (first in role_of and error.kind == "illegible"):
                aspect = _ASPECT_OF.get(error.aspect, error.aspect or "looks")
                self._free[aspect] |= {role_of[id]: None for id in error.ids if id in role_of}
            elif error.kind in ("extra_step", "wrong_frame"):
                node = graph.nodes[first]
                self._extras.append(Extra(kind=node.shape, near=Box(**node.rect.as_box())))
            elif error.kind in ("loose_arrow", "extra_arrow"):
                self._extras.append(Extra(kind="arrow"))
            else:
                continue
            accepted += self._difference(error, graph, role_of)
        return list(dict.fromkeys(accepted))

    def _difference(self, error: Mistake, graph: Graph, role_of: Mapping[str, str]) -> list[str]:
        say = self._proposal.say
        changes = self._proposal.changes
        id = error.ids[0]
        boards = (changes.before,) if error.aspect == "presence" else (graph, changes.before)
        item = next(one[id] for b in (*boards, graph) for one in (b.nodes, b.edges) if id in one)
        if error.aspect == "place" and id in graph.nodes:
            return []
        is_added = not error.aspect and error.kind != "illegible"
        if is_added or error.aspect == "presence":
            # To the guard, an arrow with another end is one that went and one that came.
            role = role_of.get(id) if is_added else id
            if olds := [old for old, _ in changes.reworked if old.id == role]:
                return [say("note.reworked", what=words_for(olds[0], say))]
            return [say("note.adding" if is_added else "note.removing", what=words_for(item, say))]
        aspect = error.aspect.removeprefix(FOR_NEW).partition(":")[0]
        if aspect in ("", "ink", "looks", "visibility", "route"):
            return [say("note.looks", what=words_for(item, say))]
        return [say("note.aspect", aspect=say.word(aspect), what=words_for(item, say))]
