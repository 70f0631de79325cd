"""Takes what an agent without our tools has left in a file: a document, or an answer."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from practonaut.base.errors import BadInput, Refusal
from practonaut.base.files import read_file
from practonaut.bench.agents import AgentResult, RunContext
from practonaut.kinds import kind_of
from practonaut.v1.host_pb2 import URL

_LONGEST_ANSWER = 2**16


def hand_in(context: RunContext, result: AgentResult) -> list[str]:
    """A file that is refused fails the agent. Gives notes on what the app does not show of it."""
    try:
        if context.document_file:
            return _submit(context, context.document_file)
        # Finishing for an agent whose provider failed would get its draft scored.
        if context.session.settings.interface == URL and result.status != "infra_error":
            _finish_with_answer(context)
    except (BadInput, Refusal) as error:
        if result.status == "completed":
            result.status = "agent_failed"
        file = context.document_file or context.answer_file
        result.cause += f" Its file was not taken: {str(error).replace(str(file), file.name)}"
    return []


def _submit(context: RunContext, file: Path) -> list[str]:
    world = context.instance.world
    _require_plain(file)
    document = kind_of(world.app).tasks.read_answer(world, read_file(file))
    context.owner.as_agent(context.session).submit(document)
    with suppress(BadInput):
        return list(context.owner.check_file(world, document).notes)
    return []


def _finish_with_answer(context: RunContext) -> None:
    file = context.answer_file
    if not os.path.lexists(file):
        return
    _require_plain(file)
    if answer := read_file(file, _LONGEST_ANSWER).decode("utf-8-sig", errors="replace").strip():
        context.owner.as_agent(context.session).finish(answer=answer)


def _require_plain(file: Path) -> None:
    """A sealed agent's link could lead to an answer outside the seal."""
    if file.parent.is_symlink() or (
        os.path.lexists(file) and not stat.S_ISREG(file.lstat().st_mode)
    ):
        raise BadInput("It is a link or a special file, which is not followed.")
