"""How steps behave in a live container. The tests share one, each with a new shell in a folder of its own."""

import secrets
from contextlib import closing

import pytest

from models.config import RunOptions
from models.errors import SandboxFailed
from models.runbook import Runbook
from models.sandbox import Prerequisite, SandboxOptions, Secret
from pipelines.quickstart.execute import Conditions, Walk, Watcher
from pipelines.quickstart.reader import waiting
from tests.conftest import bare_context
from tests.engines import bench_for
from tests.quickstarts import block, console, run, runbook_of, saved, sh

CURL = "node -e \"fetch('http://localhost:8111/items').then(r => r.text()).then(console.log)\""
FETCH = "python -c \"import urllib.request as u; print(u.urlopen('http://localhost:{}/{}').read().decode())\""
ANOTHER = "In another terminal:\n\n"


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    node = (Prerequisite(kind="tool", name="node"),)
    with bench_for(bare_context(tmp_path_factory.mktemp("reader"))) as bench, bench.container(node) as container:

        def go(text, change=lambda runbook: runbook, **options):
            folder = secrets.token_hex(4)
            conditions = Conditions(bench, RunOptions(setup=(f"mkdir {folder} && cd {folder}",), **options), node)
            walk = Walk(container, conditions, "probe", Watcher())
            with closing(walk.reader.desk):
                walk.set_up()
                return walk.go(change(runbook_of(text))), walk

        yield go


PASSING = {
    "state carries over": sh("mkdir a && cd a", "x=1", 'f() { echo "$x"; }', "alias g=f") + sh('test "$(g)" = 1'),
    "a condition may fail": sh(
        "if grep -q x /dev/null; then echo found; fi", "false || echo fine", "[ -d a ] && echo a"
    ),
    "head closes a pipe": sh("yes | head -n 1", "python -c 'for i in range(10**6): print(i)' | head -n 1"),
    "a sourced file is not strict": sh("printf 'false\\nx=2\\n' > env.sh", "source env.sh", 'test "$x" = 2'),
    "exit ends only the shell": sh("export A=1", "exit") + sh('test "$A" = 1'),
    "a step keeps what it set before it ended the shell": sh("export A=1; exit") + sh('test "$A" = 1'),
    "a step of any characters arrives whole": console("$ printf %s 'é→𝄞' | wc -c", "9"),
    "set -e is the page's own": sh("set -euo pipefail", "clear", "echo a | cat", "echo done"),
    "the last argument and IFS are the page's own": sh("IFS=$'\\n'", "mkdir a && cd $_", "mkdir b", "cd $_", "ls ../b"),
    "a sourced file may end in a condition": sh("echo '[ -d a ] && cd a' > env.sh", "source env.sh"),
    "a search shows that it found nothing": console("$ grep -c x /dev/null", "0"),
    "an edited module is imported anew": sh("echo 'x = 1' > m.py")
    + block("pycon", ">>> from m import x")
    + sh("sed -i s/1/2/ m.py")
    + block("pycon", ">>> from m import x\n>>> x\n2"),
    "a daemon is waited for": sh(
        "(sh -c 'sleep 0.5; exec python -m http.server 8105' &>log &)", FETCH.format(8105, "")
    ),
    "the next step reads the status": console("$ ls nothing", "$ echo $?", "2"),
    "standard input is not the runner's": sh("cat > empty", "test -f empty"),
    "a prompt gets the page's answer": saved("a.py", "print(input('Name: ') * 2)")
    + console("$ python a.py", "Name: ab", "abab"),
    "a password is made up": sh("python -c 'import getpass; assert getpass.getpass()'"),
    "blocks share an interpreter": block("python", "import math\nx = 2") + block("pycon", ">>> x * math.floor(2.5)\n4"),
    "await works at the top": block("python", "import asyncio\nawait asyncio.sleep(0)"),
    "javascript blocks build on each other": block("js", "const x = 2;\nconsole.log(x);")
    + block("js", "console.log('alone');")
    + block("js", "const fs = require('fs/promises');\nconsole.log(x * 2, await fs.readdir('.'));"),
    "a logged traceback is meant": saved(
        "a.py", "import logging\ntry:\n    1 / 0\nexcept Exception:\n    logging.exception('x')"
    )
    + sh("python a.py"),
    "a traceback in a docstring is text": block(
        "pycon", ">>> import doctest\n>>> print(doctest.OutputChecker, doctest.DebugRunner.__doc__)"
    ),
    "changed wording is a note": saved("a.py", "print('Done: 3 files')")
    + console("$ python a.py", "Finished: 3 files"),
    "hedged output is a note": sh("python -c 'print(1)'") + "You should see something like:\n\n" + block("text", "2"),
    "a random value is a note": block("pycon", ">>> import random\n>>> random.random()\n0.5"),
    "a job in the background stays up": sh("echo hi > a", "python -m http.server 8101 &", FETCH.format(8101, "a")),
    "the page may stop its own job": sh("sleep 100 &", "kill $!", "echo done"),
    "a stopped job may take its time": sh(
        "sh -c 'trap \"sleep 0.5; exit 143\" TERM; sleep 100 & wait' &", "kill $!", "wait $!", "echo done"
    ),
    "a call's comment is its value": block("python", "import math\nmath.floor(2.5)  # => 2"),
    "a slow server is waited for": sh("sh -c 'sleep 2; exec python -m http.server 8102' &", FETCH.format(8102, "")),
    "a second server replaces the first": sh("python -m http.server 8103")
    + sh("mkdir b", "echo b > b/x", "python -m http.server -d b 8103")
    + sh(FETCH.format(8103, "x")),
    "Ctrl-C stops the server": sh("python -m http.server 8104")
    + "Press Ctrl-C to stop the server. Then:\n\n"
    + sh("python -c 'import socket; assert socket.socket().connect_ex((\"127.0.0.1\", 8104))'"),
    "a worker is ready by staying alive": saved(
        "worker.py", "import time\nopen('up', 'w')\nwhile True:\n    time.sleep(1)"
    )
    + "Start the worker and leave it running:\n\n"
    + sh("python worker.py")
    + "In another terminal:\n\n"
    + sh("ls up"),
    "the first terminal gets back what both have set": sh("export A=1 PATH=/a:$PATH")
    + ANOTHER
    + sh('test -z "$A"', "B=2 PATH=/b:$PATH")
    + "Back in the first terminal:\n\n"
    + sh("[[ $A$B$PATH == 12/b:/a:* ]]"),
    "a new terminal reads the profile": sh("echo 'export KEPT=1' >> ~/.bashrc") + ANOTHER + sh("printenv KEPT"),
}
BREAKING = {
    "the first of two commands": (sh("false; echo ready"), "exit"),
    "the writer of a pipe": (sh("cat nothing | wc -l"), "exit"),
    "the writer of a pipe into head": (sh("cat nothing | head"), "exit"),
    "the start of a chain": (sh("cd nowhere && ls"), "exit"),
    "a substitution": (sh('echo "$(cat nothing)"'), "exit"),
    "a pipe in a substitution": (sh("n=$(cat nothing | wc -l)"), "exit"),
    "an unset variable": (sh("set -u", 'echo "$nothing"'), "exit"),
    "a variable that is demanded": (sh('echo "${nothing:?set it}"'), "exit"),
    "a loop's early turn": (sh("for f in nothing /dev/null; do cat $f; done"), "exit"),
    "exit with a status": (sh("echo a", "exit 3"), "exit"),
    "an open quote": (sh('echo "a'), "syntax"),
    "a wrong number": (console("$ python -c 'print(6 * 7)'", "41"), "output"),
    "a wrong value in a call's comment": (block("js", "const x = 2;\nMath.max(x, 1); //=> 1"), "output"),
    "a wrong file in a listing": (saved("b2.py", "x = 1") + console("$ ls", "a1.py"), "output"),
    "a wrong value at the prompt": (block("pycon", ">>> 'a'.upper()\n'a'"), "output"),
    "another exception than the page shows": (
        block("pycon", ">>> y\nTraceback (most recent call last):\n  ...\nKeyError: 'y'"),
        "exit",
    ),
    "a traceback with status 0": (
        block("python", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()"),
        "traceback",
    ),
    "a job that dies": (
        sh("mkfifo go", "sh -c 'cat go; exit 2' &", "echo >go; tail --pid=$! -s 0.1 -f /dev/null"),
        "server",
    ),
    "a silent job that dies beside a server": (
        sh("mkfifo go", "sh -c 'cat go; exit 2' &", "job=$!", "python -m http.server 8112")
        + sh("echo >go; tail --pid=$job -s 0.1 -f /dev/null"),
        "server",
    ),
    "a variable that another terminal lacks": (sh("export A=1") + ANOTHER + sh("printenv A"), "exit"),
    "a lost variable that leaves a gap": (sh("A=1") + ANOTHER + sh('touch "a$A"'), "exit"),
    "what find runs": (sh("touch a", r"find . -name a -exec cp {} nowhere/b \;"), "exit"),
    "an error page for a reply": (sh("python -m http.server 8111 &") + console(f"$ {CURL}", '{"items": []}'), "output"),
    "an address that is not found": (
        sh("python -m http.server 8110") + "Open http://localhost:8110/docs in your browser.\n",
        "request",
    ),
}


@pytest.mark.parametrize("name", PASSING)
def test_a_page_that_works_for_a_reader_passes(follow, name):
    broke, walk = follow(PASSING[name])
    assert broke is None
    assert walk.attempt.passed


@pytest.mark.parametrize("name", BREAKING)
def test_a_failure_is_not_hidden(follow, name):
    text, fault = BREAKING[name]
    broke, _ = follow(text)
    assert broke and broke.fault == fault


def test_ending_the_input_is_a_guess_only_where_it_is_kept(follow):
    _, walk = follow(sh("wc -l", "cat > notes"))
    assert [result.guessed for result in walk.results] == [False, True]


def test_a_new_terminal_keeps_the_folder_with_a_note(follow):
    broke, walk = follow(sh("mkdir a", "cd a", "touch b") + ANOTHER + sh("cat b") + ANOTHER + sh("cd a", "cat b"))
    assert broke is None
    assert [result.n for result in walk.results if result.notes] == [4]


def test_an_extra_that_is_gone_is_a_note(follow):
    broke, walk = follow(sh("pip install six[all]"))
    assert broke is None
    assert "six has no extra 'all'" in walk.results[-1].notes[0]


def test_a_step_of_builtins_starts_no_process(follow):
    newest = "read -r _ _ _ _ pid </proc/loadavg; echo $pid"
    _, walk = follow(sh(newest, *(f"x={n}; cd .; echo $x" for n in range(100)), newest))
    assert int(walk.results[-1].output) - int(walk.results[0].output) < 100


def test_a_full_shared_memory_is_no_fault_of_the_page(context):
    with pytest.raises(SandboxFailed, match="/dev/shm is full"):
        page = sh("cat /dev/zero >/dev/shm/filler || true", "echo " + "a" * 9000)
        run(context, page, sandbox=SandboxOptions(memory_mb=200))


def test_a_hung_step_times_out_and_its_processes_die(follow):
    broke, walk = follow(sh("sh -c 'sleep 4242 & sleep 4242'"), step_timeout=1)
    assert broke.fault == "timeout"
    assert "4242" not in walk.container.run(["bash", "-c", "cat /proc/[0-9]*/cmdline"]).output


def test_output_of_any_size_and_encoding_keeps_its_head_and_tail(follow):
    _, walk = follow(sh("echo head; head -c 3000000 /dev/urandom; printf '\\ntail'"))
    output = walk.results[-1].output
    assert output.startswith("head") and output.endswith("tail")
    assert len(output) < 50_000


def test_endless_output_is_stopped_at_its_limit(follow, monkeypatch):
    monkeypatch.setattr(waiting, "MAX_OUTPUT_MB", 1)
    broke, _ = follow(sh("yes"))
    assert broke.fault == "memory"
    assert "limit of 1 MB" in broke.output.splitlines()[-1]


def test_a_secret_replaces_the_dummy_and_is_masked(follow):
    page = sh("export ACME_API_KEY='sk-...'", 'echo "$ACME_API_KEY"', "test ${#ACME_API_KEY} = 11")
    broke, walk = follow(page, secrets=(Secret(name="ACME_API_KEY", value="it's $ecret"),))
    assert broke is None
    assert walk.results[1].output == "***\n"


@pytest.mark.parametrize(("last", "rewritten"), [("absent-tool", False), ("grep second a.txt", True)])
def test_another_reading_is_tried_only_where_it_could_help(follow, last, rewritten):
    def guessed(runbook):
        first, *rest = runbook.steps
        other = first.model_copy(update={"text": "echo second > a.txt"})
        return Runbook(steps=(first.model_copy(update={"readings": (other,)}), *rest))

    broke, walk = follow(sh("echo first > a.txt", last), change=guessed)
    assert (broke is None, any("echo second" in result.text for result in walk.results)) == (rewritten, rewritten)
