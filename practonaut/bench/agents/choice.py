"""Which agent `--agent` means."""

from typing import Literal

from practonaut.base.errors import BadInput
from practonaut.bench.agents import Agent
from practonaut.bench.agents.built_in import SCRIPTS, BuiltIn
from practonaut.bench.agents.presets import PRESETS
from practonaut.bench.agents.template import Template
from practonaut.report.format import Setup

_MODEL = "model"


def agent_kind(agent: str) -> Literal["built-in", "model", "preset", "template"]:
    if agent == _MODEL:
        return "model"
    if agent in SCRIPTS:
        return "built-in"
    return "preset" if agent in PRESETS else "template"


def agent_for(agent: str, setup: Setup) -> Agent:
    """`agent` is as it was typed. The setup has it without its secrets."""
    if agent == _MODEL:
        # Its libraries take a second to import.
        from practonaut.bench.agents.model.agent import ModelAgent

        return ModelAgent(setup)
    if setup.model_options:
        raise BadInput("--base-url, --system-prompt and --model-option are for --agent model.")
    if agent in SCRIPTS:
        return BuiltIn(agent)
    return PRESETS[agent](setup) if agent in PRESETS else Template(agent, setup)
