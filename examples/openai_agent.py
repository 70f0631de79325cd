"""A small agent for any OpenAI-compatible chat endpoint. It needs only Practonaut's environment.

export OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_MODEL=your-model
practonaut bench --agent 'python examples/openai_agent.py {mcp_url} {prompt} {usage_file}'
"""

import asyncio
import json
import os
import re
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from mcp import Client
from mcp_types import Implementation

MOST_TURNS = 40
MODEL_FAILED = 1
PROVIDER_FAILED = 75
# How endpoints word the errors that a model causes: a full context, or a malformed call.
BY_THE_MODEL = re.compile(
    r"context[ _](length|window|size)|prompt is too long|tool_use_failed|parsing tool call", re.I
)


def complete(messages, tools):
    body = {"model": os.environ["OPENAI_MODEL"], "messages": messages, "tools": tools}
    headers = {
        "Content-Type": "application/json",
        "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', '')}",
    }
    url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=120) as response:
        return json.load(response)


def exit_code_for(error):
    """A run that exits with 75 stays unscored, so that code is not for the model's own failures."""
    details = error.read().decode(errors="replace") if isinstance(error, HTTPError) else ""
    print(error, *details.split(), file=sys.stderr)
    return MODEL_FAILED if BY_THE_MODEL.search(details) else PROVIDER_FAILED


async def practise(url, prompt, usage_file):
    usage = {"model": os.environ["OPENAI_MODEL"], "input_tokens": 0, "output_tokens": 0, "turns": 0}
    messages = [{"role": "user", "content": prompt}]
    async with Client(url, client_info=Implementation(name="example-agent", version="1")) as client:
        tools = [
            {
                "type": "function",
                "function": {
                    "name": t.name,
                    "description": t.description,
                    "parameters": t.input_schema,
                },
            }
            for t in (await client.list_tools()).tools
        ]
        for _ in range(MOST_TURNS):
            try:
                answer = await asyncio.to_thread(complete, messages, tools)
            except OSError as error:
                return exit_code_for(error)
            usage["input_tokens"] += answer.get("usage", {}).get("prompt_tokens", 0)
            usage["output_tokens"] += answer.get("usage", {}).get("completion_tokens", 0)
            usage["turns"] += 1
            Path(usage_file).write_text(json.dumps(usage))
            messages.append(message := answer["choices"][0]["message"])
            if not message.get("tool_calls"):
                break
            for call in message["tool_calls"]:
                messages.append(
                    {
                        "role": "tool",
                        "tool_call_id": call["id"],
                        "content": await run(client, call["function"]),
                    }
                )
    return 0


async def run(client, function):
    try:
        arguments = dict(json.loads(function["arguments"] or "{}"))
    except (ValueError, TypeError):
        return "The arguments must be one JSON object."
    return (await client.call_tool(function["name"], arguments)).content[0].text


if __name__ == "__main__":
    sys.exit(asyncio.run(practise(*sys.argv[1:])))
