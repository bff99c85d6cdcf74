"""Anthropic's Messages API on loopback."""

import json

from tests.fakes.service import fake
from tests.loopback import Reply

KEY = "sk-ant-test-0123456789"
ERRORS = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error"}


def message(answer, *, stop_reason="end_turn", model="claude-sonnet-5-6", found=(), fetched=(), **usage):
    """A reply whose text is `answer` (as JSON, unless it is text), after a search that `found` these addresses."""
    blocks = [*(_search(found) if found else ()), *(block for url in fetched for block in _fetch(url))]
    blocks.append({"type": "text", "text": answer if isinstance(answer, str) else json.dumps(answer)})
    tools = {"web_search_requests": int(bool(found)), "web_fetch_requests": len(fetched)}
    usage = {"input_tokens": 1000, "output_tokens": 100, "server_tool_use": tools} | usage
    head = {"id": "msg_01", "type": "message", "role": "assistant", "model": model}
    return Reply(head | {"content": blocks, "stop_reason": stop_reason, "stop_sequence": None, "usage": usage})


def error(status, said="Try again later.", retry_after=0):
    body = {"type": "error", "error": {"type": ERRORS.get(status, "api_error"), "message": said}}
    return Reply(body, status, {"retry-after": retry_after})


def data(request):
    """What the prompt gave as data."""
    return json.loads(request.json["messages"][0]["content"].partition("<data>")[2].partition("</data>")[0])


def claude(*replies):
    """Each reply is a Reply, a dict for `message`, or a function of the Request giving either. The last repeats."""

    def refuse(request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return error(401, "Invalid key.")
        if request.path != "/v1/messages" or not {"model", "max_tokens", "messages"} <= request.json.keys():
            return error(400, "Not a Messages request.")
        return None

    return fake("anthropic", KEY, refuse, replies, message)


def _search(urls):
    hits = [{"type": "web_search_result", "url": url, "title": "A page", "encrypted_content": "x"} for url in urls]
    yield {"type": "text", "text": "Let me look that up."}
    yield {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "changelog"}}
    yield {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": hits}


def _fetch(url):
    page = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "A page."}}
    result = {"type": "web_fetch_result", "url": url, "content": page}
    yield {"type": "server_tool_use", "id": "srvtoolu_2", "name": "web_fetch", "input": {"url": url}}
    yield {"type": "web_fetch_tool_result", "tool_use_id": "srvtoolu_2", "content": result}
