"""What a tier adds after a scheduled run."""

from business import tiers
from flows import lake
from models.context import Context
from models.pricing import Extra
from pipelines.quickstart.run_folder import RunFolder

# The endings that each extra is for, and the file that it leaves. The bisect goes first, as the draft cites it.
OWED: dict[Extra, tuple[set[tuple[str, str]], str]] = {
    "bisect": ({("verified", "docs_bug"), ("failed", "docs_bug")}, "bisect.json"),
    "pr_drafts": ({("verified", "docs_bug")}, "pull_request.json"),
    "prerequisite_proofs": ({("verified", "needs_prerequisite")}, "prerequisites.json"),
}


def due(context: Context) -> list[tuple[str, Extra]]:
    """A page that breaks the same way every night gets each extra once."""
    known = tiers.assumptions(context.home).tiers
    return [
        (run["id"], extra)
        for run in lake.ask(context, "extras_due")
        for extra, (endings, file) in OWED.items()
        if run["tier"] in known and extra in known[run["tier"]].extras and (run["status"], run["outcome"]) in endings
        if not any((RunFolder(context.home / "runs" / alike).followups / file).exists() for alike in run["alike"])
    ]


def give(context: Context, run_id: str, extra: Extra) -> None:
    from flows import bisect, prereqs, pull_request

    if extra == "bisect":
        bisect.bisect(context, run_id, None, lambda _: None)
    elif extra == "pr_drafts":
        pull_request.prepare(context, run_id)
    else:
        prereqs.prerequisites(context, run_id, lambda _: None)
