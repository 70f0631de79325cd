"""Reports with chosen results, for the tests of numbers."""

from hashlib import sha256

from practonaut import CHECKER_VERSION
from practonaut.report.format import PlannedInstance, Report, Run, Setup, Usage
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


def measured(tasks, agent="made up", seeds=1):
    """Each task's runs are pairs of a score and a cost in dollars. A score of 1 passes.

    A task's runs are dealt to its seeds in turn. Tokens, seconds and actions follow the dollars.
    """
    repeats = len(next(iter(tasks.values()))) // seeds
    setup = Setup(agent=agent, agent_kind="template", seeds=seeds, repeats=repeats)
    instances = []
    runs = []
    for task, results in tasks.items():
        for seed in range(seeds):
            hash = sha256(f"{task} {seed}".encode()).hexdigest()
            instances.append(
                PlannedInstance(
                    hash=hash, task=task, seeds=[seed], reference_actions=1, oracle=None
                )
            )
            for repeat, (score, cost) in enumerate(results[seed::seeds]):
                run = _run(task, hash, repeat, score == 1, _spending(cost))
                verdict = run.verdict | {"score": score}
                runs.append(run.model_copy(update={"seed": seed, "verdict": verdict}))
    summary = summary_of(runs, instances, setup)
    fields = {"setup": setup, "summary": summary, "instances": instances, "runs": runs}
    return made_up("+").model_copy(update=fields)


def _spending(cost):
    if cost is None:
        return {"seconds": 1, "actions": 1}
    usage = Usage(cost=cost, input_tokens=round(cost * 90_000), output_tokens=round(cost * 10_000))
    return {"usage": usage, "seconds": cost * 100, "actions": round(cost * 10)}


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


def with_runs(report, runs):
    return report.model_copy(
        update={"runs": runs, "summary": summary_of(runs, report.instances, report.setup)}
    )
