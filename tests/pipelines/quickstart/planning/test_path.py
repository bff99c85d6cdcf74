"""Which blocks of a page are followed."""

import pytest

from models.errors import BadInput, NotFound, OverLimit
from tests.quickstarts import texts


def sh(*commands):
    """A block for each."""
    return "".join(f"```sh\n{command}\n```\n\n" for command in commands)


@pytest.mark.parametrize(
    "page",
    [
        f"{sh('conda install acme')}Or with pip:\n\n{sh('pip install acme')}",
        sh("pip install acme") + "With uv:\n\n" + sh("uv init\nuv add acme"),
        sh("# with pip\npip install acme\n# or with conda\nconda install -c conda-forge acme-core"),
        f"## Install\n### Docker\n{sh('docker run acme')}### pip\n{sh('pip install acme')}"
        f"### Windows\n{sh('acme.exe')}",
        f"## Install\n{sh('pip install acme', 'git clone https://example.com/acme && cd acme', 'brew install acme')}",
        f"On macOS:\n\n{sh('make mac')}On Linux or macOS:\n\n{sh('pip install acme')}",
        f"{sh('pip install acme')}If you want the optional parser:\n\n{sh('pip install acme[fast]')}",
        f"{sh('pip install acme')}To upgrade:\n\n{sh('pip install -U acme')}## Uninstall\n{sh('pip uninstall acme')}",
        "# Acme\n## Install\n- Fedora: `dnf install acme`\n- Anywhere: `pip install acme`\n",
        '=== "conda"\n\n    ```sh\n    conda install x\n    ```\n\n'
        '=== "pip"\n\n    ```sh\n    pip install acme\n    ```\n',
        f"{sh('pip install acme')}<details><summary>Having trouble?</summary>\n\n{sh('rm -r cache')}</details>",
    ],
)
def test_of_several_ways_one_linux_path_is_followed(planned, page):
    runbook = planned(page)
    assert texts(runbook) == ["pip install acme"]
    assert all(each.reason for each in runbook.skipped)


def test_a_server_and_its_client_library_are_both_installed(planned):
    commands = ["sudo apt install redis", "docker run -d -p 6379:6379 redis", "pip install redis"]
    assert texts(planned(f"# Acme\n## Install\n{sh(*commands)}")) == commands


def test_a_long_readme_gives_its_installation_then_its_quickstart(planned):
    page = f"# Acme\n## Quickstart\n{sh('acme a', 'acme b', 'acme c')}## Plugins\n{sh(*['acme plug'] * 8)}"
    runbook = planned(f"{page}## Installation\n{sh('pip install acme')}## Contributing\n{sh('tox')}", "README.md")
    assert texts(runbook) == ["pip install acme", "acme a", "acme b", "acme c"]
    assert runbook.left_out == ("Plugins", "Contributing")


def test_a_heading_picks_its_section_even_one_that_is_usually_left_out(planned):
    page = f"# Acme\n{sh('ls a')}## Running the tests\n{sh('ls b')}### More\n{sh('ls c')}## End\n{sh('ls d')}"
    assert texts(planned(page, "README.md", section="running-the-tests")) == ["ls b", "ls c"]
    with pytest.raises(NotFound, match="Running the tests"):
        planned(page, section="nothing")


def test_commands_in_sentences_are_steps_only_when_ordered(planned):
    page = "Run `mkdir a` and `cd a`.\n\nThen run `yarn test` or `npm test`.\n\nIf it hangs, run `rm -r a`."
    assert [(step.text, step.line) for step in planned(page).steps] == [("mkdir a", 1), ("cd a", 1), ("npm test", 3)]


@pytest.mark.parametrize(
    "command",
    ["acme new <name>", "acme [options] run", "cd /path/to/app", "acme open FILE", "acme -u {user}", "acme ..."],
)
def test_a_placeholder_is_never_run(planned, command):
    runbook = planned(sh(command))
    assert not runbook.steps
    assert "placeholder" in runbook.skipped[0].reason


@pytest.mark.parametrize(
    "command",
    ["echo '<p>Hi</p>' > a", "sort <a >b", "[ -f a ] && ls", "pip install a[b]", "echo ${A} {a,b}", "cat VERSION"],
)
def test_shell_syntax_is_no_placeholder(planned, command):
    assert texts(planned(sh(command))) == [command]


def test_settings_fill_placeholders_and_skip_commands(planned):
    runbook = planned(sh("acme new <name>\nacme publish"), values={"<name>": "shop"}, skip=("publish",))
    assert texts(runbook) == ["acme new shop"]


@pytest.mark.parametrize("value", ["sk-...", "<your key>", "your-key-here", "xxxx"])
def test_a_dummy_credential_stays_in_the_plan_and_is_named(planned, value):
    (step,) = planned(sh(f"export ACME_API_KEY='{value}'")).steps
    assert (step.needs, step.placeholders) == (("ACME_API_KEY",), (value,))


def test_an_example_on_the_readers_own_files_is_left_but_a_forgotten_file_is_not(planned):
    examples = sh("acme load dogs.csv dogs.db\nacme tables dogs.db")
    assert not planned(f"You can load data like this:\n\n{examples}").steps
    assert planned(f"Load the data:\n\n{sh('acme load orders.csv')}").steps[0].confidence == 1


def test_an_id_from_the_authors_run_is_not_typed(planned):
    assert texts(planned(sh("$ acme commit\nMade ae1027a6acf\n$ acme show ae10"))) == ["acme commit"]


def test_a_comment_sets_a_blocks_role(planned):
    page = f"<!-- firstrun: skip -->\n{sh('ls')}<!-- firstrun: file a.txt -->\n{sh('pwd')}"
    page += f"<!-- firstrun: server -->\n{sh('acme')}"
    assert [(step.kind, step.path) for step in planned(page).steps] == [("file", "a.txt"), ("server", None)]
    with pytest.raises(BadInput, match="unknown role 'skipp'"):
        planned(f"<!-- firstrun: skipp -->\n{sh('ls')}")


def test_a_page_with_no_install_step_assumes_its_package(planned):
    code = "```python\nimport os, numpy, acme\n```\n"
    assert planned(f"# Start\n\nAcme is quick.\n\n{code}").assumes == ("pypi:acme",)
    assert planned(code, package="pypi:acme-core").assumes == ("pypi:acme-core",)
    assert planned(sh("pip install other") + code).assumes == ()


def test_what_the_prose_requires_is_listed(planned):
    runbook = planned("Acme requires Node.js 20.1 or later. You do not need Redis.")
    assert [(each.name, each.version) for each in runbook.requirements] == [("node", "20.1")]


def test_too_many_steps_are_refused(planned):
    with pytest.raises(OverLimit, match="2,000 steps"):
        planned(sh("true\n" * 2001))


def test_a_readme_keeps_the_sections_that_lead_from_installation_to_usage(planned):
    page = f"# Acme\n## Install\n{sh('pip install acme')}## Connect\n{sh('acme connect')}## Usage\n{sh('acme go')}"
    runbook = planned(f"{page}## Plugins\n{sh(*['acme plug'] * 8)}", "README.md")
    assert texts(runbook) == ["pip install acme", "acme connect", "acme go"]


def test_a_version_that_the_docs_site_fills_in_is_the_current_one(planned):
    assert texts(planned(sh("npm install acme@%ACME_VERSION%"))) == ["npm install acme"]


def test_a_sentence_that_leads_to_a_file_runs_it_afterwards(planned):
    page = "Save the following as `a.js` and run it with `node a.js`:\n\n```js\nconsole.log(1)\n```"
    assert [step.kind for step in planned(page).steps] == ["file", "shell"]
