"""A real HTTP server on loopback, whose replies a test decides."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    closing: threading.Event

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Server:
    url: str
    requests: list


def late(request):
    """A reply that comes only when the server closes, so any time limit is met first."""
    request.closing.wait()
    return Reply()


@contextmanager
def serve(answer):
    """`answer` maps a Request to a Reply. A body that is not bytes or text is sent as JSON."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Request(self.command, self.path, self.headers, sent, closing)
            requests.append(request)
            reply = answer(request)
            body, kind = reply.body, "text/plain; charset=utf-8"
            if not isinstance(body, str | bytes):
                body, kind = json.dumps(body), "application/json"
            data = body.encode() if isinstance(body, str) else body
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in {"Content-Type": kind, "Content-Length": len(data), **reply.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

        do_GET = do_POST = do_PUT = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Server(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            closing.set()
            server.shutdown()
