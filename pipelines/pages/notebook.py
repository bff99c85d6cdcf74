"""Jupyter notebooks. Lines are those of the `.ipynb` file."""

import json
import re
from typing import Any

from models.errors import BadInput
from pipelines.pages import markdown
from pipelines.pages.document import Block, Builder
from pipelines.pages.includes import Includes

SOURCE = re.compile(r'(?<!\\)"source"\s*:\s*(?:\[\s*)?')
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read(builder: Builder, includes: Includes, path: str, text: str) -> None:
    try:
        notebook = json.loads(text.removeprefix("\ufeff"))
        language = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python").lower()
        cells = [(cell["cell_type"], "".join(cell["source"]), _output(cell), _role(cell)) for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise BadInput(f"{path} is not a Jupyter notebook of format 4; open it in Jupyter and save it again.") from None
    line, position = 1, 0
    for kind, source, output, role in cells:
        start = found.end() if (found := SOURCE.search(text, position)) else position
        line, position = line + text.count("\n", position, start), start
        # Jupyter saves a line of the file for each line of a cell. Other tools save one string.
        last = line + (source.count("\n") if found and "\n" in found[0] else 0)
        source = source.replace("\r\n", "\n")
        if kind == "markdown":
            before = len(builder.document.items)
            markdown.read(builder, includes, path, source, line=line)
            for item in builder.document.items[before:]:
                item.line = min(item.line, last)
        elif kind == "code":
            builder.block(
                Block(
                    text=source,
                    file=path,
                    line=line,
                    last_line=last,
                    language=language,
                    origin="cell",
                    output=output,
                    role=role,
                )
            )


def _role(cell: dict[str, Any]) -> str:
    tags = cell.get("metadata", {}).get("tags", [])
    return "skip" if "skip-execution" in tags else "fails" if "raises-exception" in tags else ""


def _output(cell: dict[str, Any]) -> str | None:
    parts = []
    for output in cell.get("outputs", []):
        if output.get("output_type") == "error":
            return f"Traceback (most recent call last):\n{output.get('ename')}: {output.get('evalue')}"
        if output.get("name") == "stdout" or output.get("output_type") == "execute_result":
            parts.append("".join(output.get("text") or output.get("data", {}).get("text/plain", "")))
    return COLOUR.sub("", "".join(parts)).strip("\n") or None
