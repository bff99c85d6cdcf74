import pytest

from pipelines.quickstart.repair.help_text import nearest
from pipelines.quickstart.repair.older_releases import lines_up_to
from pipelines.quickstart.repair.rules.advised_name import ADVICE


@pytest.mark.parametrize(
    ("error", "names"),
    [
        ("error: --years has been removed, use --days instead", ("--years", "--days")),
        ("`load_all` was renamed to `read_all`.", ("load_all", "read_all")),
        ("'list' object has no attribute 'apend'. Did you mean: 'append'?", ("apend", "append")),
        ("'DataFrame' object has no attribute 'append'. Did you mean: '_append'?", None),
    ],
)
def test_an_error_may_name_the_replacement(error, names):
    assert next((found.groups() for advice in ADVICE if (found := advice.search(error))), None) == names


def test_a_subcommand_may_have_become_its_synonym():
    assert nearest("create", ["list", "new"], []) == ["new"]


def test_the_lines_of_a_package_leave_out_newer_and_unstable_releases():
    listing = "0.9.1, 0.10.0, 1.0.0rc1, 1.2.0, 1.2.1, 2.0.0-beta.1, 2.1.0, 3.0.0"
    assert lines_up_to("2.1.0", listing, "pypi") == [(0, 9), (0, 10), (1, 2), (2, 1)]
    assert lines_up_to("2.1.0", listing, "npm") == [(0, 9), (0, 10), (1, 0), (2, 0)]
