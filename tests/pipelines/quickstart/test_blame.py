import pytest

from models.run import Precedent
from pipelines.judges.classifier import classify
from pipelines.quickstart import blame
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
