"""The steps that write a file."""

import posixpath
import re
from dataclasses import replace

from pipelines.pages.document import Block
from pipelines.quickstart.planning import naming, snippets
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import GUESS, Draft
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says
from pipelines.quickstart.planning.naming import Name

CODE = ("python", "javascript")
SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".env")


def add(draft: Draft, block: Block, language: str) -> bool:
    """Plans the block as a file's contents, if the page names one for it."""
    name = _name(draft, block, language)
    if not name:
        return False
    path = _known_path(draft, name.path.removeprefix("./"))
    said = last_sentence(block.lead)
    if not says("imperative", name.said) and name.source == "the prose" and says("generated", said):
        draft.skip(block, f"shows what {path} holds")
    elif path.startswith(("/path", "path/")) or any(skip in block.text for skip in draft.options.skip):
        draft.skip(block, draft.blank_in(f"{path} {block.text}", shell=False) or "its path is a placeholder")
    else:
        _write(draft, block, replace(name, path=path), language)
    return True


def _name(draft: Draft, block: Block, language: str) -> Name | None:
    if block.role.startswith("file "):
        return Name(block.role[5:].strip(), "the author's comment", "create")
    if language in ("diff", "patch") and (header := re.search(r"^\+\+\+ (?:b/)?(\S+)", block.text, re.MULTILINE)):
        return Name(header[1], "the diff")
    if name := naming.name_of(block, language):
        return name
    last = next((path for path in reversed(draft.files) if naming.fits(path, language)), None) if language else None
    lead = block.lead
    if last and says("imperative", lead) and (says("same_file", lead) or language == "diff"):
        return Name(last, "the file before it", lead)
    if last and language in CODE and not says("output", last_sentence(lead)):
        free, held = snippets.read(block.text, language).free, draft.files[last]
        from_file = {
            word for word in free if (language, word) not in draft.names and re.search(rf"\b{re.escape(word)}\b", held)
        }
        if from_file and says("imperative", lead):
            return Name(last, "the names that it uses", lead)
    return None


def _known_path(draft: Draft, path: str) -> str:
    """Prose often drops the folder of a file that it has named before."""
    same = [known for known in draft.files if known.endswith(f"/{path}")]
    return same[0] if len(same) == 1 and path not in draft.files else path


def _write(draft: Draft, block: Block, name: Name, language: str) -> None:
    held = draft.files.get(name.path)
    creates = says("create_file", name.said) and held is None
    write, other = _how(block, name, language, held, creates)
    exists = held is None and not creates and (says("edit_file", name.said) or write != "replace")
    blank = draft.blank_in(block.text, shell=False)
    draft.add(
        block,
        kind="file",
        language=language or "text",
        path=name.path,
        write=write,
        exists=exists,
        reason=f"{name.path} is named by {name.source}" + (f"; it {blank}" if blank else ""),
        confidence=GUESS if other or blank else 0.9,
    )
    if other:
        draft.change(-1, readings=(draft.steps[-1].model_copy(update={"write": other}),))
    draft.files.pop(name.path, None)
    draft.files[name.path] = block.text if write == "replace" else f"{held or ''}\n{block.text}"
    draft.mentioned.update(name.path.split("/"))


def _how(block: Block, name: Name, language: str, held: str | None, creates: bool) -> tuple[str, str | None]:
    """How the block is written, and the other way where that is a guess."""
    text, said = block.text, name.said
    if language in ("diff", "patch"):
        return "patch", None
    code = snippets.read(text, language) if language in CODE else None
    if snippets.ELISION.search(text) and not creates and not (code and code.imports and not code.free and held is None):
        return "merge", None
    if says("replace_file", said) or creates:
        return "replace", None
    if says("append_file", said) and not name.path.endswith(".json"):
        return "append", None
    adds = says("add_to_file", said)
    if code:
        if code.free - {"describe", "it", "test", "expect"} or text.startswith(" "):
            return ("merge", None) if held is not None or adds or says("edit_file", said) else ("replace", None)
        if held is None:
            return ("merge", None) if adds and not code.imports else ("replace", None)
        redefines = code.defines & snippets.read(held, language).defines
        return (
            ("replace", None) if redefines and code.imports else ("merge", "replace") if adds else ("replace", "merge")
        )
    if name.path.endswith(SETTINGS):
        return "merge", None
    return ("append", "replace") if adds and held is not None else ("replace", None)


def add_listing(draft: Draft, block: Block, typed: Typed) -> bool:
    """`$ cat app.py` before anything could have made it is how a transcript hands the reader a file."""
    shown = re.fullmatch(r"cat ([\w./-]+)", typed.text)
    if not shown or not typed.output or says("failure_shown", typed.output) or not naming.is_file(shown[1]):
        return False
    used_later = shown[1] in block.text.split(typed.text, 1)[-1]
    if posixpath.basename(shown[1]) in draft.mentioned or not used_later:
        return False
    contents = Typed(typed.output, typed.last + 1, typed.last + len(typed.shown))
    draft.add(
        block,
        contents,
        kind="file",
        language="text",
        path=shown[1],
        reason="a listing of a file that is used next",
        confidence=0.8,
    )
    draft.files[shown[1]] = typed.output
    draft.mentioned.add(posixpath.basename(shown[1]))
    return True


def name_earlier_block(draft: Draft, command: str) -> None:
    """A command that runs a file which nothing has made tells the name of the code just before it."""
    for path in naming.scripts_run_by(command):
        if posixpath.basename(path) in draft.mentioned or posixpath.basename(path) in ("setup.py", "manage.py"):
            continue
        recent = range(len(draft.steps) - 1, max(len(draft.steps) - 5, -1), -1)
        at = next((at for at in recent if draft.steps[at].language in CODE and not draft.steps[at].echo), None)
        if at is None or draft.steps[at].kind == "file" or not naming.fits(path, draft.steps[at].language):
            continue
        parts = [index for index in range(at + 1) if index == at or _builds_up(draft, index, at)]
        for index in parts:
            fields = {
                "kind": "file",
                "path": path,
                "session": None,
                "write": "replace" if index == parts[0] else "append",
            }
            draft.change(
                index, **fields, reason=f"the command after it runs {path}", confidence=0.8, expect=None, fails=False
            )
            draft.files[path] = f"{draft.files.get(path, '')}\n{draft.steps[index].text}"
        draft.server = None if draft.server in parts else draft.server
        draft.names = {key: index for key, index in draft.names.items() if index not in parts}
        draft.mentioned.add(posixpath.basename(path))


def _builds_up(draft: Draft, index: int, last: int) -> bool:
    step, session = draft.steps[index], draft.steps[last].session
    return bool(session) and step.session == session and not step.echo


def run_unused_scripts(draft: Draft) -> None:
    """A script that is saved last and never started is what the reader runs next, so it is run as code."""
    if not draft.steps or (step := draft.steps[-1]).kind != "file" or step.language not in CODE:
        return
    snippet = snippets.read(step.text, step.language)
    alone = sum(each.kind == "file" for each in draft.steps) == 1 and draft.server is None
    if (
        alone
        and step.write == "replace"
        and not step.exists
        and snippet.imports
        and not (snippet.free or snippet.inert)
    ):
        kind = "server" if matches("server_code", step.text) else "code"
        draft.change(
            -1, kind=kind, path=None, reason=f"{step.path} is never started by a command, so it is run as code"
        )
