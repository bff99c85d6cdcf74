"""Runs in a library's environment: import the SDKs once, then fork a process for each program.

An order is a line of JSON with `imports` and `folders`. Each folder's `repro.py` runs there, with its output in `log`.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

SECONDS = 120
LANES = min((os.cpu_count() or 1) + 1, 8)
LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
SENDS = ("socket.connect", "socket.sendto", "socket.sendmsg")
own_servers: list[Any] = []


def fence(event: str, arguments: tuple[Any, ...]) -> None:
    """Python's sockets may reach a server of this process, and nothing else."""
    if event == "socket.bind":
        own_servers.append(arguments[0])
    elif event in LOOKUPS and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        refuse(arguments[0])
    elif event in SENDS and arguments[1] is not None:
        address = arguments[1][:2]
        if not any(server.fileno() >= 0 and server.getsockname()[:2] == address for server in own_servers):
            refuse(address)


def refuse(address: object) -> None:
    with Path("refused").open("a") as file:
        print(address, file=file)
    raise PermissionError(f"A scenario may not reach {address}.")


def child(folder: str) -> NoReturn:
    try:
        signal.alarm(SECONDS)
        os.chdir(folder)
        log = os.open("log", os.O_WRONLY | os.O_CREAT)
        os.dup2(log, 1)
        os.dup2(log, 2)
        runpy.run_path("repro.py", run_name="__main__")
        Path("modules").write_text(" ".join(sys.modules))
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        os._exit(0)


def learn(folder: str) -> None:
    """Import what a finished program imported, so that the next need not. That is most of what one costs."""
    with suppress(OSError):
        for name in Path(folder, "modules").read_text().split():
            with suppress(Exception):
                if name not in sys.modules:
                    importlib.import_module(name)
    gc.freeze()  # or each child's collector would copy every page


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.addaudithook(fence)
    for line in sys.stdin:
        order, running = json.loads(line), dict[int, str]()
        for statement in order["imports"]:
            with suppress(Exception):  # the program meets the same error, and reports it
                exec(statement, {})
        for number, folder in enumerate(order["folders"]):
            if number == 1 or len(running) == LANES:
                learn(running.pop(os.wait()[0]))
            running[os.fork() or child(folder)] = folder
        while running:
            learn(running.pop(os.wait()[0]))
        print("done", file=answers, flush=True)


if __name__ == "__main__":
    main()
