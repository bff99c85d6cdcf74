"""Save a file."""

import shlex
from pathlib import PurePosixPath

from models.runbook import Step
from pipelines.quickstart.planning import merging
from pipelines.quickstart.reader.desk import Desk
from pipelines.quickstart.reader.waiting import Seen
from pipelines.sandbox.shell.control import writing
from pipelines.sandbox.shell.terminal import Ending

NOT_INSTALLED = r"\( -name node_modules -o -name site-packages -o -name .git \) -prune -o"


def write(desk: Desk, step: Step) -> Seen:
    named = step.path or ""
    path = _place(desk, named, step.exists or step.write != "replace")
    current = desk.read(path)
    try:
        written = merging.apply(step, current)
    except merging.DoesNotFit as error:
        return Seen(str(error), fault="file", guessed=True)
    folder = shlex.quote(str(PurePosixPath(path).parent))
    done = desk.ask(f"mkdir -p -- {folder}")
    if not done.exit_code:
        done = desk.control.ask(writing(shlex.quote(path), written.text))
    seen = Seen(done.output, Ending(done.exit_code), guessed=written.guessed)
    if step.exists and current is None:
        seen.guessed = True
        seen.notes.append(f"The page speaks of {named} as if it were there. It was not, so FirstRun created it.")
    return seen


def _place(desk: Desk, named: str, should_exist: bool) -> str:
    """The absolute path. Pages name a file from the project's top or by its name alone, wherever the shell stands."""
    here = PurePosixPath(desk.ask("pwd").output.rstrip("\n"))
    for home in ("~/", "$HOME/"):
        if named.startswith(home):
            return f"{desk.container.home}/{named.removeprefix(home)}"
    above = [here, *(folder for folder in here.parents if folder.is_relative_to(desk.container.workdir))]
    tests = [("-e", folder / named, folder) for folder in above] if should_exist else []
    if "/" in named:
        tests += [("-d", (folder / named).parent, folder) for folder in above]
    for flag, path, folder in tests:
        if desk.control.ask(f"test {flag} {shlex.quote(str(path))}").exit_code == 0:
            return str(folder / named)
    if should_exist:
        found = desk.ask(f"find . -maxdepth 5 {NOT_INSTALLED} -path {shlex.quote('*/' + named)} -print").output
        if len(found.splitlines()) == 1:
            return str(here / found.strip())
    return str(here / named)
