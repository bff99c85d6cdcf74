"""What the warehouse holds for one audience."""

import hashlib
import re
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from business.audience import Audience
from flows import lake, work
from flows.report import Naming, own_folders
from models.audit import Audit
from models.context import Context
from models.errors import FirstRunError
from models.receipt import Receipt
from models.site import Logged, Watched
from models.work import Item
from pipelines import evidence
from pipelines.masking import mask_url_passwords
from pipelines.quickstart.run_folder import RunFolder
from reports.redaction import Redaction


class Contents:
    def __init__(self, context: Context, audience: Audience) -> None:
        self.context, self.audience = context, audience
        self.private: dict[str, None] = {}
        self.problems: list[str] = []

    def ask(self, question: str) -> list[dict[str, Any]]:
        sql = (Path(__file__).with_name("sql") / f"{question}.sql").read_text("utf-8")
        return lake.rows(self.context, sql)

    def folder(self, run: Logged) -> RunFolder:
        return RunFolder(self.context.home / "runs" / run.id)

    @cached_property
    def _runs(self) -> dict[str, list[Logged]]:
        rows, by_target = self.ask("runs"), defaultdict(list)
        seen = {page: self.audience.sees_page(*page) for page in {(row["target"], row["account"]) for row in rows}}
        for row in rows:
            if seen[row["target"], row["account"]]:
                by_target[row["target"]].append(Logged.model_validate(row))
            else:
                self.private[mask_url_passwords(row["target"])] = None
        return by_target

    @cached_property
    def namings(self) -> dict[str, Naming]:
        """Two repositories each have a README.md, so such a name takes its folder's too."""
        found = {target: self._naming(runs[0]) for target, runs in self._runs.items()}
        uses = Counter(naming.name for naming in found.values())
        return {
            target: Naming(f"{one.root.name}/{one.name}", one.root) if one.root and uses[one.name] > 1 else one
            for target, one in found.items()
        }

    def _naming(self, run: Logged) -> Naming:
        try:
            return Naming.of(self.folder(run), run.target)
        except FirstRunError:
            return Naming.bare(run.target)

    def redaction(self, target: str) -> Redaction:
        naming = self.namings[target]
        return Redaction({target: naming.name}, [*own_folders(self.context), *filter(None, [naming.root])])

    @cached_property
    def pages(self) -> list[Watched]:
        """The broken first."""
        pages = [self._page(target, runs) for target, runs in self._runs.items()]
        order = ["docs_bug", "needs_secret", "inconclusive", "needs_prerequisite", "passes"]
        return sorted(pages, key=lambda page: (order.index(page.runs[0].outcome), page.name.lower()))

    def _page(self, target: str, runs: list[Logged]) -> Watched:
        redaction, name = self.redaction(target), self.namings[target].name
        labels = {} if self.audience.internal else {"account": None, "tag": None}
        shown = tuple(run.model_copy(update={"why": redaction.text(run.why), **labels}) for run in runs)
        return Watched(slug=slug(name.rpartition("/")[2] or name, target), name=name, runs=shown)

    @cached_property
    def audits(self) -> dict[str, Audit]:
        """By slug."""
        found = {}
        for row in self.ask("audits"):
            repos = [(row["repo"], row["url"]), *([(row["docs_repo"], None)] if row["docs_repo"] else [])]
            if hidden := [repo for repo, url in repos if not self.audience.sees_audit(repo, url)]:
                self.private |= dict.fromkeys(hidden)
                continue
            try:
                audit = evidence.load(self.context.home / "audits" / row["id"] / "audit.json", Audit)
            except FirstRunError as error:
                self.problems.append(str(error))
                continue
            audit = audit if self.audience.internal and self.context.team else audit.without_team()
            found[slug(audit.repo, audit.repo_key)] = Redaction({}, own_folders(self.context)).record(audit)
        return found

    def receipt(self, audit: Audit) -> Receipt | None:
        try:
            return evidence.load(self.context.home / "audits" / audit.id / "receipt.json", Receipt)
        except FirstRunError as error:
            self.problems.append(str(error))
            return None

    @cached_property
    def work(self) -> list[tuple[Item, str | None]]:
        """The open items, each with its page on the site. A public site has only those that it has a page for."""
        runs = {f"runs/{run.id}": run.target for runs in self._runs.values() for run in runs}
        audits = {audit.repo: f"audits/{name}.html" for name, audit in self.audits.items()}
        audit_ids = {f"audits/{audit.id}" for audit in self.audits.values()}
        found: list[tuple[Item, str | None]] = []
        for item in work.current(self.context).open:
            record = (item.file or "").rpartition("/")[0]
            if record in runs:
                public = item.model_copy(update={"project": self.namings[runs[record]].name})
                shown = item if self.audience.internal else self.redaction(runs[record]).record(public)
                found.append((shown, f"{record}.html"))
            elif record in audit_ids or self.audience.internal:
                found.append((item, audits.get(item.project) if record.startswith("audits/") else None))
        return found


def slug(name: str, key: str) -> str:
    """A file name that lasts from build to build, as a badge's address must."""
    words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40].strip("-")
    return f"{words or 'page'}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
