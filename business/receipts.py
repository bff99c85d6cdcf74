"""Issue the receipt of a run or an audit. It is a pure function of the evidence folder."""

import hashlib
import json
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from business import tiers
from business.billed import billed
from models.context import Context
from models.receipt import CapShare, PriceList, Receipt
from pipelines import evidence

FILE, PRICES, PAGE = "receipt.json", "prices.json", "receipt.html"
REGISTER = "receipts"
"""The folder in the home that keeps every receipt issued there. The warehouse loads these copies, so
a receipt that is rewritten beside its evidence never reaches it."""


def issue(context: Context, folder: Path) -> Receipt:
    """Write `receipt.json`. Call it after the last write to the folder, and again after changing a file there."""
    billed(folder)  # an unfinished job is refused before anything is written
    if not (folder / PRICES).exists():
        # Kept with the evidence, so that a later change of prices cannot change the bill.
        evidence.save(folder / PRICES, tiers.price_list(context.home))
    receipt = draw_up(folder)
    copy = context.home / REGISTER / folder.name / f"{receipt.sha256}.json"
    if not copy.exists():
        evidence.save(copy, receipt)
    evidence.save(folder / FILE, receipt)
    return receipt


def ensure(context: Context, folder: Path) -> Receipt:
    """The folder's receipt, issued now only if it never had one: a new one would bless evidence that has changed."""
    if (folder / FILE).exists():
        return evidence.load(folder / FILE, Receipt)
    if copies := list((context.home / REGISTER / folder.name).glob("[!.]*.json")):
        receipt = evidence.load(max(copies, key=lambda copy: copy.stat().st_mtime_ns), Receipt)
        evidence.save(folder / FILE, receipt)
        return receipt
    return issue(context, folder)


def draw_up(folder: Path) -> Receipt:
    hashes = {name: file_hash(folder / name) for name in evidence_files(folder)}
    receipt = bill(folder).model_copy(update={"evidence": hashes})
    return receipt.model_copy(update={"sha256": own_hash(receipt.model_dump(mode="json"))})


def bill(folder: Path) -> Receipt:
    """The receipt without its hashes."""
    job, prices = billed(folder), evidence.load(folder / PRICES, PriceList)
    model_usd = sum((call.usd for call in job.calls), Decimal(0))
    return Receipt(
        **dict(job),
        model_usd=model_usd,
        compute_usd=prices.compute_usd,
        total_usd=model_usd + prices.compute_usd,
        estimated=any(call.estimated for call in job.calls),
        caps=tuple(
            CapShare(**dict(cap), share=float(round(model_usd / cap.cap_usd, 4)) if cap.cap_usd else None)
            for cap in prices.caps
        ),
        evidence={},
    )


def evidence_files(folder: Path) -> list[str]:
    """Every file but the receipt itself and hidden ones, which are locks and drafts."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if name not in (FILE, PAGE) and "/." not in f"/{name}")


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def own_hash(fields: Mapping[str, object]) -> str:
    rest = {name: value for name, value in fields.items() if name != "sha256"}
    return hashlib.sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
