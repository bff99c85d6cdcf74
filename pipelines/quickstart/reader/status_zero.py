"""Failures that a reader sees on the screen, though the command's status is 0."""

import re
from collections.abc import Iterator

from models.runbook import Step
from pipelines.quickstart.reader.waiting import Seen
from pipelines.quickstart.tables import cue

FALLBACK = re.compile(r"""\|\|[\s\\({]*echo +(?:-e +)?(?:"([^"\n]+)"|'([^'\n]+)'|([\w .!:-]+))""")
VARIABLE = re.compile(r"\$(?:\{[^}]*\}|\([^)]*\)|\w+|\?)")
EXECUTES = re.compile(r"\bfind\b.*?\s-exec(?:dir)?\s+(?:\S*/)?([\w.+-]+)", re.DOTALL)
NO_PROGRAM = re.compile(r"^find: \W([\w.+-]+)\W: No such file", re.MULTILINE)

Complaint = tuple[str, bool]
"""A line of the output, and whether the page may have reckoned with it."""


def failed(step: Step, seen: Seen, supplied: str) -> bool:
    """A complaint that the page does not show is a failure, or a note where the page may have reckoned with it."""
    if step.kind != "shell" or step.fails or not seen.output:
        return False
    found = (*_fallbacks(step, seen.output, supplied), *_executed(step, seen), *_statements(step, seen.output))
    unshown = [(line, excused) for line, excused in found if not _shown(line, step.expect or "")]
    if any(not (excused or step.hedged) for _, excused in unshown):
        return True
    seen.notes += [f"It ended with status 0, but said: {line.strip()[:200]}" for line, _ in unshown[:1]]
    return False


def _shown(line: str, expect: str) -> bool:
    return line.strip() in expect or bool(cue("bad_news").search(expect))


def _fallbacks(step: Step, output: str, supplied: str) -> Iterator[Complaint]:
    """The page's own `|| echo` has told the reader that something failed."""
    source = supplied if cue("runs_script").search(step.text) else step.text
    for found in FALLBACK.finditer(source):
        message = "".join(found.groups("")).strip()
        pattern = ".*".join(map(re.escape, VARIABLE.split(message, 3)))
        if cue("bad_news").search(message) and (said := re.search(f"^{pattern}$", output, re.MULTILINE)):
            command = source[: found.start()].rstrip("\\\n ").rpartition("\n")[2]
            meant = cue("probes").search(command) or cue("missing_on_purpose").search(re.sub(r"\s", "/", f"{command} "))
            yield said[0], bool(meant or cue("goes_on").search(message))


def _executed(step: Step, seen: Seen) -> Iterator[Complaint]:
    """`find -exec ... \\;` drops the status of what it runs."""
    if not (program := EXECUTES.search(step.text)):
        return
    if missing := NO_PROGRAM.search(seen.output):
        seen.output += f"{missing[1]}: command not found\n"
        yield missing[0], False
    speaker = "[\\w./-]+" if program[1] in ("sh", "bash") else re.escape(program[1])
    for line in re.findall(rf"^{speaker}: .*", seen.output, re.MULTILINE):
        if cue("misused").search(line):
            yield line, program[1] in ("rm", "rmdir")


def _statements(step: Step, output: str) -> Iterator[Complaint]:
    """A database's client goes on after a statement that was refused."""
    if cue("database_client").search(step.text):
        meant = cue("remarks_on_failure").search(step.text)
        for found in cue("statement_refused").finditer(output):
            dropped = re.search(r'"(\w+)" does not exist', found[0])
            tidies = dropped and re.search(rf"(?i)\bdrop \w+ \W?{dropped[1]}\b", step.text)
            yield found[0], bool(meant or tidies or cue("harmless_refusal").search(found[0]))
