import socketserver
import tempfile
import threading

from pipelines.sandbox.engines import podman


def test_a_service_that_misses_a_ping_is_waited_for_and_not_replaced(context, tmp_path):
    pings = []

    class Busy(socketserver.StreamRequestHandler):
        def handle(self):
            if self.request.recv(4096):
                pings.append(1)
                if len(pings) > 1:
                    self.wfile.write(b"HTTP/1.1 200 OK\r\nApi-Version: 1.41\r\nContent-Length: 0\r\n\r\n")

    with tempfile.TemporaryDirectory() as runtime, socketserver.UnixStreamServer(f"{runtime}/api.sock", Busy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "podman").mkdir()
        (tmp_path / "podman/runtime").write_text(runtime)
        engine = podman.service(context.model_copy(update={"cache": tmp_path}))
        server.shutdown()
    assert (engine.address, len(pings)) == (f"unix://{runtime}/api.sock", 2)
