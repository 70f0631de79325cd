"""A goal's conditions as sentences and in formal form, both made from the data."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.messages import plain
from practonaut.kinds.diagram.board.labels import quoted
from practonaut.kinds.diagram.board.relations import FURTHEST_AFTER
from practonaut.kinds.diagram.goals.accepting import OTHER
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.naming import Naming
from practonaut.kinds.diagram.goals.resolving import REST, ResolvedGoal, kind_and_body, names_in
from practonaut.kinds.diagram.goals.scope import told_aspects
from practonaut.v1.goal_pb2 import Accept, Condition
from practonaut.v1.verdict_pb2 import Finding

_POSITIONAL = (
    "step",
    "steps",
    "source",
    "target",
    "anchor",
    "frame",
    "arrow",
    "holder",
    "label",
    "name",
)
_STYLES = ("shape", "event", "stroke", "fill")
_MOST_NAMED = 12


def findings(resolved: ResolvedGoal, language: str) -> list[Finding]:
    writer = _Writer(resolved, language)
    conditions = zip(resolved.goal.conditions, resolved.written.conditions, strict=True)
    return [
        *(
            Finding(id=one.id, text=writer.sentence(one), formal=_formal(written), stays=one.stays)
            for one, written in conditions
        ),
        Finding(id=REST, text=writer.rest(), formal="rest_unchanged()", stays=True),
    ]


def optional_sentences(resolved: ResolvedGoal, language: str) -> dict[str, str]:
    """Each change that the guard allows, by its id."""
    writer = _Writer(resolved, language)
    return {one.id: writer.sentence(one) for one in resolved.goal.guard.optional}


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _formal(condition: Condition) -> str:
    kind, body = kind_and_body(condition)
    arguments = []
    for field, value in body.ListFields():
        if field.name == "accept":
            arguments.append(f"accept={json.dumps(plain(value), ensure_ascii=False)}")
        elif field.name != "near":
            shown = int(value) if isinstance(value, float) and value.is_integer() else value
            text = json.dumps(list(value) if field.is_repeated else shown, ensure_ascii=False)
            arguments.append(text if field.name in _POSITIONAL else f"{field.name}={text}")
    return f"{kind}({', '.join(arguments)})"


def _arrow_counts(conditions: Iterable[Condition]) -> dict[str, int]:
    """Equal `connected` conditions ask for an arrow each: how many there are with each one."""
    seen = Counter[bytes]()
    counts = {}
    for one in sorted(conditions, key=lambda one: not one.stays):
        if one.HasField("connected"):
            key = one.connected.SerializeToString()
            seen[key] += 1
            counts[one.id] = seen[key]
    return counts


class _Writer:
    """Fills in the sentence that a catalogue has under "condition.KIND"."""

    def __init__(self, resolved: ResolvedGoal, language: str) -> None:
        self._resolved = resolved
        self._say = catalogue_for(language)
        self._name = Naming(resolved, self._say)
        self._arrow_counts = _arrow_counts(
            [*resolved.goal.conditions, *resolved.goal.guard.optional]
        )

    def sentence(self, condition: Condition) -> str:
        try:
            return self._sentence(condition)
        except KeyError:
            # Only the checker tests a goal's fields, and it may not have seen this goal yet.
            raise BadInput(
                f'The condition "{condition.id}" lacks a field, or has a value that it cannot '
                "have. `practonaut tasks validate` says which."
            ) from None

    def _sentence(self, condition: Condition) -> str:
        kind, body = kind_and_body(condition)
        values: dict[str, Any] = {"steps": self._say("phrase.all_steps")}
        values |= {field: self._names(roles) for field, roles in names_in(body)}
        if frame := getattr(body, "frame", ""):
            values["frame"] = self._name.frame(frame)
        values["label"] = quoted(getattr(body, "label", ""))
        if kind in EXTRA_VALUES:
            values |= EXTRA_VALUES[kind](self, body)
        if (count := self._arrow_counts.get(condition.id, 1)) > 1:
            kind = "connected_again"
            values["count"] = count
        if "axis" in body.DESCRIPTOR.fields_by_name:
            values["variant"] = body.axis or "row"
        variant = f"_{values['variant']}" if values.get("variant") else ""
        sentence = capitalised(self._say(f"condition.{kind}{variant}", **values))
        if "accept" in body.DESCRIPTOR.fields_by_name:
            return " ".join([sentence, *self._leniencies(body.accept)])
        return sentence

    def rest(self) -> str:
        guard = self._resolved.goal.guard
        say = self._say
        free = [
            say(
                "phrase.free",
                aspects=say.listed([say.word(aspect) for aspect in aspects]),
                of=self._some(freedom.of) or say("phrase.everything"),
            )
            for freedom in guard.free
            if (aspects := told_aspects(freedom))
        ]
        if kinds := sorted({say.word(extra.kind) for extra in guard.extras}):
            free.append(say("phrase.extras", kinds=say.listed(kinds)))
        if guard.arrow_edits:
            free.append(say("phrase.arrow_edits", count=guard.arrow_edits))
        rest = say("condition.rest_but", free="; ".join(free)) if free else say("condition.rest")
        if not guard.optional:
            return rest
        changes = " ".join(map(self.sentence, guard.optional))
        return say("condition.rest_optional", rest=rest, changes=changes)

    def _leniencies(self, accept: Accept) -> Iterator[str]:
        say = self._say
        if accept.also:
            yield say("accept.also", texts=say.listed([*map(quoted, accept.also)]))
        if accept.contains:
            yield say("accept.contains", texts=say.listed([*map(quoted, accept.contains)]))
        if accept.ignore_case:
            yield say("accept.ignore_case")

    def _names(self, roles: Iterable[str]) -> str:
        return self._say.listed([self._name(role) for role in roles])

    def _some(self, roles: Any) -> str:
        names = [self._name(role) for role in roles[:_MOST_NAMED]]
        if more := len(roles) - len(names):
            names.append(self._say("phrase.more", count=more))
        return self._say.listed(names)

    def _details(self, body: Any, *fields: str) -> list[str]:
        values = ((name, getattr(body, name)) for name in fields if body.HasField(name))
        return [self._detail(name, value) for name, value in values]

    def _detail(self, name: str, value: str | float) -> str:
        if value == OTHER:
            return self._say(f"detail.other_{name}")
        shown = self._say.word(value) if isinstance(value, str) else f"{value:g}"
        return self._say(f"detail.{name}", value=shown)

    def _exists(self, body: Any) -> dict[str, str]:
        variant = "blank" if not body.label else "shaped" if body.shape else ""
        step = self._name.introduced(body.name)
        return {"variant": variant, "step": step, "shape": self._say.word(body.shape)}

    def _absent(self, body: Any) -> dict[str, str]:
        if body.frame:
            return {"variant": "frame"}
        edge = self._resolved.start.edges.get(body.arrow)
        conditions = self._resolved.goal.conditions
        asked = [one.connected for one in conditions if one.HasField("connected") and not one.stays]
        may_be_bound = (
            edge
            and "" in edge.ends
            and any(edge.ends <= {"", one.source, one.target} for one in asked)
        )
        what = self._name(body.step or body.arrow)
        return {"variant": "or_bound" if may_be_bound else "", "what": what}

    def _labelled(self, body: Any) -> dict[str, str]:
        return {"variant": "" if body.label else "empty"}

    def _styled(self, body: Any) -> dict[str, str]:
        return {"details": self._say.listed(self._details(body, *_STYLES))}

    def _attached(self, body: Any) -> dict[str, str]:
        is_on_border = self._resolved.node(body.step).shape == "boundary_event"
        return {"variant": "border" if is_on_border else ""}

    def _sized(self, body: Any) -> dict[str, str]:
        details = self._details(body, "min_width", "min_height", "max_width", "max_height")
        return {"details": self._say.listed(details)}

    def _connected(self, body: Any) -> dict[str, str]:
        details = self._not_connected(body)["details"]
        if body.caption:
            details += self._say("detail.caption")
        if body.stroke:
            details += self._say("detail.colour", value=self._say.word(body.stroke))
        if body.HasField("condition"):
            key = "detail.condition" if body.condition else "detail.no_condition"
            details += self._say(key, value=quoted(body.condition))
        if body.HasField("is_default"):
            details += self._say("detail.default" if body.is_default else "detail.not_default")
        return {"variant": "" if body.heads in ("", "end") else body.heads, "details": details}

    def _not_connected(self, body: Any) -> dict[str, str]:
        if not body.HasField("label"):
            return {"details": ""}
        key = "detail.label" if body.label else "detail.no_label"
        return {"details": self._say(key, value=quoted(body.label))}

    def _in_frame(self, body: Any) -> dict[str, str]:
        return {"variant": "" if body.frame else "none"}

    def _inside(self, body: Any) -> dict[str, str]:
        return {"variant": "" if body.frame else "any"}

    def _frame_named(self, body: Any) -> dict[str, str]:
        if body.frame in self._resolved.new:
            return {"variant": "new", "frame": self._name.introduced(body.frame)}
        return {"variant": "" if body.name else "empty", "name": quoted(body.name)}

    def _after(self, body: Any) -> dict[str, int]:
        return {"furthest": FURTHEST_AFTER}

    def _beside(self, body: Any) -> dict[str, str]:
        return {"variant": body.side}

    def _clearance(self, body: Any) -> dict[str, str]:
        return {"variant": "clear" if body.clearance else "", "clearance": f"{body.clearance:g}"}

    def _degree(self, body: Any) -> dict[str, str]:
        details = self._details(body, "exits", "entries")
        if body.exit_labels:
            labels = self._say.listed([quoted(label) for label in body.exit_labels])
            details.append(self._say("detail.exit_labels", value=labels))
        shape = self._say.word(body.shape or "step")
        variant = "among" if body.steps else ""
        return {"variant": variant, "shape": shape, "details": self._say.listed(details)}


# For the kinds whose sentence needs more than the names that the condition holds. A value for
# "variant" picks another sentence, such as "condition.exists_blank".
EXTRA_VALUES: dict[str, Callable[[_Writer, Any], Mapping[str, object]]] = {
    "exists": _Writer._exists,
    "absent": _Writer._absent,
    "labelled": _Writer._labelled,
    "styled": _Writer._styled,
    "attached": _Writer._attached,
    "sized": _Writer._sized,
    "connected": _Writer._connected,
    "not_connected": _Writer._not_connected,
    "in_frame": _Writer._in_frame,
    "inside": _Writer._inside,
    "frame_named": _Writer._frame_named,
    "after": _Writer._after,
    "beside": _Writer._beside,
    "no_overlap": _Writer._clearance,
    "no_crossing": _Writer._clearance,
    "degree": _Writer._degree,
}
