from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from firstrun import output

Many = list[str] | None


def command(
    title: Annotated[str | None, Argument(help='The decision. "Stripe, not Paddle" alone forbids Paddle.')] = None,
    forbid: Annotated[Many, Option(metavar="TEXT", help="Must not appear.")] = None,
    require: Annotated[Many, Option(metavar="TEXT", help="Must appear, in a file of each --in.")] = None,
    paths: Annotated[Many, Option("--in", metavar="PATTERN", help="Where to look, as in .gitignore.")] = None,
    exclude: Annotated[Many, Option(metavar="PATTERN", help="Where not to look.")] = None,
    regex: Annotated[bool, Option("--regex", help="Read each TEXT as a regular expression.")] = False,
    run: Annotated[
        str | None, Option("--command", metavar="LINE", help="Must pass in the sandbox, on a copy of the files.")
    ] = None,
    needs: Annotated[Many, Option(metavar="PROGRAM", help="A tool that the command needs, such as node.")] = None,
    replaces: Annotated[Many, Option(metavar="ID", help="A decision that this one ends.")] = None,
    why: Annotated[str | None, Option(metavar="TEXT", help="The reason, for those who come later.")] = None,
    check: Annotated[bool, Option("--check", help="Check the working tree against every decision.")] = False,
    text_only: Annotated[bool, Option("--text-only", help="With --check, run no command.")] = False,
    repo: Annotated[Path, Option(metavar="FOLDER", help="A folder of the repository.")] = Path(),
    as_json: output.JsonFlag = False,
) -> int:
    """Record a decision as a check, list the decisions, or check them."""
    from firstrun import decisions_view, settings
    from flows import decisions
    from models.errors import BadInput

    context = settings.context()
    fields = {"why": why, "forbid": forbid, "require": require, "regex": regex, "paths": paths, "exclude": exclude}
    fields |= {"command": run, "needs": needs, "replaces": replaces}
    if title is None and any(fields.values()):
        raise BadInput('Say what was decided, as in: firstrun decide "Stripe, not Paddle" --forbid Paddle')
    decision = None if title is None else decisions.record(context, repo, title, fields)
    if check:
        checked = decisions.check(context, repo, not text_only, output.progress)
        decisions_view.checked(checked, as_json)
        return checked.exit_code
    if decision:
        decisions_view.recorded(decision, as_json)
    else:
        decisions_view.listed(decisions.recorded(context, repo), as_json)
    return 0
