"""The four model APIs that the agents speak: the least that each accepts as a streamed reply."""

import json

from real_agents.script import Say


def stream(path, reply, reply_id):
    """The server-sent events that carry this reply, in the API that is served at this path."""
    [events] = [api for part, api in _APIS.items() if part in path]
    return "".join(events(reply, reply_id)).encode()


def _data(**fields):
    return f"data: {json.dumps(fields)}\n\n"


def _named(name, **fields):
    return f"event: {name}\n{_data(type=name, **fields)}"


def _messages(reply, reply_id):
    if isinstance(reply, Say):
        block, reason = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": reply.text}
    else:
        block = {"type": "tool_use", "id": f"toolu_{reply_id}", "name": reply.name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{reply_id}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
    }
    yield _named("message_start", message=message | {"usage": usage})
    yield _named("content_block_start", index=0, content_block=block)
    yield _named("content_block_delta", index=0, delta=delta)
    yield _named("content_block_stop", index=0)
    yield _named("message_delta", delta={"stop_reason": reason}, usage=usage)
    yield _named("message_stop")


def _responses(reply, reply_id):
    if isinstance(reply, Say):
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": reply.text}],
        }
    else:
        item = {"type": "function_call", "call_id": f"call_{reply_id}", "name": reply.name}
        item |= {"arguments": json.dumps(reply.arguments), "namespace": reply.namespace}
    tokens = getattr(reply, "tokens", 1)
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    yield _named("response.created", response={"id": f"resp_{reply_id}"})
    yield _named("response.output_item.done", item=item)
    yield _named("response.completed", response={"id": f"resp_{reply_id}", "usage": usage})


def _chat(reply, reply_id):
    if isinstance(reply, Say):
        delta, reason = {"content": reply.text}, "stop"
    else:
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"call_{reply_id}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"chat_{reply_id}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    tokens = getattr(reply, "tokens", 1)
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    yield _data(**chunk, choices=[{"index": 0, "delta": {"role": "assistant"} | delta}])
    yield _data(**chunk, choices=[{"index": 0, "delta": {}, "finish_reason": reason}], usage=usage)
    yield "data: [DONE]\n\n"


def _gemini(reply, _reply_id):
    if isinstance(reply, Say):
        part = {"text": reply.text}
    else:
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    yield _data(
        candidates=[{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        usageMetadata={"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    )


_APIS = {
    "/v1/messages": _messages,
    "/v1/responses": _responses,
    "/v1/chat/completions": _chat,
    "enerateContent": _gemini,
}
