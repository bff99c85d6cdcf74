"""Each page of the site, as its file's name and its text."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from business.sample import Sample
from models.audit import Audit
from models.buyers import Buyer
from models.economics import Economics
from models.receipt import Receipt
from models.site import Watched
from models.story import Story
from models.wording import counted
from models.work import Item
from reports import audit as audit_report
from reports import economics as economics_report
from reports import html, share
from reports.run_report import headline
from reports.site import badge, charts
from reports.story.tell import TONES

File = tuple[str, str]
Rows = Sequence[Mapping[str, Any]]
ASSETS = {
    "site.css": ("base.css", "page.css", "story.css", "receipt.css", "site/site.css"),
    "site.js": ("replay.js", "site/listing.js", "site/share.js"),
}


@cache
def design_digest() -> str:
    """It changes with the code and the templates that draw a page."""
    folder = Path(html.__file__).parent
    sources = sorted([*folder.rglob("*.py"), *folder.rglob("*.j2")])
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


@dataclass(frozen=True)
class Site:
    internal: bool

    def _page(self, file: str, template: str | None = None, /, **values: object) -> File:
        shared = {"root": "../" * file.count("/"), "file": file, "internal": self.internal}
        helpers = {"tones": TONES, "headline": headline, "counted": counted}
        return file, html.render(f"site/{template or file}.j2", **shared, **helpers, **values)

    def run(self, page: Watched, story: Story, receipt: Receipt | None) -> str:
        return self._page(f"runs/{story.id}.html", "run.html", page=page, story=story, receipt=receipt)[1]

    def overview(
        self,
        pages: Sequence[Watched],
        audits: Mapping[str, Audit],
        work: Sequence[tuple[Item, str | None]],
        reported: frozenset[str],
    ) -> Iterator[File]:
        """`reported` holds the files of the runs that have a page."""
        yield from ((name, "\n".join(map(html.render, parts))) for name, parts in ASSETS.items())
        yield ".nojekyll", ""
        log = [(page, run) for page in pages for run in page.runs]
        log.sort(key=lambda row: (row[1].started, row[1].id), reverse=True)
        now = Counter(TONES[page.runs[0].outcome] for page in pages)
        proven = sum(page.runs[0].outcome == "docs_bug" and page.runs[0].status == "verified" for page in pages)
        chart = charts.health(pages) if pages else None
        yield self._page("index.html", pages=pages, now=now, proven=proven, chart=chart, log=log, reported=reported)
        yield self._page("runs.html", log=log, reported=reported)
        yield self._page("receipts.html", log=[row for row in log if row[1].stamp], reported=reported)
        yield self._page("work.html", work=work, reported=reported)
        yield self._page("audits.html", audits=audits)
        yield self._page("view.html", rules={"prefix": share.PREFIX, "limits": share.LIMITS, "schema": _schema()})
        for page in pages:
            yield f"badges/{page.slug}.svg", badge.of_outcome(page.runs[0].outcome)
            yield self._page(f"pages/{page.slug}.html", "page.html", page=page, reported=reported)

    def audit(self, slug: str, audit: Audit, receipt: Receipt | None) -> Iterator[File]:
        yield f"badges/{slug}.svg", badge.of_audit(audit)
        values = {"slug": slug, "audit": audit, "receipt": receipt, "report": audit_report}
        yield self._page(f"audits/{slug}.html", "audit.html", **values)

    def tracers(self, matrix: Rows, findings: Rows) -> File:
        cells = {(row["scenario"], row["library"]): row for row in matrix}
        scenarios = {row["scenario"]: row for row in matrix}
        libraries = {row["library"]: row["version"] for row in sorted(matrix, key=itemgetter("library", "started"))}
        return self._page("tracers.html", cells=cells, scenarios=scenarios, libraries=libraries, findings=findings)

    def plan(self, economics: Economics, costs: Sample) -> File:
        spread = charts.cost_spread(economics, costs.with_model()) if economics.runs_with_model else None
        drawn = {"spread": spread, "cash": charts.cash(economics)}
        return self._page("plan.html", economics=economics, report=economics_report, **drawn)

    def buyers(self, buyers: Sequence[Buyer], reported: frozenset[str]) -> File:
        return self._page("buyers.html", buyers=buyers, reported=reported)

    def agents(self, decisions: Rows, claims: Rows) -> File:
        return self._page("agents.html", decisions=decisions, claims=claims)


def _schema() -> dict[str, Any]:
    schema = Story.model_json_schema()
    return {name: schema[name] for name in ("$defs", "type", "properties", "required")}
