"""Which commands keep running, and what the prose says to do about them."""

import re

from pipelines.pages import shell_syntax
from pipelines.pages.document import Block
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says, sentences, without

ADDRESS = re.compile(r"(?:http://|(?<![\w/.@:]))(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d{2,5}(?:/[^\s`'\")\]]*)?")
SCRIPT = re.compile(r"(?:python[\d.]*|node|tsx|bun|bash|sh)? ?(?:-u )?(?:\./)?([\w./-]+\.\w+)")


def _last_command(text: str) -> str:
    commands = shell_syntax.commands(text)
    return without("runners", " ".join(commands[-1])) if commands and "<<" not in text else ""


def _may_serve(text: str) -> bool:
    line = _last_command(text)
    return bool(line) and not matches("never_servers", line)


def serves(draft: Draft, typed: Typed, lead: str) -> bool:
    if not _may_serve(typed.text):
        return False
    line = _last_command(typed.text)
    script = SCRIPT.match(line)
    if matches("servers", line) or (script and matches("server_code", draft.files.get(script[1], ""))):
        return True
    return shows_serving(typed.output or "") or says("start_server", lead)


def shows_serving(output: str) -> bool:
    return says("serving", output) and not says("ended", output.rpartition("\n")[2])


def last_step_serves(draft: Draft) -> None:
    """What follows a step shows that it keeps running."""
    step = draft.steps[-1] if draft.steps else None
    if step and step.kind == "shell" and not step.fails and _may_serve(step.text):
        draft.change(-1, kind="server", reason="what follows it shows that it keeps running")
        draft.server = len(draft.steps) - 1


def make_way(draft: Draft, block: Block, command: str) -> None:
    """A reader stops a server before starting it another way, since both want one port."""
    if draft.server is None:
        return
    running = draft.steps[draft.server].text
    same_port = re.findall(r"\b\d{4,5}\b", running) == re.findall(r"\b\d{4,5}\b", command)
    beside = says("other_terminal", " ".join(block.before)) or matches("helpers", f"{running} {command}")
    if draft.before or running == command or (same_port and not beside and not running.endswith("&")):
        draft.before = "stop_server"


def keep_for(draft: Draft, command: str) -> None:
    """ "Press Ctrl-C to stop it" is no order where the next command talks to the server."""
    if draft.before == "stop_server" and ADDRESS.search(command) and draft.steps[-1].kind == "server":
        draft.before = None


def follow(draft: Draft, paragraph: str) -> None:
    for sentence in sentences(paragraph):
        opens = ADDRESS.search(sentence) and says("open_address", sentence)
        elsewhere = says("other_terminal", sentence)
        if elsewhere or says("interrupt", sentence) or (opens and draft.server is None):
            lead = last_sentence(draft.blocks[-1].lead) if draft.blocks else ""
            if not says("finishes", lead) and (draft.server is None or not opens):
                last_step_serves(draft)
            if elsewhere and draft.before == "stop_server":
                draft.before = None
        if draft.server is None:
            continue
        if says("restart_server", sentence) and not says("at_leisure", sentence):
            draft.before = "restart_server"
        elif says("stop_server", sentence) and not says("at_leisure", sentence):
            draft.before = "stop_server"
        if opens and not says("assumed_address", ADDRESS.sub("", sentence)):
            _open(draft, draft.server, sentence)


def _open(draft: Draft, server: int, sentence: str) -> None:
    found = [address.rstrip(".,;:!?") for address in ADDRESS.findall(sentence) if not re.search(r"[<{]", address)]
    addresses = [address if address.startswith("http") else f"http://{address}" for address in found]
    if addresses and draft.before == "restart_server":
        # No step stands between the restart and the request, so the server's own step is taken again.
        again = {"n": len(draft.steps) + 1, "before": "stop_server", "opens": ()}
        draft.steps.append(draft.steps[server].model_copy(update=again))
        draft.blocks.append(draft.blocks[server])
        draft.before, draft.server = None, len(draft.steps) - 1
    draft.change(-1, opens=tuple(dict.fromkeys([*draft.steps[-1].opens, *addresses])))
