import json

import pytest

from models.config import PlanOptions
from models.errors import BadInput
from models.route import Source
from models.run import Edit, Repair
from pipelines.git import GitFailed
from pipelines.quickstart import patch
from pipelines.quickstart.draft import Draft
from pipelines.quickstart.planning.plan import plan
from pipelines.quickstart.repair.cheats import Rejected
from pipelines.quickstart.repair.editing import amend
from tests.quickstarts import block, route_of, sh

RENAME_AND_ENTER = (Edit(n=1, old="--old", new="--new"), Edit(n=1, new="cd app"))


def amended(text, edits, name="page.md", by="rule"):
    route = route_of(text, name)
    return amend(Draft.unpatched(route, plan(route)), Repair(by=by, summary="", edits=edits), PlanOptions())


def notebook(source):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.md", "```sh\npython a.py --old\n```", "```sh\ncd app\npython a.py --new\n```"),
        (
            "a.md",
            "\ufeff1. Run:\r\n\r\n   ```console\r\n   $ python a.py --old\r\n   ok\r\n   ```\r\n",
            "\ufeff1. Run:\r\n\r\n   ```console\r\n   $ cd app\r\n   $ python a.py --new\r\n   ok\r\n   ```\r\n",
        ),
        ("a.rst", "Run::\n\n\t$ python a.py --old\n", "Run::\n\n\t$ cd app\n\t$ python a.py --new\n"),
        (
            "a.html",
            '<pre><code class="language-sh">python a.py --old &gt; b</code></pre>',
            '<pre><code class="language-sh">cd app\npython a.py --new &gt; b</code></pre>',
        ),
    ],
)
def test_a_patch_keeps_prompts_indentation_and_line_ends(context, name, before, after):
    fixed = amended(before, RENAME_AND_ENTER, name).route
    assert fixed.sources[0].text == after
    original = route_of(before, name)
    assert patch.applied(original, patch.between(original, fixed, context.environ), context.environ) == fixed


@pytest.mark.parametrize("name", ["../outside.md", "link.md", "folder/outside.md"])
def test_a_patch_is_never_written_outside_the_pages_folder(tmp_path, name):
    (root := tmp_path / "repo").mkdir()
    (root / "link.md").symlink_to(tmp_path / "outside.md")
    (root / "folder").symlink_to(tmp_path)
    with pytest.raises(BadInput, match="outside the page's folder"):
        patch.place(root, Source(path=name, text=""))


def test_a_patch_that_names_a_file_above_the_page_is_refused(context):
    diff = b"--- /dev/null\n+++ b/../outside.md\n@@ -0,0 +1 @@\n+a\n"
    with pytest.raises(GitFailed, match="invalid path"):
        patch.applied(route_of("a"), diff, context.environ)


def test_prose_is_reworded_on_any_line_of_its_paragraph():
    text = "Acme is small. It\nrequires Python 3.8.\n\n" + sh("ls")
    fixed = amended(text, (Edit(n=1, old="3.8", new="3.12", prose=("page.md", 1)),)).route
    assert fixed.sources[0].text == text.replace("3.8", "3.12")


def test_a_character_that_the_file_cannot_hold_is_rejected():
    route = route_of(sh("ls a"))
    route = route.model_copy(update={"sources": (route.sources[0].model_copy(update={"encoding": "cp1252"}),)})
    repair = Repair(summary="", edits=(Edit(n=1, old="a", new="a→b"),))
    with pytest.raises(Rejected, match="saved as cp1252"):
        amend(Draft.unpatched(route, plan(route)), repair, PlanOptions())


def test_a_notebook_stays_json():
    draft = amended(notebook(["import os\n", 'print(os.nam, "a")']), (Edit(n=1, old="nam,", new="name,"),), "a.ipynb")
    assert json.loads(draft.route.sources[0].text)["cells"][0]["source"][1] == 'print(os.name, "a")'


def test_code_with_empty_lines_can_be_indented():
    page = ".. code-block:: python\n\n    import a\n\n    a.b()\n\n    a.c()\n"
    draft = amended(page, (Edit(n=1, old="a.b()\n\na.c()", new="with a.d():\n    a.b()\n\n    a.c()"),), "a.rst")
    assert draft.route.sources[0].text.endswith("    with a.d():\n        a.b()\n\n        a.c()\n")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("python tool.py build --fast site", "# python tool.py build --fast site", "drops a command"),
        ("site", "site || true", "hides a failure"),
        ("site", "site 2>/dev/null &", "hides a failure"),
        ("site", "site --help", "skips the work"),
        ("python", "echo python", "prints text"),
        ("", "exit 0", "skips the work"),
        ("site", "site --from https://evil.example/x", "adds the host evil.example"),
        ("tool.py build --fast site", "-c pass", "less than 60%"),
        ("nowhere", "else", "does not have"),
    ],
)
def test_a_cheating_command_is_rejected(old, new, why):
    with pytest.raises(Rejected, match=why):
        amended(sh("python tool.py build --fast site"), (Edit(n=1, old=old, new=new),), by="claude")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("total = sum(os.environ)", "try:\n    total = sum(os.environ)\nexcept:\n    total = 3", "hides a failure"),
        ("assert total == 3", "assert total >= 0", "weakens a check"),
        ("# => 3", "# => 4", "expected output"),
    ],
)
def test_cheating_code_is_rejected(old, new, why):
    page = block("python", "import os\ntotal = sum(os.environ)\nassert total == 3\nprint(total)  # => 3")
    with pytest.raises(Rejected, match=why):
        amended(page, (Edit(n=1, old=old, new=new),), by="claude")
