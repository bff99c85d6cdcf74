"""The lines of an output that say what went wrong, and a form of them that is the same from run to run."""

import re

from models.run import StepResult

TELLING = re.compile(
    r"error|exception|fatal|fail|not found|no such|cannot|can't|could not|couldn't|denied|refused|invalid|unknown"
    r"|unrecognized|missing|unable|requires|warning: here-document|answered|nothing answers|did you mean",
    re.IGNORECASE,
)
NOISE = re.compile(
    r"\[notice\]|^npm (?:warn|notice)|complete log of this run|^\s*(?:at |raise |File \")|^note: This", re.I
)
RAISED = re.compile(r"^(?:[\w.]+\.)?[A-Z]\w*(?:Error|Exception|Timeout|NotFound|Exist)\b(?: \[\w+\])?(?::|$)")
FRAME = re.compile(r"[─-╿]+")
VARYING = (
    (re.compile(r"\w+://\S+"), "URL"),
    (re.compile(r"(?<![\w.])(?:~|\.{0,2})(?:/[\w.@+-]+){2,}"), "PATH"),
    (re.compile(r"\b(?:0x)?(?=[a-f-]*\d)[0-9a-f-]{7,}\b"), "ID"),
    (re.compile(r"(?<![\w-])\d+(?:\.\d+)*"), "N"),
)
MAX_LINES, MAX_LINE = 4, 300


def error_of(result: StepResult) -> str:
    if result.fault == "output":
        return result.notes[-1]
    if result.fault == "timeout":
        return f"It did not end. {result.output.strip()[-MAX_LINE:]}".strip()
    return telling_lines(result.output) or f"It ended with status {result.exit_code} and printed nothing."


def telling_lines(output: str) -> str:
    lines = [line for raw in output.splitlines() if (line := FRAME.sub(" ", raw[:2000]).strip())]
    lines = [line for line in lines if line != "Error"]
    if raised := [line for line in lines if RAISED.match(line)]:
        chosen = raised[-1:]
    else:
        quiet = [line for line in lines if not NOISE.search(line)]
        chosen = [line for line in quiet if TELLING.search(line)] or quiet
    return "\n".join(line[:MAX_LINE] for line in list(dict.fromkeys(chosen))[-MAX_LINES:])


def signature(error: str) -> str:
    for pattern, word in VARYING:
        error = pattern.sub(word, error)
    return " ".join(error.split())[:500]
