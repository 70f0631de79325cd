"""One sentence of a prompt, with the conditions that it stands for and the actions that meet it."""

from collections.abc import Iterable
from typing import Any

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.generating.facts import Fact, Footprint, between
from practonaut.kinds.diagram.generating.selections import Selection
from practonaut.kinds.diagram.generating.wording import Phrase
from practonaut.v1.goal_pb2 import Condition
from practonaut.worlds.formats import Move


def name_of(item: Node | Edge) -> str:
    """As conditions and actions name an item of the start."""
    return f"#{item.id}"


class Edit:
    """`key` is its sentence's, and `values` fill that in. The other methods say what it does."""

    def __init__(self, key: str, **values: Selection[Any] | Phrase | str) -> None:
        self.conditions: list[Condition] = []
        self.moves: list[Move] = []
        self.footprint = Footprint()
        words: dict[str, Phrase | str] = {}
        for name, value in values.items():
            if isinstance(value, Selection):
                self.reads(value.reads)
                words[name] = value.phrase
            else:
                words[name] = value
        self.sentence = Phrase(key, words)

    def ask(self, kind: str, /, **body: Any) -> None:
        fields: dict[str, Any] = {kind: body}
        self.conditions.append(Condition(**fields))

    def do(self, action: str, /, **params: Any) -> None:
        self.moves.append(Move(name=action, params=params))

    def reads(self, facts: Iterable[Fact]) -> None:
        self.footprint |= Footprint(reads=frozenset(facts))

    def writes(self, facts: Iterable[Fact]) -> None:
        self.footprint |= Footprint(writes=frozenset(facts))

    def shares(self, facts: Iterable[Fact]) -> None:
        self.footprint |= Footprint(shares=frozenset(facts))

    def claims(self, text: str) -> None:
        """Keeps other edits from using the same new text."""
        self.writes([("text", text)])

    def rewires(self, source: str, target: str) -> None:
        """Notes that an arrow comes or goes between the steps with these ids."""
        self.writes([between((source, target))])
        self.shares([("arrows", source), ("arrows", target)])

    def connect(self, source: Node, target: Node, **label: str) -> None:
        self.rewires(source.id, target.id)
        self.connect_names(name_of(source), name_of(target), **label)

    def connect_names(self, source: str, target: str, **label: str) -> None:
        self.ask("connected", source=source, target=target, **label)
        self.do("connect", **{"from": source, "to": target}, **label)

    def disconnect(self, edge: Edge) -> None:
        self.rewires(edge.source, edge.target)
        self.ask("not_connected", **ends_of(edge))
        self.do("disconnect", id=name_of(edge))


def ends_of(edge: Edge) -> dict[str, str]:
    """The fields with which a condition names an arrow of the start."""
    return {"source": f"#{edge.source}", "target": f"#{edge.target}"}
