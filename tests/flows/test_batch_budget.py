from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from flows.batches.journal import opened
from models.batch import Batch, BatchPage
from models.config import Labels
from models.errors import BadInput
from tests.records import NOON

PAID = {"remote": False, "can_spend": True}


def batch(name, budget="0.30"):
    pages = [BatchPage(n=n, target=f"{n}.md", labels=Labels(), cap_usd=Decimal("0.25")) for n in (1, 2, 3)]
    return Batch(id=name, tag=None, budget_usd=Decimal(budget), started=NOON, pages=pages)


def test_allowances_never_pass_the_budget_and_what_is_unspent_goes_to_the_next_page(tmp_path):
    with opened(tmp_path, batch("a"), "list", fresh=False) as journal, ThreadPoolExecutor() as pool:
        assert journal.reserve(1, **PAID).allowance_usd == Decimal("0.25")
        second = pool.submit(journal.reserve, 2, **PAID)
        with pytest.raises(TimeoutError):
            second.result(0.1)
        journal.settle(1, Decimal("0.04"), state="finished")
        journal.leave(1)
        assert second.result(10).allowance_usd == Decimal("0.25")
        journal.settle(2, Decimal("0.20"), state="finished")
        journal.leave(2)
        assert journal.reserve(3, **PAID).allowance_usd == Decimal("0.06")
        assert [page.short_of_cap for page in journal.batch.pages] == [False, False, True]


def test_only_the_same_list_resumes_and_never_while_it_runs(tmp_path):
    with pytest.raises(KeyboardInterrupt), opened(tmp_path, batch("a"), "list", fresh=False) as journal:
        begun = journal.reserve(1, **PAID)
        with pytest.raises(BadInput, match="running now"), opened(tmp_path, batch("b"), "list", fresh=False):
            pass
        raise KeyboardInterrupt
    with opened(tmp_path, batch("c"), "another list", fresh=False) as journal:
        assert not journal.resumed
    with opened(tmp_path, batch("d", "1"), "list", fresh=False) as journal:
        assert (journal.batch.id, journal.batch.budget_usd, journal.reserve(1, **PAID)) == ("a", 1, begun)


@pytest.mark.parametrize(
    ("endings", "code"),
    [
        ("passes held", 0),
        ("inconclusive passes", 3),
        ("inconclusive refused", 2),
        ("fault refused", 4),
        ("fault docs_bug", 1),
    ],
)
def test_a_batch_has_one_exit_code(endings, code):
    def ended(page, word):
        return page.model_copy(update={"state" if word in ("held", "refused", "fault") else "outcome": word})

    whole = batch("a")
    assert whole.model_copy(update={"pages": tuple(map(ended, whole.pages, endings.split()))}).exit_code == code
