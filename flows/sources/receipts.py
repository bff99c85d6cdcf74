from collections.abc import Iterator
from pathlib import Path

from models.receipt import Receipt
from models.rows.receipts import ReceiptRow
from pipelines import evidence

FILES = ("receipts/*/*.json",)


def rows(folder: Path) -> Iterator[ReceiptRow]:
    for path in sorted(folder.glob("[!.]*.json")):
        receipt = evidence.load(path, Receipt)
        yield ReceiptRow.model_validate(dict(receipt, ended=receipt.at, files=len(receipt.evidence)))
