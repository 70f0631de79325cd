"""The `Agent` that puts a model to work."""

import asyncio
from contextlib import closing
from importlib.metadata import version

from practonaut.base.errors import BadInput
from practonaut.bench.agents import AgentResult, RunContext
from practonaut.bench.agents.mcp_client import McpClient
from practonaut.bench.agents.model.attempt import Attempt
from practonaut.bench.agents.model.endpoint import connect
from practonaut.bench.cost import has_price
from practonaut.report.format import Isolation, Setup
from practonaut.report.model_options import ModelOptions


class ModelAgent:
    """The model has the session's tools and nothing else, so it needs no sandbox."""

    isolation: Isolation = "tools-only"

    def __init__(self, setup: Setup) -> None:
        if not setup.model:
            raise BadInput("--agent model needs --model, such as anthropic:claude-sonnet-5-5.")
        if setup.interface not in ("actions", "pixels"):
            raise BadInput("--agent model has only our tools. Use --interface actions or pixels.")
        self._name = setup.model
        self._options = setup.model_options or ModelOptions()
        if setup.interface == "pixels" and not self._options.max_pictures:
            raise BadInput("On pixels the model must see the screen, so max_pictures cannot be 0.")
        self.withheld: list[str] = []
        self.versions = {"pydantic-ai": version("pydantic-ai-slim")}
        # A missing key or an unknown provider is found now, and not once in every run.
        self._model = connect(self._name, self._options)

    def check_cost_cap(self) -> None:
        is_listed = not self._options.base_url and has_price(
            self._model.model_name, self._model.system
        )
        if self._options.input_price is None and not is_listed:
            raise BadInput(
                f'--max-cost could not hold: "{self._name}" has no known price. '
                "Give the model options input_price and output_price."
            )

    def run(self, context: RunContext) -> AgentResult:
        with closing(McpClient(context, "model")) as mcp:
            # An HTTP client belongs to one event loop, and each run has its own.
            model = connect(self._name, self._options)
            return asyncio.run(Attempt(model, self._options, context, mcp).run())
