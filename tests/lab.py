"""A network namespace with no way out, in which one server answers on every kind of address."""

import ctypes
import os
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.engines import SEARCH_PATH

CLONE_NEWNET = 0x40000000
PRIVATE, PRIVATE6 = "10.77.0.9", "fd77::9"
PUBLIC, PUBLIC6 = "198.51.100.200", "2001:db8:1::9"
# The lab's own interface, with addresses that are in no private range.
OWN, OWN6 = "198.51.100.7", "2001:db8:2::7"
LAYOUT = f"""link set lo up
address add {OWN}/32 dev lo
address add {OWN6}/128 dev lo nodad
route add local {PRIVATE}/32 dev lo
route add local {PUBLIC}/32 dev lo
route add local {PRIVATE6}/128 dev lo
route add local {PUBLIC6}/128 dev lo
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, _, elsewhere = self.path.partition("/to/")
        self.send_response(302 if elsewhere else 200)
        self.send_header("Location", unquote(elsewhere))
        self.end_headers()
        self.wfile.write(b"reached")

    def log_message(self, *_):
        pass


class EveryAddress(ThreadingHTTPServer):
    address_family = socket.AF_INET6

    def server_bind(self):
        self.socket.bind(self.server_address)  # the usual one looks its own name up


@contextmanager
def lab():
    """Move this thread, and so what it starts, into the lab. Ports 8001 and 8002 answer there."""
    libc = ctypes.CDLL(None, use_errno=True)
    if os.geteuid() != 0:
        pytest.skip("only root can make a network namespace")
    with Path("/proc/thread-self/ns/net").open() as outside:
        assert libc.unshare(CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            subprocess.run(["ip", "-batch", "-"], input=LAYOUT, text=True, check=True, env={"PATH": SEARCH_PATH})
            with EveryAddress(("::", 8001), Handler) as one, EveryAddress(("::", 8002), Handler) as two:
                for server in (one, two):
                    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
                try:
                    yield
                finally:
                    one.shutdown()
                    two.shutdown()
        finally:
            assert libc.setns(outside.fileno(), CLONE_NEWNET) == 0
