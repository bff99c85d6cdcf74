"""Names that the code lost, and how they are found and cited."""

import pytest

from pipelines.audit import removals
from tests.histories import CLICK, COBRA, POOL, History, stale

# A file, its text with a gap for the name, the name as the code and as the page spell it, the page, and the kind.
REMOVED = [
    ("acme/cli.py", CLICK, "--dry-run", "--dry-run", "Pass `{}`.", "flag"),
    ("acme/cli.py", 'p.add_argument("-d", "{}")', "--dry-run", "--dry-run", "```\nacme \\\n  {}\n```", "flag"),
    ("acme/cli.py", 'options = [option("{}", None, "x")]', "develop", "--develop", "Pass {} too.", "flag"),
    ("acme/cli.py", 'sub.add_parser("{}")', "publish", "publish", "```\n$ acme {} now\n```", "command"),
    ("acme/api.py", "def {}(): ...", "load_all", "load_all", "```python\nfrom acme import {}\n```", "function"),
    ("acme/api.py", "class {}(Exception): ...", "BadThing", "BadThing", "* {}", "class"),
    (
        "acme/api.py",
        "class Pool:\n  def __init__(self, {}=1): ...",
        "max_idle",
        "max_idle",
        "`Pool({}=3)`",
        "parameter",
    ),
    ("acme/api.py", 'x = os.environ.get("{}")', "ACME_HOME_DIR", "ACME_HOME_DIR", "Set {} first.", "env"),
    ("src/cli.js", "program.option('-d, {} <x>', 'x')", "--dry-run", "--dry-run", "`acme {}`", "flag"),
    ("src/api.js", "export function {}() {{}}", "loadAll", "loadAll", "Call `acme.{}()`.", "function"),
    ("src/api.rs", "pub trait {} {{}}", "LoadAll", "LoadAll", "Implement `{}`.", "class"),
    ("acme/api.py", 'settings.get("{}")', "MAX_IDLE", "MAX_IDLE", "Raise `{}`.", "setting"),
    ("acme/api.py", "class {}: ...", "Loader", "Loader", ":type loader: acme.api.{}", "class"),
    ("main.go", 'package main\nconst DryFlag = "{}"', "dry-run", "--dry-run", "`sudo acme {}`", "flag"),
    ("a.go", 'package a\nfunc f() {{ c.Flags().\n Bool("{}", false, "x") }}', "quiet", "--quiet", "`{}`", "flag"),
    ("src/api.ts", "export interface Options {{\n  {}?: number\n}}", "maxIdle", "maxIdle", "## {}", "field"),
    ("src/api.ts", "const x = process.env.{}", "ACME_HOME_DIR", "ACME_HOME_DIR", "Set `{}`.", "env"),
    ("main.go", 'package main\nfunc f() {{ flag.Bool("{}", false, "x") }}', "dry-run", "--dry-run", "`{}`", "flag"),
    (
        "c.go",
        'package c\ntype C struct {{\n X int `yaml:"{}"`\n}}',
        "max_idle",
        "max_idle",
        "```yaml\n{}: 3\n```",
        "setting",
    ),
    ("c.go", "package acme\nfunc {}() {{}}", "LoadAll", "LoadAll", "```go\nacme.{}()\n```", "function"),
    ("src/a.rs", "struct A {{\n #[arg(short, long)]\n {}: bool,\n}}", "dry_run", "--dry-run", "`{}`", "flag"),
    ("src/a.rs", "#[derive(Subcommand)]\nenum C {{ {}, Run }}", "SelfUpdate", "self-update", "`acme {}`", "command"),
    (
        "src/a.rs",
        '#[derive(Deserialize)]\n#[serde(rename_all = "kebab-case")]\nstruct C {{ {}: u8 }}',
        "max_idle",
        "max-idle",
        "## {}",
        "setting",
    ),
]


@pytest.mark.parametrize(("path", "code", "spelled", "name", "page", "kind"), REMOVED)
def test_a_removed_definition_makes_its_page_stale(acme, context, path, code, spelled, name, page, kind):
    acme.commit("Start", {path: code.format(spelled), "docs/use.md": page.format(name)}, 300)
    cause = acme.commit("Drop it", {path: code.format("--zzz" if spelled.startswith("--") else "zzz")}, 200)
    found = stale(acme.audit(context))
    assert list(found) == [("docs/use.md", name)]
    assert (found["docs/use.md", name].commit, found["docs/use.md", name].kind) == (cause, kind)
    assert found["docs/use.md", name].renamed_to is None


DRAIN = {"acme/a.py": "class Pool:\n  def drain_all(self): ...\n"}, {"acme/a.py": "class Pool: ..."}
LIMIT = {"acme/a.py": POOL.format(", max_idle=1")}, {"acme/a.py": POOL.format("")}
FLAGS = 'p.add_argument("--one")\np.add_argument("--two")\n'
NEW_UI = {"acme/a.py": FLAGS + 'p.add_argument("--new-ui")'}, {"acme/a.py": FLAGS}
# The files before and after, the page, and the name.
DRIFT = {
    "a chained call": (*DRAIN, "```\nPool(3).drain_all()\n```", "drain_all"),
    "prose with no backticks": (*DRAIN, "A Pool is emptied by drain_all at the end.", "drain_all"),
    "an override": (*DRAIN, "```\nclass Mine(Pool):\n    def drain_all(self): ...\n```", "drain_all"),
    "a constructor under its class": (*LIMIT, "## `Pool`\n* `def __init__(size, max_idle=1)`", "max_idle"),
    "a key of the arguments": (*LIMIT, "For the Pool:\n```\nARGS = {\n  'max_idle': 3,\n}\n```", "max_idle"),
    "a method's keyword": (
        {"acme/a.py": "class Table:\n  def has(self, ids): ...\n  def drop(self, ids): ..."},
        {"acme/a.py": "class Table:\n  def has(self, id): ...\n  def drop(self, ids): ..."},
        "`db.has(ids=[1])`",
        "ids",
    ),
    "a method that shares its name with a library's": (
        {"acme/a.py": "class Url:\n  def resolve(self): ..."},
        {"acme/a.py": "class Url:\n  def join(self): return self.parsed.resolve()"},
        "`Url.resolve()`",
        "resolve",
    ),
    "the second of two owners": (
        {"acme/a.py": "class Proxy:\n  def drain_all(s): ...\n" + DRAIN[0]["acme/a.py"]},
        DRAIN[1],
        "Make a Pool, then call `p.drain_all()`.",
        "drain_all",
    ),
    "an import of what a dependency took over": (
        {"acme/serve.py": "def run_app(): ...", "setup.cfg": "x"},
        {"acme/serve.py": "", "setup.cfg": "x serve"},
        "```\nfrom acme.serve import run_app\n```",
        "run_app",
    ),
    "a flag left in completions": (
        NEW_UI[0] | {"completions/acme.bash": "--new-ui"},
        NEW_UI[1],
        "`--new-ui`",
        "--new-ui",
    ),
    "a flag whose variable stays": (NEW_UI[0], {"acme/a.py": FLAGS + "serve(new_ui=True)"}, "`--new-ui`", "--new-ui"),
    "a class whose module stays": (
        {"acme/web_server.py": "class WebServer: ..."},
        {"acme/web_server.py": "class Server: ..."},
        "`WebServer`",
        "WebServer",
    ),
    "a flag in pasted help": (*NEW_UI, "```\n--new-ui\n    Use as --new-ui=yes\n```", "--new-ui"),
    "a flag in a list": ({"acme/a.py": "click.Option(['--fast/--slow'])"}, {"acme/a.py": ""}, "`--fast`", "--fast"),
}


@pytest.mark.parametrize(("before", "after", "page", "name"), DRIFT.values(), ids=DRIFT)
def test_a_name_is_found_however_the_page_writes_it_and_whatever_is_left_of_it(
    acme, context, before, after, page, name
):
    acme.commit("Start", before | {"README.md": page}, 9)
    cause = acme.commit("Tidy", after)
    assert {key: one.commit for key, one in stale(acme.audit(context)).items()} == {("README.md", name): cause}


SPLIT_OFF = {"acme/web/a.py": 'def run_task(): ...\np.add_argument("--port")'}, {"acme/web/a.py": None}
# The files before and after, the name, a page that only has it, and one that ties it to the project.
DOUBTS = {
    "a constant": ({"acme/a.py": "MAX_IDLE = 1"}, {"acme/a.py": ""}, "MAX_IDLE", "`MAX_IDLE`", "`acme.MAX_IDLE`"),
    "a key that Python looked up": (
        {"acme/a.py": 'config.get("max_idle")'},
        {"acme/a.py": ""},
        "max_idle",
        "```toml\nmax_idle = 3\n```",
        "## max_idle",
    ),
    "a field outside Python": (
        {"src/a.ts": "export interface Options {\n  maxIdle?: number\n}"},
        {"src/a.ts": ""},
        "maxIdle",
        "Set `maxIdle`.",
        "## maxIdle",
    ),
    "a function whose folder left": (*SPLIT_OFF, "run_task", "`run_task`", "`acme.web.run_task`"),
    "a flag whose folder left": (*SPLIT_OFF, "--port", "Pass `--port`.", "`acme --port 80`"),
}


@pytest.mark.parametrize(("before", "after", "name", "bare", "tied"), DOUBTS.values(), ids=DOUBTS)
def test_weak_evidence_asks_for_a_review_until_the_page_ties_the_name_to_the_project(
    acme, context, before, after, name, bare, tied
):
    acme.commit("Start", before | {"docs/bare.md": bare, "docs/tied.md": tied}, 9)
    cause = acme.commit("Tidy", after)
    audit = acme.audit(context)
    assert {page.path: (page.state, [(one.name, one.commit) for one in page.evidence]) for page in audit.pages} == {
        "docs/bare.md": ("review", [(name, cause)]),
        "docs/tied.md": ("stale", [(name, cause)]),
    }
    assert audit.new_findings() == [f"stale docs/tied.md {name}"]
    assert [task.kind for task in audit.tasks] == ["stale", "review"]
    assert f"{name} (line " in audit.tasks[1].why
    accepting = acme.audit(context, accepted=frozenset({f"stale docs/bare.md {name}"}))
    assert [page.state for page in accepting.pages] == ["quiet", "stale"]


def test_a_flag_is_found_behind_many_later_losses_of_its_word(acme, context):
    others = {f"acme/m{n}.py": "x = f(path)" for n in range(8)}
    acme.commit("Start", others | {"acme/cli.py": 'option("path", None)', "README.md": "`acme --path`"}, 9)
    cause = acme.commit("Drop it", {"acme/cli.py": ""}, 8)
    acme.commit("Tidy", dict.fromkeys(others, ""))
    assert stale(acme.audit(context))["README.md", "--path"].commit == cause


def test_the_commit_that_only_moved_a_definition_is_not_cited(acme, context):
    code = "# max_idle limits the pool\n" + POOL.format(", max_idle=1")
    acme.commit("Start", {"acme/a.py": code, "README.md": "`Pool(max_idle=3)`"}, 300)
    acme.commit("Split", {"acme/a.py": "", "acme/pool.py": code}, 200)
    cause = acme.commit("Rename", {"acme/pool.py": code.replace("max_idle=", "max_idle_time=")}, 100)
    found = stale(acme.audit(context))["README.md", "max_idle"]
    assert (found.commit, found.source, found.renamed_to) == (cause, "acme/pool.py", "max_idle_time")


def test_a_rename_is_cited_with_its_line_and_grouped_though_the_page_was_edited_since(acme, context):
    page = "# Use\n\nFirst this.\nThen `--dry-run`.\n"
    saved_on_windows = "Use\r\n===\r\n\r\n::\r\n\r\n    acme build --dry-run\r\n".encode("utf-16")
    acme.commit(
        "Start", {"acme/cli.py": CLICK.format("--dry-run"), "README.md": page, "docs/a.rst": saved_on_windows}, 300
    )
    cause = acme.commit("Rename a flag", {"acme/cli.py": "# was --dry-run\n" + CLICK.format("--dry")}, 200)
    acme.commit("Add a line", {"README.md": page + "\nMore words.\n"}, 100)
    audit = acme.audit(context)
    assert {key: (one.line, one.renamed_to, one.of) for key, one in stale(audit).items()} == {
        ("README.md", "--dry-run"): (4, "--dry", "build"),
        ("docs/a.rst", "--dry-run"): (6, "--dry", "build"),
    }
    assert [(one.commit, one.pages) for one in audit.causes] == [(cause, ("README.md", "docs/a.rst"))]


def test_a_flag_is_tied_to_its_command(acme, context):
    pages = {"docs/a.md": "`acme build --force`", "docs/b.md": "`acme push --force`", "docs/c.md": "`git push --force`"}
    acme.commit(
        "Start", {"build.go": COBRA.format("build", "force"), "push.go": COBRA.format("push", "force"), **pages}, 9
    )
    acme.commit("Always build", {"build.go": COBRA.format("build", "quiet")})
    assert list(stale(acme.audit(context))) == [("docs/a.md", "--force")]


def test_a_method_is_tied_to_its_class(acme, context):
    kept = "class Pool:\n  def drain(self): ...\n"
    pages = {"docs/a.md": "`Queue.drain()`", "docs/b.md": "`Pool.drain()`"}
    acme.commit("Start", {"acme/a.py": "class Queue:\n  def drain(self): ...\n", "acme/b.py": kept, **pages}, 9)
    acme.commit("Trim", {"acme/a.py": "class Queue: ...\n"})
    assert list(stale(acme.audit(context))) == [("docs/a.md", "drain")]


def test_in_a_long_history_the_cause_is_the_commit_on_the_merged_branch(acme, context, monkeypatch):
    monkeypatch.setattr(removals, "SHORT_HISTORY", 0)
    tail = "\n\n\n\n\n\nVERSION = {}\n"
    acme.commit("Start", {"acme/a.py": "def load_all(): ..." + tail.format(0), "README.md": "`acme.load_all`"}, 900)
    acme.git("checkout", "-qb", "side")
    cause = acme.commit("Drop", {"acme/a.py": "pass" + tail.format(0)}, 800)
    acme.git("checkout", "-q", "main")
    for n in (1, 2, 3):
        acme.commit("Bump", {"acme/a.py": "def load_all(): ..." + tail.format(n)}, 700 - n)
    acme.git("merge", "-q", "side", "-m", "Merge", days_ago=500)
    acme.commit("Bump", {"acme/a.py": "pass" + tail.format(4)})
    assert stale(acme.audit(context))["README.md", "load_all"].commit == cause


def test_at_since_and_exclude_narrow_what_is_seen(acme, context):
    first = acme.commit(
        "Start", {"acme/a.py": "A_ONE = 1\nA_TWO = 2\n", "docs/a.md": "# A_ONE", "docs/b.md": "# A_TWO"}, 30
    )
    second = acme.commit("One", {"acme/a.py": "A_TWO = 2\n"}, 20)
    acme.commit("Two", {"acme/a.py": ""}, 10)
    assert len(stale(acme.audit(context))) == 2
    assert list(stale(acme.audit(context, since=second))) == [("docs/b.md", "A_TWO")]
    assert list(stale(acme.audit(context, exclude=("docs/b*",)))) == [("docs/a.md", "A_ONE")]
    earlier = acme.audit(context, at=first)
    assert (stale(earlier), earlier.commits, earlier.pages[0].age_days) == ({}, 1, 0)


def test_docs_may_live_in_another_repository(acme, context, tmp_path):
    site = History(tmp_path / "site")
    site.commit("Write", {"guide.md": "`acme build --dry-run`"}, 25)
    acme.commit("Start", {"acme/cli.py": CLICK.format("--dry-run")}, 30)
    acme.commit("Drop", {"acme/cli.py": CLICK.format("--quiet")}, 20)
    site.commit("Mend", {"guide.md": "`acme build`"}, 10)
    assert list(stale(acme.audit(context, docs_repo=str(site.folder), at="HEAD"))) == [("guide.md", "--dry-run")]
    assert not stale(acme.audit(context, docs_repo=str(site.folder)))
