"""The fake provider's replies, as data that a scenario's own server plays back. The last one repeats."""

import json
from typing import Any

from pipelines.traces.sweep.catalog import App, Behaviour

Json = dict[str, Any]
PIECES = ('{"city": ', '"Oslo"}')
CITY = "".join(PIECES)
FRESH, READ, WRITTEN, OUTPUT = 11, 100, 20, 7
ERRORS = {400: "invalid_request_error", 429: "rate_limit_error", 500: "api_error"}


def replies(app: App, behaviour: Behaviour) -> list[Json]:
    failures = [_failure(status) for status in behaviour.first]
    if behaviour.status:
        return [*failures, _failure(behaviour.status)]
    whole, events, begun = {"anthropic": _anthropic, "openai": _openai}[app.api](app, behaviour)
    reply: Json = {"type": "application/json", "body": [json.dumps(whole)]}
    if app.streams:
        if behaviour.breaks:
            events = events[:begun] + [_error("overloaded_error")] * (behaviour.breaks == "error")
        reply = {"type": "text/event-stream", "body": [_event(app, event) for event in events]}
        if app.api == "openai" and not behaviour.breaks:
            reply["usage"] = _event(app, events[0] | {"choices": [], "usage": whole["usage"]})
            reply["body"].append("data: [DONE]\n\n")
    return [*failures, reply | ({"bytes_never_sent": 100} if behaviour.breaks == "drop" else {})]


def _error(kind: str) -> Json:
    return {"type": "error", "error": {"type": kind, "message": "The provider failed."}}


def _failure(status: int) -> Json:
    return {"status": status, "type": "application/json", "body": [json.dumps(_error(ERRORS[status]))]}


def _event(app: App, event: Json) -> str:
    return (f"event: {event['type']}\n" if app.api == "anthropic" else "") + f"data: {json.dumps(event)}\n\n"


def _anthropic(app: App, behaviour: Behaviour) -> tuple[Json, list[Json], int]:
    """The whole reply, its events, and how many of them hold the first piece of text."""
    cache = {"cache_read_input_tokens": READ, "cache_creation_input_tokens": WRITTEN}
    usage = {"input_tokens": FRESH, **(cache if behaviour.cached else {}), "output_tokens": OUTPUT}
    reason = "max_tokens" if behaviour.out_of_tokens else "tool_use" if app.tool else "end_turn"
    stop = {"stop_reason": reason, "stop_sequence": None}
    block: Json = {"type": "tool_use", "id": "toolu_1", "name": "weather"} if app.tool else {"type": "text"}
    empty: Json = {"input": {}} if app.tool else {"text": ""}
    full: Json = {"input": json.loads(CITY)} if app.tool else {"text": CITY}
    kind, key = ("input_json_delta", "partial_json") if app.tool else ("text_delta", "text")
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": app.model}
    opening = head | dict.fromkeys(stop) | {"content": [], "usage": usage | {"output_tokens": 1}}
    events: list[Json] = [
        {"type": "message_start", "message": opening},
        {"type": "content_block_start", "index": 0, "content_block": block | empty},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": kind, key: piece}} for piece in PIECES),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT}},
        {"type": "message_stop"},
    ]
    return head | stop | {"content": [block | full], "usage": usage}, events, 3


def _openai(app: App, behaviour: Behaviour) -> tuple[Json, list[Json], int]:
    read = FRESH + (READ + WRITTEN) * behaviour.cached
    usage = {"prompt_tokens": read, "completion_tokens": OUTPUT, "total_tokens": read + OUTPUT}
    details = {"prompt_tokens_details": {"cached_tokens": READ * behaviour.cached}}
    reason = "length" if behaviour.out_of_tokens else "tool_calls" if app.tool else "stop"
    call = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": CITY}}
    message = {"role": "assistant", **({"content": None, "tool_calls": [call]} if app.tool else {"content": CITY})}
    head = {"id": "chatcmpl-1", "created": 1, "model": app.model}
    deltas = [{"role": "assistant", "content": ""}, *({"content": piece} for piece in PIECES), {}]
    choices = [{"index": 0, "delta": delta, "finish_reason": None if delta else reason} for delta in deltas]
    answer = {"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage | details}
    chunks = [head | {"object": "chat.completion.chunk", "choices": [choice]} for choice in choices]
    return head | {"object": "chat.completion"} | answer, chunks, 2
