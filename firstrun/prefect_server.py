"""The process of a home's own Prefect server. It ends once no command uses it, so a killed command leaves none."""

import fcntl
import os
import socket
import sys
import threading
import time
from pathlib import Path

ADDRESS, STARTING, USERS, ALIVE = "address", "starting.lock", "users.lock", "alive.lock"


def main(folder: Path, port: int) -> None:
    with (folder / ALIVE).open("a") as alive, socket.create_server(("127.0.0.1", port)) as listener:
        fcntl.flock(alive, fcntl.LOCK_EX)
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        # By default any web page could make the browser tell this server to run a command.
        os.environ.update(
            PREFECT_API_URL=f"{origin}/api",
            PREFECT_SERVER_UI_API_URL="/api",
            PREFECT_SERVER_CORS_ALLOWED_ORIGINS=origin,
        )
        import uvicorn
        from prefect.server.api.server import create_app
        from starlette.middleware.trustedhost import TrustedHostMiddleware

        app = TrustedHostMiddleware(create_app(final=True), allowed_hosts=["127.0.0.1", "localhost"])
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5))

        def attend() -> None:
            while not server.started:
                time.sleep(0.05)
            try:
                (folder / f".{ADDRESS}").write_text(f"{origin}/api", "utf-8")
                (folder / f".{ADDRESS}").replace(folder / ADDRESS)
            except OSError:
                os._exit(1)  # No command could find this server, and every later one would wait for it.
            with (folder / USERS).open("a") as users:
                fcntl.flock(users, fcntl.LOCK_EX)
                (folder / ADDRESS).unlink(missing_ok=True)
            time.sleep(2)  # The last task runs are still on their way to the database.
            server.should_exit = True
            time.sleep(20)
            os._exit(1)

        threading.Thread(target=attend, daemon=True).start()
        server.run([listener])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
