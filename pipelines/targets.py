"""A list of targets, as people type or save it."""

import re
from pathlib import Path

from models.batch import Entry
from models.config import Labels
from models.errors import BadInput, OverLimit
from pipelines import sheets

MAX_TARGETS = 100_000
COLUMNS = {
    "target": ("targets", "page", "pages", "url", "urls", "path", "quickstart", "quickstarts", "link", "file"),
    "account": ("customer", "client", "company"),
    "tier": ("plan",),
    "cadence": ("frequency", "schedule"),
    "origin": (),
}
REMOTE = re.compile(r"(?i)[a-z][a-z0-9+.-]+:")


def read(path: Path) -> list[Entry]:
    """One entry for each page and account, in the file's order."""
    lines = [line for line in sheets.read(path, COLUMNS) if any(line.cells.values())]
    if not lines:
        raise BadInput(f"{path} lists no target; put a path, a URL, pypi:NAME or npm:NAME on each line.")
    if {"account", "tier", "cadence"} & {cell.lower() for cell in lines[0].cells.values()}:
        raise BadInput(f"{path} has no column headed target; give that heading to the column of pages.")
    if len(lines) > MAX_TARGETS:
        raise OverLimit(f"{path} lists more than the limit of {MAX_TARGETS:,} targets; split it.")
    entries: dict[tuple[str, str | None], Entry] = {}
    accounts: dict[str, str] = {}
    for line in lines:
        # Acme and ACME are one account, with one tier's pages and one bill.
        typed = line.cells["account"]
        entry = _entry(path, line, accounts.setdefault(" ".join(typed.casefold().split()), typed))
        if entries.setdefault((entry.target, entry.labels.account), entry) != entry:
            raise BadInput(f"{path}, line {line.number}: {entry.target} is listed before with another tier or cadence.")
    return list(entries.values())


def _entry(path: Path, line: sheets.Line, account: str) -> Entry:
    typed, tier, cadence, origin = (line.cells[name] for name in ("target", "tier", "cadence", "origin"))
    if "://" in account or account.lower().endswith((".md", ".mdx", ".rst", ".ipynb", ".html")):
        raise BadInput(f"{path}, line {line.number}: {account} is no account's name; put one target on a line.")
    labels = Labels(account=account or None, tier=tier.lower() or None, cadence=cadence.lower() or None)
    if origin.lower() == "radar":
        labels = labels.model_copy(update={"origin": "radar"})
    if not typed:
        return Entry(target=f"{path.name}:{line.number}", labels=labels, refused="The line names no target.")
    return Entry(target=_spelt(typed, path.parent), labels=labels)


def _spelt(typed: str, folder: Path) -> str:
    """A target as a run records it. A relative path is looked for beside the list, and then in the working folder."""
    typed = typed.strip("<>`'")
    if REMOTE.match(typed):
        return typed
    name, mark, section = typed.replace("\\", "/").partition("#")
    try:
        places = [base / Path(name).expanduser() for base in (folder, Path.cwd())]
        return f"{next((place for place in places if place.exists()), places[0]).resolve()}{mark}{section}"
    except (OSError, RuntimeError, ValueError):
        return typed  # The run refuses it, and the other lines go on.
