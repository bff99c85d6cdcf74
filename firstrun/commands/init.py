from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings
from models.wording import counted


def command(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of the repository.")] = Path(),
    action: Annotated[
        str | None, typer.Option(metavar="OWNER/REPO@REVISION", help="Where FirstRun's action is.")
    ] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Find a repository's quickstarts, and write the settings and a workflow for its pull requests."""
    from flows.adopt import adopt
    from pipelines import project
    from pipelines.checkout import checkout

    context = settings.context()
    root = checkout(folder, context.environ).folder
    done = adopt(context, root, action, project.listed(root))
    lines = [f"Found {page}, with {counted(steps, 'step')}." for page, steps in done.pages.items()]
    lines += [*(f"Wrote {name}." for name in done.written), *(f"Left {name} as it is." for name in done.kept)]
    lines.append("Next: `firstrun plan` shows the steps, and `firstrun run` runs them.")
    output.answer(as_json, vars(done), *lines)
    if done.remedy:
        output.progress(f"The workflow fails until it names FirstRun's action. {done.remedy}")
