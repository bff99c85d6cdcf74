"""Read traces and alerts back from neatlogs. The place is saved after each page, so a stopped read goes on."""

import hashlib
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

import httpx
from filelock import FileLock

from models.context import Context, Endpoint
from models.errors import BadInput, ServiceFailed, Unreachable
from models.trace import Alert, Reading, Span
from pipelines import evidence
from pipelines.traces import formats, ingest
from pipelines.traces.ingest import Ingested, Window

PAGE = 50
PAUSES = (1, 4, 15)
OVERLAP = timedelta(hours=1)
"""A trace is listed under its start, and may arrive long after it."""
PATIENCE = timedelta(days=7)


class Refused(ServiceFailed):
    def __init__(self, status: int, path: str) -> None:
        super().__init__(f"neatlogs answered HTTP {status} for {path}; check NEATLOGS_HOST.")
        self.status = status


class Api:
    def __init__(self, client: httpx.Client) -> None:
        self._client = client

    def pages(self, path: str, name: str, cursor: str | None = None, **query: str) -> Iterator[tuple[Any, str | None]]:
        """Each page's items, and the cursor of the page after it."""
        seen = {cursor}
        while True:
            data = self._get(path, {**query, "limit": str(PAGE), **({"cursor": cursor} if cursor else {})})
            page = data.get("page") or {}
            cursor = page.get("nextCursor") if page.get("hasMore", True) else None
            if cursor and cursor in seen:
                raise ServiceFailed(f"neatlogs gave the same cursor twice for {path}, so the reading was stopped.")
            yield data[name], cursor
            if not cursor:
                return
            seen.add(cursor)

    def spans(self, trace: dict[str, Any]) -> list[Span] | None:
        """None while the trace is not ready."""
        try:
            pages = self.pages(f"traces/{quote(trace['traceId'], safe='')}/spans", "spans")
            return [formats.from_api(trace, span) for spans, _ in pages for span in spans]
        except Refused as error:
            if error.status in (404, 409):
                return None
            raise

    def _get(self, path: str, query: dict[str, str]) -> Any:
        for pause in (*PAUSES, None):
            try:
                reply = self._client.get(path, params=query)
            except httpx.HTTPError:
                raise Unreachable("neatlogs could not be reached; check the network and NEATLOGS_HOST.") from None
            if reply.status_code != 429 and reply.status_code < 500:
                break
            if pause is None:
                raise Unreachable(f"neatlogs is busy (HTTP {reply.status_code}); run it again to go on from here.")
            asked = reply.headers.get("retry-after", "")
            time.sleep(min(int(asked), 60) if asked.isdecimal() else pause)
        if reply.status_code != 200:
            raise Refused(reply.status_code, path)
        return reply.json()["data"]


def pull(context: Context, endpoint: Endpoint, window: Window, done: Ingested) -> None:
    """With a window, read that range and leave the saved place alone."""
    if not context.neatlogs_project:
        raise BadInput("NEATLOGS_TOKEN needs NEATLOGS_PROJECT_ID beside it.")
    base = f"{(endpoint.url or 'https://app.neatlogs.com').rstrip('/')}/api/v1/public/"
    headers = {"Authorization": f"Bearer {endpoint.key.get_secret_value()}", "x-project-id": context.neatlogs_project}
    project = hashlib.sha256(f"{base} {context.neatlogs_project}".encode()).hexdigest()[:12]
    try:
        with httpx.Client(base_url=base, headers=headers, timeout=60) as client:
            _Reader(context, Api(client), f"neatlogs-{project}", done).read(window)
    except Refused as error:
        if error.status not in (401, 403):
            raise
        raise ServiceFailed(
            f"neatlogs refused NEATLOGS_TOKEN (HTTP {error.status}); it takes a service account's token with the "
            "scope observability:read for NEATLOGS_PROJECT_ID, and not the ingest key."
        ) from None
    except (*formats.MALFORMED, httpx.InvalidURL):
        raise ServiceFailed("NEATLOGS_HOST did not answer as neatlogs' API does; check the address.") from None


class _Reader:
    def __init__(self, context: Context, api: Api, name: str, done: Ingested) -> None:
        self._context, self._api, self._done = context, api, done
        self._path = context.home / "traces" / name / "reading.json"
        self._now, self._place = datetime.now(UTC), Reading()

    def read(self, window: Window) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_name(".lock")):
            if self._path.exists():
                self._place = evidence.load(self._path, Reading)
            self._keep([{"traceId": name} for name in self._place.waiting])
            if window:
                for traces, _ in self._api.pages("traces", "traces", None, **_range(window)):
                    self._keep(traces)
            else:
                self._catch_up()
            self._alerts()
        if waiting := len(self._place.waiting):
            self._done.notes.append(f"Traces that are not ready, and will be asked for again: {waiting}.")

    def _catch_up(self) -> None:
        if self._place.cursor:
            try:
                self._list(self._place.window_end, self._place.cursor)
            except Refused as error:
                if error.status not in (400, 410, 422):  # an expired cursor only costs a second reading
                    raise
        self._list(self._now, None)

    def _list(self, end: datetime | None, cursor: str | None) -> None:
        window = Window(self._place.until - OVERLAP if self._place.until else None, end)
        for traces, following in self._api.pages("traces", "traces", cursor, **_range(window)):
            self._keep(traces)
            self._save(cursor=following, window_end=end, until=self._place.until if following else end)

    def _keep(self, traces: list[dict[str, Any]]) -> None:
        spans, waiting = list[Span](), dict(self._place.waiting)
        for trace in traces:
            name, state = trace["traceId"], trace.get("finalizationStatus") or "finalized"
            since = waiting.pop(name, self._now)
            if state == "finalized" and (found := self._api.spans(trace)) is not None:
                spans += found
                self._done.traces += 1
            elif state == "dlq" or self._now - since > PATIENCE:
                self._done.notes.append(f"neatlogs has lost the trace {name}.")
            else:
                waiting[name] = since
        ingest.store(self._context, spans, self._done)
        self._save(waiting=waiting)

    def _alerts(self) -> None:
        try:
            fired = [_alert(item) for items, _ in self._api.pages("alert-history", "alertHistory") for item in items]
        except (Refused, *formats.MALFORMED):
            self._done.notes.append("neatlogs did not give its alerts to this token, so only traces were read.")
            return
        self._done.alerts += len(fired)
        self._save(alerts=tuple({alert.id: alert for alert in (*self._place.alerts, *fired)}.values()))

    def _save(self, **fields: object) -> None:
        self._place = self._place.model_copy(update=fields)
        evidence.save(self._path, self._place)


def _range(window: Window) -> dict[str, str]:
    ends = {"from": window.start, "to": window.end}
    return {name: f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}Z" for name, moment in ends.items() if moment}


def _alert(item: dict[str, Any]) -> Alert:
    rule = str(item.get("ruleId") or item["ruleName"])
    named = {"id": str(item["id"]), "rule_id": rule, "rule": item.get("ruleName") or rule}
    return Alert.model_validate(item | named | {"fired": formats.moment(item["firedAt"])})
