"""Make a repair's edits in the page's source, keeping its prompts, indentation and line ends."""

import html
import json
import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from models.config import PlanOptions
from models.route import Route
from models.run import Edit, Repair
from models.runbook import Runbook, Step
from pipelines.quickstart.draft import Draft, role
from pipelines.quickstart.planning.plan import plan
from pipelines.quickstart.repair import cheats
from pipelines.quickstart.repair.cheats import Rejected

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
SPELLINGS: dict[str, Callable[[str], str]] = {
    ".ipynb": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    ".html": lambda text: html.escape(text, quote=False),
    ".htm": lambda text: html.escape(text, quote=False),
}


def amend(draft: Draft, repair: Repair, options: PlanOptions) -> Draft:
    """The draft with `repair` made, or Rejected."""
    prerequisites = tuple(dict.fromkeys((*draft.prerequisites, *repair.prerequisites)))
    if not repair.edits:
        return Draft(draft.route, draft.runbook, draft.origins, prerequisites)
    texts = _new_texts(draft.runbook, [edit for edit in repair.edits if edit.prose is None])
    changed = [(step, texts[step.n]) for step in draft.runbook.steps if step.n in texts]
    for step, text in changed:
        cheats.check(step, text, draft.route, by_model=repair.by == "claude")
    route = draft.route
    for edit in repair.edits:
        route = _reword(route, edit) if edit.prose else route
    # From the bottom up, so that a new line moves no step that is still to be edited.
    for step, text in sorted(changed, key=lambda pair: -pair[0].line):
        route = _rewrite(route, step, text)
    if route == draft.route:
        raise Rejected("It changes nothing.")
    runbook = plan(route, options)
    return Draft(route, runbook, _origins(draft, texts, runbook), prerequisites)


def _new_texts(runbook: Runbook, edits: Sequence[Edit]) -> dict[int, str]:
    steps, texts = {step.n: step.text for step in runbook.steps}, dict[int, str]()
    for edit in edits:
        text = texts.get(edit.n, steps.get(edit.n))
        if text is None or edit.old not in text:
            raise Rejected(f"It edits text that step {edit.n} does not have.")
        texts[edit.n] = text.replace(edit.old, edit.new, 1) if edit.old else f"{edit.new}\n{text}"
    return texts


def _origins(draft: Draft, texts: dict[int, str], runbook: Runbook) -> dict[int, Step]:
    """Match the new plan to the old. A reader must find in it what the repair meant, and every old role."""
    origins, planned = dict[int, Step](), list(runbook.steps)
    for old in draft.runbook.steps:
        wanted, parts = "".join(texts.get(old.n, old.text).split()), list[Step]()
        while planned and (not parts or len(_squeezed(parts)) < len(wanted)):
            parts.append(planned.pop(0))
        if _squeezed(parts) != wanted or role(old) not in map(role, parts):
            raise Rejected(f"With it, step {old.n} is no longer run with its role and its expected output.")
        origins |= {part.n: draft.origins[old.n] for part in parts}
    if planned:
        raise Rejected("With it, the page gains steps that the repair did not mean.")
    return origins


def _squeezed(steps: Sequence[Step]) -> str:
    return "".join("".join(step.text.split()) for step in steps)


def _reword(route: Route, edit: Edit) -> Route:
    assert edit.prose
    file, number = edit.prose
    lines = LINE.findall(route.source(file).text)
    paragraph = takewhile(lambda at: lines[at].strip(), range(number - 1, len(lines)))
    if (row := next((at for at in paragraph if edit.old in lines[at]), None)) is not None:
        lines[row] = lines[row].replace(edit.old, edit.new, 1)
    return _with(route, file, lines)


def _rewrite(route: Route, step: Step, text: str) -> Route:
    lines = LINE.findall(route.source(step.file).text)
    notebook = step.file.endswith(".ipynb")
    spell = next((spelling for suffix, spelling in SPELLINGS.items() if step.file.endswith(suffix)), str)
    old, new = step.text.split("\n"), text.split("\n")
    places = _places(lines, step, [spell(line) for line in old])
    for action, start, end, new_start, new_end in reversed(SequenceMatcher(None, old, new, False).get_opcodes()):
        if action == "equal":
            continue
        replacement = new[new_start:new_end]
        if action == "insert":
            # Lines are added by rewriting a neighbour, whose margin they take.
            start, end = (start, start + 1) if start < len(old) else (start - 1, start)
            replacement = [*replacement, old[start]] if new_end < len(new) else [old[start], *replacement]
        if None in (found := places[start:end]):
            raise Rejected(f"FirstRun cannot find step {step.n}'s text in the source of {step.file}.")
        rows = [place for place in found if place]
        _splice(lines, rows, [spell(line) for line in replacement], notebook)
    return _with(route, step.file, lines)


def _places(lines: list[str], step: Step, wanted: list[str]) -> list[tuple[int, int, int] | None]:
    """The row, and the columns in it, of each line of a step."""
    places: list[tuple[int, int, int] | None] = []
    row = step.line - 1
    for text in wanted:
        rows = range(row, min(step.end_line, len(lines)))
        found = next((at for at in rows if text in lines[at] and (text or not lines[at].strip(' \t\r\n>."\\n,'))), None)
        if found is None:
            places.append(None)
            continue
        column = lines[found].rfind(text) if text else len(lines[found].rstrip("\r\n"))
        places.append((found, column, column + len(text)))
        row = found + 1
    return places


def _splice(lines: list[str], rows: list[tuple[int, int, int]], texts: list[str], notebook: bool) -> None:
    """Each old row takes one new line. The last takes all that are left over, and rows with none go."""
    for index, (row, start, end) in reversed(list(enumerate(rows))):
        mine = texts[index:] if index == len(rows) - 1 else texts[index : index + 1]
        line = lines[row]
        ending = line[len(line.rstrip("\r\n")) :] or "\n"
        margin = line[:start] if start < end else _margin(lines, rows)
        joint = "\\n" if notebook else ending + re.sub(r"<[^<>]*>", "", margin)
        written = (line[:start] if start < end or not any(mine) else margin) + joint.join(mine) + line[end:]
        lines[row : row + 1] = [re.sub(r"(?m)^[ \t]+(?=\r?$)", "", written)] if mine else []


def _margin(lines: list[str], rows: list[tuple[int, int, int]]) -> str:
    """An empty line has no margin to copy, so it takes that of a neighbour."""
    return next((lines[row][:start] for row, start, end in rows if start < end), "")


def _with(route: Route, file: str, lines: list[str]) -> Route:
    text, encoding = "".join(lines), route.source(file).encoding
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        raise Rejected(f"It adds a character that {file}, saved as {encoding}, cannot hold.") from None
    sources = (each.model_copy(update={"text": text}) if each.path == file else each for each in route.sources)
    return route.model_copy(update={"sources": tuple(sources)})
