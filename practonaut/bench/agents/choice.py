"""Which agent `--agent` means."""

from typing import Literal

from practonaut.bench.agents import Agent
from practonaut.bench.agents.built_in import SCRIPTS, BuiltIn
from practonaut.bench.agents.presets import PRESETS
from practonaut.bench.agents.template import Template
from practonaut.report.format import Setup


def agent_kind(agent: str) -> Literal["built-in", "preset", "template"]:
    if agent in SCRIPTS:
        return "built-in"
    return "preset" if agent in PRESETS else "template"


def agent_for(agent: str, setup: Setup) -> Agent:
    """`agent` is as it was typed. The setup has it without its secrets."""
    if agent in SCRIPTS:
        return BuiltIn(agent)
    return PRESETS[agent](setup) if agent in PRESETS else Template(agent, setup)
