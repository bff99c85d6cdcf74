"""A spreadsheet's CSV of what runs cost."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from models.errors import BadInput
from pipelines import sheets

COLUMN = {"cost_usd": ("model_cost_usd", "usd_cost", "cost_in_usd", "cost", "usd")}
DRESSING = re.compile(r"(?i)us\$|usd|\$|\s|^'|^=\"|\"$")
SUMMARY = re.compile(r"(?i)(?:grand |sub-?)?(?:totals?|sum|average|avg|mean|median|p95)\b\W*(?:cost\w*|usd|runs)?\W*")
UNKNOWN = re.compile(r"(?i)|#?n/?a|null|none|nan|unknown|\?|[-–—]+|[(\[]?(?:in )?(?:us\$|usd|\$|dollars)[)\]]?")
"""No amount, or only the unit, as in a row under the headings."""
NARROW = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
"""Full-width characters only. Normalising would also make a digit of a footnote's mark."""
ZERO = re.compile(r"\$\s*-|-\s*\$")  # how the accounting format writes it
NUMBER = {
    ".": re.compile(r"\+?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:[eE][-+]?\d{1,2})?", re.ASCII),
    ",": re.compile(r"\+?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+|(?=,\d))(?:,\d*)?(?:[eE][-+]?\d{1,2})?", re.ASCII),
}
MOST_USD = Decimal(1_000_000)


@dataclass(frozen=True)
class Costs:
    values: list[Decimal]
    notes: tuple[str, ...]


def read(path: Path) -> Costs:
    lines = sheets.read(path, COLUMN, header_needed=True)
    summaries = [line for line in lines if _is_summary(line)]
    unknown = [line for line in lines if UNKNOWN.fullmatch(line.cells["cost_usd"])]
    left_out = {line.number for line in summaries + unknown}
    lines = [line for line in lines if line.number not in left_out]
    if not lines:
        raise BadInput(f"{path} has no amount under its heading cost_usd; put the cost of a run on each line.")
    mark = _decimal_mark(path, lines)
    values = [_amount(path, line, mark) for line in lines]
    if _ends_in_bare_total(path, lines, values):
        values.pop()
        summaries.append(lines[-1])
    return Costs(values, (*_note(summaries, "a total or an average"), *_note(unknown, "no cost")))


def _is_summary(line: sheets.Line) -> bool:
    return any(SUMMARY.fullmatch(cell) for cell in (line.cells["cost_usd"], *line.others[:1]))


def _digits(line: sheets.Line) -> str:
    cell = line.cells["cost_usd"].translate(NARROW)
    return "0" if ZERO.fullmatch(cell) else DRESSING.sub("", cell)


def _decimal_mark(path: Path, lines: list[sheets.Line]) -> str:
    """A value that reads only one way settles it for the column."""
    shown: dict[str, sheets.Line] = {}
    for line in lines:
        marks = [mark for mark, number in NUMBER.items() if number.fullmatch(_digits(line))]
        if not marks:
            raise BadInput(f"{_at(path, line)} is not a cost; write a number of US dollars, zero or more.")
        if len(marks) == 1:
            shown.setdefault(marks[0], line)
    if len(shown) > 1:
        raise BadInput(f"{_at(path, shown[','])} has a decimal comma and line {shown['.'].number} a point; use one.")
    if not shown and (line_with_comma := next((line for line in lines if "," in _digits(line)), None)):
        raise BadInput(f"{_at(path, line_with_comma)} could be thousands or a fraction; write it with a decimal point.")
    return next(iter(shown), ".")


def _amount(path: Path, line: sheets.Line, mark: str) -> Decimal:
    amount = Decimal(_digits(line).replace("," if mark == "." else ".", "").replace(",", "."))
    if amount > MOST_USD:
        raise BadInput(f"{_at(path, line)} is past the limit of ${MOST_USD:,} for one run.")
    return amount


def _ends_in_bare_total(path: Path, lines: list[sheets.Line], values: list[Decimal]) -> bool:
    """A sum under the column, with no label."""
    paid = sum(map(bool, values[:-1]))
    if paid < 2 or lines[-1].others or values[-1] != sum(values[:-1]):
        return False
    if not lines[-2].others and paid >= 5:
        raise BadInput(f"{_at(path, lines[-1])} is the sum of the lines above; delete it or, if it is a run, move it.")
    return bool(lines[-2].others)


def _at(path: Path, line: sheets.Line) -> str:
    return f"{path}, line {line.number}: {line.cells['cost_usd'][:40]!r}"


def _note(lines: list[sheets.Line], holds: str) -> list[str]:
    numbers = ", ".join(str(line.number) for line in lines[:5]) + (f" and {len(lines) - 5} more" if lines[5:] else "")
    return [f"Left out, with {holds}: line{'s' if lines[1:] else ''} {numbers}."] if lines else []
