"""Writers, a compactor and a reader at once, with SIGKILL at random points."""

import gc
import itertools
import os
import random
import signal
import subprocess
import sys
import time
import traceback
from functools import partial
from pathlib import Path

ROUNDS, WRITERS = 50, 4
CALLS = ("os.rename", "os.mkdir", "os.remove", "os.rmdir", "fcntl.flock")


def test_kills_in_loading_and_compaction_lose_and_duplicate_nothing(context):
    # A process of its own imports once and then forks, which the test runner's threads would make unsafe.
    done = subprocess.run([sys.executable, __file__], env=context.environ, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    runs, killed_loading, killed_compacting = map(int, done.stdout.split())
    assert runs == ROUNDS * WRITERS
    assert killed_loading >= ROUNDS and killed_compacting >= 10


def forked(work):
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def was_killed(pid):
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def dying(work, last_call, naming=""):
    """SIGKILL comes at the given one of the process's calls that change a file or take a lock."""
    calls = itertools.count(1)

    def count(event, arguments):
        if event in CALLS and naming in str(arguments) and next(calls) == last_call:
            os.kill(os.getpid(), signal.SIGKILL)

    def run():
        sys.addaudithook(count)
        work()

    return run


def main():
    import runpy

    from firstrun import settings
    from flows.loading import load_pending
    from warehouse import upkeep
    from warehouse.query import query

    save_run, context = runpy.run_path(Path(__file__).parents[1] / "records.py")["save_run"], settings.context()
    sql = "SELECT count(*) AS runs, count(DISTINCT id) AS ids, (SELECT count(*) FROM attempts) AS attempts FROM runs"
    seen, chance, loading, compacting = context.home / "seen", random.Random(6), 0, 0

    def read(pause=0):
        time.sleep(pause)
        (row,) = query(context.lake, sql)
        assert row["runs"] == row["ids"] == row["attempts"] >= int(seen.read_text()), row
        seen.write_text(str(row["runs"]))

    save_run(context, "0-0")
    load_pending(context)
    seen.write_text("1")
    gc.disable()  # A collection would make each fork copy all of its memory.
    for n in range(ROUNDS):
        writers = []
        for writer in range(WRITERS):
            if n or writer:
                save_run(context, f"{n}-{writer}")
            # Most of a load is spent in a private folder, so a third of the kills are aimed at its publication.
            point = (chance.randint(1, 18), "/batch") if chance.random() < 0.3 else (chance.randint(1, 30),)
            writers.append(forked(dying(lambda: load_pending(context), *point)))
        compactor = forked(dying(lambda: upkeep.compact(context.lake), chance.randint(1, 50)))
        reader = forked(partial(read, chance.random() / 2))
        loading += sum(map(was_killed, writers))
        compacting += was_killed(compactor)
        assert not was_killed(reader)
    load_pending(context)
    upkeep.compact(context.lake)
    read()
    assert not list((context.lake / "staging").iterdir())
    print(seen.read_text(), loading, compacting)


if __name__ == "__main__":
    main()
