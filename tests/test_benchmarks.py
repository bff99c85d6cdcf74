from benchmarks.__main__ import GOALS, STALE, report
from benchmarks.basis import basis


def test_a_figure_is_shown_only_while_its_basis_holds():
    today = basis("bisecting", GOALS["bisecting"]["sources"])

    def row(stored):
        return next(
            line for line in report({"bisecting": {"figures": {"ratio": 1.5}, "basis": stored}}) if "bisect" in line
        )

    assert row(today).endswith("| 1.5, **not met** |")
    assert all(row(today | {part: "another"}).endswith(f"| {STALE} |") for part in today)
