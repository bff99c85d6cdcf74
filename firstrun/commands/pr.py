from typing import Annotated

import typer

from firstrun import output, settings
from firstrun.parameters import Run

HOLDS = {
    "fixed": "{file} already has the fix.",
    "changed": "{file} no longer has the lines that broke; run the page again.",
    "no_ai": 'the repository does not take contributions from tools like this one. {file} says: "{quote}"',
    "discuss_first": 'the repository wants a discussion first. {file} says: "{quote}"',
}


def command(
    run: Run = "last",
    repo: Annotated[str | None, typer.Option(help="The upstream, as owner/name or a git address.")] = None,
    as_json: output.JsonFlag = False,
) -> int:
    """Write the pull request for a run's proven patch, and print the commands that open it. It opens nothing."""
    from flows.pull_request import prepare

    found, body = prepare(settings.context(), run, repo)
    if as_json:
        output.print_json({**found.model_dump(mode="json"), "body_file": body})
    else:
        held = found.hold and "Held back: " + HOLDS[found.hold.kind].format(**dict(found.hold))
        lines = [f"Checked {found.checked}.", held or f"It still has the fault. The text is in {body}."]
        output.say(*lines, *([""] if found.commands else []), *found.commands)
    return int(found.hold is not None)
