import pytest

from tests.quickstarts import sh

SERVER = sh("uvicorn app:app")
OPENED = "Open another terminal and run:\n\n" + sh("ls a")


@pytest.mark.parametrize(
    ("page", "fresh"),
    [
        (OPENED + "Then:\n\n" + sh("ls b"), ["ls a", "ls b"]),
        (sh("ls a", "# In a second terminal", "ls b"), ["ls b"]),
        (OPENED + "Back in the first terminal:\n\n" + sh("ls b"), ["ls a"]),
        (OPENED + "Stop the server. Then:\n\n" + sh("ls b"), ["ls a"]),
        (OPENED + "## Go on\n\n" + sh("ls b"), ["ls a"]),
        ("In a new terminal:\n\n" + sh("celery -A a worker") + sh("ls b"), ["celery -A a worker"]),
        ("In another terminal, with the venv active:\n\n" + sh("ls a"), []),
        ("Activate the venv in every terminal that you open.\n\n" + SERVER + OPENED, []),
        ("With the server running in another terminal:\n\n" + sh("ls a"), []),
        ("You can do this here or in a new terminal:\n\n" + sh("ls a"), []),
        ("Run that in a separate terminal. Now list it:\n\n" + sh("ls a"), []),
        ("Open a new tab in your browser, and then run:\n\n" + sh("ls a"), []),
    ],
)
def test_a_step_is_typed_into_a_new_terminal_only_where_the_page_leaves_no_doubt(planned, page, fresh):
    assert [step.text for step in planned(SERVER + page).steps if step.session] == fresh
