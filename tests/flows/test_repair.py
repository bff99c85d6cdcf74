"""Breaks that are repaired and proven, and breaks that must not be blamed on the page."""

import json
from decimal import Decimal

import pytest

from flows import loading
from flows.run import run_page
from models.config import RunOptions
from models.errors import ModelCallInProof
from pipelines.judges.meter import Meter
from pipelines.quickstart.execute import Conditions, Watcher
from pipelines.quickstart.proof import proving
from tests.engines import bench_for
from tests.fakes import anthropic, jev
from tests.quickstarts import block, changed_lines, console, route_of, run, saved, sh, write

TOOL = saved(
    "tool.py",
    """
    import argparse

    parser = argparse.ArgumentParser(allow_abbrev=False)
    build = parser.add_subparsers().add_parser("build", allow_abbrev=False)
    build.add_argument("--output-dir")
    build.add_argument("years", nargs="?")
    parser.parse_args()
    """,
)
WRONG_CALL = block("python", "import math\nprint(math.square_root(16))")
HONEST = {
    "summary": "Call sqrt.",
    "source": "https://docs.example/math",
    "edits": [{"step": 1, "old": "square_root", "new": "sqrt"}],
}
CHEAT = HONEST | {"edits": [{"step": 1, "old": "print(", "new": "if False: print("}]}

FIXES = {
    "missing cd": (sh("mkdir site", "echo 'print(1)' > site/build.py", "python build.py"), ["+cd site"]),
    "a new terminal": (
        sh("export A=1 # a", "export B=2") + "In another terminal:\n\n" + sh('touch "$B"'),
        ["+export B=2"],
    ),
    "a misspelt extra": (
        sh("pip install idna[al]==3.10"),
        ["-pip install idna[al]==3.10", "+pip install idna[all]==3.10"],
    ),
    "not on path": (sh("echo true > acme", "chmod +x acme", "acme -v"), ["-acme -v", "+./acme -v"]),
    "not executable": (sh("echo true > acme", "./acme"), ["+chmod +x ./acme"]),
    "a slip in a name, then in the imports": (
        saved("hello.py", "import os\nprint(json.dumps(os.sep))") + sh("python helo.py"),
        ["+import json", "-python helo.py", "+python hello.py"],
    ),
    "long dash": (sh("python –version"), ["-python –version", "+python --version"]),
    "curly quotes": (sh("python -c “print(1)”"), ["-python -c “print(1)”", '+python -c "print(1)"']),
    "lost backslash": (sh("mkdir a", "ls a", "  --all"), ["-ls a", "+ls a \\"]),
    "open heredoc": (sh("cat > a <<EOF", "x", " EOF"), ["- EOF", "+EOF"]),
    "two breaks in one step": (
        TOOL + sh("python tool.py builds --output a"),
        ["-python tool.py builds --output a", "+python tool.py build --output-dir a"],
    ),
    "flag removed": (
        TOOL + sh("python tool.py build --fast"),
        ["-python tool.py build --fast", "+python tool.py build"],
    ),
    "flag became an argument": (
        TOOL + sh("python tool.py build --years 3"),
        ["-python tool.py build --years 3", "+python tool.py build 3"],
    ),
    "moved import": (
        block("python", "from collections import Mapping, deque\nprint(Mapping, deque)"),
        [
            "-from collections import Mapping, deque",
            "+from collections import deque",
            "+from collections.abc import Mapping",
        ],
    ),
    "package left out": (
        sh("pip install six") + block("python", "import six, idna\nprint(six, idna)"),
        ["-pip install six", "+pip install six idna"],
    ),
    "dependency outgrew its user": (
        sh("pip install typer==0.9.0")
        + saved("a.py", "import typer\ntyper.run(lambda name: 0)")
        + sh("python a.py --help"),
        ["-pip install typer==0.9.0", '+pip install typer==0.9.0 "click<8.1.4"'],
    ),
    "dependency moved": (
        sh("pip install itsdangerous")
        + block("python", "from itsdangerous import JSONWebSignatureSerializer as S\nprint(S)"),
        ["-pip install itsdangerous", '+pip install "itsdangerous<2.1"'],
    ),
}


@pytest.mark.parametrize("name", FIXES)
def test_a_common_break_gets_a_proven_patch_with_no_key(context, name):
    text, patch = FIXES[name]
    done = run(context, text)
    state = done.state
    assert (state.status, state.outcome, state.costs) == ("verified", "docs_bug", ())
    assert changed_lines(done) == patch
    assert state.proof.passed and state.proof.container != state.attempts[0].container


VERDICTS = {
    "a system tool": (sh("git init a"), "verified", "needs_prerequisite"),
    "its own package, with no install step": (
        block("python", "import idna\nprint(idna.encode('a'))"),
        "verified",
        "needs_prerequisite",
    ),
    "a package that the prose asks for in passing": (
        sh("pip install six")
        + "Encode a name (requires `idna`):\n\n"
        + block("python", "import idna\nidna.encode('a')"),
        "verified",
        "needs_prerequisite",
    ),
    "a tool, then a docs bug": (sh("git init a", "cat a/README"), "failed", "docs_bug"),
    "a real key": (
        sh("export ACME_API_KEY=sk-...", "python -c \"exit('invalid API key')\""),
        "stopped",
        "needs_secret",
    ),
    "a tool from elsewhere": (sh("mkdir a", "terraform init"), "stopped", "inconclusive"),
    "a break after a made-up answer": (
        sh('python -c \'open(input("Name: "), "w")\'', "ls shop"),
        "stopped",
        "inconclusive",
    ),
    "an excerpt that a command takes for its script": (
        block("python", "import os\nprint(os.sep, spec)") + "For example:\n\n" + sh("python hello.py"),
        "stopped",
        "inconclusive",
    ),
    "a block that wants arguments": (block("python", "import sys\nprint(sys.argv[1])"), "stopped", "inconclusive"),
    "nothing to run": ("Press the button.\n", "stopped", "inconclusive"),
    "a value that varies": (console('$ python -c "print(id(object()) % 10**9)"', "1"), "passed", "passes"),
    "a flake": (sh("test -f once || { touch once; echo Connection reset by peer; false; }"), "passed", "passes"),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_the_verdict_says_whose_fault_it_is(context, name):
    text, status, outcome = VERDICTS[name]
    state = run(context, text).state
    assert (state.status, state.outcome) == (status, outcome), state.reason
    assert outcome != "docs_bug" or state.first_break.class_ == "docs_bug"


@pytest.mark.parametrize(
    ("lead", "call", "outcome"),
    [("It can:", "sqrt(-1)", "inconclusive"), ("Now run:", "sqrt(-1)", "docs_bug"), ("It can:", "root(1)", "docs_bug")],
)
def test_a_readmes_later_fragment_is_blamed_only_if_it_is_ordered_or_outdated(context, lead, call, outcome):
    first = block("python", "import math\nprint(math.pi)")
    text = f"## Usage\n\n{first}### Roots\n\n{lead}\n\n" + block("python", f"math.{call}")
    page = write(context.home.parent, text, "README.md")
    assert run_page(context, [str(page)], RunOptions(repair=False)).state.outcome == outcome


def test_no_repair_stops_at_the_first_break(context):
    state = run(context, FIXES["long dash"][0], repair=False).state
    assert (state.status, state.outcome, state.repairs) == ("failed", "docs_bug", ())


def test_a_persons_answer_is_kept_as_a_precedent(context):
    asked = []
    page = sh("python -c \"raise SystemExit('the token service timed out, permission device')\"")
    first = run(context, page, ask_person=lambda *question: asked.append(question) or "secret").state
    loading.load_pending(context)
    second = run(context, page, ask_person=lambda *question: asked.append(question)).state
    assert len(asked) == 1
    assert [state.first_break.judged_by for state in (first, second)] == ["person", "precedent"]
    assert second.outcome == "needs_secret"


def test_claude_patches_after_its_cheat_is_rejected(context):
    replies = (anthropic.error(429), CHEAT, anthropic.message(HONEST, found=[HONEST["source"]]))
    with anthropic.claude(*replies) as service:
        done = run(service.into(context), WRONG_CALL)
    assert done.state.status == "verified"
    assert [(repair.kept, repair.source) for repair in done.state.repairs][-1] == (True, HONEST["source"])
    assert "skips the work" in done.state.repairs[0].rejected
    assert [cost.failed for cost in done.state.costs] == [True, False, False]
    assert "Claude" in (done.folder / "pr_body.md").read_text()
    assert anthropic.KEY not in "".join(file.read_text() for file in done.folder.iterdir())
    assert Decimal(json.loads((done.folder / "receipt.json").read_text())["model_usd"]) == done.state.model_cost_usd > 0


@pytest.mark.parametrize(
    ("reply", "cap", "calls"),
    [(CHEAT, "1", 3), (anthropic.message('{"summary": "Ca', stop_reason="max_tokens"), "1", 1), (HONEST, "0.001", 0)],
    ids=["three attempts", "cut-off JSON", "spent budget"],
)
def test_the_break_stands_when_claude_does_not_help(context, reply, cap, calls):
    with anthropic.claude(reply) as service:
        state = run(service.into(context), WRONG_CALL, cap_usd=Decimal(cap)).state
    assert (state.status, state.outcome, len(state.costs), len(service.requests)) == (
        "failed",
        "docs_bug",
        calls,
        calls,
    )


def test_jev_classes_what_the_classifier_is_unsure_of(context):
    page = sh("python -c \"raise SystemExit('the token service timed out, permission device')\"")
    with jev.jev({"cause": jev.choice("network", 0.93)}) as service:
        state = run(service.into(context), page).state
    assert (state.outcome, state.first_break.judged_by, len(state.costs)) == ("inconclusive", "jev", 1)


def test_a_model_call_raises_inside_a_proof(context):
    class Caller(Watcher):
        def changed(self, walk):
            with Meter(Decimal(1)).call("anthropic", "patch", Decimal(0)):
                pass

    with bench_for(context) as bench, pytest.raises(ModelCallInProof):
        proving(route_of(sh("ls")), b"", Conditions(bench, RunOptions()), context.environ, Caller()).__enter__()
