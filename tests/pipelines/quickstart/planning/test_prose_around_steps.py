"""What the words and comments around a block say of it."""

import pytest

from tests.quickstarts import block, console, runbook_of, saved, sh

SCRIPT = saved("a.py", "print('Using', 1)")


@pytest.mark.parametrize(
    ("page", "expect"),
    [
        (SCRIPT + sh("python a.py") + "This prints `35`.", "35"),
        (SCRIPT + sh("python a.py") + "You should see `Hi, Ada!` in your terminal. Well done.", "Hi, Ada!"),
        (SCRIPT + sh("python a.py") + "You should see `out.png`.", None),
        (SCRIPT + sh("python a.py") + "It prints `35` if you pass a list.", None),
        (SCRIPT + sh("python a.py", "# Using app.db"), "Using app.db"),
        (SCRIPT + sh("python a.py", "# Then open the report"), None),
        (block("python", "import math\nmath.floor(2.5)  # => 2"), "2"),
        (block("python", "import os\nos.getenv('A')  # 'b'"), "'b'"),
        (block("python", "import time\ntime.sleep(1)  # 1"), None),
        (block("python", "import time\ntime.sleep(1)  # (1)!"), None),
        (block("js", "const ms = require('ms');\nms('1h'); //=> 60000"), "60000"),
        (block("js", "import ms from 'ms';\nms('1h'); //=> 60000"), None),
    ],
)
def test_output_may_stand_in_a_sentence_or_a_comment(page, expect):
    assert runbook_of(page).steps[-1].expect == expect


@pytest.mark.parametrize(
    ("page", "fails"),
    [
        (sh("python -m json.tool") + "As expected, the command fails.", True),
        (block("python", "import math\nmath.sqrt(-1)") + "This raises an error, because it is not real.", True),
        (sh("python -m json.tool") + "If the command fails, ask us.", False),
        (sh("python -m json.tool") + "This fails on an empty file:\n\n" + block("text", "{}"), False),
        ("A page that does not exist gives a 404:\n\n" + sh("curl localhost:8000/nope"), True),
        ("Run it without arguments and it complains:\n\n" + sh("python -m zipfile"), True),
        ("If pip complains, run:\n\n" + sh("python -m ensurepip"), False),
        ("Run it to see what a failing test looks like:\n\n" + sh("python -m unittest"), True),
        ("Fix the failing test, and run:\n\n" + sh("python -m unittest"), False),
        (sh("ls out  # should be gone"), True),
        ("This returns 500 rows:\n\n" + sh("curl localhost:8000/rows"), False),
        ("This should print nothing:\n\n" + sh("pip list | grep acme"), True),
        ("This should print nothing:\n\n" + sh("python -c 'import acme'"), False),
    ],
)
def test_a_failure_may_be_announced_in_words(page, fails):
    assert runbook_of(page).steps[-1].fails == fails


@pytest.mark.parametrize(
    ("page", "relied_on"),
    [
        (SCRIPT + "Now open `a.py` and change `1` to `2`. Run it again:\n\n", True),
        ("Create a text file `names.txt` with a few names.\n\nThen count them:\n\n", True),
        ("Create a new directory called `hello`. Then run:\n\n", True),
        (console("$ sqlite3 a.db", "sqlite> CREATE TABLE t (a);"), True),
        ('Add `"build": "acme"` to `package.json`, then run:\n\n', True),
        (sh("echo 'PATH=~/bin:$PATH' >> ~/.bashrc") + "Restart your terminal, then run:\n\n", True),
        (sh("echo 'A=1' >> ~/.bashrc", "source ~/.bashrc") + "Open a new terminal and run:\n\n", False),
        (sh("mkdir a") + "Open a new terminal and run:\n\n", False),
        (sh("sqlite3 a.db"), False),
        ("Make sure that you are beside `a.toml`, and then run:\n\n", False),
        ("Create a new directory called `hello`. Like so:\n\n" + sh("mkdir hello"), False),
        ("Create `a.py`. It holds the program:\n\n" + block("python", "print(1)"), False),
        ("To change the port, edit `acme.toml`. Now run:\n\n", False),
    ],
)
def test_work_that_only_words_describe_is_a_known_gap(page, relied_on):
    assert any(each.relied_on for each in runbook_of(page + sh("wc -l names.txt")).skipped) == relied_on


def test_a_step_for_those_with_an_earlier_setup_is_left():
    page = "(Optional) If you have an existing config, copy it:\n\n" + sh("cp ~/old.ini .") + "Run:\n\n" + sh("ls")
    assert [step.text for step in runbook_of(page).steps] == ["ls"]


@pytest.mark.parametrize(("heading", "hedged"), [("Handling errors", True), ("A report", False)])
def test_a_section_about_errors_may_print_one(heading, hedged):
    assert runbook_of(f"## {heading}\n\n" + SCRIPT + sh("python a.py")).steps[-1].hedged == hedged


@pytest.mark.parametrize(
    ("page", "guess"),
    [
        (console("$ acme tables dogs.db", "dogs"), True),
        (sh("acme load dogs.db") + console("$ acme tables dogs.db", "dogs"), False),
        (saved("acme.toml", 'serve = "my_app.service:run"', "toml") + sh("acme serve"), True),
        (saved("acme.toml", 'serve = "http.server:test"', "toml") + sh("acme serve"), False),
    ],
)
def test_a_readme_command_on_the_readers_own_data_is_a_guess(planned, page, guess):
    last = planned("# acme\n\n" + sh("pip install acme") + page, name="README.md").steps[-1]
    assert last.text.startswith("acme ")
    assert (last.confidence < 0.7) == guess
