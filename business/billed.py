"""What a run's or an audit's folder says about its bill and its proof."""

from pathlib import Path

from models.audit import Audit
from models.errors import BadInput
from models.receipt import Job, Stamp
from models.run import RunState
from pipelines import evidence

NOT_VERIFIED: Stamp = "Not verified"


def billed(folder: Path) -> Job:
    if (folder / "state.json").exists():
        return _run(evidence.load(folder / "state.json", RunState))
    if (folder / "audit.json").exists():
        return _audit(evidence.load(folder / "audit.json", Audit))
    raise BadInput(f"{folder} holds no finished run or audit, so it has no receipt.")


def _run(state: RunState) -> Job:
    if state.status is None:
        raise BadInput(f"Run {state.id} has not ended, so it has no receipt yet.")
    stamp, why = _stamp(state)
    return Job(
        id=state.id,
        kind="run",
        subject=state.target,
        at=state.finished or state.started,
        account=state.labels.account,
        tier=state.labels.tier,
        calls=state.costs,
        cap_usd=state.options.cap_usd,
        verified=stamp == "Verified",
        stamp=stamp,
        why=why,
    )


def _audit(audit: Audit) -> Job:
    return Job(
        id=audit.id,
        kind="audit",
        subject=audit.repo,
        at=audit.started_at,
        calls=audit.costs,
        cap_usd=audit.cap_usd,
        verified=False,
        stamp=NOT_VERIFIED,
        why=f"An audit reads history up to commit {audit.commit[:7]} and runs nothing, so there is no proof to stamp.",
    )


def _stamp(state: RunState) -> tuple[Stamp, str]:
    if state.status == "verified":
        if not (state.proof and state.proof.passed):
            return NOT_VERIFIED, "The run is marked verified, but its record holds no passing proof."
        page = "patched page" if state.outcome == "docs_bug" else "page, given its prerequisites,"
        return "Verified", f"The {page} passed every step in a new container, with no model call."
    if state.status == "passed":
        return "Passed as written", "Every step passed in a clean container, so there was no fix to prove."
    if state.status == "failed" and (broke := state.first_break):
        return NOT_VERIFIED, f"Step {broke.n} ({broke.file}:{broke.line}) broke, and no fix is proven."
    return NOT_VERIFIED, state.reason or "The run stopped before it could prove anything."
