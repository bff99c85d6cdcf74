"""Write the files that are made from the code and the manual: `python scripts/generate.py`."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from firstrun import cli
from models.audit import Audit
from models.followups import Bisect, Prerequisites, PullRequest
from models.receipt import Receipt
from models.run import RunAnswer, RunState
from models.runbook import Runbook

ROOT = Path(__file__).parent.parent
SCHEMAS = {
    "plan": Runbook,
    "run": RunAnswer,
    "state": RunState,
    "receipt": Receipt,
    "bisect": Bisect,
    "prereqs": Prerequisites,
    "pr": PullRequest,
    "audit": Audit,
}


def generated() -> dict[str, str]:
    files = {
        f"docs/schemas/{name}.json": json.dumps(model.model_json_schema(mode="serialization"), indent=1) + "\n"
        for name, model in SCHEMAS.items()
    }
    root = cli.application(cli.command_names())
    commands = "".join(_commands(root, "firstrun"))
    about = "This page is made from `--help`. Every command but `agents hook` also takes `--json`."
    files["docs/commands.md"] = f"# Commands\n\n{about}\n{commands}"
    schema = [sys.executable, "-m", "firstrun", "warehouse", "schema", "--markdown"]
    files["docs/schema.md"] = subprocess.run(schema, capture_output=True, text=True, check=True).stdout
    pages = re.findall(r"\]\((\S+\.md)\)", (ROOT / "llms.txt").read_text("utf-8"))
    texts = (f"<!-- {page} -->\n\n{files.get(page) or (ROOT / page).read_text('utf-8')}" for page in pages)
    return files | {"llms-full.txt": "\n".join(texts)}


def _commands(command: Any, name: str) -> Iterator[str]:
    subcommands = getattr(command, "commands", {})
    if not subcommands or command.invoke_without_command:
        yield f"\n## `{name}`\n\n{' '.join(command.help.split())}\n"
        if rows := [_row(parameter) for parameter in command.params if "--json" not in parameter.opts]:
            yield "\n| Argument | Meaning |\n|---|---|\n" + "".join(rows)
    for word, subcommand in sorted(subcommands.items()):
        yield from _commands(subcommand, f"{name} {word}")


def _row(parameter: Any) -> str:
    placeholder = (parameter.metavar or parameter.name).upper()
    if not parameter.opts[0].startswith("-"):
        named = placeholder
    elif parameter.is_flag:
        named = ", ".join([*parameter.opts, *parameter.secondary_opts])
    else:
        named = f"{parameter.opts[0]} {placeholder}"
    said = [parameter.help or ""]
    kind = parameter.type_descriptor.annotation
    if get_origin(kind) is Literal:
        said.append(f"One of {', '.join(f'`{choice}`' for choice in get_args(kind))}.")
    if parameter.default not in (None, False):
        said.append(f"Default: `{parameter.default}`.")
    return f"| `{named}` | {' '.join(said).replace('|', '/')} |\n"


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).write_text(text, "utf-8")
