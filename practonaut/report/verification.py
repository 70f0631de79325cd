"""Judges every run of a bench again, from its folder alone."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from practonaut.client.owner import Owner
from practonaut.client.replies import MODES, verdict_json
from practonaut.errors import BadInput, NoVerdict
from practonaut.report.folder import CALLS, HISTORY, BenchFolder, digest
from practonaut.report.format import Report, Run
from practonaut.report.metrics import inconsistencies
from practonaut.report.terms import settings_for
from practonaut.traits import traits_of
from practonaut.v1.history_pb2 import REAL_ENGINE, Actor
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import oracle_digest
from practonaut.worlds.instances import Instance

_THREADS = 4
# Sentences may be reworded between versions. What they say of the board may not change.
_DECISIVE = ("id", "met", "lost_after", "never_met", "class", "ids", "condition")


def differences(folder: BenchFolder, report: Report, owner: Owner) -> list[str]:
    """Each thing that is not as the report says, by name."""
    found, broken = list(inconsistencies(report)), set()
    for planned in report.instances:
        try:
            instance = folder.instance(planned.hash)
            if instance.hash != planned.hash or instance.world.task != planned.task:
                raise BadInput("Its world is not the one that was run.")
            length = len(instance.oracle.reference) if instance.oracle else None
            if (oracle_digest(instance.oracle), length) != (
                planned.oracle,
                planned.reference_actions,
            ):
                raise BadInput("Its oracle.json is not the one that was run.")
        except BadInput as error:
            found.append(f"instances/{planned.hash[:16]} ({planned.task}): {error}")
            broken.add(planned.hash)
    stored = {run.folder: run for run in folder.stored_runs()}
    for run in report.runs:
        own = stored.pop(run.folder, None)
        if odd := [name for name, value in run if own is None or getattr(own, name) != value]:
            what = (
                f"its run.json has another {', '.join(odd)}" if own else "its run.json is missing"
            )
            found.append(f"{run.name}: {what}.")
    found += [f"{run.name}: it is in the folder, but not in the report." for run in stored.values()]

    def of_run(run: Run) -> list[str]:
        return [f"{run.name}: {one}" for one in _of_run(run, folder, report, owner)]

    known = {planned.hash for planned in report.instances} - broken
    with ThreadPoolExecutor(_THREADS) as threads:
        runs = threads.map(of_run, [run for run in report.runs if run.instance in known])
        return found + [one for of_one in runs for one in of_one]


def _of_run(run: Run, folder: BenchFolder, report: Report, owner: Owner) -> Iterator[str]:
    try:
        for name, expected in run.files.items():
            if digest(folder.file(run, name)) != expected:
                yield f"{name} was changed."
        if run.status == "infra_error":
            return
        instance, record = folder.instance(run.instance), folder.record(run)
        is_real = record.history.start.mode == REAL_ENGINE
        final = f"final{traits_of(instance.world.app).extension}"
        for name in {HISTORY, CALLS, *[final] * is_real} - run.files.keys():
            yield f"{name} has no hash."
        yield from _of_counts(run, record, instance, report)
        export = folder.file(run, final) if is_real else None
        verdict = verdict_json(owner.check_history(instance.world, record.history, export))
        for name in "passed", "progress", "hash", "conditions", "errors":
            if _decisive(verdict.get(name)) != _decisive((run.verdict or {}).get(name)):
                yield f"the checker gives another verdict: it differs in {name}."
        if is_real and owner.mode == REAL_ENGINE and record.history.entries:
            owner.reenact(instance.world, record.history)
    except (BadInput, NoVerdict) as error:
        yield str(error)


def _of_counts(run: Run, record: Record, instance: Instance, report: Report) -> Iterator[str]:
    info, entries = record.info, record.history.entries
    if not run.actions == info.attempts >= (entries[-1].attempts if entries else 0):
        yield f"actions is {run.actions}, which its history does not give."
    if run.checks != info.checks:
        yield f"checks is {run.checks}, and its history has {info.checks}."
    if len(entries) != info.revision:
        yield f"its history has {len(entries)} entries, and the session had {info.revision}."
    if any(entry.actor.kind != Actor.AGENT for entry in entries):
        yield "a person changed the board."
    if MODES.get(record.history.start.mode) != report.mode:
        yield f"it did not run in the mode {report.mode}."
    expected = settings_for(report.setup, instance.world)
    for name in "interface", "budget", "hide_conditions":
        if getattr(info.settings, name) != getattr(expected, name):
            yield f"it ran with another {name} than the report's setup gives."


def _decisive(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [[one.get(key) for key in _DECISIVE] if isinstance(one, dict) else one for one in value]
