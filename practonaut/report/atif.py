"""A run as a trajectory in Harbor's ATIF. It holds the tool calls, and not the model's words."""

from datetime import UTC, datetime
from typing import Any

import orjson

from practonaut.report.folder import BenchFolder
from practonaut.report.format import Report, Run
from practonaut.v1.host_pb2 import Call


def trajectory(run: Run, report: Report, folder: BenchFolder) -> dict[str, Any]:
    prompt = {"step_id": 1, "source": "user", "message": folder.instance(run.instance).world.prompt}
    steps = [prompt, *(_step(number, call) for number, call in enumerate(folder.calls(run), 2))]
    agent = {"name": report.agent_name, "version": "unknown", "model_name": report.setup.model}
    return {
        "schema_version": "ATIF-v1.4",
        "session_id": f"{report.id}/{run.folder}",
        "agent": agent,
        "steps": steps,
        "final_metrics": {
            "total_prompt_tokens": run.usage.input_tokens,
            "total_completion_tokens": run.usage.output_tokens,
            "total_cost_usd": run.usage.cost,
            "total_steps": len(steps),
        },
        "extra": run.model_dump(include={"task", "seed", "repeat", "status", "passed", "verdict"}),
    }


def _step(number: int, call: Call) -> dict[str, Any]:
    id = f"call-{number - 1}"
    result = f"{call.code}: {call.message}" if call.code else f"ok, revision {call.revision}"
    asked = {
        "tool_call_id": id,
        "function_name": call.tool,
        "arguments": orjson.loads(call.arguments),
    }
    return {
        "step_id": number,
        "timestamp": datetime.fromtimestamp(call.time / 1000, UTC).isoformat(),
        "source": "agent",
        "message": "",
        "tool_calls": [asked],
        "observation": {"results": [{"source_call_id": id, "content": result}]},
    }
