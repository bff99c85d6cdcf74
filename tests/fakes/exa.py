"""Exa's search API on loopback."""

from tests.fakes.service import fake
from tests.loopback import Reply

KEY = "exa-test-0123456789"


def page(url, text=None):
    return {"id": url, "url": url, "title": "Quickstart", "text": text}


def company(url, name, staff):
    known = {"name": name, "foundedYear": 2019, "workforce": {"total": staff}, "headquarters": {"city": "Oslo"}}
    return page(url) | {"entities": [{"id": url, "type": "company", "version": 1, "properties": known}]}


def results(found):
    return Reply({"requestId": "r", "results": found, "costDollars": {"total": 0.007}})


def exa(*replies):
    """Each reply is a Reply, a list for `results`, or a function of the Request giving either. The last repeats."""

    def refuse(request):
        if request.headers.get("x-api-key") != KEY:
            return Reply({"error": "Invalid API key"}, 401)
        if request.path != "/search" or "query" not in request.json:
            return Reply({"error": "Invalid request"}, 400)
        return None

    return fake("exa", KEY, refuse, replies, results)
