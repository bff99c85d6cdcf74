import atexit
import gc
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from firstrun import output
from firstrun.parameters import usd


def command(
    repo: Annotated[str, typer.Argument(help="owner/name on GitHub, a git URL, or a local repository.")] = ".",
    at: Annotated[str | None, Option(metavar="REVISION", help="See only this commit's history.")] = None,
    since: Annotated[str | None, Option(metavar="REVISION", help="Report only what later commits caused.")] = None,
    docs_repo: Annotated[str | None, Option(metavar="REPO", help="Where the docs live, if apart.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="PATTERN", help="Leave out paths, as in .gitignore.")] = None,
    baseline: Annotated[Path | None, Option(metavar="FILE", help="Accept the findings in this file.")] = None,
    write_baseline: Annotated[Path | None, Option(metavar="FILE", help="Write every finding to this file.")] = None,
    check: Annotated[bool, Option("--check", help="Exit 1 on a finding that is not accepted.")] = False,
    no_team: Annotated[bool, Option("--no-team", help="Leave out the team map and the owners.")] = False,
    max_cost: Annotated[str | None, Option(metavar="USD", help="The most to spend on Jev.")] = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Find the pages that the code has left behind, what has no docs, what to do next and who knows it best."""
    gc.set_threshold(500_000)  # a history is millions of small objects, none of them in a cycle
    atexit.register(gc.freeze)  # nor worth freeing one by one as the process ends

    from firstrun import audit_view, settings
    from flows.audit import run_audit
    from models.audit import AuditOptions
    from pipelines.audit import baseline as baselines

    options = AuditOptions(
        at=at,
        since=since,
        docs_repo=docs_repo,
        exclude=tuple(exclude or ()),
        accepted=baselines.read(baseline) if baseline else frozenset(),
        team=not no_team,
        cap_usd=usd(max_cost, "--max-cost"),
    )
    audit, folder = run_audit(settings.context(), repo, options, output.progress)
    if write_baseline:
        baselines.write(write_baseline, audit)
    if as_json:
        output.print_json(audit.model_dump(mode="json") | {"folder": folder, "new_findings": audit.new_findings()})
    else:
        audit_view.show(audit, folder, check)
    return audit.check_status if check else 0
