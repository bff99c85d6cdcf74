import pytest

from pipelines.audit import removals
from tests.histories import History, stale

CLICK = '@click.command()\n@click.option("{}", help="x")\ndef build(value): ...\n'
COBRA = 'package main\nvar c = &cobra.Command{{Use: "{}"}}\nfunc init() {{ c.Flags().BoolVar(&v, "{}", false, "x") }}\n'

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


POOL = "class Pool:\n  def __init__(self, size=1{}): ...\n"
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


def test_only_a_live_page_that_teaches_a_name_that_is_really_gone_is_stale(acme, context):
    names = ("went_away", "moved_file", "now_alias", "in_table", "on_start", "was_local")
    before = {
        "acme/a.py": "".join(f"def {name}(): ...\n" for name in names[:5]) + "def f():\n  was_local = only_called()\n",
        "acme/cli.py": CLICK.format("--no-cache"),
        "acme/parse.py": "def parse_html(): ...\n",
        "pyproject.toml": '[project]\nname = "acme"\n',
        "docs/live.md": " ".join(f"`{name}`" for name in (*names, "only_called", "parse_html")),
        "docs/tool.md": "```\npip install --no-cache x\n```\nOr give pip `--no-cache`.",
        "docs/knows.md": "## went_away\n\nThe function went_away was removed in 2.0.",
        "docs/section.md": "# Notes\n## Upgrading\n`went_away`",
        "docs/example.md": "```python\ndef on_start(): ...\n```\nCall `on_start`.",
        "docs/foreign.md": "```python\nfrom other import went_away\n```\nCall `went_away`.",
        "docs/made.md": "<!-- Generated by a script. DO NOT EDIT. -->\n`went_away`",
        "LOG.md": "# Release 1.2.0\nAdded `went_away`.\n# Release 1.1.0\n# Release 1.0.0\n",
        "docs/v2/a.md": "Nothing.",
    } | dict.fromkeys(("CHANGELOG.md", "docs/migrating.md", "docs/v1/a.md", "versioned_docs/x/a.md"), "`went_away`")
    acme.commit("Start", before, 300)
    after = "from acme.b import f\nnow_alias = f\nDEPRECATED = {'in_table': f}\n# went_away is no more\n"
    acme.commit("Tidy", {"acme/a.py": after, "acme/b.py": "def moved_file(): ...\n", "acme/cli.py": ""}, 200)
    acme.commit(
        "Use soupy",
        {"acme/parse.py": None, "pyproject.toml": before["pyproject.toml"] + 'dependencies = ["soupy"]\n'},
        100,
    )
    audit = acme.audit(context)
    assert list(stale(audit)) == [("docs/live.md", "went_away")]
    assert {page.path: page.reason for page in audit.skipped} == {
        "CHANGELOG.md": "a changelog",
        "LOG.md": "a changelog",
        "docs/made.md": "generated",
        "docs/migrating.md": "a migration guide",
        "docs/v1/a.md": "a frozen version of the docs",
        "versioned_docs/x/a.md": "a frozen version of the docs",
    }


@pytest.mark.parametrize(
    ("before", "after", "page"),
    [
        (
            {"a.go": "package a\ntype GitInfo struct { AuthorName string }"},
            {"a.go": "package a\ntype GitInfo = lib.Info"},
            "`AuthorName`",
        ),
        ({"a.py": "class Sel:\n  def re_first(s): ..."}, {"a.py": "class Sel(lib.Selector): ..."}, "`re_first()`"),
        ({"a.py": "def make(keys=1): ..."}, {"a.py": "def make(**params): ..."}, "`make(keys=2)`"),
        ({"a.py": "class Txn:\n  def is_active(s): ..."}, {"a.py": ""}, "```\nuser.is_active\n```"),
        ({"a.py": "def make(api_key): ..."}, {"a.py": "def make(**client): ..."}, "`acme.make(api_key=2)`"),
        ({"a.py": 'p.add_argument("--user")'}, {"a.py": ""}, "```\npip install --user acme\n```"),
        (
            {"a.py": 'p.add_parser("crud")'},
            {"a.py": "", "acme/benchmark_cmd.py": 'p.add_parser("crud")'},
            "`acme crud`",
        ),
        ({"a.py": "def load_all(): ..."}, {"a.py": ""}, "`load_all` (`a.py:1`) calls `b.py:20` and `c.py:3-9`."),
        ({"a.py": "def load_all(): ..."}, {"a.py": ""}, "# Loading\n\n**Status:** Draft\n\n`load_all`"),
        ({"a.py": 'p.add_argument("--version")'}, {"a.py": ""}, "`acme --version`"),
        ({"a.py": 'p.add_argument("--dry-run")'}, {"a.py": "class Flags: dry_run = False"}, "`--dry-run`"),
        ({"a.py": "def get(max_age): ..."}, {"a.py": "def get(): ..."}, "```\nimport web\nweb.get(max_age=1)\n```"),
        ({"tv_live.py": "class tv_live: ..."}, {"tv_live.py": "class TvLive: ..."}, "`tv_live`"),
        ({"a.py": "class OneGrant: ..."}, {"a.py": "", "acme/specs/b.py": "class OneGrant: ..."}, "`OneGrant`"),
        ({"a.py": 'p.add_argument("--user")'}, {"a.py": ""}, '`--user`\n```\np.add_argument("-u", "--user")\n```'),
        ({"a.py": "# Code generated by x\nclass NewTodo: ..."}, {"a.py": ""}, "`NewTodo`"),
        ({"a.py": "def raw_copy(): ...", "docs/a.rst": ".. toctree::\n\n   raw_copy\n"}, {"a.py": ""}, "Hello."),
        ({"acme/web/a.py": "def run_task(): ..."}, {"acme/web/a.py": None}, "Install acme-web for `run_task`."),
        ({"a.py": "DB_HOST = 1"}, {"a.py": 'key("DB", "HOST")'}, "`DB_HOST`"),
        ({"a.py": "class Layer:\n  def flush(s): ..."}, {"a.py": ""}, "Yours needs a `flush()`."),
        ({"a.py": "class Auth:\n  user_id = 1"}, {"a.py": ""}, "With Auth, name the field `user_id`."),
        (
            {"a.py": "class Options:\n  verify_mode = 1"},
            {"a.py": ""},
            "```\n  import ssl\n  context = ssl.Context()\n  context.verify_mode = 2\n```",
        ),
        ({"a.py": "class Form:\n  SECRET_KEY = 1"}, {"a.py": ""}, "```\nSECRET_KEY = 2\n```"),
        ({"a.py": CLICK.format("--verbosity")}, {"a.py": "@log.verbosity_option()\ndef f(): ..."}, "`--verbosity`"),
        ({"a.py": "def load_all(): ...", "docs/4TO5.md": "`load_all`", "IDEAS.md": "`load_all`"}, {"a.py": ""}, "Hi."),
        ({"a.go": COBRA.format("a", "context")}, {"a.go": "package a\nfunc f() { lib.AddFlags(fs) }"}, "`--context`"),
        ({"vendor_src/a.py": "class FastLoader: ..."}, {"vendor_src/a.py": None}, "`FastLoader`"),
        ({"a.py": "class Api:\n  user_keys = 1"}, {"a.py": "class Api: ...\nsetattr(Api, n, 1)"}, "`Api.user_keys`"),
        ({"a.py": "class OldStream: ..."}, {"a.py": ""}, "## Where did `OldStream` go?"),
        ({"acme/a.py": "class TrimEdge: ..."}, {"acme/a.py": "from kit.edges import *"}, "`acme.a.TrimEdge`"),
        ({"a.py": POOL.format("")}, {"a.py": "class Pool:\n  def __new__(cls, size): ..."}, "`Pool(size=1)`"),
        ({"typing_examples.py": "root_logger = 1"}, {"typing_examples.py": None}, "`root_logger`"),
        ({"a.py": "def init(ssl): ..."}, {"a.py": "def make(**more): ..."}, "`acme.make(ssl=True)`"),
        ({"a.py": "class StagesShape: ..."}, {"a.py": ""}, "`StagesShape.py`"),
        ({"a.py": "class Demo:\n  def on_key(s): ..."}, {"a.py": ""}, "Write an `on_key` method."),
        ({"a.py": 'os.getenv("DJANGO_SETTINGS_MODULE")'}, {"a.py": ""}, "Set `DJANGO_SETTINGS_MODULE`."),
        ({"a.py": 'p.add_parser("colors")', "setup.cfg": "x"}, {"a.py": "", "setup.cfg": "acme-dev"}, "`acme colors`"),
        ({"a.py": 'settings.get("TAG_URL_RULES")'}, {"a.py": 'settings.get(f"{k}_URL_RULES")'}, "`TAG_URL_RULES`"),
        ({"a.py": 'p.add_argument("--tv-token")'}, {"a.py": "", "tv.py": 'declare("token")'}, "`--tv-token`"),
        ({"a.go": "package a\nfunc (a Agent) BasicAuth() {}"}, {"a.go": "package a"}, "# BasicAuth"),
        ({"a.js": "export function pgpSign() {}"}, {"a.js": ""}, "```\nimport { pgpSign } from '@acme/pgp'\n```"),
        ({"a.py": "class init_catalog(babel.init_catalog): ..."}, {"a.py": ""}, "`init_catalog`"),
        (
            {"old/t.py": "def train_step(): ..."},
            {"old/t.py": None, "examples/t.py": "def train_step(): ..."},
            "`train_step`",
        ),
        ({"a.py": 'os.getenv("ACME_CACHE_DIR")'}, {"a.py": 'cache_dir = os.getenv(f"ACME_{key}")'}, "`ACME_CACHE_DIR`"),
    ],
)
def test_a_name_that_now_comes_from_elsewhere_or_is_the_readers_own_is_not_stale(acme, context, before, after, page):
    acme.commit("Start", before | {"README.md": page}, 9)
    acme.commit("Tidy", after)
    assert not stale(acme.audit(context))


def test_a_name_that_a_commit_moved_to_a_dependency_is_not_stale(acme, context):
    code = {"a.py": "def as_json(): ...", "b.py": "def as_text(): ...", "requirements.txt": "logform"}
    acme.commit("Start", code | {"c.py": "def as_yaml(): ...", "README.md": "`as_json` `as_text` `as_yaml`"}, 9)
    acme.commit("Move formats into `logform`", {"a.py": ""}, 8)
    acme.commit("Remove vendored yaml", {"c.py": ""}, 7)
    acme.commit("Move to plainer output", {"b.py": ""})
    assert list(stale(acme.audit(context))) == [("README.md", "as_text")]


def test_many_names_lost_at_once_are_stale_for_a_month_and_in_their_own_pull_request(acme, context):
    names = [f"load_{n}" for n in range(11)]
    code = "".join(f"def {name}(): ...\n" for name in names)
    start = acme.commit("Start", {"acme/a.py": code, "README.md": " ".join(f"`{name}`" for name in names)}, 90)
    acme.commit("Redirect", {"acme/a.py": ""}, 40)
    assert len(stale(acme.audit(context))) == 11
    acme.commit("Go on", {"acme/a.py": "x = 1"})
    assert (len(stale(acme.audit(context))), len(stale(acme.audit(context, since=start)))) == (0, 11)


def test_after_two_years_only_a_name_that_the_page_ties_to_the_project_is_stale(acme, context):
    pages = {"docs/a.md": "`acme.XmlParser`", "docs/b.md": "`XmlParser`", "docs/c.md": "`acme_xml.XmlParser`"}
    acme.commit("Start", {"acme/a.py": "class XmlParser: ...", **pages}, 900)
    acme.commit("Drop", {"acme/a.py": ""}, 800)
    assert [page for page, _ in stale(acme.audit(context))] == ["docs/a.md", "docs/b.md"]
    acme.commit("Go on", {"acme/a.py": "x = 1"})
    assert [page for page, _ in stale(acme.audit(context))] == ["docs/a.md"]


def test_a_name_that_entered_the_docs_after_it_left_the_code_means_something_else(acme, context):
    acme.commit("Start", {"acme/a.py": "def load_all(): ...\n"}, 900)
    acme.commit("Drop", {"acme/a.py": ""}, 800)
    acme.commit("Write", {"README.md": "Your `load_all` hook runs first."}, 10)
    assert not stale(acme.audit(context))


def test_a_sentence_rewritten_since_the_removal_only_asks_for_a_review(acme, context):
    kept = "For other formats, pass an instance of `XmlParser` to the view that reads them."
    acme.commit("Start", {"acme/a.py": "class XmlParser: ...", "docs/a.md": kept, "docs/b.md": kept}, 30)
    acme.commit("Drop", {"acme/a.py": "", "docs/a.md": "The add-on has an `XmlParser` too."}, 20)
    acme.commit("Move and wrap", {"docs/b.md": None, "docs/c.md": kept.replace("of ", "of\n") + "\n\nMore."}, 10)
    assert {page.path: page.state for page in acme.audit(context).pages} == {
        "docs/a.md": "review",
        "docs/c.md": "stale",
    }


def test_a_name_that_the_tests_still_use_only_asks_for_a_review(acme, context):
    pages = {"docs/a.md": "`acme.as_csv`", "docs/b.md": "`acme.as_xls`"}
    acme.commit("Start", {"acme/a.py": "def as_csv(): ...\ndef as_xls(): ...", **pages}, 30)
    acme.commit("Generate", {"acme/a.py": "export(FORMATS)", "tests/test_a.py": "acme.as_csv()  # not as_xls"})
    assert {page.path: page.state for page in acme.audit(context).pages} == {
        "docs/a.md": "review",
        "docs/b.md": "stale",
    }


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


MADE_ELSEWHERE = {
    "a script with no extension": (
        {"lib/a.js": "program.option('--dry-run', 'x')"},
        {"lib/a.js": "", "bin/acme": "program.option('--dry-run', 'x')"},
        "```\nacme --dry-run\n```",
    ),
    "setattr in another file": (
        {"acme/a.py": "class Sheet:\n  def csv(self): ..."},
        {
            "acme/a.py": "class Sheet: ...",
            "acme/b.py": "for kind in KINDS:\n  setattr(Sheet, kind, 1)",
            "acme/c.py": 'KINDS = ["csv"]',
        },
        "`Sheet.csv`",
    ),
    "a key built from a prefix": (
        {"acme/a.py": 'settings.get("cache_pool_size")'},
        {"acme/a.py": 'load(settings, prefix="cache_")["pool_size"]'},
        "## cache_pool_size",
    ),
}


@pytest.mark.parametrize(("before", "after", "page"), MADE_ELSEWHERE.values(), ids=MADE_ELSEWHERE)
def test_a_name_that_is_now_made_elsewhere_is_not_stale(acme, context, before, after, page):
    acme.commit("Start", before | {"README.md": page}, 9)
    acme.commit("Tidy", after)
    assert not stale(acme.audit(context))
