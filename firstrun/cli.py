"""Find the command that was asked for, and import only that one."""

import importlib
import pkgutil
import sys
from pathlib import Path

import typer

from firstrun import commands
from firstrun.failures import handled

HELP = """Run a quickstart in a clean container, find the first step that breaks, and prove the fix.

`firstrun PAGE` is short for `firstrun run PAGE`."""


def command_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]


def application(names: list[str]) -> typer.Typer:
    """A module in `commands/` offers a function `command`, or a `typer.Typer` named `group`."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(help=HELP)(_root)
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name.replace('-', '_')}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name)
        else:
            app.command(name)(module.command)
    return app


def _root(version: bool = typer.Option(False, "--version", help="Print the version.", is_eager=True)) -> None:
    pass


def _names_a_page(word: str) -> bool:
    return not word.startswith("-") and (any(mark in word for mark in "./:#") or Path(word).is_file())


def main() -> None:
    arguments, names = sys.argv[1:] or ["--help"], command_names()
    if arguments[0] == "--version":
        from importlib.metadata import version

        print(f"firstrun {version('firstrun')}")
        return
    if arguments[0] not in names and _names_a_page(arguments[0]):
        arguments = ["run", *arguments]
    with handled(as_json="--json" in arguments):
        app = application([arguments[0]] if arguments[0] in names else names)
        sys.exit(app(arguments, prog_name="firstrun", standalone_mode=False))
