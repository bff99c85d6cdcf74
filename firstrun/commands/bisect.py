from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from firstrun import output, settings
from firstrun.parameters import Run, Secrets
from models.wording import counted

if TYPE_CHECKING:
    from models.followups import Bisect


def command(
    run: Run = "last",
    package: Annotated[
        str | None, typer.Option(metavar="NAME", help="Search this package's releases, and skip the days.")
    ] = None,
    secret: Secrets = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Name the release that broke a run's page."""
    from firstrun.run_view import Progress
    from flows import bisect, loading

    context = settings.context()
    with Progress("Starting").shown() as say:
        found = bisect.bisect(context, run, package, say, settings.secrets(secret or []))
    output.answer(as_json, found, *_sentences(found))
    loading.load_or_warn(context)
    return 0 if found.first_bad else 3


def _sentences(found: "Bisect") -> Iterator[str]:
    from reports.run_report import bisect_finding

    yield from bisect_finding(found)
    if found.written:
        worked = {True: "worked then", False: "did not work then either", None: "cannot be replayed as of that day"}
        yield f"The step was written on {found.written}, and {worked[found.ever_worked]}."
    yield f"{counted(len(found.probes), 'probe')}, each in a new container."
