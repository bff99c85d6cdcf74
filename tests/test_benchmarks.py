import sys

import pytest

from benchmarks.__main__ import GOALS, STALE, report
from benchmarks.basis import basis
from benchmarks.timing import spent


def test_a_figure_is_shown_only_while_its_basis_holds():
    today = basis("bisecting", GOALS["bisecting"]["sources"])

    def row(stored):
        return next(
            line for line in report({"bisecting": {"figures": {"ratio": 1.5}, "basis": stored}}) if "bisect" in line
        )

    assert row(today).endswith("| 1.5, **not met** |")
    assert all(row(today | {part: "another"}).endswith(f"| {STALE} |") for part in today)


def test_peak_memory_is_the_childs_and_not_that_of_the_benchmark():
    _ballast = b"x" * 100 * 2**20
    small, large = (spent(sys.executable, "-c", f"b'x' * {megabytes} * 2**20").megabytes for megabytes in (1, 61))
    assert large - small == pytest.approx(60, abs=5)
