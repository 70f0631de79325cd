"""Judges every run of a bench again, from its folder alone."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from practonaut import CHECKER_VERSION
from practonaut.base.errors import BadInput, NoVerdict
from practonaut.client.owner import Owner
from practonaut.client.replies import MODES, Json, verdict_json
from practonaut.kinds import kind_of
from practonaut.report.folder import CALLS, HISTORY, BenchFolder, digest, export_name
from practonaut.report.format import Report, Run
from practonaut.report.metrics import inconsistencies
from practonaut.report.terms import settings_for
from practonaut.report.verification import Verification
from practonaut.v1.history_pb2 import REAL_ENGINE, Actor
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import oracle_digest
from practonaut.worlds.instances import Instance

_THREADS = 4
# Sentences may be reworded between versions. These fields may not change.
_DECISIVE = ("id", "met", "lost_after", "never_met", "class", "ids", "condition")


@dataclass
class RunCheck:
    """What was redone of one run, and what that showed."""

    differences: list[str] = field(default_factory=list)
    # How today's checker judges it, where an older one judged it differently.
    rejudged: str = ""
    was_judged: bool = False
    was_replayed: bool = False
    # Its history holds the app's rows, and there is no export to confirm them with.
    is_of_rows: bool = False


def verify(folder: BenchFolder, report: Report, owner: Owner) -> Verification:
    if _checker_of(report) > CHECKER_VERSION:
        raise BadInput(f"A newer checker judged {folder.root}. Upgrade Practonaut to verify it.")
    differences = list(inconsistencies(report))
    intact = set()
    for planned in report.instances:
        if planned.unprepared:
            continue
        try:
            instance = folder.instance(planned.hash)
            if instance.hash != planned.hash or instance.world.task != planned.task:
                raise BadInput("Its world is not the one that was run.")
            length = len(instance.oracle.reference) if instance.oracle else None
            if oracle_digest(instance.oracle) != planned.oracle or (
                length != planned.reference_actions
            ):
                raise BadInput("Its oracle.json is not the one that was run.")
            intact.add(planned.hash)
        except BadInput as error:
            differences.append(f"instances/{planned.hash[:16]} ({planned.task}): {error}")
    differences += _differences_from_run_files(folder, report)
    runs = [run for run in report.runs if run.instance in intact]
    with ThreadPoolExecutor(_THREADS) as threads:
        checks = list(threads.map(lambda run: _check_run(run, folder, report, owner), runs))
    rejudged = []
    for run, check in zip(runs, checks, strict=True):
        differences += [f"{run.name}: {difference}" for difference in check.differences]
        if check.rejudged:
            rejudged.append(f"{run.name}: {check.rejudged}")
    return Verification(
        report,
        differences,
        rejudged,
        judged=sum(check.was_judged for check in checks),
        replayed=sum(check.was_replayed for check in checks),
        judged_by_rows=sum(check.was_judged and check.is_of_rows for check in checks),
    )


def _checker_of(report: Report) -> int:
    version = report.versions.get("checker", "")
    if not version.isdecimal():
        raise BadInput("The report does not say which checker judged it: see versions.checker.")
    return int(version)


def _differences_from_run_files(folder: BenchFolder, report: Report) -> Iterator[str]:
    stored = {run.folder: run for run in folder.stored_runs()}
    for run in report.runs:
        own = stored.pop(run.folder, None)
        if own is None:
            yield f"{run.name}: its run.json is missing."
        elif unequal := [name for name, value in run if getattr(own, name) != value]:
            yield f"{run.name}: its run.json differs from the report in {', '.join(unequal)}."
    for run in stored.values():
        yield f"{run.name}: it is in the folder, but not in the report."


def _check_run(run: Run, folder: BenchFolder, report: Report, owner: Owner) -> RunCheck:
    check = RunCheck()
    try:
        for name, expected in run.files.items():
            if digest(folder.file(run, name)) != expected:
                check.differences.append(f"{name} was changed.")
        if run.passed is None:
            return check
        instance = folder.instance(run.instance)
        record = folder.record(run)
        is_real = record.history.start.mode == REAL_ENGINE
        app = instance.world.app
        check.is_of_rows = not kind_of(app).facts(app).has_files
        has_export = is_real and not check.is_of_rows
        final = export_name(app)
        required = [HISTORY, CALLS, final] if has_export else [HISTORY, CALLS]
        check.differences += [f"{name} has no hash." for name in required if name not in run.files]
        check.differences += _differences_in_counts(run, record, instance, report)
        export = folder.file(run, final) if has_export else None
        today = verdict_json(owner.check_history(instance.world, record.history, export))
        check.was_judged = True
        if _checker_of(report) < CHECKER_VERSION:
            # Today's checker cannot confirm an older one's errors, but the session's record can.
            recorded = verdict_json(record.info.verdict)
            check.differences += _differences_in_verdict(run, recorded, "its history holds")
            check.rejudged = _rejudged(run, today)
        else:
            check.differences += _differences_in_verdict(run, today, "the checker gives")
        has_actions = any(entry.HasField("action") for entry in record.history.entries)
        if has_actions and is_real and owner.mode == REAL_ENGINE:
            owner.reenact(instance.world, record.history)
            check.was_replayed = True
    except (BadInput, NoVerdict) as error:
        check.differences.append(str(error))
    return check


def _rejudged(run: Run, today: Json) -> str:
    if today["passed"] == run.passed:
        return ""
    if today["passed"]:
        return "it failed, and now passes."
    return " ".join(["it passed, and now fails.", *(one["text"] for one in today["errors"][:1])])


def _differences_in_verdict(run: Run, verdict: Json, source: str) -> Iterator[str]:
    for name in "passed", "progress", "hash", "conditions", "errors":
        if _decisive(verdict.get(name)) != _decisive((run.verdict or {}).get(name)):
            yield f"{source} another verdict: it differs in {name}."
    # Earlier versions gave no score.
    if run.score is not None and run.score != verdict.get("score"):
        yield f"{source} another verdict: it differs in score."


def _differences_in_counts(
    run: Run, record: Record, instance: Instance, report: Report
) -> Iterator[str]:
    info = record.info
    entries = record.history.entries
    if not run.actions == info.attempts >= (entries[-1].attempts if entries else 0):
        yield f"actions is {run.actions}, which its history does not give."
    if run.checks != info.checks:
        yield f"checks is {run.checks}, and its history has {info.checks}."
    if len(entries) != info.revision:
        yield f"its history has {len(entries)} entries, and the session had {info.revision}."
    if any(entry.actor.kind != Actor.AGENT for entry in entries):
        yield "a person made some of its changes."
    if MODES.get(record.history.start.mode) != report.mode:
        yield f"it did not run in the mode {report.mode}."
    expected = settings_for(report.setup, instance.world)
    for name in "interface", "budget", "hide_conditions":
        if getattr(info.settings, name) != getattr(expected, name):
            yield f"its {name} does not match the report's setup."


def _decisive(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [[one.get(key) for key in _DECISIVE] if isinstance(one, dict) else one for one in value]
