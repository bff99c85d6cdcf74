import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from firstrun import output, settings
from firstrun.parameters import usd
from models.errors import BadInput

ASKED = "A topic, pypi:NAME, npm:NAME, a file of packages or requirements, a sitemap or an llms.txt."
REASONS_SHOWN = 10


def command(
    asked: Annotated[list[str], typer.Argument(metavar="TOPIC...", help=ASKED)],
    top: Annotated[int, Option(min=1, metavar="N", help="How many pages the targets file holds.")] = 10,
    limit: Annotated[int | None, Option(min=1, max=5000, metavar="N", help="How many candidates to read.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the targets file here too.")] = None,
    run: Annotated[bool, Option("--run", help="Run the top pages as a batch.")] = False,
    lanes: Annotated[int, Option(min=1, metavar="N", help="How many pages run at once.")] = 3,
    max_cost: Annotated[str | None, Option(metavar="USD", help="The most to spend on Exa and Jev.")] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="HOST", help="Read pages from this private host too.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Ask and pay again for what is cached.")] = False,
    as_json: output.JsonFlag = False,
) -> int:
    """Find quickstarts, and rank them by how much a run of each is worth."""
    from flows import loading, radar
    from pipelines import evidence
    from pipelines.radar import find
    from reports import radar as report

    if run and as_json:
        raise BadInput("--json prints one object; scan with it, and then give the file to `firstrun run --targets`.")
    context, budget = settings.context(), usd(max_cost, "--max-cost")
    here = Path.cwd()
    scan = radar.scan(context, radar.Wanted(find.typed(asked, here), here, top, limit, budget, allow_host or (), fresh))
    file = out or radar.targets_file(context, scan)
    if out:
        evidence.write(out, report.as_targets(scan))
    if as_json:
        output.print_json(report.as_json(scan) | {"targets_file": file})
    else:
        if scan.pages:
            output.print_table(report.COLUMNS, report.table(scan).rows)
        reasons = [f"Left out {target}: {why}" for target, why in list(scan.left_out.items())[:REASONS_SHOWN]]
        lines = ["", report.headline(scan), *reasons, *scan.notes, report.about_model(scan.trial)]
        if scan.top:
            hosts = (word for host in scan.allow_hosts for word in ("--allow-host", host))
            lines.append(
                f"Run the top {len(scan.top)}: {shlex.join(['firstrun', 'run', '--targets', str(file), *hosts])}"
            )
        elif scan.pages:
            lines.append("Each of them was run in the last 30 days, so the targets file is empty.")
        output.say(*lines)
    loading.load_or_warn(context)
    if run and scan.top:
        from firstrun.batch import run_batch

        return run_batch(context, file, radar.run_options(scan), tag=f"radar-{scan.id}", lanes=lanes)
    return 0 if scan.pages else 3
