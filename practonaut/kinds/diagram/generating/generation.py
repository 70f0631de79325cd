"""Tests candidates in the real app, and saves the valid ones until there are enough."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from practonaut.base.errors import Unavailable
from practonaut.client.owner import Owner
from practonaut.kinds.diagram.generating.candidates import Candidate, candidates
from practonaut.kinds.diagram.generating.saving import OutputFolder
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.runtime.browser import HOW_TO_GET_ONE
from practonaut.v1.history_pb2 import REAL_ENGINE
from practonaut.validation.self_checks import problems_of

_TASKS_AT_A_TIME = 4
_BATCH = 32
# A drawing on which so many candidates in a row fail is given up.
_MOST_FAILURES = 50
_LONGEST_STEM = 32
_HASH_DIGITS = 10


@dataclass(frozen=True)
class Options:
    """What the user chooses."""

    file_name: str
    count: int
    seed: int = 0
    most_edits: int = 5
    # The task's own. It has the others as translations.
    language: str = "en"
    hide_conditions: bool = True


class Outcome(NamedTuple):
    """What became of one candidate. A "present" one was in the folder already."""

    status: Literal["saved", "present", "dropped"]
    name: str
    prompt: str
    # Why it was dropped.
    problems: list[str]


def generate(
    app: str, document: bytes, folder: Path, options: Options, owner: Owner
) -> Iterator[Outcome]:
    """Ends when `count` tasks are saved or present, or when the drawing yields no more."""
    if owner.mode != REAL_ENGINE:
        raise Unavailable(
            f"Tasks are tested in the real app, which needs a browser. {HOW_TO_GET_ONE}"
        )
    tasks = OutputFolder(folder, app)
    stem = re.sub(r"\W+", "-", options.file_name.partition(".")[0][:_LONGEST_STEM]).strip("-")
    drawing_hash = sha256(document).digest()

    def outcome_of(candidate: Candidate) -> Outcome:
        digest = sha256(drawing_hash + candidate.signature.encode()).hexdigest()
        name = f"{stem or app}-{digest[:_HASH_DIGITS]}"
        prompt = candidate.wordings[options.language].prompt
        if tasks.has_task(name):
            return Outcome("present", name, prompt, [])
        if tasks.is_taken(name):
            return Outcome("dropped", name, prompt, [f"{folder / name} exists, and is no task."])
        instance = candidate.instance(app, document, options.language)
        if problems := list(problems_of(instance, owner)):
            return Outcome("dropped", name, prompt, problems)
        if options.hide_conditions:
            instance.world.hide_conditions = True
            instance.world.budget.checks = 0
        others = {key: one for key, one in candidate.wordings.items() if key != options.language}
        tasks.add(name, instance, others)
        return Outcome("saved", name, prompt, [])

    offered = candidates(Survey(app, document), options.seed, options.most_edits)
    missing = options.count
    failures = 0
    with ThreadPoolExecutor(_TASKS_AT_A_TIME) as threads:
        # No more are tried than are missing, so the result does not depend on which finish first.
        while failures < _MOST_FAILURES and (batch := [*islice(offered, min(missing, _BATCH))]):
            for outcome in threads.map(outcome_of, batch):
                if outcome.status == "dropped":
                    failures += 1
                else:
                    failures = 0
                    missing -= 1
                yield outcome
