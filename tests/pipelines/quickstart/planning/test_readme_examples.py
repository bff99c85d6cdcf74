"""What follows the first run in a README is often no step."""

import pytest

from pipelines.quickstart.planning.plan import plan
from pipelines.quickstart.verdict import nothing_to_run
from tests.quickstarts import block, py, route_of, sh, texts

START = f"# acme\n\n## Install\n\n{sh('pip install acme')}## Usage\n\n{block('python', 'import acme; acme.go()')}"


@pytest.mark.parametrize(
    "rest",
    [
        "Use this specifier:\n\n" + block("", 'acme >= 1.1 ; python_version < "3.11"'),
        "### Your environment\n\n" + sh("pip install -r requirements.txt"),
        "### Mail\n\nIt can be combined with postie:\n\n" + block("python", "import postie\npostie.send()"),
        "To run acme's test suite, execute:\n\n" + sh("python -m tox"),
        "Pass it your folders:\n\n" + sh("acme dir1 dir2"),
        "Import what you need:\n\n" + block("python", "from acme import whatever, you, need"),
        "### Command line\n\n" + block("", "acme - a tool\n\nUSAGE\n\n  $ acme --help"),
        "## Changelog\n\nSupport running it via `python -m acme`.\n",
        "Ask for help:\n\n" + block("pycon", "In [1]: acme.go?"),
    ],
)
def test_an_example_that_cannot_run_as_it_stands_is_left_out(rest):
    runbook = plan(route_of(START + rest, "README.md"))
    assert (len(runbook.steps), len(runbook.skipped)) == (2, 1)


def test_a_command_for_a_clone_that_only_a_sentence_speaks_of_is_no_step(planned):
    assert len(planned(f"{START}To make the bundles, clone this repo and run `make all`.", "README.md").steps) == 2


@pytest.mark.parametrize(
    "session", [">>> import numpy as np\n>>> [3, 4] * acme.meter", "In [1]: import acme\nIn [2]: %timeit acme.go()"]
)
def test_a_session_about_another_library_or_about_speed_is_left_out_whole(session):
    runbook = plan(route_of(START + "Here is more:\n\n" + block("pycon", session), "README.md"))
    assert (len(runbook.steps), len(runbook.skipped)) == (2, 2)


def test_a_name_that_is_both_imported_and_required_is_declared_once():
    code = 'import Acme from "acme"\n// or\nconst Acme = require("acme")\nconst fs = require("fs")\nnew Acme(fs)'
    text = plan(route_of(block("js", code))).steps[0].text
    assert text == code.replace('const Acme = require("acme")', "")


@pytest.mark.parametrize(
    ("page", "path"),
    [
        ("Read or create `db.json`\n\n" + block("js", "const db = require('acme')('db.json')"), None),
        ("Create `test.js`:\n\n" + block("js", "import test from 'acme'\ntest()") + sh("npm test"), "test.js"),
        (block("python", "# examples/app.py\nprint(1)") + sh("python app.py"), "app.py"),
        (block("python", "# examples/app.py\nprint(1)") + sh("python examples/app.py"), "examples/app.py"),
        (block("python", "import acme\napp = acme.App()") + sh("acme hello.app"), "hello.py"),
        (block("python", "# src/app.py\nprint(1)") + sh("python app.py"), "src/app.py"),
    ],
)
def test_code_is_saved_where_a_reader_would_save_it(page, path):
    assert plan(route_of(page)).steps[0].path == path


def test_an_install_stays_in_place_where_its_block_goes_on_to_use_the_file_above():
    page = "# acme\n\nCreate `tasks.py`:\n\n" + block("python", "x = 1") + sh("pip install acme", "acme run")
    assert [step.kind for step in plan(route_of(page, "README.md")).steps] == ["file", "shell", "shell"]


@pytest.mark.parametrize(("rest", "idle"), [(">>> x = 1", True), (">>> x = len('a')", False), (">>> 1 + 1\n2", False)])
def test_values_that_only_excerpts_use_are_nothing_to_run(rest, idle):
    assert bool(nothing_to_run(plan(route_of(block("pycon", f">>> acme.parse(y)\n{rest}"))))) == idle


def test_a_shown_failure_is_left_out_with_the_statement_that_it_needs():
    session = ">>> x = acme.load('/path/to/x')\n>>> x.go()\nTraceback (most recent call last):\nValueError: no"
    assert len(plan(route_of(START + block("pycon", session))).steps) == 2


@pytest.mark.parametrize(("line", "typed"), [("    > a.txt", "    > a.txt"), ("> a.txt", "a.txt")])
def test_a_mark_under_the_prompt_is_the_shells_and_one_set_in_redirects(line, typed):
    assert plan(route_of(block("console", f"$ cat \\\n{line}"))).steps[0].text == f"cat \\\n{typed}"


def test_the_products_install_comes_before_its_use_though_a_companions_stands_first(planned):
    page = f"# acme\n\n## Types\n\n{sh('pip install types-acme')}{py('import acme; acme.go()')}## Use\n\n"
    runbook = planned(page + sh("pip install acme"), "README.md", package="pypi:acme")
    assert texts(runbook) == ["pip install types-acme", "pip install acme", "import acme; acme.go()"]


def test_an_install_does_not_make_a_step_of_the_example_that_is_chained_to_it(planned):
    page = f"{START}Pass a file:\n\n{sh('acme foo.json')}Then:\n\n{sh('pip install acme-cli && acme foo.json')}"
    assert len(planned(page, "README.md").steps) == 2


def test_an_optional_sudo_is_not_typed(planned):
    assert texts(planned(sh("[sudo] pip install acme"))) == ["pip install acme"]


def test_a_remark_above_the_output_in_a_comment_is_no_part_of_it(planned):
    assert planned(py("print(2 * 3)\n# Outputs: (note the lack of quotes)\n# 6")).steps[0].expect == "6"
