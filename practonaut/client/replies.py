"""The host's replies as the JSON objects that agents get. Defaults are left out, to save tokens."""

import re
from typing import Any

from practonaut.base.messages import plain
from practonaut.kinds.contract.tools import KindTools
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE
from practonaut.v1.verdict_pb2 import Finding, Verdict

Json = dict[str, Any]

MODES = {REAL_ENGINE: "real-engine", MODEL_ONLY: "model-only"}
_NAME = r'"(?:[^"\\]|\\.)*"'
# Of nine names or more.
_LONG_LIST = re.compile(rf"\[{_NAME}(?:, {_NAME}){{8,}}\]")

_STALE = "The session has changed since this check. Call check_result for a new one."


def observation_json(observation: pb.Observation, kind: KindTools) -> Json:
    conditions = [
        {"id": one.id, "text": one.text, "formal": _short_formal(one)}
        for one in observation.conditions
    ]
    reply: Json = {
        "task": {"id": observation.task, "prompt": observation.prompt, "conditions": conditions},
        **kind.state_json(observation),
        "revision": observation.revision,
        "mode": MODES[observation.mode],
        "budget": plain(observation.budget),
    }
    if observation.pages > 1:
        reply["pages"] = observation.pages
    if observation.ended:
        reply["ended"] = True
    return reply


def _short_formal(condition: Finding) -> str:
    """A long list of names is left out if the condition's sentence gives them all."""

    def shortened(names: re.Match[str]) -> str:
        is_in_sentence = all(name in condition.text for name in re.findall(_NAME, names[0]))
        return "[as in text]" if is_in_sentence else names[0]

    return _LONG_LIST.sub(shortened, condition.formal)


def change_json(change: pb.Change, kind: KindTools) -> Json:
    reply: Json = {"revision": change.revision, **kind.change_json(change)}
    if budget := plain(change.budget):
        reply["budget"] = budget
    if change.mode == MODEL_ONLY:
        reply["mode"] = MODES[MODEL_ONLY]
    return reply


def check_json(verdict: Verdict) -> Json:
    """Only a condition that is not met has its sentence again. `observe` gives them all."""
    conditions = [
        {"id": one.id, "met": True} if one.met else {"id": one.id, "text": one.text, "met": False}
        for one in verdict.conditions
    ]
    return {"passed": verdict.passed, "conditions": conditions}


def errors_json(verdict: Verdict) -> Json:
    errors = [plain(error) for error in verdict.errors]
    stale = {"stale": _STALE} if verdict.stale else {}
    return {"passed": verdict.passed, **stale, "errors": errors}


def final_json(verdict: Verdict) -> Json:
    score = {"score": verdict.score} if verdict.HasField("score") else {}
    return {"passed": verdict.passed} | score | check_json(verdict) | errors_json(verdict)


def verdict_json(verdict: Verdict) -> Json:
    """The whole verdict, which only the owner gets."""
    conditions = [plain(finding) | {"met": finding.met} for finding in verdict.conditions]
    return (
        {"passed": False, "progress": 0, "errors": []} | plain(verdict) | {"conditions": conditions}
    )


def session_json(info: pb.SessionInfo) -> Json:
    settings = info.settings
    return {
        "id": info.id,
        "task": info.task,
        "title": info.title,
        "app": info.app,
        "language": info.language,
        "agent": info.agent,
        "revision": info.revision,
        "attempts": info.attempts,
        "helped": info.helped,
        "ended": info.ended,
        "opened": info.opened,
        "changed": info.changed,
        "seed": settings.seed,
        "mode": MODES[settings.mode],
        "interface": pb.Interface.Name(settings.interface).lower(),
        "purpose": pb.Purpose.Name(settings.purpose).lower(),
        "passed": info.verdict.passed if info.HasField("verdict") else None,
    }
