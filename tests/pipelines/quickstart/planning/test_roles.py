"""What each followed block becomes."""

import pytest

from tests.quickstarts import block, py, sh


@pytest.mark.parametrize(
    "page",
    [
        "Create `app.py`:\n\n" + py("x = 1"),
        "**app.py**\n\n" + py("x = 1"),
        "# Start\n## app.py\n" + py("x = 1"),
        block('python title="app.py"', "x = 1"),
        block("python:app.py", "x = 1"),
        py("# app.py\nx = 1"),
        py("x = 1") + "Save it as `app.py`.\n\n",
        "Create `app.py`, which reads from `data.py`:\n\n" + py("x = 1"),
        py("x = 1") + sh("python app.py"),
        py("app = 1") + sh("uvicorn app:app"),
        py("def count():\n    pass") + py("from app import count"),
        "Tasks live in a file, `app.py`.\n\n## Tasks\n"
        + py("import acme\n@acme.task\ndef a():\n    pass")
        + sh("acme a"),
    ],
)
def test_a_file_gets_its_name(planned, page):
    step = planned(page + sh("ls")).steps[0]
    assert (step.kind, step.path, step.write) == ("file", "app.py", "replace")


def test_a_redirection_names_no_code(planned):
    assert planned(py("x = 1") + sh("acme dump > models.py")).steps[0].kind == "code"


@pytest.mark.parametrize(
    ("lead", "block", "write"),
    [
        ("Add this to the end of `app.py`:", py("print(x)"), "append"),
        ("Add a function to `app.py`:", py("def f():\n    return x"), "merge"),
        ("Replace the contents of `app.py`:", py("y = 2"), "replace"),
        ("Now change it:", block("diff", "-x = 1\n+x = 2"), "patch"),
    ],
)
def test_a_later_block_changes_the_file(planned, lead, block, write):
    step = planned(f"Create `app.py`:\n\n{py('x = 1')}{lead}\n\n{block}").steps[1]
    assert (step.path, step.write) == ("app.py", write)


def test_a_guess_carries_its_other_reading(planned):
    step = planned(f"Create `app.py`:\n\n{py('x = 1')}In `app.py`:\n\n{py('y = 2')}").steps[1]
    assert step.confidence < 0.7
    assert {step.write, step.readings[0].write} == {"replace", "merge"}


def test_a_file_that_is_only_shown_is_not_written(planned):
    assert len(planned(f"{sh('acme init')}Open `acme.yml` and you'll see:\n\n{block('yaml', 'a: 1')}").steps) == 1


def test_a_lone_script_that_nothing_starts_is_run(planned):
    assert planned("Create `app.py`:\n\n" + py("import acme\nacme.go()")).steps[0].kind == "code"


def test_blocks_share_an_interpreter_only_where_they_share_names(planned):
    steps = planned(py("x = 1") + py("import os\nprint(os.name)") + py("print(x)")).steps
    assert [step.session for step in steps] == ["python", None, "python"]


@pytest.mark.parametrize(
    "code", ["total: int", "    return x", "client.send(payload)", "go(1, ...)", "from my_app import a"]
)
def test_an_excerpt_is_not_run(planned, code):
    assert not planned(py(code)).steps


@pytest.mark.parametrize(
    "code", ["print(“hi”)", "print 'hi'", "print(os.name)", "result = 1\nprint(reslt)", "import a\nB()"]
)
def test_broken_code_stays_in_the_plan(planned, code):
    (step,) = planned(py(code)).steps
    assert (step.text, step.confidence >= 0.7) == (code, True)


def test_code_for_a_server_that_already_runs_is_an_excerpt(planned):
    runbook = planned(py("import web\napp = web.App()\napp.run()") + py("app.add_route('/')"))
    assert [step.kind for step in runbook.steps] == ["server"]


@pytest.mark.parametrize(
    ("rest", "hedged"),
    [
        ("It prints:\n\n" + block("sh", "Done in 3s"), False),
        ("You should see something like:\n\n" + block("", "Done in 3s"), True),
    ],
)
def test_output_belongs_to_the_step_before_it(planned, rest, hedged):
    (step,) = planned(sh("acme build") + rest).steps
    assert (step.expect, step.hedged) == ("Done in 3s", hedged)


def test_output_of_a_skipped_command_belongs_to_no_step(planned):
    assert planned(sh("ls\nacme <name>") + "It prints:\n\n" + block("", "Done")).steps[0].expect is None


def test_a_value_in_a_comment_is_expected(planned):
    assert planned(py("print('a' + 'b')  # \"ab\"\nprint(2)\n#> 2")).steps[0].expect == "ab\n2"
    assert planned(py("print(1)  # say it")).steps[0].expect is None


@pytest.mark.parametrize(
    "page",
    [sh("$ cat a\ncat: a: No such file or directory"), "This fails:\n\n" + sh("cat a"), sh("$ acme lint\n[a] FAIL")],
)
def test_a_failure_can_be_shown_on_purpose(planned, page):
    assert planned(page).steps[0].fails


def test_answers_are_read_from_the_transcript(planned):
    page = "Save as `ask.py`:\n\n" + py("input('Name: ')") + sh("$ python ask.py\nName: Ada\nGo on? [y/N]: y\nTotal: 3")
    assert [(each.prompt, each.text) for each in planned(page).steps[1].answers] == [
        ("Name:", "Ada"),
        ("Go on? [y/N]:", "y"),
    ]


@pytest.mark.parametrize(
    "page",
    [
        sh("python -m http.server"),
        sh("uv run celery -A tasks worker"),
        sh("$ acme\nListening on port 80"),
        sh("acme go") + "In another terminal, check it.",
        sh("acme go") + "Open http://localhost:8000 in a browser.",
        "Start the worker:\n\n" + sh("python jobs.py"),
    ],
)
def test_a_command_that_keeps_running_is_a_server(planned, page):
    assert planned(page).steps[0].kind == "server"


@pytest.mark.parametrize(
    "command", ["pip install uvicorn", "uvicorn --help", "mkdir server", "docker run -p 1:1 redis"]
)
def test_other_commands_are_no_servers(planned, command):
    assert planned(sh(command) + "In another terminal, check it.").steps[0].kind == "shell"


@pytest.mark.parametrize(
    ("prose", "command", "before"),
    [
        ("Press Ctrl-C, then list it:", "ls", "stop_server"),
        ("Restart the server, then:", "curl localhost:8000", "restart_server"),
        ("Press Ctrl-C to stop it. Ask it:", "curl localhost:8000", None),
        ("Try it with reloading:", "uvicorn app:app --reload", "stop_server"),
        ("In a second terminal:", "uvicorn app:app --port 8001", None),
    ],
)
def test_prose_stops_and_restarts_the_server(planned, prose, command, before):
    assert planned(f"{sh('uvicorn app:app')}{prose}\n\n{sh(command)}").steps[1].before == before


def test_an_address_that_the_prose_says_to_open_is_requested(planned):
    page = (
        sh("uvicorn app:app") + "Visit [the docs](http://127.0.0.1:8000/docs). If you go to localhost:8000/x it fails."
    )
    assert planned(page).steps[0].opens == ("http://127.0.0.1:8000/docs",)


@pytest.mark.parametrize("command", ["kubectl get pods", "acme login", "docker run --gpus all a"])
def test_what_no_sandbox_can_do_is_marked(planned, command):
    assert planned(sh(command)).steps[0].unsupported
