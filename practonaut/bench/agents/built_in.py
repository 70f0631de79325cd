"""The scripted agents. They reach their session as any agent does: over MCP, with its token."""

import random
from collections.abc import Callable
from contextlib import closing, suppress

from practonaut.base.errors import PractonautError, Refusal
from practonaut.bench.agents import AgentResult, Interrupted, RunContext
from practonaut.bench.agents.mcp_client import McpClient
from practonaut.client.replies import observation_json
from practonaut.kinds import WEB, kind_of
from practonaut.report.format import Isolation
from practonaut.v1.host_pb2 import PIXELS, URL
from practonaut.validation.scratch import scratch_session

_RANDOM_MOVES = 10


def _oracle(context: RunContext, connect: Callable[[], McpClient]) -> None:
    instance = context.instance
    owner = context.owner
    oracle = instance.required_oracle()
    reference = oracle.reference
    if context.document_file:
        with scratch_session(owner, instance.world, reference) as client:
            context.document_file.write_bytes(owner.export(client.id).data)
        return
    with closing(connect()) as mcp:
        agents = kind_of(instance.world.app).agents
        if context.session.settings.interface == URL:
            with WEB.agents.visiting(context.session.app_url) as visit:
                for move in reference:
                    visit.act(move.name, move.params)
        elif context.session.settings.interface == PIXELS:
            mcp.call("observe")
            agents.play_on_pixels(reference, instance.world, context.session.id, mcp.call, owner)
        else:
            agents.play_on_actions(reference, instance.world, context.session.id, mcp.call, owner)
        mcp.call("finish", **oracle.model_dump(include={"answer"}, exclude_none=True))


def _random(context: RunContext, connect: Callable[[], McpClient]) -> None:
    world = context.instance.world
    owner = context.owner
    kind = kind_of(world.app)
    rng = random.Random(f"{context.instance.hash} {context.repeat}")
    if context.document_file:
        with scratch_session(owner, world) as client:
            for _ in range(_RANDOM_MOVES):
                with suppress(Refusal):
                    observation = observation_json(client.observe(), kind.tools)
                    client.act(**kind.agents.random_action(world.app, observation, rng))
            context.document_file.write_bytes(owner.export(client.id).data)
        return
    if context.session.settings.interface == URL:
        with WEB.agents.visiting(context.session.app_url) as visit:
            for _ in range(rng.randint(1, _RANDOM_MOVES)):
                with suppress(Refusal):
                    visit.act(**kind.agents.random_action(world.app, visit.observe(), rng))
        return
    with closing(connect()) as mcp:
        for _ in range(rng.randint(1, _RANDOM_MOVES)):
            with suppress(Refusal):
                observation = mcp.call("observe")
                if context.session.settings.interface == PIXELS:
                    tool, arguments = kind.agents.random_input(rng)
                    mcp.call(tool, **arguments)
                else:
                    mcp.call("act", **kind.agents.random_action(world.app, observation, rng))
        mcp.call("finish")


def _nop(context: RunContext, connect: Callable[[], McpClient]) -> None:
    if not context.document_file:
        with closing(connect()) as mcp:
            mcp.call("finish")


SCRIPTS = {"oracle": _oracle, "random": _random, "nop": _nop}


class BuiltIn:
    """An `Agent` that is one of the `SCRIPTS`."""

    isolation: Isolation = "built-in"

    def __init__(self, name: str) -> None:
        self.withheld: list[str] = []
        self.versions: dict[str, str] = {}
        self._name = name

    def check_cost_cap(self) -> None:
        """A script costs nothing."""

    def run(self, context: RunContext) -> AgentResult:
        try:
            SCRIPTS[self._name](context, lambda: McpClient(context, self._name))
        except Refusal as refusal:
            return AgentResult("agent_failed", f"The script was refused: {refusal}")
        except (Interrupted, PractonautError):
            raise
        except Exception as error:
            # A fault in a script ends its own run, and the bench goes on.
            return AgentResult("agent_failed", f"The script failed: {error!r}")
        return AgentResult()
