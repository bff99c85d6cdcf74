"""Find, issue and check receipts."""

from dataclasses import dataclass, field
from pathlib import Path

from business import receipt_check, receipts
from flows import lake
from flows.loading import load_pending
from models.context import Context
from models.errors import BadInput, FirstRunError, NotFound
from models.receipt import Receipt, ReceiptCheck
from pipelines import evidence
from reports.receipt import as_html

BILLED = ("runs", "audits")


@dataclass
class Bulk:
    issued: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """These had a receipt already."""
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        counts = f"Receipts: {len(self.issued)} issued, {len(self.kept)} already there, {len(self.skipped)} skipped."
        return " ".join([counts, *list(self.skipped.values())[:10]])


def find(context: Context, name: str) -> Path:
    """The run or audit that `name` picks. `last` is the later of the two."""
    found = []
    for kind in BILLED:
        try:
            found.append(evidence.find(context.home / kind, name))
        except NotFound:
            continue
    if not found:
        raise NotFound(f"No run or audit matches {name!r} in {context.home}.")
    if len(found) > 1 and name != "last":
        raise BadInput(f"A run and an audit both start with {name!r}; type more of the id.")
    return max(found, key=lambda folder: folder.name)


def draw(receipt: Receipt, page: Path) -> Path:
    evidence.write(page, as_html(receipt))
    return page


def issue_all(context: Context, *, html: bool = False, out: Path | None = None) -> Bulk:
    """A receipt for every finished run and audit. One that exists is never replaced."""
    bulk = Bulk()
    for folder in (folder for kind in BILLED for folder in evidence.folders(context.home / kind)):
        had_one = (folder / receipts.FILE).exists()
        try:
            if html:
                draw(receipts.ensure(context, folder), out / f"{folder.name}.html" if out else folder / receipts.PAGE)
            elif not had_one:
                receipts.ensure(context, folder)
        except FirstRunError as error:
            bulk.skipped[folder.name] = str(error)
        else:
            (bulk.kept if had_one else bulk.issued).append(folder.name)
    load_pending(context)
    return bulk


def check(context: Context, path: Path) -> ReceiptCheck:
    return receipt_check.check(path, lambda job: _issued(context, job))


def _issued(context: Context, job: str) -> set[str]:
    # On a machine that only checks a copy, no home is made.
    if (context.home / receipts.REGISTER).exists():
        load_pending(context)
    if not context.lake.exists():
        return set()
    return {row["sha256"] for row in lake.ask(context, "receipt_hashes", job)}
