"""Span files as other tracers write them."""

from tests.records import NOON

MODEL = "claude-sonnet-5-6"
BUILTIN, OPENLLMETRY = "com.anthropic.sdk.python", "opentelemetry.instrumentation.anthropic"
OPENINFERENCE = "openinference.instrumentation.anthropic"
GEN_AI = {
    "gen_ai.request.model": MODEL,
    "gen_ai.usage.input_tokens": 131,
    "gen_ai.usage.output_tokens": 7,
    "gen_ai.usage.cache_read.input_tokens": 100,
}
VOCABULARIES = {
    BUILTIN: GEN_AI | {"gen_ai.usage.cache_write.input_tokens": 20},
    OPENLLMETRY: GEN_AI | {"gen_ai.usage.cache_creation.input_tokens": 20, "gen_ai.input.messages": "a private prompt"},
    OPENINFERENCE: {
        "llm.model_name": MODEL,
        "llm.token_count.prompt": 131,
        "llm.token_count.completion": 7,
        "llm.token_count.prompt_details.cache_read": 100,
        "llm.token_count.prompt_details.cache_write": 20,
        "input.value": "a private prompt",
    },
    "neatlogs": {
        "neatlogs.llm.model_name": MODEL,
        "neatlogs.llm.token_count.prompt": 11,
        "neatlogs.llm.token_count.completion": 7,
        "neatlogs.llm.token_count.cache_read": 100,
        "neatlogs.llm.token_count.cache_write": 20,
    },
}


def span(n, scope=BUILTIN, *, trace=1, parent=None, start=0.0, end=None, more=None, at=NOON, code=1):
    """One scope's group with one span, which starts `start` seconds after `at`."""
    attributes = VOCABULARIES.get(scope, {}) | (more or {})
    typed = {k: {"intValue": str(v)} if isinstance(v, int) else {"stringValue": v} for k, v in attributes.items()}
    began, ended = (round((at.timestamp() + seconds) * 1e6) * 1000 for seconds in (start, end or start + 1))
    written = {
        "traceId": trace if isinstance(trace, str) else f"{trace:032x}",
        "spanId": f"{n:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": "chat",
        "startTimeUnixNano": str(began),
        "endTimeUnixNano": ended,
        "status": {"code": code},
        "attributes": [{"key": key, "value": value} for key, value in typed.items()],
    }
    return {"scope": {"name": scope}, "spans": [written]}


def otlp(*groups):
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": list(groups)}]}
