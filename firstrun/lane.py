"""The process that runs one page of a batch. It reads its order on stdin and writes JSON lines."""

import json
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import asdict

from firstrun import settings
from firstrun.failures import report_crash
from flows.batches.lane import Reply, work


def _interrupt_when_dropped() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    channel = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(message: object) -> None:
        with suppress(BrokenPipeError):
            os.write(channel, json.dumps(message).encode() + b"\n")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError):
        context, order = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_interrupt_when_dropped, daemon=True).start()
        try:
            reply = work(context or settings.context(), order, send)
        except OSError as error:
            reply = Reply(error=f"This machine failed the run: {error}.", exit_code=4)
        except Exception as error:
            reply = Reply(error=report_crash(error), exit_code=4)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        send(asdict(reply))


if __name__ == "__main__":
    main()
