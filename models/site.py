"""What a site is made from, and what its build answers."""

from datetime import datetime
from pathlib import Path

from models.base import Money, Record, Stored
from models.run import Outcome, Status


class Logged(Record):
    """A line of the run log."""

    id: str
    target: str
    account: str | None
    tag: str | None
    status: Status
    outcome: Outcome
    started: datetime
    steps_run: int
    steps_planned: int
    why: str
    """The error of its first break, or else its reason."""
    stamp: str | None
    """With the amounts, from its receipt."""
    model_usd: Money | None
    total_usd: Money | None


class Watched(Record):
    """A page and its runs, newest first."""

    slug: str
    name: str
    runs: tuple[Logged, ...]


class Stamps(Stored):
    """`.firstrun-site.json`: it marks a folder as a site, and says what each run's page was drawn from."""

    files: dict[str, str] = {}


class Built(Record):
    index: Path
    internal: bool
    pages: int
    runs: int
    audits: int
    private: tuple[str, ...]
    """The pages and repositories that were left out."""
    problems: tuple[str, ...]

    @property
    def summary(self) -> str:
        lines = [f"Wrote {self.index} (pages: {self.pages:,}, runs: {self.runs:,}, audits: {self.audits:,})."]
        if self.internal:
            lines.append("It holds private pages, buyers, economics and people's names: do not publish it.")
        if self.private:
            names = ", ".join(self.private[:3]) + (f" and {len(self.private) - 3:,} more" if self.private[3:] else "")
            lines.append(f"Left out as private: {names}. Add one with --publish NAME, or all with --publish '*'.")
        return "\n".join([*lines, *self.problems[:10]])
