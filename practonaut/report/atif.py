"""A run as a trajectory in Harbor's ATIF."""

from datetime import UTC, datetime
from typing import Any

import orjson

from practonaut.report.folder import TRANSCRIPT, BenchFolder
from practonaut.report.format import Report, Run
from practonaut.report.transcript import ToolCall, Transcript, Turn
from practonaut.v1.host_pb2 import Call

Step = dict[str, Any]


def trajectory(run: Run, report: Report, folder: BenchFolder) -> dict[str, Any]:
    transcript = folder.transcript(run) if TRANSCRIPT in run.files else _from_calls(run, folder)
    steps: list[Step] = [{"source": "user", "message": transcript.prompt}]
    if transcript.system_prompt:
        steps.insert(0, {"source": "system", "message": transcript.system_prompt})
    steps += [_step(number, turn) for number, turn in enumerate(transcript.turns, 1)]
    agent = {"name": report.agent_name, "version": "unknown", "model_name": report.setup.model}
    outcome = run.model_dump(include={"task", "seed", "repeat", "status", "passed", "verdict"})
    return {
        "schema_version": "ATIF-v1.4",
        "session_id": f"{report.id}/{run.folder}",
        "agent": agent,
        "steps": [{"step_id": number} | step for number, step in enumerate(steps, 1)],
        "final_metrics": {
            "total_prompt_tokens": run.usage.input_tokens,
            "total_completion_tokens": run.usage.output_tokens,
            "total_cost_usd": run.usage.cost,
            "total_steps": len(steps),
        },
        "extra": outcome | {"score": run.score},
    }


def _step(number: int, turn: Turn) -> Step:
    calls = {f"call-{number}-{place}": call for place, call in enumerate(turn.calls, 1)}
    step: Step = {"source": "agent", "message": turn.text}
    if time := next((call.time for call in turn.calls if call.time), None):
        step["timestamp"] = datetime.fromtimestamp(time / 1000, UTC).isoformat()
    if turn.model:
        step["model_name"] = turn.model
    if turn.reasoning:
        step["reasoning_content"] = turn.reasoning
    if turn.input_tokens is not None:
        tokens = {"prompt_tokens": turn.input_tokens, "completion_tokens": turn.output_tokens}
        step["metrics"] = tokens
    if calls:
        step["tool_calls"] = [
            {"tool_call_id": id, "function_name": call.name, "arguments": _as_object(call)}
            for id, call in calls.items()
        ]
        results = [{"source_call_id": id, "content": call.reply} for id, call in calls.items()]
        step["observation"] = {"results": results}
    if pictures := {id: call.picture for id, call in calls.items() if call.picture}:
        step["extra"] = {"pictures": pictures}
    return step


def _as_object(call: ToolCall) -> dict[str, Any]:
    """ATIF's arguments are always an object."""
    if isinstance(call.arguments, dict | None):
        return call.arguments or {}
    return {"sent": call.arguments}


def _from_calls(run: Run, folder: BenchFolder) -> Transcript:
    """For a run without a transcript, the host's log says what was asked and how it went."""
    turns = [Turn(calls=[_logged(call)]) for call in folder.calls(run)]
    prompt = folder.instance(run.instance).world.prompt
    return Transcript(format=1, turns=turns, prompt=prompt, tools=[])


def _logged(call: Call) -> ToolCall:
    outcome = f"{call.code}: {call.message}" if call.code else f"ok, revision {call.revision}"
    arguments = orjson.loads(call.arguments)
    return ToolCall(name=call.tool, arguments=arguments, reply=outcome, time=call.time)
