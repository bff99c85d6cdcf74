"""A scan, to read and to run."""

from typing import Any

from models.money import dollars
from models.radar import Ranked, Scan, Trial
from models.wording import counted
from reports.exports import Table, as_csv

COLUMNS = ("#", "Page", "Priority", "Unattended", "Breaks", "Read widely", "Official", "Steps", "By")


def headline(scan: Scan) -> str:
    dropped = f"{scan.duplicates} dropped as duplicates, {len(scan.left_out)} left out"
    return f"Pages: {len(scan.pages)} ranked, {dropped}. Spent {dollars(scan.spent_usd)}."


def about_model(trial: Trial) -> str:
    if trial.model_brier is None:
        counts = f"{counted(trial.pages, 'page')} with a verdict, {trial.held_out} of them later ones from other sites"
        return f"There are too few runs for a model of breaks ({counts})."
    verdict = "gives the chance of a break" if trial.used else "is not used"
    return (
        f"The model {verdict}: on {trial.held_out} later pages from other sites its Brier score is "
        f"{trial.model_brier:.3f}, and the plain estimate's is {trial.plain_brier:.3f}."
    )


def table(scan: Scan) -> Table:
    return Table("Radar", COLUMNS, [_row(n, page) for n, page in enumerate(scan.pages, 1)], headline(scan))


def _row(n: int, page: Ranked) -> list[object]:
    four = (f"{chance:.2f}" for chance in (page.unattended, page.breaks, page.read_widely, page.official))
    by = " + ".join(dict.fromkeys((page.judged_by, page.break_by)))
    return [n, page.target, f"{page.priority:.4f}", *four, page.steps, by]


def as_targets(scan: Scan) -> str:
    return as_csv(("target", "origin"), [(target, "radar") for target in scan.top])


def as_json(scan: Scan) -> dict[str, Any]:
    pages = [dict(page, rank=n, priority=page.priority) for n, page in enumerate(scan.pages, 1)]
    return scan.model_dump(mode="json") | {"pages": pages}
