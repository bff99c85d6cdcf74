"""Find the quickstarts of a repository."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from models.context import Context
from models.errors import FirstRunError
from pipelines.git import Git
from pipelines.pages.load import load_route
from pipelines.quickstart import verdict
from pipelines.quickstart.planning.plan import plan

PAGE = re.compile(
    r"(?:readme|.*(?:quick[_-]?start|get(?:ting)?[_-]?started|first[_-]?steps|tutorial|install(?:ation|ing)?)(?:/(?:index|readme))?)"
    r"\.(?:mdx?|rst|ipynb)",
    re.IGNORECASE,
)
NOT_TODAYS = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|tests?|fixtures|versioned_docs|i18n|archive|v?\d+\.[\dx.]+|de|es|fr|ja|ko|pt|ru|zh[\w-]*)/"
)
MAX_PAGES = 10


def quickstarts(context: Context, root: Path) -> Iterator[tuple[str, int]]:
    """Each page that has something to run, with its number of steps. The nearest to the top come first."""
    listed = Git(root, context.environ).text("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    paths = {path for path in listed if PAGE.fullmatch(path) and not NOT_TODAYS.search(path)}
    for path in sorted(paths, key=lambda path: (path.count("/"), path))[:MAX_PAGES]:
        with suppress(FirstRunError):
            runbook = plan(load_route(context, [str(root / path)]))
            if not verdict.nothing_to_run(runbook):
                yield path, len(runbook.steps)
