"""Mutate sample files and feed them to a parser: `python scripts/fuzz.py TARGET SECONDS SAMPLE...`.

TARGET is pages, console, transcripts or share (whose samples hold the output of `firstrun share`, and which needs
Node). The first input of each kind of crash or hang is saved in the working folder.
"""

import base64
import json
import random
import signal
import subprocess
import sys
import time
import traceback
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from models.errors import FirstRunError
from models.route import Page, Route, Source
from models.story import Story
from pipelines.agents import reading
from pipelines.agents.claims import verdicts
from pipelines.pages.origin import format_of
from pipelines.quickstart.planning import console
from pipelines.quickstart.planning.plan import plan
from pipelines.text import decode
from reports import share

HANG_CPU_SECONDS = 10
MARKUP = ("```", "\n    ", "<<EOF", ">>> ", "\n$ ", "::\n", ".. ", "<pre>", "!!! ", "\ufeff")
JSON_VALUES = ("null", "[]", "{}", "-1", "1e999")
PIECES = [*"\n\r\t\0\\\"'`$<>{}[]()|&;#:=*-", *MARKUP, *JSON_VALUES]
VIEWER = """
const settings = JSON.parse(process.argv[1]);
(async () => { for await (const line of require("readline").createInterface({ input: process.stdin }))
  console.log(await unpack(line, settings).then(() => "ok", (error) => (error instanceof Refusal ? "ok" : `${error}`)));
})();"""


def mutated(data: bytes, others: list[bytes], chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 12)):
        start = chance.randrange(len(data) + 1)
        end, other = start + chance.choice((0, 1, 5, 40, 400)), chance.choice(others)
        at = chance.randrange(len(other))
        piece = chance.choice(PIECES).encode()
        middle = chance.choice((b"", piece, piece, piece * chance.choice((3, 60, 3000)), other[at : at + 300]))
        data = data[:start] + middle + data[end:]
    return data


def pages(name: str, data: bytes) -> None:
    text = decode(data)
    page = Page(target=name, path=name, format=format_of(name, text))
    plan(Route(pages=(page,), sources=(Source(path=name, text=text),)))


def transcripts(name: str, data: bytes) -> None:
    verdicts.last_turn(reading.read(data.splitlines(keepends=True), name), lambda: Path("no-home"))


@cache
def _viewer() -> "subprocess.Popen[str]":
    settings = {"prefix": share.PREFIX, "limits": share.LIMITS, "schema": Story.model_json_schema(mode="serialization")}
    decoder = Path(share.__file__).with_name("templates").joinpath("site/share.js").read_text()
    command = ["node", "-e", decoder.partition("// The same as")[0] + VIEWER, json.dumps(settings)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def shared(_: str, data: bytes) -> None:
    """The mutated story is sent packed, and then with its packing damaged too."""
    viewer, packed = _viewer(), zlib.compress(data)
    assert viewer.stdin and viewer.stdout
    for each in (packed, mutated(packed, [packed], random.Random(data))):
        print(share.PREFIX + base64.urlsafe_b64encode(each).decode().rstrip("="), file=viewer.stdin, flush=True)
        if (answer := viewer.stdout.readline()) != "ok\n":
            raise RuntimeError(answer)


TARGETS: dict[str, Callable[[str, bytes], object]] = {
    "pages": pages,
    "console": lambda _, data: console.split(decode(data)),
    "transcripts": transcripts,
    "share": shared,
}


def _hung(*_: object) -> None:
    raise TimeoutError("hang")


def main(target: str, seconds: str, *files: str) -> int:
    names, samples = [Path(file).name for file in files], [Path(file).read_bytes() for file in files]
    if target == "share":
        samples = [
            zlib.decompress(base64.urlsafe_b64decode(code.strip()[len(share.PREFIX) :] + b"===")) for code in samples
        ]
    signal.signal(signal.SIGVTALRM, _hung)
    chance, deadline, count, kinds = random.Random(0), time.monotonic() + float(seconds), 0, set()
    while time.monotonic() < deadline:
        index, count = chance.randrange(len(samples)), count + 1
        data = mutated(samples[index], samples, chance)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_CPU_SECONDS)
        try:
            TARGETS[target](names[index], data)
        except FirstRunError:
            pass
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, TimeoutError)]
            if (kind := f"{type(error).__name__} at {frame.filename}:{frame.lineno}") not in kinds:
                kinds.add(kind)
                Path(f"crash-{count}-{names[index]}").write_bytes(data)
                print(f"crash-{count}-{names[index]}: {kind}", flush=True)
    print(f"{target}: {count:,} inputs, {len(kinds)} kinds of crash or hang")
    return int(bool(kinds))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
