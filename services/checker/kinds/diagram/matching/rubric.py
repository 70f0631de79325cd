"""A world made ready for judging: its start, its roles and what is free."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.graph import Edge, Graph, Node, graph_of
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.pairing import Role
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.goals.accepting import TextRule, accepts
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.naming import Naming
from practonaut.kinds.diagram.goals.optional import asking_for
from practonaut.kinds.diagram.goals.resolving import FOR_NEW, ResolvedGoal
from practonaut.kinds.diagram.goals.scope import freedoms, routes_matter
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.matching.connections import (
    Connection,
    ExpectedArrows,
)
from practonaut.services.checker.kinds.diagram.parsers import painter_of, read_file
from practonaut.services.checker.kinds.diagram.parsers.contract import Reading
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering
from practonaut.v1.goal_pb2 import Styled
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World

_VARIANTS_KEPT = 8
_STARTS_KEPT = 2


# Many worlds may have one start: the drafts of a task, and tasks generated from one drawing.
@lru_cache(_STARTS_KEPT)
def _start_of(app: str, document: bytes) -> Reading:
    return read_file(app, document)


def item_kind(one: Node | Edge) -> str:
    return one.kind if isinstance(one, Node) else "arrow"


class Rubric:
    """All that judging needs of a world, worked out once and used for every board."""

    def __init__(self, world: World, start: Reading | None = None) -> None:
        self.world = world
        self.traits = traits_of(world.app)
        self.palette = Palette(self.traits)
        self.start = start or _start_of(world.app, world.document)
        # The start as the last replay read it from its history, for the next to reuse.
        self.start_as_parts: Reading | None = None
        self.painter = painter_of(world.app)
        self.looks = self.painter.kept(self.start.looks)
        self.graph = graph_of(self.start.items, self.looks, plain=world.goal.guard.plain_texts)
        self.rendering = Rendering(self.painter, self.start.items, self.start.looks)
        self.resolved = ResolvedGoal(world.goal, self.start.items, self.graph)
        self.conditions = list(self.resolved.goal.conditions)
        self.by_id = {condition.id: condition for condition in self.conditions}
        self.guard = self.resolved.goal.guard
        self.room_matters = any(one.no_overlap.clearance for one in self.conditions)
        self.routes_matter = routes_matter(world.goal)
        self.free = freedoms(self.resolved)
        self.free_for_all = {
            aspect for one in self.guard.free if not one.of for aspect in one.aspects
        }
        self.free_for_new = {
            aspect.removeprefix(FOR_NEW)
            for aspect in self.free_for_all
            if aspect.startswith(FOR_NEW)
        }
        connections = [
            Connection(edge, edge.source, edge.target) for edge in self.graph.edges.values()
        ]
        self.arrows = ExpectedArrows(self.conditions, connections, self.free)
        self._roles = self._roles_of_goal()
        self._lenient = self._lenient_rules()
        self._findings: dict[str, list[Finding]] = {}
        self._namings: dict[str, Naming] = {}
        self.asking_for = lru_cache(_VARIANTS_KEPT)(self._asking_for)

    def findings(self, language: str) -> list[Finding]:
        if language not in self._findings:
            self._findings[language] = findings(self.resolved, language)
        return self._findings[language]

    def naming(self, language: str) -> Naming:
        if language not in self._namings:
            self._namings[language] = Naming(self.resolved, catalogue_for(language))
        return self._namings[language]

    def roles_on(self, graph: Graph) -> list[Role]:
        """Each role may also have those of the graph's labels that its condition accepts."""
        if not self._lenient:
            return self._roles
        # A step that should go does not become its own successor by being moved.
        going = {role.like.label for role in self._roles if role.should_go}
        labels = dict.fromkeys(one.label for one in graph.nodes.values() if one.label not in going)

        def widened(role: Role) -> Role:
            if (rule := self._lenient.get(role.like.id)) is None:
                return role
            accepted = (label for label in labels if accepts(rule, label))
            return replace(role, labels=tuple(dict.fromkeys((*role.labels, *accepted))))

        return [*map(widened, self._roles)]

    @cached_property
    def used(self) -> set[tuple[str, str, object]]:
        """Each value that a field has at the start, with the field and the kind of its item."""
        everything: list[Node | Edge] = [*self.graph.nodes.values(), *self.graph.edges.values()]
        return {(item_kind(one), *field) for one in everything for field in one.looks.items()}

    @cached_property
    def kept_arrow_ids(self) -> set[str]:
        return {connection.edge.id for connection in self.arrows.kept}

    @cached_property
    def styles(self) -> dict[str, list[Styled]]:
        """What the goal asks of each role's style."""
        found = defaultdict(list)
        for condition in self.conditions:
            if condition.HasField("styled"):
                found[condition.styled.step].append(condition.styled)
        return found

    @cached_property
    def bounds(self) -> Rect:
        """Around the start, and where the author put things."""
        nodes = (*self.graph.nodes.values(), *self.resolved.new.values())
        rects = [*(node.rect for node in nodes), Rect.of(self.guard.area)]
        return Rect.around([rect for rect in rects if rect.width] or [Rect(0, 0, 0, 0)])

    def _asking_for(self, ids: frozenset[str]) -> "Rubric":
        """The rubric whose goal asks for these of the optional changes, and allows no others."""
        goal = asking_for(self.resolved, ids)
        # The start is read already, so its document is not copied.
        return Rubric(World(app=self.world.app, goal=goal), self.start)

    def _lenient_rules(self) -> dict[str, TextRule]:
        """The conditions that accept several labels, by the role that they are about."""
        found: dict[str, TextRule] = {}
        for one in self.conditions:
            rules: dict[str, TextRule] = {
                one.exists.name: one.exists,
                one.labelled.step: one.labelled,
                one.frame_named.frame: one.frame_named,
            }
            found |= {role: rule for role, rule in rules.items() if rule.HasField("accept")}
        return found

    def _roles_of_goal(self) -> list[Role]:
        roles = {
            id: Role(node, (node.label,), is_new=True) for id, node in self.resolved.new.items()
        }
        for id, node in self.graph.nodes.items():
            free = self.free[id]
            roles[id] = Role(
                node,
                (node.label,),
                may_move=not free.isdisjoint(("place", "size")),
                may_restyle=not free.isdisjoint(("shape", "stroke", "fill")),
            )
        for condition in self.conditions:
            labelled = condition.labelled
            named = condition.frame_named
            absent = condition.absent
            if role := roles.get(labelled.step or named.frame):
                wanted = comparable(labelled.label or named.name)
                role.labels = tuple(dict.fromkeys((wanted, *role.labels)))
            elif role := roles.get(absent.step or absent.frame):
                role.should_go = True
        for id, role in roles.items():
            if "label" in self.free[id] and len(role.labels) == 1 and not role.is_new:
                role.labels = ()
        wanted_ends = [(connection.source, connection.target) for connection in self.arrows.kept]
        wanted_ends += [(one.connected.source, one.connected.target) for one in self.arrows.new]
        for source, target in wanted_ends:
            if source and target:
                roles[source].neighbours.append((">", target))
                roles[target].neighbours.append(("<", source))
        return list(roles.values())
