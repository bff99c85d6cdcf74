"""Tables as Markdown, CSV and XLSX. In all three, text stays text: no cell becomes a formula or markup."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from models.errors import BadInput, OverLimit
from pipelines import evidence
from reports import markdown

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
XLSX_ROWS, XLSX_CELL, XLSX_LINK, XLSX_LINKS = 1_048_575, 32_767, 2_079, 65_530


@dataclass(frozen=True)
class Link:
    """A cell that leads somewhere. CSV has no links, so it gets the address."""

    text: str
    url: str


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""
    """A sentence above the table, in Markdown only."""


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(cell) for cell in row] for row in (columns, *rows))
    return text.getvalue()


def as_markdown(table: Table) -> str:
    rows = [[_markdown_cell(cell) for cell in row] for row in table.rows]
    return markdown.render("table.md.j2", table=table, rows=rows)


def as_xlsx(table: Table) -> bytes:
    import xlsxwriter

    if len(table.rows) > XLSX_ROWS:
        raise OverLimit(f"A worksheet holds at most {XLSX_ROWS:,} rows; export these {len(table.rows):,} as CSV.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", table.title)[:31].strip())
        bold = book.add_format({"bold": True, "bottom": 1})
        for x, name in enumerate(table.columns):
            sheet.write_string(0, x, name, bold)
        for y, row in enumerate(table.rows, 1):
            for x, cell in enumerate(row):
                _write_cell(sheet, y, x, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
        sheet.autofit(420)
    return file.getvalue()


FORMATS: dict[str, Callable[[Table], str | bytes]] = {
    ".md": as_markdown,
    # Without the byte order mark, Excel reads UTF-8 as the system's code page.
    ".csv": lambda table: as_csv(table.columns, table.rows).encode("utf-8-sig"),
    ".xlsx": as_xlsx,
}


def export(table: Table, out: Path, stem: str) -> list[Path]:
    """Write the format that `out`'s ending names or, where `out` is a folder, `stem` in all three."""
    if out.is_dir() or not out.suffix:
        paths = [out / f"{stem}{suffix}" for suffix in FORMATS]
    elif out.suffix.lower() in FORMATS:
        paths = [out]
    else:
        raise BadInput(f"Cannot export to {out.name}; name a folder, or a file that ends in {', '.join(FORMATS)}.")
    for path in paths:
        evidence.write(path, FORMATS[path.suffix.lower()](table))
    return paths


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool) and math.isfinite(cell)


def _text(cell: object) -> str:
    if isinstance(cell, Decimal):
        return format(cell, "f")
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else cell.url if isinstance(cell, Link) else str(cell)


def _csv_cell(cell: object) -> str:
    text = _text(cell)
    return f"'{text}" if FORMULA.match(text) and not _is_number(cell) else text


def _markdown_cell(cell: object) -> str:
    if isinstance(cell, Link):
        return markdown.link(cell.text, cell.url)
    return _text(cell) if _is_number(cell) else markdown.inline(_text(cell))


def _write_cell(sheet: Any, y: int, x: int, cell: object) -> None:
    if _is_number(cell):
        sheet.write_number(y, x, cell)
    elif isinstance(cell, Link) and _can_link(sheet, cell.url):
        # The library rewrites a lower-case file: address as a relative Windows path.
        sheet.write_url(y, x, re.sub("^file:", "FILE:", cell.url), string=cell.text)
    elif text := _text(cell):
        # The library copies a string that looks like its own rich text into the sheet as XML.
        text = f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
        sheet.write_string(y, x, text if len(text) <= XLSX_CELL else text[: XLSX_CELL - 1] + "…")


def _can_link(sheet: Any, url: str) -> bool:
    return (
        url.startswith(("http://", "https://", "file://")) and len(url) < XLSX_LINK and sheet.hlink_count < XLSX_LINKS
    )
