"""Find the command that was asked for, and import only that one."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import Any

import typer

from firstrun import commands
from firstrun.failures import handled

HELP = """Run a quickstart in a clean container, find the first step that breaks, and prove the fix.

`firstrun PAGE` is short for `firstrun run PAGE`."""


def command_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]


def application(names: list[str]) -> Any:
    """A module in `commands/` offers a function `command`, or a `typer.Typer` named `group`."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(help=HELP, context_settings={"help_option_names": ["-h", "--help"]})(_root)
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name.replace('-', '_')}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name, no_args_is_help=not module.group.registered_callback)
        else:
            app.command(name)(module.command)
    root = typer.main.get_command(app)
    _keep_summaries_whole(root)
    return root


def _keep_summaries_whole(group: Any) -> None:
    """A list of commands would cut each summary at the edge of the screen."""
    for command in getattr(group, "commands", {}).values():
        command.short_help = command.help
        _keep_summaries_whole(command)


def _root(version: bool = typer.Option(False, "--version", help="Print the version.", is_eager=True)) -> None:
    """`main` answers --version before any command is loaded. Here it only enters the help."""


def _names_a_page(word: str) -> bool:
    return not word.startswith("-") and (any(mark in word for mark in "./:#") or Path(word).is_file())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments, names = sys.argv[1:] or ["--help"], command_names()
    if arguments[0] == "--version":
        from importlib.metadata import version

        print(f"firstrun {version('firstrun')}")
        return
    if arguments[0] not in names and _names_a_page(arguments[0]):
        arguments = ["run", *arguments]
    with handled(as_json="--json" in arguments):
        root = application([arguments[0]] if arguments[0] in names else names)
        # Not Typer's own main, which ends on Ctrl-C without a word, and on any broken socket with the status 1.
        with root.make_context("firstrun", arguments) as invoked:
            sys.exit(root.invoke(invoked))
