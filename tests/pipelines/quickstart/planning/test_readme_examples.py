"""What follows the first run in a README is often no step."""

import pytest

from pipelines.quickstart.planning.plan import plan
from tests.quickstarts import block, route_of, sh

START = f"# acme\n\n## Install\n\n{sh('pip install acme')}## Usage\n\n{block('python', 'import acme; acme.go()')}"


@pytest.mark.parametrize(
    "rest",
    [
        "Use this specifier:\n\n" + block("", 'acme >= 1.1 ; python_version < "3.11"'),
        "### Your environment\n\n" + sh("pip install -r requirements.txt"),
        "### Mail\n\nIt can be combined with postie:\n\n" + block("python", "import postie\npostie.send()"),
    ],
)
def test_it_is_left_out(rest):
    runbook = plan(route_of(START + rest, "README.md"))
    assert (len(runbook.steps), len(runbook.skipped)) == (2, 1)
