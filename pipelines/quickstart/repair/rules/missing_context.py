"""The error names a `with` block that the code now has to run in."""

import ast
import re
import textwrap
from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.planning.snippets import python_tree
from pipelines.quickstart.repair.wording import rewritten
from pipelines.quickstart.scene import Scene

ADVICE = re.compile(r"\bwith\s+(\w+\.\w+\(\))")
TOP_LEVEL_LINE = re.compile(r"in <module>\n\s+(.+)")


def propose(scene: Scene) -> Iterator[Repair]:
    advice = ADVICE.search(scene.output.rpartition("Error: ")[2])
    failing = TOP_LEVEL_LINE.findall(scene.output)
    if not advice or not failing:
        return
    for step in reversed(scene.so_far):
        if not step.echo and (start := _statement_start(step.text, failing[-1])) is not None:
            lines = step.text.split("\n")
            wrapped = [*lines[:start], f"with {advice[1]}:", textwrap.indent("\n".join(lines[start:]), "    ")]
            summary = f"Run the last statements inside `with {advice[1]}`."
            yield Repair(summary=summary, edits=rewritten(step, "\n".join(wrapped)), source="the error's own advice")
            return


def _statement_start(code: str, line: str) -> int | None:
    statements = tree.body if (tree := python_tree(code)) else []
    return next((each.lineno - 1 for each in statements if line in (ast.get_source_segment(code, each) or "")), None)
