from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.buyers import BuyerList
from models.rows.buyers import CompanyFindingRow, CompanyRow
from pipelines import evidence

FILES = ("buyers/*/buyers.json",)


def rows(folder: Path) -> Iterator[Row]:
    for rank, buyer in enumerate(evidence.load(folder / "buyers.json", BuyerList).buyers, 1):
        yield CompanyRow.model_validate(dict(buyer, id=buyer.key, rank=rank) | dict(buyer.company or {}))
        yield from (CompanyFindingRow.model_validate(dict(found, company_id=buyer.key)) for found in buyer.findings)
