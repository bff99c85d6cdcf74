from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The server's port on loopback; 0 picks one.")] = 4200,
    file: Annotated[Path | None, typer.Option(help="Deployments and schedules, in place of prefect.yaml.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Start a Prefect server and a worker, and run the flows on their schedules."""
    from firstrun import serving
    from firstrun.prefect_api import connected
    from pipelines.masking import mask_url_passwords

    context = settings.context()
    project = serving.declared(context, file)
    with connected(context, port, quiet=False) as url:
        serving.deploy(context, project)
        api, names = mask_url_passwords(url), [entry["name"] for entry in project["deployments"]]
        if as_json:
            output.print_json({"ui": api.removesuffix("/api"), "api": api, "deployments": names})
        else:
            print(f"Deployed {', '.join(names)}.\nPrefect's UI: {api.removesuffix('/api')} (Ctrl-C stops)", flush=True)
        serving.work(context)
