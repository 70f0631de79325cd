"""Names the items of a board as it changes, the way that errors name them."""

from practonaut.kinds.diagram.board.aliases import Aliases
from practonaut.kinds.diagram.board.graph import graph_of
from practonaut.kinds.diagram.board.items import Item, Items, each, item_changes
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.naming import Naming
from practonaut.kinds.diagram.goals.resolving import ResolvedGoal
from practonaut.kinds.diagram.reports.words import say
from practonaut.report.pages.words import quote
from practonaut.v1.board_pb2 import Arrow, BoardDiff, Frame, Scenery
from practonaut.v1.goal_pb2 import Goal


class StartNames:
    """The names of a start's items. Items with one label get distinct names, in every run."""

    def __init__(self, items: Items) -> None:
        self.items = items
        self.aliases = Aliases(items.values())
        self.graph = graph_of(items)
        self.naming = Naming(ResolvedGoal(Goal(), items, self.graph), catalogue_for("en"))


class NamedBoard:
    """A board that follows a history, entry by entry."""

    def __init__(self, start: StartNames) -> None:
        self.items = dict(start.items)
        self._start = start
        self._aliases = start.aliases.fork()
        # What is deleted keeps its name, for the arrows that ended at it.
        self._deleted: dict[str, Item] = {}

    def apply(self, diff: BoardDiff) -> None:
        for id, item in item_changes(diff).items():
            if item is not None:
                self.items[id] = item
            elif id in self.items:
                self._deleted[id] = self.items.pop(id)
        self._aliases.learn(each(diff.put))

    def name(self, item: Item) -> str:
        if isinstance(item, Arrow):
            edge = graph_of({item.id: item}).edges[item.id]
            ends = self.name_of(edge.source), self.name_of(edge.target)
            return self._start.naming.edge(edge, ends)
        label = label_of(item)
        at_start = self._start.items.get(item.id)
        node = self._start.graph.nodes.get(item.id)
        if node and at_start and label == label_of(at_start):
            name = self._start.naming(item.id)
            label = node.label
        else:
            name = self._start.naming.plain(graph_of({item.id: item}).nodes[item.id])
            # Errors call an item by its first label.
            if node and node.label:
                name = say("phrase.formerly", name=name, first=self._start.naming.plain(node))
        if not label:
            return say("phrase.unlabelled", name=name)
        return say("phrase.frame", name=name) if isinstance(item, Frame) else name

    def name_of(self, id: str) -> str:
        """Empty for no item, as at an arrow's loose end."""
        item = self.items.get(id) or self._deleted.get(id)
        return self.name(item) if item else ""

    def meaning_of(self, reference: str) -> str:
        """What an agent meant by a short id. Anything else is quoted as it is."""
        return self.name_of(self._aliases.full.get(reference, "")) or quote(reference)


def label_of(item: Item) -> str:
    if isinstance(item, Scenery):
        return ""
    return item.name if isinstance(item, Frame) else item.label
