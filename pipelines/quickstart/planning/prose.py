"""What a paragraph tells the reader to do or have, short of a command."""

import re
from collections.abc import Iterator

from models.runbook import Requirement
from pipelines.pages.document import Prose
from pipelines.quickstart.planning import sections
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import says, sentences, table

ADDRESS = re.compile(r"(?:http://|(?<![\w/.@:]))(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d{2,5}(?:/[^\s`'\")\]]*)?")
VERSION = r"`?(?:\s*(?:version|v|>=|≥|\^|\(|:|`|at least))*\s*(\d+(?:\.\d+){0,2})?"


def follow(draft: Draft, prose: Prose) -> None:
    if draft.server is None or any(scope.kind == "note" for scope in prose.scopes):
        return
    for sentence in sentences(prose.text):
        if says("restart_server", sentence) and not says("at_leisure", sentence):
            draft.before = "restart_server"
        elif says("stop_server", sentence) and not says("at_leisure", sentence):
            draft.before = "stop_server"
        elif says("open_address", sentence) and not says("assumed_address", ADDRESS.sub("", sentence)):
            _open(draft, sentence)


def _open(draft: Draft, sentence: str) -> None:
    found = [address.rstrip(".,;:!?") for address in ADDRESS.findall(sentence) if not re.search(r"[<{]", address)]
    addresses = [address if address.startswith("http") else f"http://{address}" for address in found]
    assert draft.server is not None
    if addresses and draft.before == "restart_server":
        # No step stands between the restart and the request, so the server's own step is taken again.
        again = draft.steps[draft.server]
        draft.steps.append(again.model_copy(update={"n": len(draft.steps) + 1, "before": "stop_server", "opens": ()}))
        draft.blocks.append(draft.blocks[draft.server])
        draft.before, draft.server = None, len(draft.steps) - 1
    if addresses and not draft.before:
        draft.change(-1, opens=tuple(dict.fromkeys([*draft.steps[-1].opens, *addresses])))


def requirements(prose: Prose) -> Iterator[Requirement]:
    listed = prose.listed and sections.is_install_section(prose)
    for sentence in sentences(prose.text):
        if not (listed or says("requirement", sentence)) or says("not_required", sentence):
            continue
        for name, pattern in table("programs")["required"].items():
            if match := re.search(rf"(?i)(?<![\w/.-])(?:{pattern})(?![\w/-]){VERSION}", sentence):
                yield Requirement(name=name, version=match[1], file=prose.file, line=prose.line)
