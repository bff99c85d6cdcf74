"""Deploy the flows to a Prefect server, and be its worker."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from firstrun import settings
from flows import catalog
from models.context import Context
from models.errors import BadInput, FirstRunError
from pipelines import evidence, sheets

POOL, FILE = "firstrun", "prefect.yaml"


def declared(context: Context, file: Path | None) -> dict[str, Any]:
    """The deployments of `file`, of the home's prefect.yaml or of the bundled one, and one for every other flow."""
    here = Path(__file__).parent
    path = file or next(path for folder in (context.home, here, here.parent) if (path := folder / FILE).exists())
    try:
        project = yaml.safe_load(sheets.read_text(path))
        named = {entry["entrypoint"] for entry in project["deployments"] if entry["name"]}
    except yaml.YAMLError as error:
        raise BadInput(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    except (KeyError, TypeError):
        raise BadInput(f"{path} needs a list of deployments, each with a name and an entrypoint.") from None
    entrypoints = {f"firstrun.deployments.{name.replace('-', '_')}": chain for name, chain in catalog.chains().items()}
    if unknown := named - entrypoints.keys():
        raise BadInput(f"{path}: {min(unknown)} is no flow; choose from {', '.join(entrypoints)}.")
    others = [
        {"name": chain.name, "entrypoint": entrypoint}
        | ({"schedules": [{"cron": chain.cron, "timezone": "UTC"}]} if chain.cron else {})
        for entrypoint, chain in entrypoints.items()
        if entrypoint not in named
    ]
    deployments = [{"work_pool": {"name": POOL}} | entry for entry in (*project["deployments"], *others)]
    return dict(project, pull=project.get("pull") or [], deployments=deployments)


def deploy(context: Context, project: dict[str, Any]) -> None:
    from prefect.client.orchestration import get_client
    from prefect.client.schemas.actions import WorkPoolCreate
    from prefect.exceptions import ObjectAlreadyExists
    from prefect.workers.process import ProcessWorker

    # `prefect work-pool create` would make the server ask GitHub for this template.
    pool = WorkPoolCreate(name=POOL, type="process", base_job_template=ProcessWorker.get_default_base_job_template())
    with get_client(sync_client=True) as client:
        try:
            client.create_work_pool(pool)
        except ObjectAlreadyExists:
            client.read_work_pool(POOL)
    folder = context.home / "prefect"
    evidence.write(folder / FILE, yaml.safe_dump(project))
    command = [sys.executable, "-P", "-m", "prefect", "--no-prompt", "deploy", "--all"]
    # A busy server may turn one request away, and deploying again changes nothing that is already there.
    for _ in range(2):
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        evidence.write(folder / "deploy.log", done.stdout + done.stderr)
        if not done.returncode and done.stdout.count("successfully created") >= len(project["deployments"]):
            return
    raise FirstRunError(f"Prefect refused a deployment; see {folder / 'deploy.log'}.")


def work(context: Context) -> None:
    """Run what is scheduled until interrupted."""
    from prefect.workers.process import ProcessWorker

    # A flow run starts in an empty folder, and must still find this home and these settings.
    os.environ.update(FIRSTRUN_HOME=str(context.home), FIRSTRUN_CACHE=str(context.cache))
    if (saved := settings.env_file()).is_file():
        os.environ["FIRSTRUN_ENV_FILE"] = str(saved.absolute())
    os.chdir(context.home / "prefect")
    asyncio.run(ProcessWorker(work_pool_name=POOL).start())
