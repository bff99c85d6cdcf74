"""neatlogs on loopback: its OTLP receiver, and the API that reads traces back."""

import gzip
from urllib.parse import parse_qsl, urlsplit

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.fakes.service import fake
from tests.loopback import Reply

KEY, TOKEN, PROJECT = "nl-key-0123456789", "nl-token-0123456789", "project-1"


def receiver(status=200):
    def refuse(request):
        return None if request.headers.get("x-api-key") == KEY else Reply(status=401)

    return fake("neatlogs", KEY, refuse, [Reply(status=status)], Reply)


def exports(service):
    """Each request as protobuf's own JSON."""
    return [MessageToDict(ExportTraceServiceRequest.FromString(gzip.decompress(r.body))) for r in service.requests]


def received(service):
    """The spans that arrived, with their attributes as a dict."""
    groups = (group for export in exports(service) for part in export["resourceSpans"] for group in part["scopeSpans"])
    return [
        span | {"attributes": {pair["key"]: next(iter(pair["value"].values())) for pair in span.get("attributes", ())}}
        for group in groups
        for span in group["spans"]
    ]


def api(traces, alerts=(), trouble=lambda path, query: None):
    """Each trace is a dict with `traceId`, `createdAt` and `spans`. A page holds two items."""

    def refuse(request):
        if (request.headers.get("Authorization"), request.headers.get("x-project-id")) != (f"Bearer {TOKEN}", PROJECT):
            return Reply(status=401)
        return None

    def answer(request):
        address = urlsplit(request.path)
        path, query = address.path.removeprefix("/api/v1/public/"), dict(parse_qsl(address.query))
        if reply := trouble(path, query):
            return reply
        if path == "traces":
            name, items = (
                "traces",
                [t for t in traces if query.get("from", "") <= t["createdAt"] < query.get("to", "9")],
            )
        elif path == "alert-history":
            name, items = "alertHistory", list(alerts)
        else:
            name, items = "spans", next(t["spans"] for t in traces if path == f"traces/{t['traceId']}/spans")
        start = int(query.get("cursor", 0))
        more = start + 2 < len(items)
        return {
            "data": {name: items[start : start + 2], "page": {"hasMore": more, "nextCursor": str(start + 2) * more}}
        }

    return fake("neatlogs_api", TOKEN, refuse, [answer], Reply)


def reading(service, context):
    return service.into(context).model_copy(update={"neatlogs_project": PROJECT})
