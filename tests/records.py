"""Evidence folders as runs leave them, for tests of what reads them."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from models.config import Labels, RunOptions
from models.cost import Cost
from models.run import Attempt, Break, Precedent, Repair, RunState, StepResult
from pipelines import evidence
from warehouse.query import select

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
STEP = {"n": 1, "text": "acme --years 6", "file": "start.md", "line": 3}
ERROR = {"error": "No such option: --years", "signature": "No such option: --years"}


def run_state(name, status="passed", *, day=0, usd=None, labels=None, **fields):
    """A run that `passed`, `failed`, was `verified` or was `stopped`, with one call of `usd` if that is given."""
    started = NOON + timedelta(days=day)
    good, bad = StepResult(**STEP, kind="shell", exit_code=0), StepResult(**STEP, kind="shell", fault="exit")
    broke = Break(**STEP, **ERROR, class_="docs_bug", confidence=1, judged_by="rules", reason="An unknown option.")
    first = Attempt(purpose="first", container="a", started=started, seconds=2, steps=(bad,))
    passing = {"container": "b", "started": started + timedelta(seconds=5), "seconds": 3, "passed": True}
    broken = {"outcome": "docs_bug", "first_break": broke, "breaks": (broke,), "attempts": (first,)}
    endings = {
        "passed": {"outcome": "passes", "attempts": (Attempt(purpose="first", steps=(good,), **passing),)},
        "stopped": {"outcome": "inconclusive", "reason": "The network is down."},
        "failed": broken,
        "verified": broken
        | {
            "attempts": (first, Attempt(purpose="proof", steps=(good,), **passing)),
            "repairs": (Repair(n=1, by="flag", summary="Drop the flag.", kept=True),),
            "precedents": (Precedent(**ERROR, class_="docs_bug", text=STEP["text"], source="proof"),),
        },
    }
    call = {"id": "call", "at": started + timedelta(seconds=3), "service": "anthropic", "purpose": "repair"}
    common = {
        "id": name,
        "target": "/docs/start.md",
        "fingerprint": "same",
        "options": RunOptions(),
        "labels": Labels(**labels or {}),
        "started": started,
        "finished": started + timedelta(seconds=10),
        "status": status,
        "steps_planned": 1,
        "steps_run": 1,
        "costs": (Cost(**call, model="claude", input_tokens=10, usd=Decimal(usd)),) if usd else (),
    }
    return RunState(**common | endings[status] | fields)


def save_run(context, name, status="passed", **fields):
    path = context.home / "runs" / name / "state.json"
    evidence.save(path, run_state(name, status, **fields))
    return path


def rows(context, sql):
    return select(context.lake, sql)[1]


def publish(context, *made):
    """Put rows in the lake that have no evidence folder."""
    from warehouse import load
    from warehouse.draft import Draft

    draft = Draft()
    draft.add("test", made)
    load.publish(context.lake, draft)
