"""One audit, from a repository's name to its record."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime

from models.audit import Audit, AuditOptions, Cause, Evidence, Page, SkippedPage, Task, Undocumented, finding_key
from models.context import Context
from models.errors import BadInput
from models.wording import counted
from pipelines.audit import decisions, review, tasks, undocumented
from pipelines.audit.code import Code
from pipelines.audit.docs import Docs
from pipelines.audit.edits import last_edit
from pipelines.audit.history import DAY, Commit
from pipelines.audit.judging import Judge
from pipelines.audit.own_names import own_names
from pipelines.audit.owners import Owners
from pipelines.audit.preferences import preferences
from pipelines.audit.release import automated, release
from pipelines.audit.repository import open_repository
from pipelines.audit.snapshot import MAX_FILE_BYTES, Snapshot, opened
from pipelines.audit.stale import stale
from pipelines.audit.team import Work
from pipelines.judges.meter import Meter


def audit(
    context: Context, given: str, options: AuditOptions, id: str, meter: Meter, say: Callable[[str], None]
) -> Audit:
    started = datetime.now(UTC)
    with ExitStack() as stack:
        product = stack.enter_context(opened(open_repository(context, given, say), options.at, options.exclude))
        now = int(product.git.text("log", "-1", "--format=%ct", product.commit)) if options.at else int(time.time())
        written = product
        if options.docs_repo:
            apart = open_repository(context, options.docs_repo, say)
            revision = (
                apart.git.text("rev-list", "-1", "--first-parent", f"--before=@{now} +0000", "HEAD")
                if options.at
                else None
            )
            if revision == "":
                raise BadInput(f"{apart.name} has no commit as old as {options.at}.")
            written = stack.enter_context(opened(apart, revision, options.exclude))
        say(f"Reading {counted(len(product.commits), 'commit')}")
        judge = Judge(context.endpoints.typesafe, meter, product.memo)
        record = _Auditor(product, written, options, now, judge).record(id, started)
        record = _with_tasks(record, product, written, options.team and context.team, now, judge)
    seconds = round((datetime.now(UTC) - started).total_seconds(), 2)
    return record.model_copy(update={"seconds": seconds, "costs": meter.costs, "cap_usd": meter.cap_usd})


class _Auditor:
    def __init__(self, product: Snapshot, written: Snapshot, options: AuditOptions, now: int, judge: Judge) -> None:
        self.product, self.written, self.options, self.now, self.judge = product, written, options, now, judge
        self.code, self.docs, self.own = Code(product), Docs(written), own_names(product)
        self.today = datetime.fromtimestamp(now, UTC).date()
        self.since = product.git.commit(options.since) if options.since else None
        self.change = (
            set(product.git.text("rev-list", f"{self.since}..{product.commit}").split()) if self.since else set()
        )

    def within(self, days: int) -> Callable[[Commit], bool]:
        """With `--since`, the commits of the change, however old."""
        return lambda commit: commit.hash in self.change if self.since else commit.time >= self.now - days * DAY

    def record(self, id: str, started: datetime) -> Audit:
        pages, repository, apart = self._pages(), self.product.repository, self.written is not self.product
        broken, unchecked = decisions.broken(self.product, self.options.accepted, self.since)
        return Audit(
            id=id,
            repo=repository.name,
            repo_key=repository.key,
            url=repository.url,
            commit=self.product.commit,
            at=self.options.at,
            as_of=self.today,
            since=self.since,
            docs_repo=self.written.repository.name if apart else None,
            docs_url=self.written.repository.url if apart else None,
            docs_commit=self.written.commit if apart else None,
            started_at=started,
            commits=len(self.product.commits),
            code_files=len(self.product.files("code")),
            pages=tuple(pages),
            skipped=tuple(SkippedPage(path=path, reason=reason) for path, reason in sorted(self.docs.skipped.items())),
            causes=tuple(_causes(pages)),
            undocumented=tuple(self._undocumented()),
            decisions=broken,
            weights=tasks.weights(),
            release=None if self.since else release(self.product, self.judge),
            notes=(*self._blind_spots(), *unchecked),
        )

    def _pages(self) -> list[Page]:
        found = stale(self.code, self.docs, self.own, self.change)
        lately = list(filter(self.within(review.DAYS), self.product.commits))
        self.judge.sort(
            one.subject for one in lately if any(self.product.roles[swap[0]] == "code" for swap in one.swaps)
        )
        topics = review.Topics(self.product, lately, self.own, self.judge.subject)
        pages = []
        for path in self.docs.live:
            edit = last_edit(self.written, path)
            names, doubts = (
                [
                    self._accepting(path, one)
                    for one in found.get((path, state), ())
                    if not self.since or one.commit in self.change
                ]
                for state in ("stale", "review")
            )
            evidence = names or [*(one for one in doubts if not one.accepted), *topics.since(path, edit)]
            state = "stale" if names else "review" if evidence else "quiet"
            dated = {"last_edit": edit.date, "age_days": max((self.today - edit.date).days, 0)}
            pages.append(Page.model_validate({"path": path, "state": state, "evidence": evidence, **dated}))
        return sorted(pages, key=lambda page: (page.last_edit, page.path))

    def _accepting(self, page: str, found: Evidence) -> Evidence:
        return found.model_copy(update={"accepted": finding_key("stale", page, found.name) in self.options.accepted})

    def _undocumented(self) -> list[Undocumented]:
        if not self.docs.current:
            return []
        return [
            found.model_copy(update={"accepted": finding_key("undocumented", found.name) in self.options.accepted})
            for found in undocumented.undocumented(self.code, self.docs, self.own, self.within(undocumented.DAYS))
        ]

    def _blind_spots(self) -> list[str]:
        notes = []
        if not self.docs.live:
            notes.append("No page was found; if the docs live apart, name them with --docs-repo.")
        if not self.product.files("code"):
            notes.append("No Python, JavaScript, TypeScript, Go or Rust code was found, so no name was checked.")
        if large := self.product.oversized(self.product.files("code")) + self.written.oversized(self.docs.current):
            notes.append(f"Files over {MAX_FILE_BYTES:,} bytes were not read: {', '.join(sorted(large)[:5])}.")
        return notes


def _causes(pages: list[Page]) -> list[Cause]:
    grouped = defaultdict(list)
    for page in pages:
        for found in page.evidence if page.state == "stale" else ():
            grouped[found.commit].append((page.path, found))
    causes = [
        Cause.model_validate(
            dict(listed[0][1], names=sorted({one.name for _, one in listed}), pages=sorted(dict(listed)))
        )
        for listed in grouped.values()
    ]
    return sorted(causes, key=lambda cause: (cause.date, cause.commit), reverse=True)


def _with_tasks(record: Audit, product: Snapshot, written: Snapshot, team: bool, now: int, judge: Judge) -> Audit:
    ranked = tasks.rank(record, automated(product), judge.check)
    wishes, theirs = preferences(product), preferences(written)
    wishes = wishes._replace(
        team=wishes.team and theirs.team, hidden=wishes.hidden | theirs.hidden, problem=wishes.problem or theirs.problem
    )
    top, work = ranked[: tasks.MAX_TASKS], None
    if team and wishes.team:
        work = Work(product, wishes, now)
        owners = Owners(written, work if written is product else Work(written, wishes, now), wishes)
        top = [_owned(task, owners) for task in top]
    return record.model_copy(
        update={
            "tasks": tuple(top),
            "unlisted": tuple(task.id for task in ranked[tasks.MAX_TASKS :]),
            "cards": tuple(tasks.cards(ranked)),
            "team": work.team() if work else None,
            "notes": (*record.notes, *filter(None, (wishes.problem, judge.problem))),
        }
    )


def _owned(task: Task, owners: Owners) -> Task:
    owner, reason = owners.suggest(task.paths) or (None, None)
    return task.model_copy(update={"owner": owner, "owner_reason": reason})
