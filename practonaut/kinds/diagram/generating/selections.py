"""The ways in which a prompt can point out steps and arrows: by label, or through the structure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.generating.facts import MEMBERSHIP, Fact, about, between
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.kinds.diagram.generating.wording import Phrase

T = TypeVar("T", Node, Edge)

MOST_MEMBERS = 6
# The shapes that "every ..." can name. A plain task or a rectangle could stand for others too.
_TELLING_SHAPES = ("ellipse", "diamond", "user_task", "service_task", "script_task", "send_task")


@dataclass(frozen=True)
class Selection(Generic[T]):
    """Some steps or some arrows, the words for them, and what those words depend on."""

    members: Sequence[T]
    phrase: Phrase
    reads: frozenset[Fact]


def by_label(steps: Sequence[Node]) -> Selection[Node]:
    key = "labels" if len(steps) > 1 else "label"
    phrase = Phrase(key, {"labels": [step.label for step in steps]})
    return Selection(steps, phrase, about("label", steps) | about("presence", steps))


def step_selections(survey: Survey) -> list[Selection[Node]]:
    """All that name steps through the structure, and that select only steps a task may change."""
    found = [*_by_word(survey), *_by_shape(survey), *_by_container(survey)]
    for anchor in _anchors(survey):
        found += _by_arrows(survey, anchor)
    # With a free text on it, there is no telling which text is a step's label.
    clear = {
        id
        for id, step in survey.steps.items()
        if id in survey.bare or all(one.shape != "text" for one in survey.lying_on(step))
    }
    return [
        one
        for one in found
        if len(one.members) <= MOST_MEMBERS and all(step.id in clear for step in one.members)
    ]


def arrow_selections(survey: Survey) -> list[Selection[Edge]]:
    found = []
    for edge in survey.arrows:
        if edge.ends <= survey.named:
            ends = [survey.steps[edge.source], survey.steps[edge.target]]
            phrase = Phrase("arrow_between", {"source": ends[0].label, "target": ends[1].label})
            found.append(_arrows(survey, [edge], phrase, about("label", ends)))
        if survey.names.is_distinct(edge.label):
            phrase = Phrase("arrow_labelled", {"label": edge.label})
            found.append(_arrows(survey, [edge], phrase, frozenset()))
    for anchor in _anchors(survey):
        ways = (
            ("exit", "exits", survey.exits(anchor)),
            ("entry", "entries", survey.entries(anchor)),
        )
        for one, many, edges in ways:
            phrase = Phrase(many if len(edges) > 1 else one, {"anchor": anchor.label})
            if 0 < len(edges) <= MOST_MEMBERS:
                found.append(_arrows(survey, edges, phrase, _anchored_at(anchor)))
    return [one for one in found if all(edge.id in survey.editable_arrows for edge in one.members)]


def _anchors(survey: Survey) -> list[Node]:
    """The steps whose arrows a prompt can speak of."""
    steps = survey.steps.values()
    return [step for step in steps if step.id in survey.named and survey.has_plain_arrows(step)]


def _anchored_at(anchor: Node) -> frozenset[Fact]:
    return by_label([anchor]).reads | about("arrows", [anchor])


def _steps(steps: Sequence[Node], phrase: Phrase, reads: Iterable[Fact]) -> Selection[Node]:
    return Selection(steps, phrase, about("presence", steps).union(reads))


def _arrows(
    survey: Survey, edges: Sequence[Edge], phrase: Phrase, reads: frozenset[Fact]
) -> Selection[Edge]:
    ends = [survey.graph.nodes[end] for edge in edges for end in edge.ends]
    facts = reads | about("presence", ends) | {between(edge.ends) for edge in edges}
    return Selection(edges, phrase, facts)


def _by_arrows(survey: Survey, anchor: Node) -> Iterator[Selection[Node]]:
    successors = _nodes(survey, (edge.target for edge in survey.exits(anchor)))
    predecessors = _nodes(survey, (edge.source for edge in survey.entries(anchor)))
    values = {"anchor": anchor.label}
    reads = _anchored_at(anchor)
    ways = ("successor", "successors", successors), ("predecessor", "predecessors", predecessors)
    for one, many, steps in ways:
        if steps:
            yield _steps(steps, Phrase(many if len(steps) > 1 else one, values), reads)
    neighbours = _nodes(survey, (step.id for step in (*predecessors, *successors)))
    if successors and predecessors and len(neighbours) > 1:
        yield _steps(neighbours, Phrase("neighbours", values), reads)
    reachable = _reachable(survey, anchor)
    if len(reachable) > len(successors):
        yield _steps(reachable, Phrase("reachable", values), reads | about("arrows", reachable))


def _reachable(survey: Survey, anchor: Node) -> list[Node]:
    """Nothing if they are too many, if an arrow is in doubt, or if the way leads back."""
    reached = {anchor.id: anchor}
    frontier = [anchor]
    while frontier:
        step = frontier.pop()
        targets = [edge.target for edge in survey.exits(step)]
        if not survey.has_plain_arrows(step) or anchor.id in targets:
            return []
        new = _nodes(survey, (id for id in targets if id not in reached))
        reached |= {node.id: node for node in new}
        frontier += new
        if len(reached) > MOST_MEMBERS + 1:
            return []
    return [step for step in reached.values() if step is not anchor]


def _by_word(survey: Survey) -> Iterator[Selection[Node]]:
    for word, ids in survey.names.shared_words(MOST_MEMBERS).items():
        roles = {survey.graph.captions.get(id, id) for id in ids}
        # Some would count a heading or a note as a step, and some would not.
        if all(role in survey.steps and survey.steps[role].shape != "text" for role in roles):
            steps = sorted(_nodes(survey, sorted(roles)), key=lambda step: step.rect)
            yield _steps(steps, Phrase("with_word", {"word": word}), about("label", steps))


def _by_shape(survey: Survey) -> Iterator[Selection[Node]]:
    """Not where a picture, some lines or a sub-process might show or hide more of the shape."""
    shapes = {node.shape for node in survey.graph.nodes.values()}
    if not shapes.isdisjoint(("image", "line", "freedraw", *survey.traits.holders)):
        return
    for shape in _TELLING_SHAPES:
        steps = [step for step in survey.graph.steps if step.shape == shape]
        if len(steps) > 1:
            yield _steps(steps, Phrase(f"every_{shape}"), [MEMBERSHIP])


def _by_container(survey: Survey) -> Iterator[Selection[Node]]:
    """All the shapes in a frame or in a larger shape. In BPMN, all the tasks."""
    for container in survey.graph.nodes.values():
        if container.shape == "text" or not survey.names.is_distinct(container.label):
            continue
        held = survey.lying_on(container)
        is_plain = all(one.id in survey.bare and container.rect.holds(one.rect) for one in held)
        families = {survey.family(one) for one in held}
        if is_plain and families <= {"", "task", "event", "gateway"}:
            steps = [one for one in held if survey.family(one) in ("", "task")]
            if len(steps) > 1:
                phrase = Phrase("inside", {"container": container.label})
                yield _steps(steps, phrase, by_label([container]).reads | {MEMBERSHIP})


def _nodes(survey: Survey, ids: Iterable[str]) -> list[Node]:
    return [survey.graph.nodes[id] for id in dict.fromkeys(ids)]
