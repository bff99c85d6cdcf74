"""From days to a package, and from a package to two adjacent releases."""

from datetime import date, timedelta
from typing import Any

from packaging.utils import canonicalize_name

from models.errors import BadInput, NoVerdict
from models.followups import ProbeResult, Release
from pipelines.quickstart.bisect.probing import Outcome, Package, Prober
from pipelines.quickstart.bisect.registry import Registry, between
from pipelines.quickstart.bisect.search import boundary
from pipelines.quickstart.repair.installs import naming

MAX_YEARS, MAX_SUSPECTS = 12, 12
Found = dict[str, Any]
"""Fields of a `Bisect`."""


def find(prober: Prober, index: Registry, name: str | None, today: date, error: str) -> Found:
    now = prober.probe()
    if now.result != "bad":
        raise NoVerdict(f"The break is not there today, so there is nothing to search for. {now.detail}".strip())
    if name is None:
        return _by_days(prober, index, now, today, error)
    package = next((each for each in now.installed if each[1] in (name, canonicalize_name(name))), None)
    if package is None:
        raise BadInput(f"The run did not install {name}; leave --package out to search every dependency.")
    installed = now.installed[package]
    releases = between(index.releases(*package), "0", installed)
    # The run's own release may be a pre-release or withdrawn, and then nothing is known yet of the one before it.
    if (
        releases
        and releases[-1].version != installed
        and prober.probe(None, package, releases[-1].version).result != "bad"
    ):
        return {
            "package": package[1],
            "reason": f"The run had {installed}, and the stable release before it did not break so.",
        }
    found = _by_releases(prober, package, releases, None, {len(releases) - 1: "bad"}) if releases else None
    return found or {"package": package[1], "reason": f"No release of {package[1]} that was tried makes the step pass."}


def _by_days(prober: Prober, index: Registry, now: Outcome, today: date, error: str) -> Found:
    direct = [each for each in now.installed if any(naming(each[1]).search(step.text) for step in prober.steps)]
    born = [min(release.released for release in every).date() for each in direct if (every := index.releases(*each))]
    first = max([today - timedelta(days=365 * MAX_YEARS), *born])
    days = [first + timedelta(days=offset) for offset in range((today - first).days + 1)]
    outcomes = {len(days) - 1: now}

    def probe(at: int) -> ProbeResult:
        outcomes[at] = prober.probe(days[at])
        return outcomes[at].result

    def moved(good: int, bad: int) -> list[Package]:
        before, after = outcomes[good].installed, outcomes[bad].installed
        return [each for each in after if before.get(each, after[each]) != after[each]]

    ends = boundary(len(days), probe, {len(days) - 1: "bad"}, lambda good, bad: len(moved(good, bad)) == 1)
    if ends is None:
        return {"reason": "The step passes on no day that was tried, so no release is to blame."}
    good, bad = ends
    suspects = sorted(moved(good, bad), key=lambda each: (each[1] not in error.lower(), each not in direct))
    for package in suspects[:MAX_SUSPECTS]:
        releases = between(
            index.releases(*package), outcomes[good].installed[package], outcomes[bad].installed[package]
        )
        if len(releases) > 1 and (found := _isolated(prober, package, releases, days[bad])):
            return found
    names = ", ".join(name for _, name in suspects) or "no package"
    return {
        "reason": f"It broke between {days[good]} and {days[bad]}, when {names} changed, but no one release did it."
    }


def _isolated(prober: Prober, package: Package, releases: list[Release], bad_day: date) -> Found | None:
    """With all else held at one day, the package is the culprit if its old release is good and its new one bad."""
    day = max(bad_day, *(release.released.date() for release in releases))
    ends: dict[int, ProbeResult] = {0: "good", len(releases) - 1: "bad"}
    if all(prober.probe(day, package, releases[at].version).result == wanted for at, wanted in ends.items()):
        return _by_releases(prober, package, releases, day, ends)
    return None


def _by_releases(
    prober: Prober, package: Package, releases: list[Release], day: date | None, known: dict[int, ProbeResult]
) -> Found | None:
    ends = boundary(len(releases), lambda at: prober.probe(day, package, releases[at].version).result, known)
    if ends is None:
        return None
    good, bad = releases[ends[0]], releases[ends[1]]
    return {
        "ecosystem": package[0],
        "package": package[1],
        "last_good": good.version,
        "last_good_date": good.released.date(),
        "first_bad": bad.version,
        "first_bad_date": bad.released.date(),
        "untestable": tuple(release.version for release in releases[ends[0] + 1 : ends[1]]),
    }
