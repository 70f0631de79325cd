"""Makes a run's transcript from the gateway's log and from what the agent said."""

import json
import mimetypes
from base64 import b64decode
from collections.abc import Mapping, Sequence
from typing import Any

from practonaut.bench.agents import AgentResult
from practonaut.bench.secrecy import scrubbed_json
from practonaut.client.briefs import brief
from practonaut.client.toolset import tools_for
from practonaut.report.folder import TRANSCRIPT, digest
from practonaut.report.format import Setup
from practonaut.report.transcript import ToolCall, ToolDescription, Transcript, Turn
from practonaut.runtime.exchange_log import Exchanges
from practonaut.v1.host_pb2 import SessionInfo
from practonaut.v1.world_pb2 import World

# Parsers of JSON refuse what is nested much deeper.
_DEEPEST_ARGUMENTS = 64


def transcript_files(
    world: World,
    session: SessionInfo,
    setup: Setup,
    result: AgentResult,
    exchanges: Exchanges,
    *,
    stored: Mapping[str, bytes],
) -> dict[str, bytes]:
    """`transcript.json`, and those of its pictures that are not among the `stored` files."""
    pictures = _Pictures(stored)
    answered = [_answered(exchange, pictures) for exchange in exchanges.calls]
    turns = merged(result.turns, answered)
    if not turns:
        return {}
    options = setup.model_options
    transcript = Transcript(
        format=1,
        turns=[turn.model_copy(update={"calls": [*map(_storable, turn.calls)]}) for turn in turns],
        system_prompt=options.system_prompt if options else "",
        prompt=result.prompt or brief(world.app, world.prompt),
        tools=[
            ToolDescription.of(tool)
            for tool in tools_for(world.app, session.settings.interface).values()
            if not options or options.offers(tool.name)
        ],
        server=result.server,
        is_cut=exchanges.is_cut,
    )
    fields = scrubbed_json(transcript.model_dump(exclude_defaults=True), session.agent_token)
    text = json.dumps(fields, ensure_ascii=False, indent=1)
    return {TRANSCRIPT: text.encode(errors="replace")} | pictures.new_files


def merged(said: Sequence[Turn], answered: Sequence[ToolCall]) -> list[Turn]:
    """The agent's turns, with each call as the gateway saw it.

    A call that the agent did not tell of gets a turn of its own, in its place in the order.
    """
    unclaimed = dict(enumerate(answered))
    turns = []
    for turn in said:
        calls = []
        places = []
        for call in turn.calls:
            place = next((at for at, one in unclaimed.items() if _is_same(call, one)), None)
            if place is None:
                calls.append(call)
            else:
                calls.append(unclaimed.pop(place))
                places.append(place)
        # Words without a call end a run, so they come after all the calls that are left.
        before = len(answered) if turn is said[-1] and not calls else min(places, default=0)
        turns += [Turn(calls=[unclaimed.pop(at)]) for at in list(unclaimed) if at < before]
        turns.append(turn.model_copy(update={"calls": calls}))
    return turns + [Turn(calls=[call]) for call in unclaimed.values()]


def _is_same(told: ToolCall, seen: ToolCall) -> bool:
    """A call that is told with its reply was answered by the agent's own program."""
    same_arguments = (told.arguments or {}) == (seen.arguments or {})
    return told.reply is None and told.name == seen.name and same_arguments


class _Pictures:
    """Gives each picture a file, and equal pictures the same one."""

    def __init__(self, stored: Mapping[str, bytes]) -> None:
        self.new_files: dict[str, bytes] = {}
        self._names = {digest(data): name for name, data in reversed(list(stored.items()))}

    def name_of(self, image: dict[str, str]) -> str:
        data = b64decode(image["data"])
        if (key := digest(data)) not in self._names:
            extension = mimetypes.guess_extension(image["mimeType"]) or ""
            self._names[key] = f"pictures/{len(self.new_files) + 1:04}{extension}"
            self.new_files[self._names[key]] = data
        return self._names[key]


def _answered(exchange: dict[str, Any], pictures: _Pictures) -> ToolCall:
    texts = [part["text"] for part in exchange["content"] if part["type"] == "text"]
    images = [part for part in exchange["content"] if part["type"] == "image"]
    return ToolCall(
        name=exchange["name"],
        arguments=exchange["arguments"],
        reply="\n".join(texts) if texts else None,
        is_error=exchange["is_error"],
        picture=pictures.name_of(images[0]) if images else None,
        time=exchange["time"],
    )


def _storable(call: ToolCall) -> ToolCall:
    if _nests_within(call.arguments, _DEEPEST_ARGUMENTS):
        return call
    return call.model_copy(update={"arguments": json.dumps(call.arguments)})


def _nests_within(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_nests_within(one, levels - 1) for one in inner)
