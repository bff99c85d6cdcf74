"""Where the first run ends, and what a newcomer would not type on the way."""

import pytest

from tests.quickstarts import block, js, py, sh, texts

README = "README.md"


def writes(runbook):
    return [(step.path, step.write) for step in runbook.steps if step.kind == "file"]


INSTALL = f"# acme\n\n## Install\n\n{sh('pip install acme')}"
FIRST = "import acme\nclient = acme.Client()\nclient.go()"
START = f"{INSTALL}## Hello\n\n{py(FIRST)}"
SERVER = "import acme\napp = acme.App()\napp.run()"


def topics(lead, level="##", names=("Pools", "Queues", "Retries")):
    return "".join(f"{level} {name}\n\n{lead}\n\n{py(f'client.{name.lower()}()')}" for name in names)


def test_a_list_of_features_is_left_out_and_named(planned):
    runbook = planned(START + topics("There is also this:"))
    assert texts(runbook) == ["pip install acme", FIRST]
    assert runbook.left_out == ("Pools", "Queues", "Retries")


@pytest.mark.parametrize(
    "rest",
    [
        topics("Now let's use it:"),
        "## Usage\n\n" + topics("There is also this:", "###"),
        topics("There is also this:", names=("Pools", "Queues")) + "## Closing\n\nFinally:\n\n" + py("client.close()"),
    ],
    ids=["ordered", "under usage", "a short end"],
)
def test_a_walk_through_is_followed_to_its_end(planned, rest):
    assert len(planned(START + rest).steps) == 5


def test_a_section_that_the_user_picks_is_followed_whole(planned):
    assert len(planned(START + topics("There is also this:"), section="acme").steps) == 5


def test_an_installation_after_the_features_is_kept(planned):
    page = f"# acme\n\n## Hello\n\n{py(FIRST)}{topics('Also:')}## Installation\n\n### PyPI\n\n{sh('pip install acme')}"
    assert texts(planned(page, README)) == ["pip install acme", FIRST]


@pytest.mark.parametrize(
    "rest",
    [
        "With coroutines:\n\n" + py(SERVER.replace("App", "AsyncApp")),
        "## Arguments\n\nIt can parse them:\n\n" + py("import acme\nacme.parse()") + sh("curl localhost:8000/a"),
    ],
    ids=["another version", "an excerpt and its request"],
)
def test_what_else_a_running_server_could_hold_is_not_run(planned, rest):
    assert texts(planned(f"{INSTALL}## Hello\n\n{py(SERVER)}{rest}")) == ["pip install acme", SERVER]


def test_a_client_of_the_running_server_is_run(planned):
    client = "import acme\nacme.connect('localhost')"
    assert texts(planned(f"{INSTALL}## Hello\n\n{py(SERVER)}## Other side\n\n{py(client)}"))[-1] == client


@pytest.mark.parametrize(
    "rest",
    [
        sh("cd examples\nacme go"),
        sh("npm test"),
        sh("./examples/pizza --help"),
        sh("acme **/*.py"),
        sh("acme run [...args]"),
        sh("acme -a USERNAME"),
        sh("kill -s HUP 13047"),
        sh("acme shell"),
        sh("$ acme -o out.html\nhello\n^D\n$ cat out.html"),
        "To start an interactive chat:\n\n" + sh("acme chat"),
        py("# This wouldn't work!\nimport acme\nacme.go()"),
        "## Cloning the repository\n\n" + sh("git clone https://example.com/acme.git") + sh("git config a b"),
        "## Install a package file\n\n" + sh("wget https://example.com/acme.deb\nsudo dpkg -i acme.deb"),
        "## Django integration\n\n" + py("import acme\nacme.mount()"),
    ],
)
def test_a_block_that_a_newcomer_would_not_type_is_no_step_of_a_readme(planned, rest):
    assert texts(planned(f"{INSTALL}## Usage\n\n{rest}", README)) == ["pip install acme"]


@pytest.mark.parametrize(
    "commands", [["acme ."], ["acme /tmp/shop && cd /tmp/shop", "npm install"], ["docker run -p 1:1 a", "acme go"]]
)
def test_a_block_that_a_newcomer_would_type_is_a_step_of_a_readme(planned, commands):
    page = f"{INSTALL}## Usage\n\n" + "".join(map(sh, commands))
    assert texts(planned(page, README))[1:] == commands


def test_a_tool_shown_only_on_the_readers_files_has_nothing_to_work_on_later(planned):
    page = f"{INSTALL}## Usage\n\n{sh('acme a.py')}{sh('acme b.py')}### Polling\n\n{sh('acme --poll')}"
    assert texts(planned(page, README)) == ["pip install acme"]


@pytest.mark.parametrize(
    ("page", "command"),
    [
        ("Install with pip or Homebrew:\n\n" + sh("pip install acme"), "pip install acme"),
        (block("", ">>> pip install acme"), "pip install acme"),
        (block("", ">> pip install acme\n  installed"), "pip install acme"),
        (sh("sudo pip install acme") + sh("pip install acme"), "pip install acme"),
        ("## Install\n\n`pip install acme`\n\n" + sh("pip install --no-binary :all: acme"), "pip install acme"),
        (sh("npm init acme@latest") + sh("yarn create acme") + sh("pnpm create acme"), "npm init acme@latest"),
        (sh("docker run -p 1:1 a") + sh("docker run -p 1:1 b"), "docker run -p 1:1 a"),
        (sh("$ acme\nExamples:\n   $ acme --rm"), "acme"),
        ("These tables do not use lines:\n\n" + sh("acme plain"), "acme plain"),
    ],
)
def test_one_command_is_typed(planned, page, command):
    assert texts(planned(page)) == [command]


def test_a_package_that_code_imports_is_installed_locally_too(planned):
    assert "npm install acme" in texts(
        planned(sh("npm install -g acme") + sh("npm install acme") + js("require('acme')"))
    )


PROGRAM = "import acme\ndef {}():\n    pass\nif __name__ == '__main__':\n    acme.go()"


@pytest.mark.parametrize(
    ("page", "paths"),
    [
        (sh("$EDITOR test/a.js") + js("it('a', () => {})"), ["test/a.js"]),
        (py("from flask import Flask\napp = Flask('a')") + sh("flask db init"), ["app.py"]),
        (py("from flask import Flask\napp = Flask('a')") + sh("env FLASK_APP=hello.py flask run"), ["hello.py"]),
        ("".join(py(PROGRAM.format(name)) + sh("python a.py") for name in "fg"), ["a.py", "a.py"]),
        (py("# jobs.py, on your path\nimport acme") + sh("acme go"), ["jobs.py"]),
        ('Make a folder called "a". In that folder create "b.py":\n\n' + py("x = 1") + sh("ls"), ["a/b.py"]),
        (py("import acme\nacme.go()") + sh("acme_worker.py"), []),
        (sh("npm install acme") + "Add Acme.js to a script:\n\n" + js("require('acme')") + sh("ls"), []),
        ("Add a `.env` to your project:\n\n" + block("", ".\n├── .env\n└── a.py") + sh("ls"), []),
        (sh("acme init") + "## Reference files\n\n### acme.json\n\n" + block("json", '{"a": 1}'), []),
    ],
)
def test_the_files_that_are_written(planned, page, paths):
    assert writes(planned(page)) == [(path, "replace") for path in paths]


def test_a_folder_drawn_as_a_diff_patches_nothing(planned):
    page = f"Create `a.js`:\n\n{js('go()')}{block('diff', '  demo' + chr(10) + '+ |- b.js')}{sh('ls')}"
    assert writes(planned(page)) == [("a.js", "replace")]


def test_a_file_that_has_run_takes_no_example_that_nothing_tries(planned):
    first, more = py("import acme\n@acme.task\ndef a():\n    pass"), py("@acme.task\ndef b():\n    pass")
    page = f"Create `tasks.py`:\n\n{first}{sh('acme a')}A task may be empty:\n\n{more}"
    assert len(writes(planned(page))) == 1
    assert len(writes(planned(page + sh("acme b")))) == 2


def test_the_interpreter_starts_again_when_a_module_that_it_loaded_changes(planned):
    use = py(">>> from jobs import x")
    steps = planned(f"Create `jobs.py`:\n\n{py('x = 1')}{use}Overwrite `jobs.py`:\n\n{py('x = 2')}{use}").steps
    assert None is not steps[1].session != steps[3].session is not None


def test_a_script_may_run_on_into_a_transcript(planned):
    assert texts(planned(py("import acme\nclass A:\n    pass\n\n>>> A()\n<A>"))) == [
        "import acme\nclass A:\n    pass",
        "A()",
    ]


def test_a_route_with_angle_brackets_is_no_placeholder(planned):
    assert planned(py("import acme\nacme.add('/todos/<todo_id>')")).steps
    assert not planned(py("import acme\nacme.get('https://example.com/<todo_id>')")).steps


def test_a_first_example_that_forgets_to_import_its_package_stays(planned):
    assert texts(planned(sh("pip install acme") + py("acme.go()")))[-1] == "acme.go()"


def test_what_a_browser_shows_is_requested_and_is_no_output(planned):
    page = sh("acme serve") + "Now if you go to http://localhost:3000/a you'll get\n\n" + block("json", '{"a": 1}')
    (step,) = planned(page).steps
    assert (step.opens, step.expect) == (("http://localhost:3000/a",), None)


def test_text_above_a_step_is_never_its_output(planned):
    assert planned(block("output", "Fast!") + "## Install\n\n" + sh("pip install acme"), README).steps[0].expect is None


def test_a_command_whose_output_ends_is_no_server(planned):
    assert planned(sh("$ acme crawl\nConsole listening on port 6023\nSpider closed")).steps[0].kind == "shell"


def test_a_package_from_the_system_is_not_assumed_again(planned):
    assert planned("# acme\n\n" + sh("apt install acme") + sh("acme go")).assumes == ()


def test_an_open_bracket_before_many_words_is_read(planned):
    assert writes(planned("Create `a.py` (" + ".. " * 600 + "\n\n" + py("x = 1") + sh("ls"))) == [("a.py", "replace")]


def test_a_cards_title_names_its_file(planned):
    page = ".. grid-item:: **run.py**\n\n   .. code-block:: python\n\n      x = 1\n\n.. code-block:: sh\n\n   ls\n"
    assert writes(planned(page, "page.rst")) == [("run.py", "replace")]


@pytest.mark.parametrize(
    ("rest", "typed"),
    [
        (sh("dump -a | acme"), []),
        (sh("echo 1 | acme -s\n\n_.a = 1;"), ["echo 1 | acme -s"]),
        (js("const a = require('acme')") + js("describe('a', () => a.go())"), ["const a = require('acme')"]),
    ],
)
def test_what_needs_another_tool_or_is_output_is_not_typed(planned, rest, typed):
    assert texts(planned(f"{INSTALL}## Usage\n\n{rest}"))[1:] == typed


def test_docker_is_left_where_another_heading_installs_with_npm(planned):
    page = f"# acme\n## Install\n### Globally via npm\n{sh('npm i -g acme')}### Using Docker\n{sh('docker build .')}"
    assert texts(planned(page)) == ["npm i -g acme"]


def test_of_typescript_and_javascript_sections_the_first_is_followed(planned):
    page = f"# acme\n## Install\n{sh('npm i acme')}### Set up with TypeScript\n{sh('touch src/a.ts')}"
    page += f"### Set up with JavaScript\n{sh('touch a.js')}## Code\nPaste this into `a.ts`:\n\n{block('ts', 'go()')}"
    assert writes(planned(page)) == [("src/a.ts", "replace")]


@pytest.mark.parametrize(
    ("page", "paths"),
    [
        (
            py("a = 1") + "Save it as a.py. Next, create a new file:\n\n" + py("b = 1") + "Save it as b.py.\n\n",
            ["a.py", "b.py"],
        ),
        (block("ini", "# requirements.in\nFlask"), ["requirements.in"]),
        (sh("npm install acmejs") + "Add it to Acme.js:\n\n" + js("require('acmejs')"), []),
    ],
)
def test_the_name_that_a_block_takes(planned, page, paths):
    assert [path for path, _ in writes(planned(page + sh("ls")))] == paths


@pytest.mark.parametrize(
    "rest",
    [
        py("from path.to.project import settings"),
        js("require('acme').open('ws://www.host.com/path')"),
        "In `config.py` it generates the following:\n\n" + py("import acme\nacme.go()"),
    ],
)
def test_code_that_only_illustrates_is_not_run(planned, rest):
    assert texts(planned(INSTALL + rest)) == ["pip install acme"]


def test_a_linters_own_guide_is_followed(planned):
    assert texts(planned(f"# Start\n## Linting CSS\n{sh('npx acme')}")) == ["npx acme"]


def test_of_two_linux_sections_the_one_with_a_package_manager_is_followed(planned):
    page = f"# acme\n## Install\n### On Ubuntu\n{sh('dpkg -i a.deb')}### On Debian\n{sh('apt install acme-find')}"
    runbook = planned(f"{page}## Usage\n{sh('acme go')}")
    assert (texts(runbook), runbook.assumes) == (["apt install acme-find", "acme go"], ())


def test_a_file_that_touch_makes_is_no_missing_input(planned):
    assert planned("For example:\n\n" + sh("touch index.js")).steps[0].confidence == 1
