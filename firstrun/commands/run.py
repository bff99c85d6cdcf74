from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from firstrun import output, settings
from firstrun.parameters import Secrets, usd
from firstrun.run_flags import Flags
from models.config import Labels, RunOptions
from models.errors import BadInput
from models.gate import FailOn

PAGES = "Files, URLs, pypi:NAME or npm:NAME, each with an optional #heading. Several make a route in one container."


def command(
    pages: Annotated[list[str] | None, typer.Argument(help=PAGES)] = None,
    fresh: Annotated[bool, Option("--fresh", help="Use no recent run, and resume no batch.")] = False,
    no_repair: Annotated[bool, Option("--no-repair", help="Stop at the first break.")] = False,
    resume: Annotated[str | None, Option(metavar="RUN", help="Go on with a run that was killed.")] = None,
    secret: Secrets = None,
    max_cost: Annotated[str | None, Option(metavar="USD", help="The most that one page may spend on models.")] = None,
    step_timeout: Annotated[float | None, Option(min=1, metavar="SECONDS", help="The limit on one step.")] = None,
    run_timeout: Annotated[float | None, Option(min=1, metavar="SECONDS", help="The limit on the whole run.")] = None,
    local: Annotated[
        list[Path] | None, Option(metavar="FOLDER", exists=True, file_okay=False, help="Install this checkout's build.")
    ] = None,
    pre: Annotated[bool, Option("--pre", help="Admit pre-releases.")] = False,
    as_user: Annotated[bool, Option("--as-user", help="Run as a user with sudo, on a PEP 668 Python.")] = False,
    image: Annotated[str | None, Option(metavar="IMAGE", help="Another base image.")] = None,
    python: Annotated[
        str | None, Option(metavar="VERSION", help="A Python version, or several with commas for a matrix.")
    ] = None,
    service: Annotated[
        list[str] | None, Option(metavar="NAME", help="Start this service, such as redis, on localhost.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="HOST", help="Let the page reach this private host or network.")
    ] = None,
    trusted: Annotated[bool, Option("--trusted", help="Give the page the passwords of your package indexes.")] = False,
    tag: Annotated[
        str | None, Option(metavar="TEXT", help="A label for the runs, to find and compare them by.")
    ] = None,
    tier: Annotated[str | None, Option(metavar="NAME", help="Enforce this tier's cap on model cost.")] = None,
    targets: Annotated[Path | None, Option(metavar="FILE", help="Run a list or CSV of pages as a batch.")] = None,
    lanes: Annotated[int, Option(min=1, metavar="N", help="How many pages of a batch run at once.")] = 3,
    dask: Annotated[str | None, Option(metavar="ADDRESS", help="Spread a batch over this Dask cluster.")] = None,
    budget: Annotated[str | None, Option(metavar="USD", help="The most that a whole batch may spend.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML here.")] = None,
    fail_on: Annotated[
        FailOn | None, Option(case_sensitive=False, help="Exit 1 on this or worse, and 0 otherwise.")
    ] = None,
    base: Annotated[str | None, Option(metavar="REVISION", help="Fail only on breaks that this lacks.")] = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Run a page in a clean container, find its first break, and prove a fix."""
    context = settings.context()
    if sum(map(bool, (pages, resume, targets))) > 1:
        raise BadInput("Give pages, --resume or --targets, but only one of them.")
    if (dask or budget) and not targets:
        raise BadInput("--dask and --budget are for a batch; name its list with --targets.")
    if targets and (junit or fail_on or base):
        raise BadInput("--junit, --fail-on and --base are for named pages or firstrun.toml, not for a batch.")
    cap = usd(max_cost, "--max-cost")
    limits = {"step_timeout": step_timeout, "run_timeout": run_timeout, "cap_usd": cap}
    flags = Flags(
        limits | {"repair": not no_repair, "secrets": settings.secrets(secret or [])},
        {"local": local, "pre": pre, "as_user": as_user, "image": image, "services": service}
        | {"allow_hosts": allow_host, "trusted": trusted},
        python,
    )
    if targets:
        from firstrun.batch import run_batch
        from pipelines import project

        options, *matrix = flags.over(RunOptions())
        if matrix:
            raise BadInput("A batch runs on one Python; start a batch for each version.")
        spend = usd(budget, "--budget")
        return run_batch(
            context,
            targets,
            options,
            options_of=lambda target: flags.over(project.jobs([target])[0].options)[0],
            tag=tag,
            lanes=lanes,
            dask=dask,
            tier=tier,
            fresh=fresh,
            as_json=as_json,
            budget=spend,
        )
    from firstrun.ci_job import CiJob
    from firstrun.running import run_pages

    job, labels = CiJob(context, junit, fail_on, base), Labels(tag=tag, tier=tier)
    return run_pages(job, pages or [], flags, labels, resume=resume, fresh=fresh, as_json=as_json)
