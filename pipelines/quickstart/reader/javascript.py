"""Make a file for Node out of a page's blocks."""

import re
from collections.abc import Sequence

DIVIDER = "-- the block starts here --"
CLASH = re.compile("has already been declared|EEXIST|EADDRINUSE")
"""Errors that come of running earlier blocks again."""
IMPORT = re.compile(r"""^import\b(?:[^;'"()]*?\bfrom)?\s*(['"])[^'"\n]+\1;?""", re.MULTILINE)
EXPORT = re.compile(r"^export (?:default )?", re.MULTILINE)
AWAITS = re.compile(r"^(?!\s|//|.*\basync\b).*\bawait\b", re.MULTILINE)
UNDEFINED = re.compile(r"ReferenceError: ([\w$]+) is not defined")
# On one line, so that an error's line numbers stay the block's.
COMMONJS = (
    "globalThis.require = (await import('node:module')).createRequire(import.meta.url);"
    "globalThis.__dirname = process.cwd();"
)


def declaring(blocks: Sequence[str], output: str) -> int | None:
    """The index of the last block that declares the name which `output` misses."""
    if not (missed := UNDEFINED.search(output)):
        return None
    name = rf"(?<![\w$.]){re.escape(missed[1])}(?![\w$])"
    for pattern in (rf"\b(?:const|let|var|function|class|import)\b[^=(;]*{name}", name):
        if found := [index for index, block in enumerate(blocks) if re.search(pattern, block)]:
            return found[-1]
    return None


def joined(earlier: Sequence[str], block: str) -> str:
    """Each block gets a scope inside the one before, so that it may declare a name again."""
    if not earlier:
        return block
    blocks = [*earlier, f"console.log({DIVIDER!r});\n{block}"]
    imports = dict.fromkeys(found[0].rstrip(";") for each in blocks for found in IMPORT.finditer(each))
    bodies = "\n;{\n".join(EXPORT.sub("", IMPORT.sub("", each)) for each in blocks)
    return ";\n".join([*imports, bodies]) + "\n" + "}" * len(earlier)


def as_file(source: str) -> tuple[str, str]:
    """Its name and text. Pages write `await` beside `require`, and leave the function around them to the reader."""
    if not (IMPORT.search(source) or EXPORT.search(source) or AWAITS.search(source)):
        return "example_code.cjs", source
    return "example_code.mjs", COMMONJS + source if "require(" in source else source
