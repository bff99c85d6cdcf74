"""Check a receipt against itself, the evidence beside it, and the warehouse's copy."""

import json
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from business import receipts
from models.errors import FirstRunError, NotFound
from models.receipt import Problem, Receipt, ReceiptCheck

Issued = Callable[[str], Collection[str]]
"""The hashes of the receipts that the warehouse holds for an id."""


def check(path: Path, issued: Issued) -> ReceiptCheck:
    """`path` is a receipt, or the folder that holds it."""
    if not path.exists():
        raise NotFound(f"{path} does not exist.")
    file = path / receipts.FILE if path.is_dir() else path
    try:
        fields = json.loads(file.read_bytes(), object_pairs_hook=_once_each)
        receipt = Receipt.model_validate(fields)
    except (FileNotFoundError, ValueError, RecursionError):
        what = "cannot be read as a receipt" if file.exists() else "is missing"
        return ReceiptCheck(id=None, intact=False, problems=(Problem(file=file.name, what=what),))

    folder, own_hash = file.resolve().parent, receipts.own_hash(fields)
    problems = list(_changed_files(folder, receipt))
    faults = [] if own_hash == receipt.sha256 else ["has changed: it does not match its own hash"]
    if not problems and (wrong := _wrong_figures(folder, receipt)):
        faults.append(f"disagrees with its evidence on {', '.join(wrong)}")
    # The folder's name is asked for too, or a new id would slip past the warehouse.
    known = issued(receipt.id) or issued(folder.name)
    if known and own_hash not in known:
        faults.append("differs from the warehouse's copy")
    problems += [Problem(file=file.name, what=fault) for fault in faults]
    return ReceiptCheck(
        id=receipt.id,
        intact=not problems,
        problems=tuple(problems),
        files_checked=len(receipt.evidence),
        added=tuple(name for name in receipts.evidence_files(folder) if name not in (*receipt.evidence, file.name))
        if folder.joinpath(receipts.PRICES).exists()
        else (),
        warehouse="no_copy" if not known else "matches" if own_hash in known else "differs",
    )


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # With a key given twice, a person reads the first value and the hash covers the second.
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def _changed_files(folder: Path, receipt: Receipt) -> Iterator[Problem]:
    for name, expected in receipt.evidence.items():
        if "\0" in name or not (path := (folder / name).resolve()).is_relative_to(folder):
            yield Problem(file=name, what="is outside the folder, and was not read")
        elif not path.is_file():
            yield Problem(file=name, what="is missing")
        elif receipts.file_hash(path) != expected:
            yield Problem(file=name, what="has changed")


def _wrong_figures(folder: Path, receipt: Receipt) -> list[str]:
    """The fields that the evidence does not bear out. This holds even where every hash was recomputed."""
    try:
        true = receipts.bill(folder)
    except FirstRunError:
        return ["everything, since the records that it was drawn from cannot be read"]
    return [name for name, value in true if name not in ("evidence", "sha256") and getattr(receipt, name) != value]
