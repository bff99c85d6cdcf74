from pathlib import Path
from typing import Annotated

import typer

from firstrun import output, settings


def command(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of the repository.")] = Path(),
    action: Annotated[
        str | None, typer.Option(metavar="OWNER/REPO@REVISION", help="Where FirstRun's action is.")
    ] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Find a repository's quickstarts, and write the settings and a workflow for its pull requests."""
    from flows.adopt import UNKNOWN_ACTION, WORKFLOW, adopt

    done = adopt(settings.context(), folder, action)
    if as_json:
        output.print_json(vars(done))
        return
    lines = [f"Found {page}, with {steps} step{'s' * (steps != 1)}." for page, steps in done.pages.items()]
    lines += [*(f"Wrote {name}." for name in done.written), *(f"Left {name} as it is." for name in done.kept)]
    if done.action == UNKNOWN_ACTION and WORKFLOW in done.written:
        lines.append(f"In {WORKFLOW}, replace {UNKNOWN_ACTION} with the GitHub repository that you got FirstRun from.")
    output.say(*lines, "Next: `firstrun plan` shows the steps, and `firstrun run` runs them.")
