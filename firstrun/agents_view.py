"""Claims, the ledger and hooks on the terminal."""

import shutil
from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

from firstrun import output
from models.money import percent
from models.transcript import Claim, Session
from models.wording import counted

if TYPE_CHECKING:
    from models.ledger import AgentCommits, Ingested

SHARES = {
    "with_checkpoint": "with a checkpoint",
    "with_transcript": "with a checkpoint whose transcript is in the repository",
    "with_ai_coauthor": "with an AI co-author",
    "with_either": "with a checkpoint or an AI co-author",
}


def claims(session: Session, found: list[Claim], as_json: bool) -> None:
    lines, tally = [], Counter(claim.verdict for claim in found)
    for claim in found:
        about = f"{claim.subject}: " if claim.subject else ""
        cited = f"transcript line {claim.step_line or claim.line}; code: {claim.version}"
        lines += [f"{claim.verdict:<11} {claim.text}", f"{'':<11} {about}{claim.reason} ({cited})"]
        lines += [f"{'':<11} To settle it: {claim.settle}", ""] if claim.settle else [""]
    summary = f"{tally['proven']} proven, {tally['not_proven']} not proven, {tally['recorded']} recorded."
    summary += " Not proven means that the record does not show it." * bool(tally["not_proven"])
    lines.append(summary if found else "No claim was found in the last turn.")
    if session.unreadable:
        lines.append(f"Lines that are not JSON: {len(session.unreadable)}, the first at {session.unreadable[0]}.")
    about_session = {"vendor": session.vendor, "session": session.id, "unreadable_lines": len(session.unreadable)}
    output.answer(as_json, about_session | {"claims": [asdict(claim) for claim in found]}, *lines)


def ingested(done: "Ingested", as_json: bool) -> None:
    output.answer(as_json, done, *_ingest_lines(done))


def _ingest_lines(done: "Ingested") -> list[str]:
    grown = [one for one in done.sessions if one.new_lines]
    summary = f"Transcripts: {len(done.sessions):,}. With new lines: {len(grown):,}."
    summary += f" Lines sealed: {sum(one.new_lines for one in grown):,}."
    skipped = f" Other files skipped: {len(done.skipped):,}." * bool(done.skipped)
    return [*done.problems, *(f"Sealed as {one.id}" for one in grown if len(grown) <= 5), summary + skipped]


def commits(found: "AgentCommits", done: "Ingested | None", as_json: bool) -> None:
    total, tally = len(found.commits), found.tally()
    shares = {name: number / total for name, number in tally.items()}
    lines = [f"{tally[name]:>9,}  {percent(shares[name]):>6}  {words}" for name, words in SHARES.items()]
    linked = [commit for commit in found.commits if commit.checkpoints]
    fields = {"repo": found.repo, "commits": total, **tally, "shares": shares, "linked": linked, "ingested": done}
    title = f"{found.repo}: {counted(total, 'commit')}, without merges"
    output.answer(as_json, fields, title, *lines, *(_ingest_lines(done) if done else ()))


def hooks(files: dict[str, bool], removed: bool, as_json: bool) -> None:
    words = ("No stop hook in", "Removed the stop hook from") if removed else ("Already in", "Added the stop hook to")
    lines = [f"{words[changed]} {name}" for name, changed in files.items()]
    if not removed and files.get(".codex/hooks.json"):
        lines.append("Codex runs it once you have trusted it under /hooks.")
    if not removed and not shutil.which("firstrun"):
        lines.append("`firstrun` is not on the PATH, and the hook does nothing until it is.")
    output.answer(as_json, {"files": [{"path": name, "changed": changed} for name, changed in files.items()]}, *lines)
