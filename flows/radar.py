"""Find quickstarts, rank them, and write the best as a list of targets."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from flows import lake
from flows.loading import load_pending
from models.config import RunOptions
from models.context import Context
from models.errors import BadInput, FirstRunError
from models.radar import Candidate, Scan, Shape
from models.sandbox import SandboxOptions
from pipelines import evidence, sites
from pipelines.lookups import Lookups
from pipelines.masking import mask_url_passwords
from pipelines.radar import canonical, find, model
from pipelines.radar.rank import Ranking
from pipelines.sandbox import addresses
from reports import radar as report

CANDIDATES = 50


@dataclass(frozen=True)
class Wanted:
    asked: Sequence[str]
    """Each is a topic, packages, a file or the address of a list."""
    folder: Path
    """From which a relative path is counted."""
    top: int = 10
    limit: int | None = None
    budget_usd: Decimal | None = None
    allow_hosts: Sequence[str] = ()
    fresh: bool = False


def scan(context: Context, wanted: Wanted) -> Scan:
    """A scan replaces that day's earlier one of the same question. The caller loads it into the lake."""
    now, asked = datetime.now(UTC), mask_url_passwords(", ".join(wanted.asked))
    budget = context.max_cost_usd if wanted.budget_usd is None else wanted.budget_usd
    lookups = Lookups(context.home, "radar", budget, fresh=wanted.fresh)
    ranking, hosts = Ranking(context, lookups, now.date()), (*wanted.allow_hosts, *find.named_hosts(wanted.asked))
    for host in wanted.allow_hosts:
        addresses.allowed(host)
    read = ranking.read(_candidates(ranking, wanted, hosts), wanted.limit or CANDIDATES, hosts)
    load_pending(context)
    predict, trial = model.earned(_examples(context))
    pages, recent = ranking.rank(read, predict), recently_run(context)
    # What radar ran today keeps its place, so that a second scan does not start as many again.
    top = [page.target for page in pages if recent.get(canonical.key(page.target), True)][: wanted.top]
    found = Scan(
        id=f"{now:%Y%m%d}-{hashlib.sha256(f'{wanted.folder} {asked}'.encode(errors='replace')).hexdigest()[:6]}",
        asked=asked,
        made=now,
        pages=pages,
        top=tuple(top),
        duplicates=ranking.duplicates,
        left_out=dict(sorted(ranking.left_out.items())),
        trial=trial,
        allow_hosts=hosts,
        spent_usd=lookups.spent_usd,
        notes=tuple(dict.fromkeys(ranking.notes)),
    )
    evidence.write(targets_file(context, found), report.as_targets(found))
    evidence.save(context.home / "radar" / found.id / "scan.json", found)
    return found


def targets_file(context: Context, found: Scan) -> Path:
    return context.home / "radar" / found.id / "targets.csv"


def run_options(found: Scan) -> RunOptions:
    return RunOptions(sandbox=SandboxOptions(allow_hosts=found.allow_hosts))


def recently_run(context: Context) -> dict[str, bool]:
    """The canonical address of each page run in the last 30 days, and whether radar ran it today."""
    rows = lake.ask(context, "recent_pages")
    return {
        canonical.key(row["target"]): row["radar_today"] for row in sorted(rows, key=lambda row: row["radar_today"])
    }


def _candidates(ranking: Ranking, wanted: Wanted, hosts: Sequence[str]) -> list[Candidate]:
    """One from each source in turn, so that the limit falls on all alike. One that fails does not stop the rest."""
    found, errors = [], []
    for asked in wanted.asked:
        if not asked.strip():
            raise BadInput("Name a topic, packages, a file, or the address of a sitemap or an llms.txt.")
        try:
            listed = find.candidates(
                ranking.context, ranking.lookups, asked.strip(), wanted.folder, wanted.limit, hosts
            )
            found.append(listed)
            if not listed:
                ranking.notes.append(
                    f"{mask_url_passwords(asked)} gave no package and no page that reads as a quickstart."
                )
        except FirstRunError as error:
            errors.append(error)
    if errors and not found:
        raise errors[0]
    ranking.notes += map(str, errors)
    placed = [pair for listed in found for pair in enumerate(listed)]
    return [candidate for _, candidate in sorted(placed, key=lambda pair: pair[0])]


def _examples(context: Context) -> list[model.Example]:
    def site(target: str) -> str:
        # Where a local page's project begins is not recorded, so all local pages are one site.
        return found.key if (found := sites.of(target)) else ""

    rows = lake.ask(context, "page_examples")
    return [model.Example(site(row["target"]), Shape.model_validate(row), row["broken"]) for row in rows]
