from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from firstrun import output, settings
from firstrun.run_flags import Run, Secrets

if TYPE_CHECKING:
    from models.followups import Bisect


def command(
    run: Run = "last",
    package: Annotated[str | None, typer.Option(help="Search this package's releases, and skip the days.")] = None,
    secret: Secrets = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Name the release that broke a run's page."""
    from firstrun.run_view import Progress
    from flows import bisect, loading

    context = settings.context()
    with Progress("Starting").shown() as say:
        found = bisect.bisect(context, run, package, say, settings.secrets(secret or []))
    if as_json:
        output.print_json(found)
    else:
        print(output.printable("\n".join(_sentences(found))))
    loading.load_or_warn(context)
    return 0 if found.first_bad else 3


def _sentences(found: "Bisect") -> Iterator[str]:
    if found.first_bad:
        yield f"{found.package} {found.first_bad} ({found.first_bad_date}) broke the page."
        yield f"It last worked with {found.last_good} ({found.last_good_date})."
    else:
        yield found.reason
    if found.untestable:
        yield f"Between them, {', '.join(found.untestable)} could not be judged."
    if found.written:
        worked = {True: "worked then", False: "did not work then either", None: "cannot be replayed as of that day"}
        yield f"The step was written on {found.written}, and {worked[found.ever_worked]}."
    yield f"{len(found.probes)} probes, each in a new container."
