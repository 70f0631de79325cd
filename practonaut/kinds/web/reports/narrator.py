"""Puts a run on a web app into words: each input, and the rows that it changed."""

from collections.abc import Mapping
from typing import Any

from practonaut.history.parts import changes_of
from practonaut.kinds.web import actions
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.reports.rows import RowHistory
from practonaut.kinds.web.reports.words import say
from practonaut.report.pages.calls import Change
from practonaut.report.pages.words import quote
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.web_pb2 import Target, WebStep


class RowNarrator:
    """The `Narrator` of web apps."""

    def __init__(self, rows: RowHistory, wording: Wording) -> None:
        self._rows = rows
        self._wording = wording

    def describe(self, entry: Entry) -> list[Change]:
        before = {id: self._rows.now(id) for id in changes_of(entry.patch)}
        self.skip(entry)
        changes = []
        for id, old in before.items():
            sentence = self._wording.change(id, old, self._rows.now(id))
            changes.append(Change(entry.revision, sentence.removesuffix("."), id))
        if entry.HasField("web") and (step := _step_in_words(entry.web)):
            changes.insert(0, Change(entry.revision, step, is_action=True))
        return changes

    def skip(self, entry: Entry) -> None:
        self._rows.apply(entry)

    def has_effect(self, entry: Entry) -> bool:
        """An action that changes no row still changes the page."""
        return True

    def describe_action(self, name: str, params: Mapping[str, Any]) -> str:
        if name in actions.ACTIONS and (ref := params.get("ref")):
            return say("tried.action_on", name=name, ref=quote(str(ref)))
        return say("tried.action", name=quote(name))


def _step_in_words(step: WebStep) -> str:
    match step.WhichOneof("kind"):
        case "action":
            return _action_in_words(step)
        case "input":
            return say("did.input", element=_element(step.target)) if step.target.role else ""
        case "answer":
            return say("did.answer", answer=step.answer)
    return say("did.saved")


def _action_in_words(step: WebStep) -> str:
    params = actions.params_of(step.action)
    values = {name: _value(value) for name, value in params}
    values["element"] = _element(step.target)
    values["destination"] = _element(step.destination)
    match params:
        case actions.Check(on=False):
            return say("did.uncheck", **values)
        case actions.Dialog(accept=False):
            return say("did.dismiss")
        case actions.Tab(close=True):
            return say("did.close_tab", **values)
    return say.table("did")[step.action.name].format(**values)


def _value(value: object) -> str:
    match value:
        case str():
            return quote(value)
        case list():
            return ", ".join(map(_value, value))
    return str(value)


def _element(target: Target) -> str:
    if not target.role:
        return say("phrase.the_page")
    key = "phrase.element" if target.name else "phrase.unnamed"
    element = say(key, role=target.role, name=quote(target.name))
    if target.within:
        return say("phrase.within", element=element, within=quote(target.within))
    return element
