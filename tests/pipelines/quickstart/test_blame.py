import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.run import Precedent
from pipelines.judges.classifier import classify
from pipelines.quickstart import blame
from pipelines.quickstart.bisect.search import boundary
from pipelines.quickstart.signature import signature, telling_lines


@pytest.mark.parametrize(
    ("output", "class_"),
    [
        ("FileNotFoundError: [Errno 2] No such file or directory: 'input.json'", "docs_bug"),
        ("Error: getaddrinfo ENOTFOUND api.example.com", "network"),
        ("curl: (7) Failed to connect to localhost port 8000 after 0 ms", "docs_bug"),
        ("curl: (7) Failed to connect to api.example.com port 443", "network"),
        ("KeyError: 'ACME_API_KEY'", "secret"),
        ("KeyError: 'name'", "docs_bug"),
        ("System has not been booted with systemd as init system", "sandbox"),
        ("WARNING: Retrying (Retry(total=0, connect=None))\nERROR: No matching distribution found for a", "network"),
    ],
)
def test_rules_class_an_error(output, class_):
    assert blame.match(output).class_ == class_


def test_the_telling_lines_leave_out_frames_and_boxes():
    boxed = "Usage: acme [OPTIONS]\n╭─ Error ─────╮\n│ No such option: --years │\n╰─────────────╯\n"
    assert telling_lines(boxed) == "No such option: --years"
    assert telling_lines('Traceback:\n  File "a.py", line 1\n    raise KeyError(1)\nKeyError: 1\n') == "KeyError: 1"


def test_a_signature_is_the_same_in_another_place():
    assert signature("no 'x' in /root/a/b.py line 3") == signature("no 'x' in /home/me/c.py line 41")
    assert signature("no 'x' in a") != signature("no 'y' in a")


def test_the_classifier_learns_from_the_users_own_repairs():
    error = "frobnicator: the grommet is unaligned"
    own = [
        Precedent(signature=str(n), class_="secret", text="", error=f"{error} {n}", source="proof") for n in range(4)
    ]
    assert classify(error, []).class_ != "secret"
    assert classify(error, own).class_ == "secret"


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
