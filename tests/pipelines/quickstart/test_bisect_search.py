import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.quickstart.bisect.search import boundary


@given(st.integers(2, 300), st.data())
def test_a_search_finds_the_boundary_in_log_n_probes(count, data):
    first_bad, tried = data.draw(st.integers(1, count - 1)), []

    def probe(index):
        tried.append(index)
        return "good" if index < first_bad else "bad"

    assert boundary(count, probe, {count - 1: "bad"}) == (first_bad - 1, first_bad)
    assert len(tried) <= count.bit_length()


@pytest.mark.parametrize(
    ("history", "ends"), [("ssssssgbbb", (6, 7)), ("ggsgsbbb", (3, 5)), ("bbbggbbbbbbb", (4, 5)), ("ssbbb", None)]
)
def test_a_release_that_cannot_be_judged_is_never_called_bad(history, ends):
    results = [{"g": "good", "b": "bad", "s": "skipped"}[letter] for letter in history]
    assert boundary(len(results), results.__getitem__, {len(results) - 1: "bad"}) == ends
