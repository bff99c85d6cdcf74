"""Build the site."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from business.audience import Audience
from flows import buyers, economics, tiers
from flows.loading import load_pending
from flows.report import Shown
from flows.site.contents import Contents
from flows.site.folder import SiteFolder, opened
from models.buyers import BuyerList
from models.context import Context
from models.errors import FirstRunError
from models.site import Built, Watched
from pipelines import evidence
from reports.site.site import Site, design_digest


def build(context: Context, out: Path, *, internal: bool = False, publish: Sequence[str] = ()) -> Built:
    audience = Audience(internal=internal, publish=publish)
    contents, site = Contents(context, audience), Site(internal)
    context.home.mkdir(parents=True, exist_ok=True)
    with opened(out, context.home / ".site.lock") as folder:
        contents.problems += load_pending(context).problems
        for page in contents.pages:
            _run_pages(contents, site, page, folder)
        reported = frozenset(folder.stamps)
        for file in site.overview(contents.pages, contents.audits, contents.work, reported):
            folder.write(*file)
        for slug, audit in contents.audits.items():
            for file in site.audit(slug, audit, contents.receipt(audit)):
                folder.write(*file)
        folder.write(*site.tracers(contents.ask("tracer_matrix"), contents.ask("tracer_findings")))
        if internal:
            _internal_pages(contents, site, folder, reported)
    unused = [f"--publish {name} matches no page or audit." for name in sorted(audience.unused)]
    return Built(
        index=folder.path / "index.html",
        internal=internal,
        pages=len(contents.pages),
        runs=sum(len(page.runs) for page in contents.pages),
        audits=len(contents.audits),
        private=tuple(contents.private),
        problems=(*unused, *contents.problems),
    )


def _run_pages(contents: Contents, site: Site, page: Watched, folder: SiteFolder) -> None:
    """A run whose folder is gone or damaged stays in the log, with no page of its own."""
    for run in page.runs:
        shown = Shown(contents.context, contents.folder(run), contents.namings[run.target])
        if not shown.folder.begun:
            continue
        times = [file.stat().st_mtime_ns for file in shown.files if file.exists()]
        stamp = hashlib.sha256(repr((design_digest(), site.internal, page.name, times)).encode()).hexdigest()[:16]
        try:
            folder.keep_or_write(f"runs/{run.id}.html", stamp, partial(_draw, site, page, shown))
        except FirstRunError as error:
            contents.problems.append(str(error))


def _draw(site: Site, page: Watched, shown: Shown) -> str:
    return site.run(page, shown.story(), shown.receipt(account=site.internal))


def _internal_pages(contents: Contents, site: Site, folder: SiteFolder, reported: frozenset[str]) -> None:
    context, listed = contents.context, contents.context.home / buyers.FILE
    folder.write(*site.plan(economics.from_warehouse(context), tiers.run_costs(context)))
    folder.write(*site.buyers(evidence.load(listed, BuyerList).buyers if listed.exists() else (), reported))
    folder.write(*site.agents(contents.ask("decisions"), contents.ask("claims")))
