"""The four chances from the plan and the registry alone."""

import math
from datetime import date

from models.radar import Chances, PackageFacts, Shape
from pipelines import sites
from pipelines.radar import shape
from pipelines.radar.reading import Read
from pipelines.radar.tables import table


def plain(page: Read, today: date) -> Chances:
    counts, unattended = shape.of(page.runbook), table()["unattended"]
    left = math.prod(factor ** getattr(counts, name) for name, factor in unattended["each"].items())
    return Chances(
        unattended=unattended["base"] * left,
        breaks=breaks(counts),
        read_widely=_read_widely(page.facts, today),
        official=table()["official"][_standing(page)],
    )


def breaks(counts: Shape) -> float:
    given = table()["breaks"]
    holds = math.prod((1 - chance) ** getattr(counts, name) for name, chance in given["each"].items())
    return float(min(1 - holds, given["most"]))


def _read_widely(facts: PackageFacts | None, today: date) -> float:
    given = table()["read_widely"]
    if facts is None:
        return float(given["unknown"])
    idle_years = max((today - (facts.latest or today)).days, 0) / 365
    share = facts.releases / (facts.releases + given["half_at"]) * 0.5 ** (idle_years / given["fades_in_years"])
    return float(given["least"] + (given["most"] - given["least"]) * share)


def _standing(page: Read) -> str:
    if page.package == page.candidate.target:
        return "registry"
    if not (site := sites.of(page.candidate.target)):
        return "unknown"
    if site.blog:
        return "blog"
    if page.facts and site in map(sites.of, page.facts.links):
        return "linked"
    if page.candidate.via == "site":
        return "site"
    package = sites.of(page.package or "")
    return "same_name" if package and sites.same_name(package.name, site.name) else "unknown"
