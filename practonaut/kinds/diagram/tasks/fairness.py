"""Finds what a diagram's goal demands, though neither the prompt nor the start drawing gives it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from practonaut.base.catalogue import LANGUAGES
from practonaut.base.mentions import mentions
from practonaut.kinds.contract.tasks import UngivenValue
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.goals.accepting import OTHER, TextRule, demand_in_words, text_asked_by
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.resolving import ResolvedGoal, kind_and_body
from practonaut.kinds.diagram.goals.scope import PLACING
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.goal_pb2 import Condition, Connected, Labelled
from practonaut.v1.world_pb2 import World

_COLOURS = ("stroke", "fill")
_SIZES = ("min_width", "min_height", "max_width", "max_height")


def ungiven_values(world: World, language: str) -> list[UngivenValue]:
    search = _Search(world, language)
    resolved = search.resolved
    sentences = {one.id: one.text for one in findings(resolved, world.language)}
    return [
        value
        for condition in resolved.goal.conditions
        if not condition.stays and sentences[condition.id] not in world.prompt
        for value in search.in_condition(condition)
    ]


class _Search:
    def __init__(self, world: World, language: str) -> None:
        items = items_of(world.app, world.document)
        self.resolved = ResolvedGoal.on(world.goal, items)
        self._start = self.resolved.start
        self._prompt = world.prompt
        self._palette = Palette(traits_of(world.app))
        self._say = catalogue_for(language)
        texts = [
            getattr(item, field, "")
            for item in items.values()
            for field in ("label", "name", "condition")
        ]
        self._texts = "\0".join([world.prompt, *texts])
        bodies = (kind_and_body(condition)[1] for condition in world.goal.conditions)
        asked = [text_asked_by(body) for body in bodies if isinstance(body, TextRule)]
        labels = dict.fromkeys(map(comparable, (*texts, *asked)))
        self._own_words = _without_labels(comparable(world.prompt), labels)

    def in_condition(self, condition: Condition) -> Iterator[UngivenValue]:
        kind, body = kind_and_body(condition)
        for field, value, advice in self._ungiven(kind, body):
            what = demand_in_words(field, value, self._say)
            text = self._say("unfair.demand", condition=condition.id, what=what)
            yield UngivenValue(
                condition.id, field, value, text, self._say(f"unfair.{advice}", field=field)
            )

    def _ungiven(self, kind: str, body: Any) -> Iterator[tuple[str, str, str]]:
        """Each field with its value, and the key of the advice for it."""
        if isinstance(body, TextRule) and not self._gives_text(body, body.accept.ignore_case):
            advice = "case" if self._gives_text(body, ignore_case=True) else "text"
            yield "name" if kind == "frame_named" else "label", text_asked_by(body), advice
        if kind in PLACING and not self._has_word_for(getattr(body, "side", kind)):
            yield "place", getattr(body, "side", kind), "place"
        if kind in ("exists", "styled", "sized", "connected"):
            is_kept = kind == "styled" and body.step not in self.resolved.new
            for field, value in body.ListFields():
                if not self._gives(field.name, value, body):
                    can_be_other = is_kept and field.name != "event"
                    shown = f"{value:g}" if field.name in _SIZES else str(value)
                    yield field.name, shown, "other" if can_be_other else "remove"

    def _gives_text(self, rule: TextRule, ignore_case: bool) -> bool:
        def is_given(text: str) -> bool:
            return mentions(self._texts, text, ignore_case=ignore_case)

        if any(map(is_given, [text_asked_by(rule), *rule.accept.also])):
            return True
        if (added := self._added_to_label(rule)) and mentions(self._prompt, added):
            return True
        return bool(rule.accept.contains) and all(map(is_given, rule.accept.contains))

    def _added_to_label(self, rule: TextRule) -> str:
        """What a step's new label has before or after the whole of its old one, if anything."""
        if not (isinstance(rule, Labelled) and (old := self.resolved.node(rule.step).label)):
            return ""
        rest = rule.label.removeprefix(f"{old} ")
        if rest == rule.label:
            rest = rule.label.removesuffix(f" {old}")
        return "" if rest == rule.label else rest

    def _gives(self, field: str, value: Any, body: Any) -> bool:
        if field in _SIZES:
            return re.search(rf"(?<!\d){value:g}(?!\d)", self._prompt) is not None
        if field == "condition":
            return mentions(self._texts, value)
        if field == "heads":
            return value == "end" or self._has_word_for(f"heads_{value}")
        if field in ("shape", "event", *_COLOURS):
            return (
                value == OTHER
                or self._has_word_for(value)
                or self._start_shows(field, value, is_arrow=isinstance(body, Connected))
            )
        return True

    def _start_shows(self, field: str, value: str, *, is_arrow: bool) -> bool:
        """All the others have the style, or some have and the prompt points to an example."""
        steps: list[Node] = [step for step in self._start.steps if step.shape != "text"]
        others = list(self._start.edges.values()) if is_arrow else steps
        if field in _COLOURS:
            alike = [self._palette.matches(getattr(one, field), value, field) for one in others]
        elif field == "shape":
            alike = [step.shape == value for step in steps]
        else:
            return False
        return any(alike) and (all(alike) or self._has_word_for("alike"))

    def _has_word_for(self, value: str) -> bool:
        return _word_pattern(value).search(self._own_words) is not None


def _without_labels(prompt: str, labels: Iterable[str]) -> str:
    """The prompt's own words: the label "Red Hat" asks for no colour.

    A label of one word may also be meant as that word, unless it stands in quotation marks.
    """
    for label in sorted(labels, key=len, reverse=True):
        if label and label in prompt:
            name = re.escape(label)
            pattern = rf"(?<!\w){name}(?!\w)" if " " in label else rf"[^\w\s]{name}[^\w\s]"
            prompt = re.sub(pattern, ";", prompt)
    return prompt


@cache
def _word_pattern(value: str) -> re.Pattern[str]:
    """Finds a word for the value in any language, with that language's endings: "blaue"."""
    patterns = []
    for say in map(catalogue_for, LANGUAGES):
        cues = say.table("cue").get(value, "").split("|")
        for word in filter(None, (say.word(value).partition(" (")[0], *cues)):
            ending = r"\w*" if word.endswith("*") else f"(?:{say('cue.endings')})?"
            patterns.append(_spelt_anyhow(word.removesuffix("*")) + ending)
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


def _spelt_anyhow(word: str) -> str:
    """A compound is written with a hyphen, a space or neither."""
    return "-?".join("[- ]?" if letter in "- " else re.escape(letter) for letter in word)
