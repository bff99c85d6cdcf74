"""Code that the page gives no file name, until something later depends on one."""

import posixpath
import re
import sys

from pipelines.pages import shell_syntax
from pipelines.quickstart.planning import console, naming, snippets
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import canonical, install_in
from pipelines.quickstart.planning.knowledge import matches, table, without

MOST_PARTS = 8


def _recent_code(draft: Draft) -> int | None:
    recent = range(len(draft.steps) - 1, max(len(draft.steps) - 5, -1), -1)
    at = next((at for at in recent if draft.steps[at].language in snippets.LANGUAGES), None)
    return None if at is None or draft.steps[at].kind == "file" or draft.steps[at].echo else at


def scripts_in(command: str) -> list[str]:
    """The reader's own scripts that a command runs."""
    lines = shell_syntax.commands(command)
    # A program on the PATH may end in .py too, and a variable may name the script.
    words = [word for line in lines for at, word in enumerate(line) if at or "/" in word]
    words = ["", *words, *re.findall(r"\b[A-Z_]+=\S+", command)]
    named = [] if install_in(command) else naming.scripts_run_by(" ".join(words))
    return [path for path in named if posixpath.basename(path) not in ("setup.py", "manage.py")]


def name_by_command(draft: Draft, command: str) -> None:
    """`python app.py`, where nothing has made app.py, names the code just before it."""
    at = _recent_code(draft)
    if at is None or install_in(command):
        return
    step = draft.steps[at]
    named = scripts_in(command)
    snippet = snippets.read(step.text, step.language)
    program = console.program(without("runners", command))
    convention = table("programs")["conventions"].get(program)
    if not named and convention and re.search(convention["holds"], step.text):
        named = [convention["file"]]
    elif not named and snippet.only_defines and program in snippet.imports and not draft.files:
        # Another tool that finds its own file, such as a task runner. The prose has the name somewhere.
        named = draft.spoken
    for path in named:
        name = posixpath.basename(path)
        if name not in draft.mentioned and naming.fits(path, step.language):
            _save(draft, at, path, f"the command after it needs {path}")
            return


def name_by_import(draft: Draft, code: str) -> None:
    """`from jobs import count` names the earlier code that defines `count`."""
    for module, name in re.findall(r"(?m)^from (\w+) import (\w+)", code):
        at = draft.names.get(("python", name))
        if at is None or draft.steps[at].echo or module in sys.stdlib_module_names or draft.has_module(module):
            continue
        defines_it = re.search(rf"(?m)^((async )?def |class )?{name}\b(?!\.)", draft.steps[at].text)
        if defines_it and canonical(module) not in draft.installed and module not in draft.mentioned:
            _save(draft, at, f"{module}.py", f"later code imports it as {module}")


def _save(draft: Draft, at: int, path: str, reason: str) -> None:
    session = draft.steps[at].session
    parts = [each for each in range(at) if session and draft.steps[each].session == session] + [at]
    if len(parts) > MOST_PARTS or any(draft.steps[each].echo for each in parts):
        return
    for each in parts:
        write = "replace" if each == parts[0] else "append"
        as_file = {"kind": "file", "path": path, "write": write, "session": None, "expect": None, "fails": False}
        draft.change(each, **as_file, reason=reason, confidence=min(draft.steps[each].confidence, 0.8))
    draft.hold(path, "\n".join(draft.steps[each].text for each in parts))
    draft.server = None if draft.server in parts else draft.server
    draft.names = {key: each for key, each in draft.names.items() if each not in parts}


def run_unused_script(draft: Draft) -> None:
    """A lone script that is saved last and never started is what the reader runs next, so it is run as code."""
    if not draft.steps or (step := draft.steps[-1]).kind != "file" or step.language not in snippets.LANGUAGES:
        return
    snippet = snippets.read(step.text, step.language)
    alone = sum(each.kind == "file" for each in draft.steps) == 1 and draft.server is None
    whole = step.write == "replace" and not step.exists and not (snippet.free or snippet.inert)
    whole &= not any(name.startswith(".") or draft.has_module(name) for name in snippet.imports)
    if alone and whole and not re.search(r"config|conf\.|rc\.", step.path or ""):
        kind = "server" if matches("server_code", step.text) else "code"
        draft.change(-1, kind=kind, path=None, reason=f"no command starts {step.path}, so it is run as code")
