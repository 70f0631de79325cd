"""A scripted stand-in for a model's server. It solves `excalidraw/connect`, and is no model."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ARGUMENTS = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}


@contextmanager
def model_server(status=200):
    """Gives its address, and the list of the requests that it gets."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body)
            api = next((one for mark, one in APIS.items() if mark in self.path), None)
            answer = api(body) if api and status == 200 else {"error": {"message": "Not today."}}
            is_stream = isinstance(answer, list)
            events = (
                f"event: {one.get('type')}\n" * ("type" in one) + f"data: {json.dumps(one)}\n\n"
                for one in answer
            )
            self.send_response(status if api else 404)
            self.send_header(
                "Content-Type", "text/event-stream" if is_stream else "application/json"
            )
            self.end_headers()
            self.wfile.write(("".join(events) if is_stream else json.dumps(answer)).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def _has_acted(body):
    return "revision" in json.dumps({key: value for key, value in body.items() if key != "tools"})


def _chat(body):
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": "act", "arguments": json.dumps(ARGUMENTS)},
    }
    message = {"role": "assistant"} | (
        {"content": "Done."} if _has_acted(body) else {"tool_calls": [call]}
    )
    return {
        "choices": [{"message": message}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5},
    }


def _messages(body):
    acts = body.get("tools") and "tool_result" not in json.dumps(body["messages"])
    call = {"type": "tool_use", "id": "toolu_1", "name": "mcp__practonaut__act", "input": {}}
    delta = (
        {"type": "input_json_delta", "partial_json": json.dumps(ARGUMENTS)}
        if acts
        else {"type": "text_delta", "text": "Done."}
    )
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {
        "id": f"msg_{len(body['messages'])}",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": [],
        "usage": usage,
    }
    return [
        {"type": "message_start", "message": message},
        {
            "type": "content_block_start",
            "index": 0,
            "content_block": call if acts else {"type": "text", "text": ""},
        },
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if acts else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def _responses(body):
    item = {
        "type": "function_call",
        "call_id": "1",
        "namespace": "mcp__practonaut",
        "name": "act",
        "arguments": json.dumps(ARGUMENTS),
    }
    if "function_call_output" in json.dumps(body["input"]):
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "Done."}],
        }
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": usage}},
    ]


def _gemini(body):
    acts = "functionResponse" not in json.dumps(body["contents"])
    part = (
        {"functionCall": {"name": "mcp_practonaut_act", "args": ARGUMENTS}}
        if acts
        else {"text": "Done."}
    )
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    return [
        {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": usage,
        }
    ]


APIS = {
    "/chat/completions": _chat,
    "/v1/messages?": _messages,
    "/responses": _responses,
    ":streamGenerateContent": _gemini,
}
