"""Commands that keep running, and what they leave."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from pipelines.sandbox.engines.discovery import connect


@contextmanager
def running(program, *arguments, env, log):
    with log.open("wb") as file:
        command = [Path(sys.executable).with_name(program), *map(str, arguments)]
        process = subprocess.Popen(command, env=env, cwd=log.parent, stdout=file, stderr=file)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def states(home):
    return [json.loads(path.read_text()) for path in home.glob("runs/*/state.json")]


def containers_left(context):
    """Of the containers that the home's runs used, those that the engine still has."""
    used = {attempt["container"] for state in states(context.home) for attempt in state["attempts"]}
    assert used
    return used & {each["Id"] for each in connect(context).api.containers(all=True)}


def eventually(look, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.5)
    return found
