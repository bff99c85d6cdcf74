"""Turn the differences between a traced run and the truth into leads."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from models.sweep import Lead, Result, Scenario, Truth, cell
from models.trace import Usage
from pipelines.traces import formats, normalise
from pipelines.traces.sweep.runner import Seen


def compare(scenario: Scenario, untraced: Seen, traced: Seen) -> Result:
    notes = tuple(f"It was kept from reaching {address}." for address in traced.refused)
    if traced.crash:
        return Result(scenario=scenario, settled=False, notes=(f"The traced run stopped: {traced.crash}", *notes))
    spans = ((span, normalise.usage(span)) for span in formats.spans(traced.spans) if span.kind == "LLM")
    calls = [(span.status, usage) for span, usage in spans if usage]
    leads = [*_of_the_app(untraced, traced), *_of_the_record(scenario.truth, calls)]
    return Result(
        scenario=scenario,
        recorded=", ".join(cell(status, use.stated_input_tokens, use.output_tokens) for status, use in calls)
        or "no span",
        leads=tuple(lead for lead in leads if lead.field in scenario.fields),
        notes=notes,
    )


def _lead(field: str, expected: Any, recorded: Any, symptom: str) -> Iterator[Lead]:
    if expected != recorded:
        yield Lead(field=field, expected=expected, recorded=recorded, symptom=symptom)


def _of_the_app(untraced: Seen, traced: Seen) -> Iterator[Lead]:
    asked = ([{"path": sent["path"], "body": sent["body"]} for sent in seen.requests] for seen in (untraced, traced))
    changed = list(_lead("request", *_first_difference(*asked), "changed_request"))
    yield from changed
    before, after = ({name for sent in seen.requests for name in sent["headers"]} for seen in (untraced, traced))
    for name in sorted(before ^ after) if after else ():
        yield from _lead("headers", name if name in before else None, name if name in after else None, "added_header")
    symptom = "changed_request" if changed else "changed_result"  # Another request is cause enough for another answer.
    yield from _lead("exception", untraced.exception, traced.exception, symptom)
    yield from _lead("result", *_first_difference(untraced.received, traced.received), symptom)


def _first_difference(expected: Any, recorded: Any) -> tuple[Any, Any]:
    """Both, cut down to the part in which they first differ."""
    if isinstance(expected, list) and isinstance(recorded, list):
        pairs = zip_longest(expected, recorded)
        return next((_first_difference(*pair) for pair in pairs if pair[0] != pair[1]), (None, None))
    if isinstance(expected, dict) and isinstance(recorded, dict):
        for name in expected | recorded:
            one, other = _first_difference(expected.get(name), recorded.get(name))
            if one != other:
                return {name: one}, {name: other}
        return None, None
    return expected, recorded


def _of_the_record(truth: Truth, calls: list[tuple[Any, Usage]]) -> Iterator[Lead]:
    yield from _lead("spans", truth.spans, len(calls), "extra_span" if calls else "no_span")
    for status, usage in calls[:1]:
        yield from _lead("status", truth.status, status, "hidden_failure" if status == "ok" else "false_failure")
        yield from _lead("model", truth.model, usage.model, "wrong_model")
        yield from _of_the_counts(truth, usage)


def _of_the_counts(truth: Truth, usage: Usage) -> Iterator[Lead]:
    """Where the app was given no count there is no truth: the tracer may have seen more of the stream."""
    read, written = usage.stated_input_tokens, usage.output_tokens
    if truth.input_tokens is not None:
        fresh = truth.input_tokens - (truth.cache_read_tokens or 0) - (truth.cache_write_tokens or 0)
        symptom = "no_tokens" if read is None else "cache_left_out" if read == fresh else "wrong_tokens"
        yield from _lead("input_tokens", truth.input_tokens, read, symptom)
    if truth.output_tokens is not None:
        symptom = "no_tokens" if written is None else "too_many" if written > truth.output_tokens else "wrong_tokens"
        yield from _lead("output_tokens", truth.output_tokens, written, symptom)
    for name in ("cache_read_tokens", "cache_write_tokens"):
        expected, recorded = getattr(truth, name), getattr(usage, name)
        if read is not None and expected is not None and (expected or recorded):
            yield from _lead(name, expected, recorded, "wrong_tokens" if recorded else "no_cache_counts")
