"""A run's whole folder, with text that would do harm if it were read as markup."""

from datetime import date

from business import receipts
from models.followups import Bisect, Probe
from models.route import Page, Route
from models.run import Attempt, StepResult
from models.runbook import Runbook, Skipped, Step
from pipelines import evidence
from pipelines.quickstart.run_folder import RunFolder
from tests.records import NOON, run_state

HOSTILE = """</pre></script></template><img src=x onerror=alert(1)>"'{{7*7}}"""
PATCH = f"""diff --git a/docs/start.md b/docs/start.md
--- a/docs/start.md
+++ b/docs/start.md
@@ -2,2 +2,3 @@
 {HOSTILE}
--- old
+acme init
"""


def result(n, text, output="", fault=None):
    code = 2 if fault else 0
    where = {"file": "docs/start.md", "line": n}
    return StepResult(n=n, kind="shell", text=text, output=output, fault=fault, exit_code=code, seconds=0.1, **where)


def attempt(purpose, *steps):
    passed = all(step.passed for step in steps)
    return Attempt(purpose=purpose, container=purpose, started=NOON, steps=steps, passed=passed)


def runbook(*texts, **more):
    steps = [Step(n=n, kind="shell", text=text, file="a.md", line=n, end_line=n) for n, text in enumerate(texts, 1)]
    return Runbook(steps=steps, **more)


def mended_run(context, root, name="mended", **fields):
    """It broke at its second step of three, and the fix adds a step before that one."""
    target, install = str(root / "docs/start.md"), f"echo {HOSTILE}"
    first = result(1, install, f"{HOSTILE}\u202e\x1b[2J built {root}/src")
    broke = result(2, "acme --years 6", "Usage: acme\nNo such option: --years\n", "exit")
    after = [result(2, "acme init"), result(3, "acme --years 6", "Six years"), result(4, "acme done")]
    state = run_state(name, "verified", target=target, notes=(HOSTILE,), reason=HOSTILE, **fields)
    found = state.first_break.model_copy(update={"n": 2})
    attempts = (attempt("first", first, broke), attempt("proof", first, *after))
    folder = RunFolder(context.home / "runs" / name)
    evidence.save(
        folder.path / "state.json",
        state.model_copy(update={"attempts": attempts, "first_break": found, "breaks": (found,)}),
    )
    route = Route(pages=[Page(target=target, path="docs/start.md", format="md")], sources=(), root=root)
    skipped = [Skipped(text=HOSTILE, file="a.md", line=9, reason="macOS only")]
    folder.save_plan(route, runbook(install, "acme --years 6", "acme done", skipped=skipped))
    folder.save_fix(route, PATCH.encode())
    receipts.issue(context, folder.path)
    return folder


def add_bisect(folder):
    tried = {"1.10": "bad", "1.2": "good", "1.9": "good"}
    probes = [Probe(package="acme", version=version, result=found) for version, found in tried.items()]
    ends = {"last_good": "1.9", "last_good_date": date(2025, 1, 1), "first_bad": "1.10", "first_bad_date": NOON.date()}
    found = Bisect(run_id=folder.path.name, finished=NOON, package="acme", probes=probes, **ends)
    evidence.save(folder.followups / "bisect.json", found)
