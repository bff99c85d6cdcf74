"""When the broken step entered the page."""

from collections.abc import Mapping
from datetime import UTC, date, datetime

from models.route import Route
from models.run import Break
from pipelines.git import Git
from pipelines.quickstart.bisect.probing import Prober


def written(route: Route, broke: Break, environ: Mapping[str, str]) -> date | None:
    """None without the page's whole history."""
    if route.root is None or not route.root.is_dir():
        return None
    git = Git(route.root, environ)
    if git.maybe("rev-parse", "--is-shallow-repository") != "false":
        return None
    line = broke.text.strip().partition("\n")[0]
    times = (git.maybe("log", "--follow", "--format=%ct", f"-S{line}", "--", broke.file) or "").split()
    return datetime.fromtimestamp(int(times[-1]), UTC).date() if times else None


def ever_worked(prober: Prober, since: date) -> bool | None:
    """Whether the step passed on the day that it was written, or on a later one that was tried."""
    then = prober.probe(since).result
    later = (probe for probe in prober.probes if probe.as_of and probe.as_of >= since and probe.package is None)
    if then == "good" or any(probe.result == "good" for probe in later):
        return True
    return False if then == "bad" else None
