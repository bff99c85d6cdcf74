"""Findings as ranked work, and as cards that propose it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from models.audit import Audit, Card, Cited, Effort, Factors, Task, TaskKind, Undocumented
from models.wording import counted
from pipelines.audit import paths
from pipelines.audit.definition import TYPED
from pipelines.audit.judging import NO_OPINION
from pipelines.audit.knowledge import table

MAX_TASKS, CARDS_A_KIND = 30, 3
FRONT_PAGES = ("quickstart", "quick-start", "getting-started", "getting_started", "tutorial", "install", "installation")
CARDS = {
    "undocumented": "document",
    "stale": "refresh",
    "review": "refresh",
    "feature": "feature",
    "release_notes": "automate",
}


class Draft(NamedTuple):
    kind: TaskKind
    subject: str
    """What the task is about. Its id is made of this, so it must outlast new commits."""
    title: str
    why: str
    effort: Effort
    day: date
    paths: Sequence[str]
    commits: Sequence[str]
    prominent: bool = False


def weights() -> dict[str, int]:
    return dict(table("tasks")["weights"])


def rank(audit: Audit, automated: bool, check: Callable[[Sequence[str]], list[float]]) -> list[Task]:
    """Every task, best first. `automated` says that a tool already drafts the release notes."""
    drafts = [*_stale(audit), *_decisions(audit), *_undocumented(audit), *_review(audit), *_release(audit, automated)]
    drafts.sort(key=lambda draft: -_task(audit, draft, 0).score)
    checks = check([f"{draft.title}. {draft.why}" for draft in drafts[: 2 * MAX_TASKS]])
    checks += [NO_OPINION] * (len(drafts) - len(checks))
    tasks = [_task(audit, draft, judged) for draft, judged in zip(drafts, checks, strict=True)]
    return sorted(tasks, key=lambda task: (-task.score, task.title))


def cards(tasks: Sequence[Task]) -> list[Card]:
    grouped = defaultdict(list)
    for task in tasks:
        grouped[CARDS.get(task.kind)].append(task)
    return [
        Card.model_validate(dict(task, kind=kind))
        for kind in dict.fromkeys(CARDS.values())
        for task in grouped[kind][:CARDS_A_KIND]
    ]


def _task(audit: Audit, draft: Draft, judged: float) -> Task:
    base = table("tasks")["kinds"][draft.kind]
    factors = Factors(
        impact=round(base["impact"] + 0.1 * draft.prominent, 2),
        urgency=round(max(0.2, min(1, 1 - (audit.as_of - draft.day).days / 365)), 2),
        evidence=base["evidence"],
        judge=judged,
        ease=table("tasks")["ease"][draft.effort],
    )
    return Task(
        id=hashlib.sha256(f"{audit.repo_key} {draft.kind} {draft.subject}".encode(errors="replace")).hexdigest()[:12],
        kind=draft.kind,
        title=draft.title,
        score=int(sum(weight * round(100 * getattr(factors, name)) for name, weight in weights().items()) + 50) // 100,
        effort=draft.effort,
        why=draft.why,
        factors=factors,
        paths=tuple(dict.fromkeys(draft.paths)),
        commits=tuple(draft.commits),
    )


def _cite(found: Cited) -> str:
    return f"{found.commit[:7]} ({found.date})"


def _some(names: Sequence[str]) -> str:
    if len(names) > 3:
        return f"{', '.join(names[:2])} and {len(names) - 2} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _effort(places: int) -> Effort:
    return "S" if places <= 3 else "M" if places <= 10 else "L"


def _front(page: str) -> bool:
    return page.lower().startswith("readme") or paths.stem(page) in FRONT_PAGES


def _stale(audit: Audit) -> Iterator[Draft]:
    """A task for each cause."""
    for cause in audit.causes:
        commit, listed = cause.commit, [(page, found) for page, found in audit.caused_by(cause) if not found.accepted]
        if not listed:
            continue
        pages, first = sorted({page for page, _ in listed}), listed[0][1]
        names = sorted({found.name for _, found in listed})
        places = [f"{page}:{line}" for page, found in listed for line in found.lines]
        renamed = first.renamed_to if len(names) == 1 else None
        did = f"renamed {first.name} to {renamed}" if renamed else f"removed {_some(names)}"
        them = "it" if len(names) == 1 else "them"
        why = f"Commit {_cite(first)} {did}, and the docs still have {them} at {_some(places)}."
        title = (
            f"Replace {first.name} with {renamed} in {_some(pages)}"
            if renamed
            else f"Update {_some(pages)}: {_some(names)} {'is' if len(names) == 1 else 'are'} gone"
        )
        files = [*pages, *(found.source for _, found in listed if found.source)]
        yield Draft(
            "stale", commit, title, why, _effort(len(places)), first.date, files, [commit], any(map(_front, pages))
        )


def _decisions(audit: Audit) -> Iterator[Draft]:
    broken = defaultdict(list)
    for found in audit.decisions:
        if not found.accepted:
            broken[found.decision].append(found)
    for decision, listed in broken.items():
        places = [f"{found.path}:{found.line}" if found.line else found.path for found in listed]
        why = f"At commit {audit.commit[:7]} ({audit.as_of}) the decision is broken in {_some(places)}."
        title, files = f"Follow the decision: {listed[0].title}", [found.path for found in listed]
        yield Draft("decision", decision, title, why, _effort(len(places)), audit.as_of, files, [audit.commit])


def _undocumented(audit: Audit) -> Iterator[Draft]:
    added: dict[str, list[Undocumented]] = defaultdict(list)
    for found in audit.undocumented:
        if not found.accepted:
            added[found.commit].append(found)
    for commit, listed in added.items():
        first, names = listed[0], [found.name for found in listed]
        typed = any(found.kind in TYPED for found in listed)
        where = f"; {first.page} covers the names beside {'it' if len(names) == 1 else 'them'}" if first.page else ""
        why = f"Commit {_cite(first)} added {_some(names)}, which no page mentions{where}."
        files = [*(found.page for found in listed if found.page), *(found.source for found in listed)]
        effort = _effort(len(names) * (1 if typed else 4))
        yield Draft("undocumented", commit, f"Document {_some(names)}", why, effort, first.date, files, [commit], typed)


def _review(audit: Audit) -> Iterator[Draft]:
    for page in audit.pages:
        if page.state == "review":
            removed = [found for found in page.evidence if found.kind != "topic"]
            commits = {found.commit: _cite(found) for found in removed or page.evidence}
            cited = _some(list(commits.values()))
            why = f"It was last edited on {page.last_edit}, and its topic changed in {cited}."
            if removed:
                names = _some([f"{found.name} (line {found.line})" for found in removed])
                why = f"It names {names}, which may mean what the code lost in {cited}."
            yield Draft(
                "review",
                page.path,
                f"Review {page.path}",
                why,
                "M",
                page.evidence[0].date,
                [page.path],
                list(commits),
                _front(page.path),
            )


def _release(audit: Audit, automated: bool) -> Iterator[Draft]:
    if not (release := audit.release):
        return
    for note in release.highlights:
        why = f"Commit {note.commit[:7]} shipped in {release.tag} ({release.date}) and is one of its largest features."
        yield Draft("feature", note.commit, f"Feature this: {note.text}", why, "M", release.date, [], [note.commit])
    if release.notes and not automated:
        changes, first = counted(len(release.notes), "change"), release.notes[0].commit
        why = (
            f"{release.tag} ({release.date}) has {changes} for users, such as {first[:7]}, "
            "and the repository configures no tool that drafts its notes."
        )
        yield Draft("release_notes", "", "Automate the release notes", why, "M", release.date, [], [first])
