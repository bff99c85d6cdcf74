import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.quickstart.reader.comparing import Origin, compare

OWN = Origin(own=True, supplied='greet("Ada")', arguments="Grace")
TOOL = Origin(own=False, supplied="")


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("acme 1.2.3", "acme 4.5.6"),
        ("Done in 0.12s", "Done in 3.40s"),
        ("Saved /home/ada/out.csv", "Saved /root/work/out.csv"),
        ("<Job at 0x7f3a>", "<Job at 0x55ee01>"),
        ("Created 2020-01-02 10:00:00", "Created 2027-01-01 03:00:59"),
        ("b\na", "a\nb"),
        ("{'a': 1, 'b': [1, 2]}", '{"b": [2, 1], "a": 1}'),
        ("first ... last", "first second third last"),
    ],
)
def test_versions_times_paths_ids_and_order_are_forgiven(shown, printed):
    assert compare(shown, printed, OWN) is None


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("41", "42"),
        ("4", "42"),
        ("Total: 3", "Total: 4"),
        ("Finished: 3 files", "Done: 4 files"),
        ("True", "False"),
        ("one", "two"),
        ("Loaded the rows", "Error: could not open data.csv"),
        ('{"items": []}', '{"detail":"Not Found"}'),
        ("Hello stranger", "None"),
        ("Hello, Ada", "Hello, there"),
        ("Hello, World", "Hello, Grace"),
        ("42", ""),
        ("'abc'", "'ABC'"),
        ('{"total": 3}', '{"total": 4}'),
        ("[1, 2, 3]", "[1, 2]"),
        ("User(name='Ada')", "User(name='Bob')"),
    ],
)
def test_a_wrong_value_is_wrong(shown, printed):
    assert compare(shown, printed, OWN).wrong


@pytest.mark.parametrize(
    ("shown", "printed", "origin"),
    [
        ("Finished: 3 files", "Done: 3 files", OWN),
        ("3.14", "3.141592", OWN),
        ("1.0", "np.float64(1.0)", OWN),
        ("{'email': ['That is not a valid address.']}", "{'email': ['Not a valid email address.']}", OWN),
        ('{"id": 7, "name": "Ada"}', '{"id": 1, "name": "Ada"}', OWN),
        ('{"count": 2, "users": ["Ada", "Tom"]}', '{"count": 1, "users": ["Ada"]}', OWN),
        ("a\nb b\nc c\nadded 57 packages\nend end", "added 61 packages", TOOL),
        ("Missing argument 'NAME'.", "Missing argument 'name'.", TOOL),
    ],
)
def test_wording_and_example_data_give_only_a_note(shown, printed, origin):
    assert not compare(shown, printed, origin).wrong


@pytest.mark.parametrize(
    ("supplied", "shown", "printed", "wrong"),
    [
        ("export REGION=north", "region: south", "region: north", True),
        ("name = 'Grace'", "Hello, Ada!", "Hello, Grace!", True),
        ("", "region: south", "region:", True),
        ("print('Finished')", "Done", "Finished", False),
        ("time.time()", "total 41", "total 42", True),
        ("time.time()", "age 41", "age 42", False),
        ("os.getpid()", "worker 48211 ready", "worker 38 ready", False),
    ],
)
def test_the_pages_own_code_tells_a_value_from_wording_and_noise(supplied, shown, printed, wrong):
    assert compare(shown, printed, Origin(own=True, supplied=supplied)).wrong == wrong


def test_a_line_from_the_middle_of_a_long_output_is_no_wrong_value():
    printed = "".join(f"row {n}\n" for n in range(1000)) + "total 1000"
    assert not compare("row 0\n...\nrow 500\n...\ntotal 1000", printed, OWN).wrong
    assert compare("row 0\n...\ntotal 999", printed, OWN).wrong


def test_a_programs_own_short_version_is_forgiven():
    assert compare("Acme 1.2", "Acme 1.4", Origin(own=False, supplied="", program="acme")) is None


@given(st.text(max_size=200), st.text(max_size=200))
def test_any_output_agrees_with_itself_and_none_crashes(first, second):
    assert compare(first, first, OWN) is None
    compare(first, second, OWN)
