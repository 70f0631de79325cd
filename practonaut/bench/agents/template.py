"""An agent that is the user's own command, with placeholders in it."""

import re
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from os.path import isdir, isfile
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from practonaut.base.errors import BadInput
from practonaut.base.files import expanded
from practonaut.base.jsonfiles import load
from practonaut.base.suggestions import did_you_mean
from practonaut.bench.agents import AgentResult
from practonaut.bench.agents.command import Command
from practonaut.bench.cost import Tokens
from practonaut.bench.seal.needs import INTERPRETERS, Needs, local_module
from practonaut.report.format import Setup, Usage

_PLACEHOLDER = re.compile(r"\{(mcp_config|mcp_url|prompt|board|app_url|answer_file|usage_file)\}")
# On each interface, an agent needs one of these to find its task.
_NEEDED = {
    "actions": {"mcp_config", "mcp_url"},
    "pixels": {"mcp_config", "mcp_url"},
    "file": {"board", "prompt"},
    "url": {"app_url", "prompt"},
}
# The placeholders that only one interface fills.
_ONLY_ON = {"board": "file", "app_url": "url", "answer_file": "url"}
_LARGEST_USAGE_FILE = 2**20
# Those of uv and npm that take a project's folder.
_FOLDER_OPTIONS = ("--project", "--directory", "--prefix")


class _UsageFile(Usage):
    model: str | None = None


class _FaultyUsageFile(_UsageFile):
    """What --max-cost needs, whatever else is in the file."""

    model_config = ConfigDict(extra="ignore")

    turns: Any = None


class _Cost(_FaultyUsageFile):
    input_tokens: Any = None
    output_tokens: Any = None
    model: Any = None


class Template(Command):
    """Runs the command of `--agent`, with the placeholders filled in for each run."""

    def __init__(self, template: str, setup: Setup) -> None:
        try:
            program, *rest = shlex.split(template)
        except ValueError as error:
            raise BadInput(f"--agent cannot be split into a command: {error}.") from None
        if not (found := shutil.which(expanded(program))):
            if isfile(program):
                raise BadInput(f"{program} cannot be run. Put its interpreter before it.")
            known = ("oracle", "random", "nop", "model", "claude-code", "codex", "gemini")
            raise BadInput(
                f'There is no agent or program "{program}".{did_you_mean(program, known)}'
            )
        self._words = [str(Path(found).absolute()), *_with_absolute_paths([program, *rest])]
        named = set(_PLACEHOLDER.findall(template))
        for name, interface in _ONLY_ON.items():
            if name in named and setup.interface != interface:
                raise BadInput(f"{{{name}}} needs --interface {interface}.")
        needed = _NEEDED[setup.interface]
        if not named & needed:
            options = " or ".join(f"{{{name}}}" for name in sorted(needed))
            raise BadInput(f"The agent could not find its task: put {options} into --agent.")
        self._model = setup.model
        super().__init__(Needs(self._words, also=INTERPRETERS), setup, unsealed="open")

    def arguments(self, values: Mapping[str, str], folder: Path) -> list[str]:
        # In one pass, so that a prompt which holds a placeholder stays as it is.
        return [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in self._words]

    def refine(self, result: AgentResult, folder: Path) -> None:
        file = folder / "usage.json"
        if not isfile(file) or file.is_symlink():
            return
        try:
            reported = load(file, _UsageFile, most_bytes=_LARGEST_USAGE_FILE)
        except BadInput as error:
            fault = str(error).replace(str(file), "{usage_file}")
            result.cause = f"{result.cause} Not all its usage was counted: {fault}".strip()
            reported = _salvaged(file)
        result.usage = Usage(**reported.model_dump(exclude={"model"}))
        if reported.input_tokens is not None and reported.output_tokens is not None:
            model = reported.model or self._model
            result.tokens = [
                Tokens(
                    model, reported.input_tokens, reported.output_tokens, requests=reported.turns
                )
            ]


def files_named_in(command: str) -> list[str]:
    """The arguments that name a file only from the current folder."""
    words = shlex.split(command)
    pairs = zip(words[1:], _with_absolute_paths(words), strict=True)
    named = [word for word, anchored in pairs if word != anchored]
    return [*named, str(module)] if (module := local_module(words)) else named


def _with_absolute_paths(command: list[str]) -> list[str]:
    """Its arguments. The agent starts in an empty folder, where a relative path names nothing."""
    return [
        str(Path(word).absolute()) if _is_path(word, before) else word
        for before, word in pairwise(command)
    ]


def _is_path(word: str, before: str) -> bool:
    if word.startswith("-"):
        return False
    return isfile(word) or (before in _FOLDER_OPTIONS and isdir(word))


def _salvaged(file: Path) -> _UsageFile:
    with suppress(BadInput):
        reported = load(file, _FaultyUsageFile, most_bytes=_LARGEST_USAGE_FILE)
        return reported.model_copy(update={"turns": None})
    with suppress(BadInput):
        return _UsageFile(cost=load(file, _Cost, most_bytes=_LARGEST_USAGE_FILE).cost)
    return _UsageFile()
