"""treg's company enrichment on loopback."""

from tests.fakes.service import fake
from tests.loopback import Reply

KEY = "treg-test-0123456789"


def enriched(output, micro=1900):
    raw = {"ceo": "The Founder", "email": "founder@example.com"}
    body = {"output": output, "raw": raw, "_treg": {"served_by": "one", "tried": ["one"], "charged_micro": micro}}
    return Reply(body, headers={"X-Treg-Cost-Micro": micro})


def treg(*replies):
    """Each reply is a Reply, a dict for `enriched`, or a function of the Request giving either. The last repeats."""

    def refuse(request):
        if request.headers.get("X-Treg-Token") != KEY:
            return Reply({"error": "unauthorized"}, 401)
        if request.path != "/call/treg.companies.enrich" or "domain" not in request.json:
            return Reply({"error": "bad_request"}, 400)
        return None

    return fake("treg", KEY, refuse, replies, enriched)
