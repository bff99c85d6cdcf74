from decimal import Decimal

import pytest

from models.errors import BadInput
from pipelines import cost_file


@pytest.mark.parametrize(
    ("cells", "says"),
    [
        ('"1,234"', "thousands or a fraction"),
        ('0.5\n"0,5"', "use one"),
        ("-1", "line 2"),
        ("", "has no amount"),
        ("n/a", "has no amount"),
        ("=A1", "not a cost"),
        ("0.5²", "not a cost"),
    ],
)
def test_an_unclear_cost_is_refused(tmp_path, cells, says):
    (tmp_path / "costs.csv").write_text(f"cost_usd\n{cells}\n")
    with pytest.raises(BadInput, match=says):
        cost_file.read(tmp_path / "costs.csv")


def test_a_row_of_units_is_left_out_and_wide_digits_are_read(tmp_path):
    (tmp_path / "costs.csv").write_text("run,cost_usd\n,(USD)\na,\uff10.\uff15\n", "utf-8")
    assert cost_file.read(tmp_path / "costs.csv") == cost_file.Costs(
        [Decimal("0.5")], ("Left out, with no cost: line 2.",)
    )
