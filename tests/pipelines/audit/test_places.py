"""The quick look that spares parsing must let every definition through."""

import re

import pytest

from pipelines.audit.declarations import declared
from pipelines.audit.knowledge import table
from pipelines.audit.places import applies, may_define
from pipelines.audit.syntax import Parsed

# A language, a source, and the names that it gives a user to type.
SOURCES = [
    ("python", "p.add_argument('--dry-run')", "--dry-run"),
    ("python", "p.add_argument(  # why\n '-d', '--dry-run', action=BooleanOptionalAction)", "--dry-run --no-dry-run"),
    ("python", 'cli = ["-d", "--dry-run"]\nhelp = "x"', "--dry-run"),
    ("python", "options = [option('dry-run', None)]", "--dry-run"),
    ("python", "params = {'long': 'dry-run'}", "--dry-run"),
    ("python", 'signature = "{--d|dry-run} {--all}"', "--dry-run --all"),
    ("python", '"""Options:\n  -d, --dry-run  Do nothing\n"""', "--dry-run"),
    ("python", "def f(\n  dry_run: bool = typer.Option(False),\n): ...", "--dry-run --no-dry-run"),
    ("python", "sub.add_parser('self-update')", "self-update"),
    ("python", "@cli.command()\ndef self_update_cmd(): ...", "self-update"),
    ("python", 'class A(Command):\n    name = "self update"', "update"),
    ("python", 'class A(Command):\n    """\n    Do it.\n\n    update\n    """', "update"),
    ("python", "config.get('ui.max-idle'), settings['MAX_IDLE']", "max-idle MAX_IDLE"),
    ("tsx", "x = {\n dryRun: Flags.boolean(),\n 'all-of': Flags.boolean() }", "--dry-run --all-of"),
    ("tsx", "x = { describe: 'x', alias: 'dry-run' }", "--dry-run"),
    ("tsx", "arg({ '--dry-run': Boolean })", "--dry-run"),
    ("go", 'func f() { c.PersistentFlags().Bool("dry-run", false, "x") }', "--dry-run"),
    ("go", 'var f = cli.BoolFlag{Name: "dry-run, d"}', "--dry-run"),
    ("go", 'const DryFlag = "--dry-run"\nconst AllFlag = "all"', "--dry-run --all"),
    ("go", "var c = &cobra.Command{Use: `update [name]`}", "update"),
    ("go", 'type C struct { X int `yaml:"max-idle,omitempty"` }', "max-idle"),
    ("rust", 'fn f() { a.long("--dry-run").long("all"); }', "--dry-run --all"),
    ("rust", 'fn f() { arg!(--"dry-run"); arg!(-a --all); }', "--dry-run --all"),
    ("rust", "struct A { #[arg(long)] r#type: bool }", "--type"),
    ("rust", "struct A { #[arg(long)] /* why */ pub dry_run: bool }", "--dry-run"),
    ("rust", 'fn f() { Command::new("update").about("x"); }', "update"),
    ("rust", '#[derive(Subcommand)]\nenum C { SelfUpdate, #[command(name = "go")] Run }', "self-update go"),
    ("rust", '#[derive(Deserialize)]\n#[serde(rename_all = "camelCase")]\nstruct C { max_idle: u8 }', "maxIdle"),
    ("rust", '#[derive(Deserialize)]\nstruct C { #[serde(rename = "max-idle")] most: u8 }', "max-idle"),
]


@pytest.mark.parametrize(("language", "source", "names"), SOURCES)
def test_a_declared_name_is_in_one_of_the_places(language, source, names):
    parsed = Parsed(source.encode(), language)
    found = [*parsed.definitions(), *declared(parsed, False, [])]
    assert {one.name for one in found if one.kind in ("flag", "command", "setting")} == set(names.split())
    assert [one for one in found if not may_define(parsed.source, language, one.name, one.kind)] == []


def test_each_rule_with_places_has_a_source_here():
    for rule in (rule for rule in table("declarations")["rules"] if "places" in rule):
        tried = (source for language, source, _ in SOURCES if applies(rule, language, source.encode()))
        assert any(re.search(rule["pattern"], source, re.VERBOSE | re.MULTILINE) for source in tried), rule


def test_a_file_that_only_uses_a_word_cannot_declare_it():
    source = b'sub.add_parser("run").add_argument("--all")\ndef __init__(paths):\n  for path in paths: init(path)\n'
    assert not may_define(source, "python", "--paths", "flag")
    assert not may_define(source, "python", "init", "command")
