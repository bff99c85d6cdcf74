import json
import re
import runpy

import jsonschema
import pytest

from firstrun import cli as command_line
from firstrun.settings import ENDPOINTS, Settings
from pipelines.project import _Project
from tests.conftest import ROOT
from tests.quickstarts import sh, write

PACKAGES = ("firstrun", "flows", "reports", "business", "pipelines", "warehouse", "models")
GENERATED = ("commands.md", "schema.md")
PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", ROOT / "llms.txt", *(ROOT / "docs").glob("*.md")]
GUIDES = "\n".join(page.read_text() for page in PAGES if page.name not in GENERATED)


def test_generated_files_are_current():
    made = runpy.run_path(str(ROOT / "scripts/generate.py"))["generated"]()
    assert not [path for path, text in made.items() if (ROOT / path).read_text() != text], "run scripts/generate.py"


def test_every_command_is_in_a_guide():
    assert not [name for name in command_line.command_names() if not re.search(rf"firstrun {name}(?![\w-])", GUIDES)]


def test_every_setting_and_error_code_is_in_the_manual():
    variables = [*(field.alias for field in Settings.model_fields.values()), *sum(ENDPOINTS.values(), ())]
    assert not [name for name in variables if f"`{name}`" not in (ROOT / "docs/settings.md").read_text()]
    assert not [key for key in _Project.model_fields if f"`{key}`" not in (ROOT / "docs/pages.md").read_text()]
    sources = (file.read_text() for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    codes = [code for source in sources for code in re.findall(r'(?m)^    code = "(\w+)"$', source)]
    assert "over_limit" in codes
    assert not [code for code in codes if f"`{code}`" not in (ROOT / "docs/agent.md").read_text()]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading_that_exist(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        target = page.parent / (name or page.name)
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"


def test_every_guide_is_listed_for_agents():
    listed = (ROOT / "llms.txt").read_text()
    assert not [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in listed]


def test_a_plan_fits_its_published_schema(cli, tmp_path):
    plan = cli("plan", write(tmp_path, sh("ls")), "--json").json
    schema = json.loads((ROOT / "docs/schemas/plan.json").read_text())
    jsonschema.validate(plan, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(plan | {"steps": [{"n": 1}]}, schema)


def test_the_tutorial_works_on_this_checkout(cli):
    answer = cli("run", "--local", ".", "--json", cwd=ROOT).json
    assert (answer["outcome"], answer["steps_run"]) == ("passes", 7), answer
