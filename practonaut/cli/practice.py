"""`play`, `mcp`, `check` and `openenv`: one task at a time."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from practonaut.base.errors import BadInput, PractonautError
from practonaut.cli.options import TASK_HELP, AsJson, Language, Seed, Task
from practonaut.cli.output import note_model_only, say, say_json, warn

if TYPE_CHECKING:
    from practonaut.v1.host_pb2 import SessionInfo, Settings
    from practonaut.v1.world_pb2 import World

commands = typer.Typer()

LiveInterface = Annotated[
    Literal["actions", "pixels"], typer.Option(help="How the agent works in the app.")
]
AppOption = Annotated[
    str | None,
    typer.Option(help="In place of a task: an app, or a diagram's file, to use with no goal."),
]


@commands.command()
def play(
    task: Annotated[str | None, typer.Argument(help=TASK_HELP)] = None,
    app: AppOption = None,
    seed: Seed = 0,
    lang: Language = None,
    open: Annotated[bool, typer.Option(help="Open the link in a browser.")] = True,
) -> None:
    """Do a task yourself, or use an app, in the Player."""
    _open_in_player(*_world_and_settings(task, app, seed, lang), place="session", in_browser=open)


def play_example() -> None:
    """Opens the example task. The page then shows it in the browser's language."""
    from practonaut.worlds.library import EXAMPLE

    _open_in_player(*_world_and_settings(EXAMPLE, None, 0, None), place="example", in_browser=True)


def _world_and_settings(
    task: str | None, app: str | None, seed: int, lang: str | None
) -> tuple["World", "Settings"]:
    from practonaut.v1.host_pb2 import RECORDING, Settings
    from practonaut.worlds.instances import instance_of
    from practonaut.worlds.without_goal import world_without_goal

    if task and not app:
        return instance_of(task, seed, lang).world, Settings(seed=seed)
    if task or not app:
        raise BadInput("Name either a task, or an app with --app.")
    if seed or lang:
        raise BadInput(
            "--seed and --lang choose a variant of a task, so they do not go with --app."
        )
    return world_without_goal(app), Settings(purpose=RECORDING)


def _open_in_player(world: "World", settings: "Settings", *, place: str, in_browser: bool) -> None:
    import webbrowser

    from practonaut.client.links import player_link
    from practonaut.client.owner import Owner
    from practonaut.client.replies import MODES
    from practonaut.v1.history_pb2 import REAL_ENGINE

    with Owner() as owner:
        owner.group.ensure("player", engines=int(owner.mode == REAL_ENGINE))
        session = owner.open(world, settings)
        link = player_link(owner.home, **{place: session.id})
    note_model_only(MODES[owner.mode])
    _name_if_without_goal(session)
    say(link)
    if in_browser:
        webbrowser.open(link)


def _name_if_without_goal(session: "SessionInfo") -> None:
    from practonaut.v1.host_pb2 import RECORDING

    if session.settings.purpose == RECORDING:
        warn(f"The session is kept as {session.id}.")


@commands.command()
def mcp(
    task: Annotated[str | None, typer.Option(help=TASK_HELP)] = None,
    app: AppOption = None,
    seed: Seed = 0,
    lang: Language = None,
    interface: LiveInterface = "actions",
    hide_conditions: Annotated[
        bool,
        typer.Option(
            "--hide-conditions", help="Give the agent the prompt, but not the conditions."
        ),
    ] = False,
    http: Annotated[
        bool, typer.Option("--http", help="Print a streamable HTTP address instead.")
    ] = False,
) -> None:
    """Serve a task, or an app, to an agent over MCP, on stdio."""
    from concurrent.futures import Future, ThreadPoolExecutor

    from practonaut.client.links import mcp_url, player_link
    from practonaut.client.owner import Owner
    from practonaut.client.replies import MODES
    from practonaut.client.tools import Tools
    from practonaut.client.toolset import tools_for
    from practonaut.kinds import WEB, kind_of
    from practonaut.v1.host_pb2 import Interface

    world, settings = _world_and_settings(task, app, seed, lang)
    settings.interface = Interface.Value(interface.upper())
    settings.hide_conditions = hide_conditions
    owner = Owner()
    owner.require_able(world.app, interface)
    note_model_only(MODES[owner.mode])

    def open_session() -> Tools:
        session = owner.open(world, settings)
        _name_if_without_goal(session)
        return Tools(owner.as_agent(session), world.app, settings.interface)

    def show_link(tools: Tools) -> None:
        owner.group.ensure("player")
        warn(f"Watch or join: {player_link(owner.home, session=tools.client.id)}")

    if http:
        show_link(tools := open_session())
        owner.group.hold("mcp")
        say(mcp_url(owner.home, tools.client.token))
        return
    from practonaut.services.mcp.stdio import serve

    def report_on(opening: Future[Tools]) -> None:
        try:
            show_link(opening.result())
        except PractonautError as error:
            warn(f"Error: {error}")

    with ThreadPoolExecutor(1) as thread:
        opening = thread.submit(open_session)
        thread.submit(report_on, opening)
        serve(tools_for(world.app, settings.interface), opening)
    if kind_of(world.app) is WEB:
        # The session is kept, but its server need not run on.
        with suppress(PractonautError):
            owner.suspend(opening.result().client.id)


@commands.command()
def check(
    task: Task,
    file: Annotated[Path, typer.Argument(help="A file, as the app saved or exported it.")],
    seed: Seed = 0,
    lang: Language = None,
    as_json: AsJson = False,
) -> None:
    """Judge a saved file. Exits with 1 if it fails."""
    from practonaut.base.files import blaming, read_file
    from practonaut.client.owner import Owner
    from practonaut.client.replies import verdict_json
    from practonaut.kinds import kind_of
    from practonaut.worlds.instances import instance_of

    world = instance_of(task, seed, lang).world
    with Owner() as owner:
        with blaming(file):
            document = kind_of(world.app).tasks.read_answer(world, read_file(file))
        verdict = owner.check_file(world, document)
    if as_json:
        say_json(verdict_json(verdict))
    else:
        for finding in verdict.conditions:
            say(f"{'met  ' if finding.met else 'UNMET'}  {finding.text}")
            for error in (error for error in verdict.errors if error.condition == finding.id):
                say(f"         {error.text} [{error.kind}]")
        say(*verdict.notes, "Passed." if verdict.passed else "Failed.")
        if not verdict.passed and not (seed or lang):
            warn("For a drawing of another variant or language, give its --seed and --lang.")
    raise typer.Exit(not verdict.passed)


@commands.command()
def openenv(
    task: Annotated[
        str, typer.Option(help="A task, or several to draw from: an app, a folder or a comma list.")
    ],
    lang: Language = None,
    interface: LiveInterface = "actions",
    dense: Annotated[bool, typer.Option("--dense", help="Reward each change in progress.")] = False,
    reward: Annotated[
        Literal["pass", "score"], typer.Option(help="Pay a pass, or the graded score.")
    ] = "pass",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: a free one.")] = 0,
) -> None:
    """Serve tasks to OpenEnv's clients, until interrupted."""
    from practonaut.gym.episodes import EpisodeSettings
    from practonaut.gym.openenv import serve

    serve(
        EpisodeSettings(task, language=lang, interface=interface, dense=dense, reward=reward),
        port,
        on_ready=say,
    )
