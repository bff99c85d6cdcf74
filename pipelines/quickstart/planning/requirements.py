"""What the prose tells the reader to have."""

import re
from collections.abc import Iterator

from models.runbook import Requirement
from pipelines.pages.document import Prose
from pipelines.quickstart.planning import sections
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import says, sentences, table

VERSION = r"`?(?:\s?(?:version|v|>=|≥|\^|\(|:|`|at least)){0,5}\s?(\d+(?:\.\d+){0,2})?"


def note(draft: Draft, prose: Prose) -> None:
    """The first mention counts, unless only a later one gives a version."""
    for found in _named_in(prose):
        earlier = draft.required.get(found.name)
        if not earlier or (found.version and not earlier.version):
            draft.required[found.name] = found


def _named_in(prose: Prose) -> Iterator[Requirement]:
    listed = prose.listed and sections.is_install_section(prose)
    for sentence in sentences(prose.text):
        if not (listed or says("requirement", sentence)) or says("not_required", sentence):
            continue
        for name, pattern in table("programs")["required"].items():
            if match := re.search(rf"(?i)(?<![\w/.-])(?:{pattern})(?![\w/-]){VERSION}", sentence):
                yield Requirement(name=name, version=match[1], file=prose.file, line=prose.line)
