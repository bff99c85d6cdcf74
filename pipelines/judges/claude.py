"""One structured answer from Claude, through the meter."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, TypeVar

import anthropic
from anthropic.types import Message
from pydantic import BaseModel, ValidationError

from models.context import Endpoint
from models.errors import ServiceFailed, UnusableAnswer
from pipelines.judges import prices, retries
from pipelines.judges.meter import Call, Meter

T = TypeVar("T", bound=BaseModel)

SERVICE = "anthropic"
TIMEOUT = 180
FRAMING_TOKENS = 500
TOOL_TOKENS = 2000
# The API has no limit on the size of a search's results, so this one figure is an allowance and not a bound.
SEARCH_TOKENS = 10_000
FETCH_TOKENS = 4000
MAX_TURNS = 3


@dataclass(frozen=True)
class Web:
    """How often the model may use each web tool."""

    searches: int = 0
    fetches: int = 0

    @property
    def tools(self) -> list[dict[str, object]]:
        search = {"type": "web_search_20260318", "name": "web_search", "max_uses": self.searches}
        fetch = {"type": "web_fetch_20260318", "name": "web_fetch", "max_uses": self.fetches}
        tools = (search, fetch | {"max_content_tokens": FETCH_TOKENS})
        # Called directly, each use is one round, which is what the worst case counts.
        return [tool | {"allowed_callers": ["direct"]} for tool in tools if tool["max_uses"]]


NO_WEB = Web()


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    read: tuple[str, ...] = ()
    """The addresses that the web tools really returned."""


def as_data(**fields: object) -> str:
    """Outside text for a prompt. As JSON with its angle brackets escaped, it cannot close the tag around it."""
    text = json.dumps(fields, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return "<data>\n" + text.replace("<", "\\u003c") + "\n</data>"


def worst_case(
    model: str, system: str, prompt: str, schema: type[BaseModel], max_tokens: int, web: Web = NO_WEB
) -> Decimal:
    """After each use of a tool the model reads everything again, and may write `max_tokens` again."""
    context = prices.most_tokens(system, prompt, json.dumps(anthropic.transform_schema(schema))) + FRAMING_TOKENS
    context += TOOL_TOKENS if web.tools else 0
    read = context
    for result in [SEARCH_TOKENS] * web.searches + [FETCH_TOKENS] * web.fetches:
        context += max_tokens + result
        read += context
    written = max_tokens * (1 + web.searches + web.fetches)
    return prices.ceiling(model, SERVICE, input_tokens=read, output_tokens=written, web_searches=web.searches)


def ask(
    endpoint: Endpoint,
    meter: Meter,
    purpose: str,
    model: str,
    system: str,
    prompt: str,
    schema: type[T],
    *,
    max_tokens: int = 1024,
    web: Web = NO_WEB,
) -> Answer[T]:
    """Raises BudgetSpent before a request that may not fit, and ServiceFailed where no usable answer came."""
    request: dict[str, Any] = {
        "model": model,
        "max_tokens": max_tokens,
        "system": system,
        "messages": [{"role": "user", "content": prompt}],
        "output_config": {"format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)}},
        **({"tools": web.tools} if web.tools else {}),
    }
    key, read = endpoint.key.get_secret_value(), list[str]()

    def send() -> tuple[Message, T | None]:
        said = json.dumps(request["messages"][1:]) if request["messages"][1:] else ""
        with meter.call(
            SERVICE, purpose, worst_case(model, system, prompt + said, schema, max_tokens, web), model
        ) as call:
            reply = _create(client, endpoint, call, request)
            return reply, None if reply.stop_reason == "pause_turn" else _parse(reply, schema)

    with anthropic.Anthropic(
        api_key=key, base_url=endpoint.url, max_retries=0, timeout=TIMEOUT, open_telemetry=False
    ) as client:
        for _ in range(MAX_TURNS):
            reply, value = retries.patiently(send)
            read += _addresses(reply)
            if value is not None:
                return Answer(value, tuple(dict.fromkeys(read)))
            request["messages"].append({"role": "assistant", "content": reply.to_dict(mode="json")["content"]})
    raise ServiceFailed(f"Claude was still searching after {MAX_TURNS} turns, and gave no answer.")


def _create(client: anthropic.Anthropic, endpoint: Endpoint, call: Call, request: dict[str, Any]) -> Message:
    # Not `messages.parse`: on cut-off JSON it raises before the usage can be read.
    try:
        reply = client.messages.create(**request)
    except anthropic.APIStatusError as error:
        raise retries.answered(
            call, "Claude", endpoint, error.status_code, error.response.headers, error.message
        ) from None
    except anthropic.APIConnectionError as error:
        raise retries.dropped(call, "Claude", error) from None
    except ValueError:
        reply = None
    if not isinstance(reply, Message) or not isinstance(reply.content, list):
        raise ServiceFailed("Claude's address did not answer with a message; check ANTHROPIC_BASE_URL.")
    if reply.usage and reply.usage.output_tokens:
        _charge(call, reply, request["model"])
    return reply


def _charge(call: Call, reply: Message, asked: str) -> None:
    used = reply.usage
    cached, written = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
    tokens = {
        "input_tokens": (used.input_tokens or 0) + cached + written,
        "output_tokens": used.output_tokens,
        "cache_read_tokens": cached,
        "cache_write_tokens": written,
    }
    usage = tokens | {
        "cache_write_1h_tokens": (used.cache_creation and used.cache_creation.ephemeral_1h_input_tokens) or 0,
        "web_searches": (used.server_tool_use and used.server_tool_use.web_search_requests) or 0,
    }
    # A proxy may take an alias and answer with the real name, or the other way round.
    for model in filter(None, (reply.model, asked)):
        if (usd := prices.price(model, provider=SERVICE, at=None, **usage)) is not None:
            return call.charge(usd, estimated=False, model=model, **tokens)
    return call.charge(prices.ceiling(asked, SERVICE, **usage), estimated=True, **tokens)


def _parse(reply: Message, schema: type[T]) -> T:
    if reply.stop_reason != "end_turn":
        raise UnusableAnswer(f"Claude's answer was cut off or withheld ({reply.stop_reason}), so it was not used.")
    # The answer follows the last tool result, and citations may split it over several blocks.
    text = ""
    for block in reply.content:
        text = text + block.text if block.type == "text" else ""
    try:
        return schema.model_validate_json(text)
    except ValidationError:
        raise UnusableAnswer("Claude's answer was not the JSON that was asked for, so it was not used.") from None


def _addresses(reply: Message) -> list[str]:
    found: list[str] = []
    for block in reply.content:
        if block.type == "web_search_tool_result" and isinstance(block.content, list):
            found += [hit.url for hit in block.content]
        elif block.type == "web_fetch_tool_result" and block.content.type == "web_fetch_result":
            found.append(block.content.url)
    return found
