"""What the warehouse's checks found."""

from typing import Any

from models.base import Record


class Failure(Record):
    check: str
    expected: str
    tables: tuple[str, ...]
    count: int
    rows: tuple[dict[str, Any], ...]
    """The first of them, each by the columns that identify it."""

    @property
    def sentence(self) -> str:
        names = [" ".join(f"{column}={value}" for column, value in row.items()) for row in self.rows]
        more = [f"and {self.count - len(names):,} more"] if self.count > len(names) else []
        return f"The check {self.check} expects that {self.expected}, but not so: {'; '.join(names + more)}."


class Checked(Record):
    expectations: int
    failures: tuple[Failure, ...]

    @property
    def headline(self) -> str:
        return f"{self.expectations - len(self.failures)} of {self.expectations} expectations hold."
