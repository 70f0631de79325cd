"""`bench`."""

import gc
import math
import shlex
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Option

from practonaut.base.errors import BadInput
from practonaut.cli.options import LARGEST_COUNT, AsJson, Language
from practonaut.cli.output import note_model_only, say, warn
from practonaut.cli.selection import runnable
from practonaut.cli.summary import say_summary

commands = typer.Typer()

_AGENT = (
    "model, oracle, random, nop, claude-code, codex, gemini, or a command with {mcp_config}, "
    "{mcp_url}, {prompt}, {board}, {app_url}, {answer_file} or {usage_file}."
)
_CAP_DOES_NOT_HOLD = (
    "--max-cost does not hold: the cost of a run is unknown. To {usage_file}, an agent can write "
    "its `cost`, or its tokens and a `model` that genai-prices knows."
)


@commands.command()
def bench(
    agent: Annotated[str | None, Option(help=_AGENT)] = None,
    tasks: Annotated[
        list[str] | None, Option(help="all (default), an app, a folder, or a comma list.")
    ] = None,
    world: Annotated[Path | None, Option(help="One task of your own.")] = None,
    oracle: Annotated[Path | None, Option(help="Its oracle.json, if not beside it.")] = None,
    seeds: Annotated[int | None, Option(min=1, help="How many seeds. Default: 1.")] = None,
    first_seed: Annotated[int | None, Option(min=0, help="Default: 0.")] = None,
    repeats: Annotated[int | None, Option(min=1, help="Runs of each seed. Default: 1.")] = None,
    lang: Language = None,
    interface: Annotated[
        Literal["actions", "pixels", "file", "url"] | None, Option(help="Default: actions.")
    ] = None,
    hide_conditions: Annotated[
        bool, Option("--hide-conditions", help="Give the agent the prompt, but not the conditions.")
    ] = False,
    max_actions: Annotated[
        int | None, Option(min=1, max=LARGEST_COUNT, help="Default: the task's.")
    ] = None,
    max_checks: Annotated[
        int | None, Option(min=0, max=LARGEST_COUNT, help="Default: the task's.")
    ] = None,
    timeout: Annotated[
        int | None,
        Option(min=1, max=LARGEST_COUNT, help="Seconds for each run. Default: the task's."),
    ] = None,
    max_cost: Annotated[
        float | None, Option(min=0, help="Start no more runs once this many dollars are spent.")
    ] = None,
    jobs: Annotated[int, Option(min=1, max=256, help="Runs at a time.")] = 4,
    model: Annotated[str | None, Option(help="The model to run, or the one to price.")] = None,
    base_url: Annotated[
        str | None, Option(help="For --agent model: an OpenAI-compatible server.")
    ] = None,
    system_prompt: Annotated[
        Path | None, Option(help="For --agent model: a file with your system prompt.")
    ] = None,
    model_option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="For --agent model: such as temperature=0."),
    ] = None,
    share: Annotated[
        list[Path] | None, Option(help="A file or folder that the sealed agent may read.")
    ] = None,
    keep_env: Annotated[
        list[str] | None,
        Option(help="An environment variable to pass to a preset, such as an API key."),
    ] = None,
    ray: Annotated[str | None, Option(help="The address of a Ray cluster to run on.")] = None,
    out: Annotated[Path | None, Option(help="Default: a new folder in the home.")] = None,
    resume: Annotated[Path | None, Option(help="The folder of a bench to continue.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run an agent on tasks and score it. Exits with 3 if a run stays unscored."""
    from practonaut.bench.plan import Plan
    from practonaut.bench.seal import shareable
    from practonaut.cli.model_options import model_options
    from practonaut.client.owner import Owner
    from practonaut.runtime.home import Home

    # What is loaded by now need not be searched for garbage, during the runs or at the exit.
    gc.freeze()
    choices: dict[str, Any] = {
        "seeds": seeds,
        "first_seed": first_seed,
        "repeats": repeats,
        "language": lang,
        "interface": interface,
        "hide_conditions": hide_conditions or None,
        "max_actions": max_actions,
        "max_checks": max_checks,
        "timeout": timeout,
        "model": model,
        "model_options": model_options(base_url, system_prompt, model_option or []),
        "share": sorted({str(shareable(path, Home.default())) for path in share or ()}) or None,
        "keep_env": keep_env and sorted(n for names in keep_env for n in names.split(",")),
    }
    given = {name: value for name, value in choices.items() if value is not None}
    if (world and tasks) or (oracle and not world) or (resume and out and resume != out):
        raise BadInput(
            "--world replaces --tasks, --oracle needs --world, and --resume replaces --out."
        )
    if max_cost is not None and not math.isfinite(max_cost):
        raise BadInput("--max-cost is a number of dollars. For no cap, leave it out.")
    wanted = str(world) if world else ",".join(tasks) if tasks else None
    if wanted is None and not resume:
        wanted = "all"
    names = [] if wanted is None else runnable(wanted)
    with Owner() as owner:
        if resume:
            plan = Plan.resumed(resume, agent, names, given, owner, max_cost)
        elif agent:
            plan = Plan.new(agent, names, given, owner, oracle=oracle, out=out, max_cost=max_cost)
        else:
            raise BadInput(f"Give --agent: {_AGENT}")
        _warn_about_setup(plan)
        carry_on = f"Carry on with: practonaut bench --resume {shlex.quote(str(plan.folder.root))}"
        cap = "" if max_cost is None else f" --max-cost {max_cost:g}"
        try:
            _run(plan, owner, jobs, ray)
        except KeyboardInterrupt:
            warn(f"Interrupted. {carry_on}{cap}")
            raise
    summary = plan.report.summary
    if as_json:
        print(plan.report.model_dump_json(indent=2))
    else:
        say_summary(plan.report)
        say(f"Report: {plan.folder.report_file}")
    if summary.scored < summary.planned:
        if max_cost is not None and (summary.usage.cost or 0) >= max_cost:
            warn(f"--max-cost is spent. {carry_on} --max-cost MORE")
        else:
            warn(f"Some runs are unscored. {carry_on}{cap}")
        raise typer.Exit(3)


def _warn_about_setup(plan: Any) -> None:
    report = plan.report
    note_model_only(report.mode)
    if report.exposure:
        warn(report.exposure)
    if report.withheld:
        warn(f"Withheld from the agent: {', '.join(report.withheld)}. --keep-env NAME passes one.")
    if report.isolation in ("open", "tools-only") and report.setup.agent_kind != "model":
        warn(f"The agent is not sealed ({report.isolation}). See `practonaut doctor`.")


def _run(plan: Any, owner: Any, jobs: int, ray: str | None) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from practonaut.bench.cost import is_uncounted
    from practonaut.bench.runner import locally, run_plan
    from practonaut.bench.signals import stopping_on_signal
    from practonaut.report.format import Run

    is_paid = plan.report.setup.agent_kind != "built-in"
    if ray:
        from practonaut.bench.cluster import on_cluster

        workers = on_cluster(plan, ray)
    else:
        workers = locally(plan, owner, jobs)
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with (
        workers as start,
        # A cluster's runs cannot be told to stop, and are not waited for.
        nullcontext() if ray else stopping_on_signal(plan.stop),
        Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        ) as progress,
    ):
        planned_runs = plan.planned_runs()
        bar = progress.add_task(
            "Running", total=len(planned_runs), completed=sum(map(plan.is_scored, planned_runs))
        )
        warn_once = cache(warn)

        def on_run(run: Run) -> None:
            progress.advance(bar)
            if plan.max_cost is not None and is_paid and is_uncounted(run):
                warn_once(_CAP_DOES_NOT_HOLD)

        run_plan(plan, start, jobs, on_run)
