"""Typed questions to TypeSafe's Jev, through the meter."""

import json
from collections.abc import Mapping
from typing import Any

import typesafe_sdk as sdk
from typesafe_sdk import Choice, Noul, Score, SystemOneResponse

from models.context import Endpoint
from models.errors import ServiceFailed
from pipelines.judges import prices, retries
from pipelines.judges.meter import Meter

__all__ = ["Choice", "Noul", "Score", "ask"]

SERVICE, MODEL = "typesafe", "jev-latest"
FRAMING_TOKENS = 500
TIMEOUT = 30

Questions = Mapping[str, Choice | Noul | Score]


def ask(
    endpoint: Endpoint, meter: Meter, purpose: str, state: str | Mapping[str, Any], questions: Questions
) -> SystemOneResponse:
    """The reply has an answer of the right type for each question, in `.choices`, `.nouls` or `.scores`."""
    once = sdk.RetryPolicy(max_retries=0)
    key = endpoint.key.get_secret_value()
    try:
        client = sdk.TypeSafeClient(api_key=key, base_url=endpoint.url, model=MODEL, retry=once, timeout=TIMEOUT)
    except sdk.TypeSafeError:
        raise ServiceFailed("Jev's key or address is malformed; check TYPESAFE_API_KEY and its base URL.") from None
    with client:
        return retries.patiently(lambda: _request(client, endpoint, meter, purpose, state, questions))


def _request(
    client: sdk.TypeSafeClient,
    endpoint: Endpoint,
    meter: Meter,
    purpose: str,
    state: str | Mapping[str, Any],
    questions: Questions,
) -> SystemOneResponse:
    # Whether the state is billed once or for each question is not published, so assume the dearer.
    stated = json.dumps(state, default=str)
    tokens = sum(prices.most_tokens(stated, asked.model_dump_json()) + FRAMING_TOKENS for asked in questions.values())
    with meter.call(SERVICE, purpose, prices.ceiling(MODEL, SERVICE, input_tokens=tokens), MODEL) as call:
        try:
            reply = client.system_one(state=state, questions=questions)
        except sdk.TypeSafeAPIError as error:
            raise retries.answered(call, "Jev", endpoint, error.status, error.headers, str(error.body)) from None
        except sdk.TypeSafeError as error:
            raise retries.dropped(call, "Jev", error) from None
        if (used := reply.usage.input_tokens) and used > 0:
            usd = prices.ceiling(MODEL, SERVICE, input_tokens=used)
            call.charge(usd, input_tokens=used, output_tokens=reply.usage.output_tokens or 0)
        if not all(_fits(asked, reply.answers.get(name)) for name, asked in questions.items()):
            raise ServiceFailed("Jev's reply does not answer the questions that it was asked.")
        return reply


def _fits(question: Choice | Noul | Score, answer: sdk.Answer | None) -> bool:
    if isinstance(question, Choice):
        return isinstance(answer, sdk.ChoiceAnswer) and answer.choice in question.criteria
    return answer is not None and answer.type == question.type
