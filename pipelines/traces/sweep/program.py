"""A scenario as one Python file. The runner runs it, and a finding's reproduction is the same file."""

import re
from collections.abc import Sequence
from functools import cache
from pprint import pformat

from jinja2 import StrictUndefined, Template

from models.sweep import Scenario
from pipelines.traces.sweep import catalog, provider
from pipelines.traces.tables import DATA, table

UNTRACED = "# untraced"


@cache
def _template() -> Template:
    text = (DATA / "program.py.j2").read_text("utf-8")
    template: Template = Template(text, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return template


def source(scenario: Scenario, setup: str | None, packages: Sequence[str], *, report: bool = False) -> str:
    """With no `setup`, nothing traces it. With `report`, it leaves all that it saw in `seen.json`."""
    app, behaviour = catalog.apps()[scenario.app], catalog.behaviours()[scenario.behaviour]
    api, waits = table("apps")[app.api], app.mode == "async"
    code = "\n".join(line for line in app.code.splitlines() if not (setup and line.endswith(UNTRACED)))
    ask = {"model": app.model, "messages": [{"role": "user", "content": "Name a city."}], **api["ask"]}
    return _template().render(
        scenario=scenario,
        about=behaviour.about,
        packages=list(packages),
        replies=pformat(provider.replies(app, behaviour), width=400, sort_dicts=False),
        ask=repr(ask),
        setup=setup and setup.strip(),
        client=api["client"][app.mode],
        waits=waits,
        code=code if waits else re.sub(r"\b(await|async) ", "", code),
        report=report,
    )
