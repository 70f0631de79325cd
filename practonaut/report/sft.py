"""Passing runs as conversations for supervised fine-tuning, in the form that TRL loads."""

import json
import mimetypes
from base64 import b64encode
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.report.folder import TRANSCRIPT, BenchFolder
from practonaut.report.format import Report, Run
from practonaut.report.transcript import ToolCall, Transcript, Turn

Message = dict[str, Any]


def dataset(report: Report, folder: BenchFolder) -> str:
    """JSON Lines, with a conversation for each passing run."""
    interface = report.setup.interface
    if interface not in ("actions", "pixels"):
        raise BadInput(
            f"On the {interface} interface an agent works with tools of its own, whose calls are "
            "not recorded. --sft needs a bench on actions or pixels."
        )
    passed = [run for run in report.runs if run.passed]
    if not passed:
        raise BadInput("No run passed, so --sft has nothing to write.")
    transcripts = ((run, folder.transcript(run)) for run in passed if TRANSCRIPT in run.files)
    lines = [
        json.dumps(_example(run, transcript, report, folder), ensure_ascii=False) + "\n"
        for run, transcript in transcripts
        if not transcript.is_cut
    ]
    if not lines:
        raise BadInput("No passing run has a whole transcript. Version 0.1.0 kept none.")
    return "".join(lines)


def _example(
    run: Run, transcript: Transcript, report: Report, folder: BenchFolder
) -> dict[str, Any]:
    messages: list[Message] = [{"role": "user", "content": transcript.prompt}]
    if transcript.system_prompt:
        messages.insert(0, {"role": "system", "content": transcript.system_prompt})
    # A text model must be able to load a bench on actions, even if some run took a look.
    has_pictures = report.setup.interface == "pixels"
    pictures: list[str] = []
    for turn in transcript.turns:
        calls = [call for call in turn.calls if _is_well_formed(call)]
        if calls or turn.text:
            messages.append(_assistant_message(turn, calls))
        for call in calls:
            content: Any = call.reply
            if has_pictures and call.picture:
                content = [{"type": "text", "text": call.reply}, {"type": "image"}]
                pictures.append(_data_url(call.picture, folder.file(run, call.picture)))
            messages.append({"role": "tool", "name": call.name, "content": content})
    # The seal knows such a file, which holds answers, by its first key.
    example = {
        "practonaut_run": f"{report.id}/{run.folder}",
        "task": run.task,
        "seed": run.seed,
        "score": run.score,
        "messages": messages,
        "tools": [tool.as_openai_function() for tool in transcript.tools],
    }
    return example | {"images": pictures} if has_pictures else example


def _is_well_formed(call: ToolCall) -> bool:
    """A chat template can show only a call with an object of arguments, and with its reply."""
    return call.reply is not None and isinstance(call.arguments, dict | None)


def _assistant_message(turn: Turn, calls: list[ToolCall]) -> Message:
    message: Message = {"role": "assistant", "content": turn.text}
    if turn.reasoning:
        message["reasoning_content"] = turn.reasoning
    if calls:
        message["tool_calls"] = [
            {"type": "function", "function": {"name": call.name, "arguments": call.arguments or {}}}
            for call in calls
        ]
    return message


def _data_url(name: str, data: bytes) -> str:
    return f"data:{mimetypes.guess_type(name)[0]};base64,{b64encode(data).decode()}"
