"""A scripted stand-in for a model's server, in four providers' formats. It is no model."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# A step of a script is a tool with its arguments, an HTTP status, a `Rejection`, or one of these
# words. It may also be a function that chooses the step, given the request.
DONE, SILENCE, OVERFLOW = "done", "silence", "overflow"
MALFORMED, OUT_OF_TOKENS, THINKING_ONLY = "malformed", "out of tokens", "thinking only"

# It solves `excalidraw/connect`.
CONNECT = "act", {"name": "connect", "params": {"from": "Request", "to": "Approve"}}
FINISH = "finish", {}
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50
REMARK = "I will call a tool."


@dataclass
class Rejection:
    status: int
    error: dict


@dataclass
class Says:
    """A message with no call, on chat completions."""

    text: str


@contextmanager
def model_server(*script, counts_tokens=True, usage_of=lambda _: {}):
    """Gives its address and the requests that it gets. The script's last step repeats.

    `usage_of` gives fields of an answer's usage, from the requests so far.
    """
    requests, steps, closing = [], list(script or (CONNECT, DONE)), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            api = next((one for mark, one in APIS.items() if path.endswith(mark)), None)
            if not api:
                return self.answer(404, _error(404))
            requests.append(body | {"authorization": self.headers["Authorization"]})
            step = steps.pop(0) if len(steps) > 1 else steps[0]
            if callable(step):
                step = step(body)
            if isinstance(step, Rejection):
                return self.answer(step.status, {"error": step.error})
            if step == SILENCE:
                return closing.wait()
            if isinstance(step, int):
                return self.answer(step, _error(step))
            answer = api(step, body)
            if "usage" in answer:
                answer["usage"] |= usage_of(requests)
            if not counts_tokens:
                _leave_out_usage(answer, api)
            return self.answer(400 if "error" in answer else 200, answer)

        def answer(self, status, answer):
            is_stream = isinstance(answer, list)
            self.send_response(status)
            self.send_header(
                "Content-Type", "text/event-stream" if is_stream else "application/json"
            )
            if status == 429:
                self.send_header("Retry-After", "1")
            self.end_headers()
            text = "".join(map(_event, answer)) if is_stream else json.dumps(answer)
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            closing.set()
            server.shutdown()


def _leave_out_usage(answer, api):
    if api is _messages:
        # Anthropic's protocol requires the field, so a server that cannot count says 0.
        answer["usage"] = {"input_tokens": 0, "output_tokens": 0}
    else:
        del answer["usage"]


def _event(data):
    if isinstance(data, str):
        return f"data: {data}\n\n"
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def _error(code, message="Not today.", **more):
    return {"error": {"code": code, "message": message, **more}}


def _as_text(arguments):
    """A script gives a text for arguments that are to be no JSON."""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _name_in(body, tool):
    """Agent CLIs put the server's name before a tool's."""
    names = (one.get("name", "") for one in body.get("tools", ()))
    return next((name for name in names if name.endswith(f"__{tool}")), tool)


def _chat(step, body):
    if step == OVERFLOW:
        return _error("context_length_exceeded", "This model's maximum context length is 9 tokens.")
    message = {"role": "assistant", "content": step.text if isinstance(step, Says) else "Done."}
    if isinstance(step, tuple):
        function = {"name": step[0], "arguments": _as_text(step[1])}
        call = {"id": f"call_{len(body['messages'])}", "type": "function", "function": function}
        message |= {"content": REMARK, "reasoning_content": "Hmm.", "tool_calls": [call]}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = INPUT_TOKENS + OUTPUT_TOKENS
    reason = "tool_calls" if isinstance(step, tuple) else "stop"
    if step == OUT_OF_TOKENS:
        reason = "length"
    choice = {"index": 0, "message": message, "finish_reason": reason}
    about = {"id": "c", "object": "chat.completion", "created": 1, "model": body["model"]}
    if body.get("stream"):
        chunk = {"index": 0, "delta": message, "finish_reason": reason}
        about["object"] = "chat.completion.chunk"
        return [about | {"choices": [chunk], "usage": usage}, "[DONE]"]
    return about | {"choices": [choice], "usage": usage}


def _messages(step, body):
    if step == OVERFLOW:
        words = "prompt is too long: 1000001 tokens > 1000000 maximum"
        return {"type": "error", "error": {"type": "invalid_request_error", "message": words}}
    number = len(body["messages"])
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    reason = {OUT_OF_TOKENS: "max_tokens", MALFORMED: "tool_use"}.get(str(step), "end_turn")
    if isinstance(step, tuple):
        name, reason = _name_in(body, step[0]), "tool_use"
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": _as_text(step[1])}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
    if not body.get("stream"):
        whole = block | ({"input": step[1]} if isinstance(step, tuple) else {"text": "Done."})
        ending = {"model": body["model"], "stop_reason": reason, "usage": usage}
        return message | {"content": [whole]} | ending
    return [
        {"type": "message_start", "message": message | {"model": body["model"], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(step, body):
    if step == OVERFLOW:
        failure = _error("context_length_exceeded", "Your input exceeds the context window.")
        return [{"type": "response.failed", "response": {"id": "r", **failure}}]
    if step == OUT_OF_TOKENS:
        details = {"incomplete_details": {"reason": "max_output_tokens"}}
        return [{"type": "response.incomplete", "response": {"id": "r", **details}}]
    words = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "role": "assistant", "content": words}
    if step != DONE:
        # The models of Codex's catalogue call tools from JavaScript.
        code = f"text(await tools.mcp__practonaut__{step[0]}({json.dumps(step[1])}))"
        call = f"call_{len(body['input'])}"
        item = {"type": "custom_tool_call", "call_id": call, "name": "exec", "input": code}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = INPUT_TOKENS + OUTPUT_TOKENS
    if not body.get("stream"):
        if step != DONE:
            function = {"name": step[0], "arguments": _as_text(step[1])}
            item = {"type": "function_call", "call_id": call, **function}
        about = {"id": "r", "object": "response", "created_at": 1, "model": body["model"]}
        return about | {"status": "completed", "output": [item | {"id": "i"}], "usage": usage}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": usage}},
    ]


def _gemini(step, body, prefix="mcp_practonaut_"):
    if step == OVERFLOW:
        words = "The input token count (1048577) exceeds the maximum number of tokens allowed (9)."
        return _error(400, words, status="INVALID_ARGUMENT")
    if isinstance(step, tuple):
        call = {"name": f"{prefix}{step[0]}", "args": step[1]}
        parts, reason = [{"functionCall": call}], "STOP"
    else:
        parts, reason = {
            DONE: ([{"text": "Done."}], "STOP"),
            MALFORMED: ([], "MALFORMED_FUNCTION_CALL"),
            OUT_OF_TOKENS: ([], "MAX_TOKENS"),
            THINKING_ONLY: ([{"text": "Let me see.", "thought": True}], "STOP"),
        }[step]
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    usage["totalTokenCount"] = INPUT_TOKENS + OUTPUT_TOKENS
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": reason}
    return [{"candidates": [candidate], "usageMetadata": usage}]


APIS = {
    "/chat/completions": _chat,
    "/v1/messages": _messages,
    "/responses": _responses,
    ":generateContent": lambda step, body: _gemini(step, body, prefix="")[0],
    ":streamGenerateContent": _gemini,
}
