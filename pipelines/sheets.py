"""The one reader of CSVs and lists, as people save or type them."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from models.errors import BadInput, NotFound, OverLimit
from pipelines.text import decode

MAX_BYTES = 50_000_000
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
BINARY = re.compile("[\x00-\x08]")
BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?")
COMMENT = re.compile(r"(?:^|\s)#(?:\s.*)?$|^#.*")
RULE = re.compile(r"[-=:\s]*|(?:`{3,}|~{3,}) ?\w*")
"""A row that only draws: blank, a table's rule or a Markdown fence."""

Columns = Mapping[str, Sequence[str]]
"""Each wanted column, with the other headings that it goes by. The first is the one that a file must have."""
Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Line:
    number: int
    cells: dict[str, str]
    """Every wanted column. One that the file lacks or leaves blank is empty."""
    others: tuple[str, ...] = ()
    """The filled cells of the columns that were not asked for."""


def read(path: Path, columns: Columns, *, header_needed: bool = False) -> list[Line]:
    """The rows under the header, wherever it is. With no header, a line's cells are the columns in their order."""
    text = read_text(path)
    if (lines := _under_header(path, text, columns)) is not None:
        return lines
    if header_needed:
        raise BadInput(f"{path} has no column headed {next(iter(columns))}; add that heading above the values.")
    rows = _typed_rows(path, text)
    for number, cells in rows:
        if any(cells[len(columns) :]):
            raise BadInput(f"{path}, line {number}: too many values; a line holds {', '.join(columns)}.")
    return [Line(n, dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))) for n, cells in rows]


def items(path: Path, headings: Sequence[str]) -> list[tuple[int, str]]:
    """A list's entries and their lines: the column with one of `headings` or, with no header, every cell."""
    text = read_text(path)
    if (lines := _under_header(path, text, {headings[0]: headings[1:]})) is not None:
        return [(line.number, entry) for line in lines if (entry := line.cells[headings[0]])]
    return [(number, cell) for number, cells in _typed_rows(path, text) for cell in cells if cell]


def read_text(path: Path) -> str:
    """A saved file's text, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise NotFound(f"{path} does not exist.") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder; name a file.") from None
    if len(data) > MAX_BYTES:
        raise OverLimit(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB; split it.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput(f"{path} is a workbook or an archive; save the sheet as CSV.")
    if BINARY.search(text := decode(data)):
        raise BadInput(f"{path} is not text; save it as plain text or CSV, in UTF-8.")
    return io.StringIO(text, newline=None).read()


def _heading(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold().replace("$", "usd"))


def _split(path: Path, text: str, separator: str, limit: int | None = None) -> Rows:
    reader, start = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    rows: Rows = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if not RULE.fullmatch("".join(cells)):
                rows.append((start, cells))
            start = reader.line_num + 1
            if len(rows) == limit:
                break
    except csv.Error as error:
        raise BadInput(f"{path}, line {start}: {error}; look for a quote that is never closed.") from None
    return rows


def _under_header(path: Path, text: str, columns: Columns) -> list[Line] | None:
    names = {_heading(heading): name for name, others in columns.items() for heading in (*others, name)}
    required, found = next(iter(columns)), []
    for separator in SEPARATORS:
        rows = _split(path, text, separator, HEADER_WITHIN)
        for number, cells in rows:
            named = {names.get(_heading(cell)) for cell in cells} - {None}
            if required in named:
                # A lone column of decimal commas splits at them, which only the ragged rows give away.
                ragged = sum(any(row[len(cells) :]) for n, row in rows if n > number)
                found.append(((len(named), sum(map(bool, cells)), -ragged, -number), separator, number, cells))
    if not found:
        return None
    _, separator, start, header = max(found, key=lambda candidate: candidate[0])
    places = _places(path, header, columns)
    rows = [(n, cells) for n, cells in _split(path, text, separator) if n > start and cells != header]
    return [_line(path, n, cells, len(header), places) for n, cells in rows if not _is_comment(cells)]


def _is_comment(cells: list[str]) -> bool:
    # A spreadsheet's #N/A and a row numbered #12 are data.
    return cells[0].startswith("# ") or (bool(re.match(r"#(?![A-Z/0]+[!?]|N/A|\d)", cells[0])) and len(cells) == 1)


def _places(path: Path, header: list[str], columns: Columns) -> dict[str, int | None]:
    """Where each column is. Its own name beats its other headings, and an earlier one of those beats a later."""
    headings = [_heading(cell) for cell in header]
    places: dict[str, int | None] = {}
    for name, others in columns.items():
        used = next((heading for heading in map(_heading, (name, *others)) if heading in headings), None)
        if used and headings.count(used) > 1:
            raise BadInput(f"{path} has two columns headed {header[headings.index(used)]}; rename one.")
        places[name] = headings.index(used) if used else None
    return places


def _line(path: Path, number: int, cells: list[str], width: int, places: dict[str, int | None]) -> Line:
    if any(cells[width:]):
        raise BadInput(f"{path}, line {number}: more values than headings; quote any value that holds the separator.")
    wanted = {name: cells[at] if at is not None and at < len(cells) else "" for name, at in places.items()}
    return Line(number, wanted, tuple(cell for at, cell in enumerate(cells) if cell and at not in places.values()))


def _typed_rows(path: Path, text: str) -> Rows:
    """A list with no header, without its bullets and comments."""
    lines = [COMMENT.sub("", BULLET.sub("", line.strip(" "))) for line in text.split("\n")]
    lines = ["" if re.fullmatch("sep=.", line) else line for line in lines]
    separator = max(SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
    return _split(path, "\n".join(lines), separator)
