"""Reports with chosen results, for the tests of numbers."""

from hashlib import sha256

from practonaut import CHECKER_VERSION
from practonaut.report.format import PlannedInstance, Report, Run, Setup
from practonaut.report.metrics import summary_of

RESULTS = {"+": True, "-": False, "?": None}


def made_up(*results, edited=(), **fields):
    """One string for each task. A run is "+" (passed), "-", "?" (unscored) or "." (not made)."""
    setup = Setup(agent="made up", agent_kind="template", repeats=len(results[0]))
    instances = []
    runs = []
    for number, marks in enumerate(results):
        task = f"task-{number}"
        hash = sha256(f"{task} {number in edited}".encode()).hexdigest()
        instances.append(
            PlannedInstance(hash=hash, task=task, seeds=[0], reference_actions=1, oracle=None)
        )
        runs += [
            _run(task, hash, repeat, RESULTS[mark], fields)
            for repeat, mark in enumerate(marks)
            if mark != "."
        ]
    return Report(
        format=1,
        id="made-up",
        mode="real-engine",
        isolation="sealed",
        setup=setup,
        versions={"checker": str(CHECKER_VERSION)},
        summary=summary_of(runs, instances, setup),
        instances=instances,
        runs=runs,
    )


def saved(folder, name, report):
    file = folder / f"{name}.json"
    file.write_text(report.model_dump_json())
    return file


def _run(task, hash, repeat, passed, fields):
    verdict = {
        "passed": passed,
        "conditions": [{"id": "rest", "text": "Everything else stays.", "met": passed}],
        "errors": [],
        "checker_version": CHECKER_VERSION,
    }
    return Run(
        task=task,
        seed=0,
        repeat=repeat,
        instance=hash,
        status="infra_error" if passed is None else "completed",
        passed=passed,
        verdict=None if passed is None else verdict,
        folder=f"runs/{task}-{repeat}",
        **fields,
    )
