"""A model that follows a script and keeps every request. It speaks four makers' protocols."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8765  # always free, since every run has a network of its own
URL = f"http://127.0.0.1:{PORT}"


class ScriptedModel(ThreadingHTTPServer):
    """`scripts` maps a prompt to the tool calls that answer it, each a `name` and an `input`.

    A request follows the first script whose prompt it holds, so a subagent can have its own.
    A script that is text is the reply to every such request, whether or not it offers tools.
    """

    def __init__(self, scripts):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.scripts = scripts
        self.requests = {prompt: [] for prompt in scripts}
        self.replies = 0

    def next_call(self, request):
        """Text ends the turn. It also answers side requests, such as one for a title."""
        self.replies += 1
        text = json.dumps(request)
        has_tools = request.get("tools") or '"additional_tools"' in text
        for prompt, script in self.scripts.items():
            if prompt in text and (has_tools or isinstance(script, str)):
                self.requests[prompt].append(request)
                return script.pop(0) if script and isinstance(script, list) else script or "ok"
        return "ok"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((each for end, each in _PROTOCOLS.items() if path.endswith(end)), None)
        if not protocol:
            self.send_error(404)
            return
        call = self.server.next_call(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(call, f"step_{self.server.replies}_{id(self.server):x}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if protocol is _chat_completions:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


def _messages(call, id_):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": id_, "type": "message", "role": "assistant", "model": "mock", "content": []}
    if isinstance(call, dict):
        block = {"type": "tool_use", "id": f"toolu_{id_}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": call}
    stop = {"stop_reason": "tool_use" if isinstance(call, dict) else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(call, id_):
    if isinstance(call, str):
        text = {"type": "output_text", "text": call}
        item = {"type": "message", "role": "assistant", "content": [text]}
    elif isinstance(call["input"], str):
        item = call | {"type": "custom_tool_call", "call_id": id_}
    else:
        item = call | {"type": "function_call", "call_id": id_}
        item["arguments"] = json.dumps(item.pop("input"))
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": id_}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id_, "usage": usage}},
    ]


def _chat_completions(call, id_):
    delta = {"role": "assistant", "content": call}
    if isinstance(call, dict):
        function = {"name": call["name"], "arguments": json.dumps(call["input"])}
        tool_call = {"index": 0, "id": id_, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
    chunk = {"id": id_, "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    finish = "tool_calls" if isinstance(call, dict) else "stop"
    return [
        chunk | {"choices": [{"index": 0, "delta": delta}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
    ]


def _generate_content(call, _):
    part = {"text": call}
    if isinstance(call, dict):
        part = {"functionCall": {"name": call["name"], "args": call["input"]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


_PROTOCOLS = {
    "/v1/messages": _messages,
    "/v1/responses": _responses,
    "/v1/chat/completions": _chat_completions,
    ":streamGenerateContent": _generate_content,
}
