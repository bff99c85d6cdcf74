import json
import tomllib

import pytest
import yaml

from models.runbook import Step
from pipelines.quickstart.planning import merging


def written(path, current, text, write="merge"):
    step = Step(n=1, kind="file", text=text, file="page.md", line=1, end_line=1, path=path, write=write)
    return merging.apply(step, current).text


@pytest.mark.parametrize(
    "fragment",
    [
        '{"scripts": {"b": "//2"}}',
        '"scripts": {"b": "//2"},',
        '// package.json\n{\n  ...\n  "scripts": {"b": "//2",}\n}',
    ],
)
def test_json_keeps_the_keys_that_it_had(fragment):
    merged = written("package.json", '{"name": "x", "scripts": {"a": "1"}}', fragment)
    assert json.loads(merged) == {"name": "x", "scripts": {"a": "1", "b": "//2"}}


def test_yaml_and_toml_are_merged_by_key():
    assert yaml.safe_load(written("a.yml", "a: 1\nb:\n  c: 2\n", "b:\n  d: 3")) == {"a": 1, "b": {"c": 2, "d": 3}}
    merged = written("a.toml", "[a]\nx = [\n 1,\n]\ny = 1\n[b]\nz = 1\n", "[a]\nx = 2\n[c]\nw = 3")
    assert tomllib.loads(merged) == {"a": {"x": 2, "y": 1}, "b": {"z": 1}, "c": {"w": 3}}


@pytest.mark.parametrize(
    "fragment", ["APPS = (\n    ...\n    'b',\n)", "APPS = [\n    # ...\n    'b',\n]", "APPS = [..., 'b']"]
)
def test_a_list_with_a_gap_is_extended(fragment):
    names = {}
    exec(written("settings.py", "APPS = ['a']\nDEBUG = True\n", fragment), names)
    assert (names["APPS"], names["DEBUG"]) == (["a", "b"], True)


def test_definitions_land_before_what_uses_them():
    module = written(
        "a.py", "class A:\n    x = 1\nif __name__ == 'main':\n    y = A.x\n", "import os\ndef f():\n    return 2"
    )
    names = {"__name__": "main"}
    exec(written("a.py", module, "class A:\n    x = f()"), names)
    assert names["y"] == 2


@pytest.mark.parametrize("diff", ["@@ -9 +9 @@\n a\n-b\n+B\n c", "  a\n- b\n+ B\n  c", "--- a/f\n+++ b/f\n-b\n+B"])
def test_a_diff_is_placed_by_its_context(diff):
    assert written("f.txt", "a\nb\nc\n", diff, "patch") == "a\nB\nc\n"


@pytest.mark.parametrize(
    ("path", "text", "write"),
    [("f.txt", "-x\n+y", "patch"), ("f.js", "// ...\ngo()", "merge"), ("f.py", "def (", "merge")],
)
def test_a_fragment_with_no_place_does_not_fit(path, text, write):
    with pytest.raises(merging.DoesNotFit):
        written(path, "a = 1\n", text, write)


def test_appending_starts_a_new_line():
    assert written("f.txt", "a", "b", "append") == "a\nb\n"


@pytest.mark.parametrize(
    ("held", "fragment"),
    [
        ("import csv\n", "rows = load()\nrows = []\nprint(rows)\nprint(rows)"),
        ("app = make()\n", "app = wrap(app)"),
        ("app.run = make()\n", "app.run = wrap(app.run)"),
    ],
)
def test_python_that_assigns_a_name_again_loses_no_statement(held, fragment):
    assert written("app.py", held, fragment) == f"{held}{fragment}\n"


def test_a_spread_or_a_name_like_a_header_is_context_in_a_diff():
    held = "index = {\n  ...defaults,\n}\n"
    diff = "index = {\n   ...defaults,\n+  port: 1,\n }"
    assert written("a.js", held, diff, "patch") == "index = {\n  ...defaults,\n  port: 1,\n}\n"
