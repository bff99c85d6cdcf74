"""The steps that write a file."""

import posixpath
import re
from dataclasses import replace
from itertools import dropwhile

from pipelines.pages.document import Block
from pipelines.quickstart.planning import naming, snippets, tour, unnamed
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import EXCLUDED, GUESS, Draft
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.knowledge import cue, last_sentence, says, shows_failure, words
from pipelines.quickstart.planning.naming import Name

DEFINITION = re.compile(r"(?m)^(?:async def|def|class|function) (\w+)")
STATEMENT = re.compile(r"(?m)^(?:const|let|var|import|await) ")
SAMPLE = re.compile(r"(examples?|samples?)/([\w-]+)\.\w+")
SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".env")


def add(draft: Draft, block: Block, language: str) -> bool:
    """Plans the block as a file's contents, if the page names one for it."""
    name = _name(draft, block, language)
    if not name:
        return False
    path = _known_path(draft, name.path.removeprefix("./"))
    # A label such as examples/app.py is the file's place in the project, unless the next commands use that folder.
    if (sample := SAMPLE.fullmatch(path)) and name.source != "the prose":
        run = " ".join(draft.next_commands.get(block, ()))
        typed = " ".join(step.text for step in draft.steps if step.kind == "shell")
        path = posixpath.basename(path) if sample[2] in run and sample[1] not in f"{typed} {run}" else path
    if posixpath.basename(path).lower().startswith("readme") and not says("create_file", name.said):
        draft.skip(block, "text for the reader's own README")
    elif _only_shown(draft, block, name):
        draft.skip(block, f"shows what {path} holds")
    elif draft.is_excluded(block.text):
        draft.skip(block, EXCLUDED)
    elif blank := draft.blank_in(path, shell=False):
        draft.skip(block, f"its path {blank}")
    else:
        _write(draft, block, replace(name, path=path), language)
    return True


def _only_shown(draft: Draft, block: Block, name: Name) -> bool:
    """The page shows what a command put in the file."""
    said = last_sentence(block.lead)
    if draft.steps and not block.role and name.source == "the prose" and says("tool_makes", said):
        return not says("person", said)
    could_be_made = draft.scaffolded or posixpath.basename(name.path) in draft.mentioned
    could_be_made |= says("shows_file", said) and any(step.kind != "file" for step in draft.steps)
    if block.role or not draft.steps or not could_be_made or says("create_file", said):
        return False
    shown = says("generated", said) and not says("imperative", name.said) and name.source == "the prose"
    return shown or (says("shows_file", said) and not says("imperative", cue("open_word").sub("", said)))


def _name(draft: Draft, block: Block, language: str) -> Name | None:
    if block.role.startswith("file "):
        return Name(block.role[5:].strip(), "the author's comment", "create")
    if language in ("diff", "patch") and (header := re.search(r"^\+\+\+ (?:b/)?(\S+)", block.text, re.MULTILINE)):
        return Name(header[1], "the diff")
    name = naming.name_of(block, language)
    # JSON is often labelled as JavaScript, but statements are the code that uses the file.
    if name and name.path.endswith(".json") and language == "javascript" and STATEMENT.search(block.text):
        return None
    if name and not _is_product(draft, name.path):
        return name
    opened = [path for path in draft.opened if language and language != "shell" and naming.fits(path, language)]
    if len(opened) == 1:
        return Name(
            opened[0], "the command before it", block.lead, whole=not (draft.scaffolded or opened[0] in draft.files)
        )
    return _run_next(draft, block, language) or _same_file(draft, block, language)


def _run_next(draft: Draft, block: Block, language: str) -> Name | None:
    """A whole program is the script that the next command runs, even where that replaces an earlier version."""
    if language not in snippets.LANGUAGES or block not in draft.next_commands:
        return None
    snippet = snippets.read(block.text, language)
    if snippet.free - words("test_globals") or snippet.elided or not (snippet.imports or snippet.free):
        return None
    path = next((path for each in draft.next_commands[block] for path in unnamed.scripts_in(each)), "")
    if not naming.fits(path, language) or posixpath.basename(path).rpartition(".")[0] in snippet.imports:
        return None
    is_new = posixpath.basename(path) not in draft.mentioned
    redefines = set(DEFINITION.findall(block.text)) & set(DEFINITION.findall(draft.files.get(path, "")))
    again = path in draft.files and (redefines or "__main__" in block.text)
    return Name(path, "the command after it", block.lead, whole=True) if path and (is_new or again) else None


def _is_product(draft: Draft, path: str) -> bool:
    """The package `acme` may go by Acme.js."""
    stem = path.removesuffix(".js")
    spellings = {path, f"{stem}js", *([] if stem.islower() else [stem])}
    return stem != path and any(each.lower() in draft.known for each in spellings)


def _same_file(draft: Draft, block: Block, language: str) -> Name | None:
    """A block with no name of its own may go on with the last file."""
    last = next((path for path in reversed(draft.files) if naming.fits(path, language)), None) if language else None
    if not last or language == "shell":
        return None
    lead, orders = block.lead, says("imperative", block.lead)
    if (orders and says("same_file", lead) and not says("create_file", lead)) or language == "diff":
        return Name(last, "the file before it", lead)
    # Past the first run, a page shows what else could go in the file.
    if language not in snippets.LANGUAGES or (draft.server is not None and not says("imperative", last_sentence(lead))):
        return None
    if _was_run(draft, last) and block not in draft.tried and not tour.orders(block):
        return None
    snippet, held = snippets.read(block.text, language), snippets.read(draft.files[last], language)
    unknown = {name for name in snippet.free if (language, name) not in draft.names}
    if unknown & held.defines and (orders or (snippet.only_defines and unknown <= held.defines)):
        return Name(last, "the names that it uses", lead)
    # The same program again, changed.
    redefined = set(DEFINITION.findall(block.text)) & set(DEFINITION.findall(draft.files[last]))
    again = redefined and set(snippet.imports) & set(held.imports)
    return Name(last, "what it defines", lead) if again and (orders or snippet.only_defines) else None


def _was_run(draft: Draft, path: str) -> bool:
    since = dropwhile(lambda step: step.path != path, draft.steps)
    return any(step.kind != "file" and not install_in(step.text) for step in since)


def _known_path(draft: Draft, path: str) -> str:
    """Prose often drops the folder of a file that it has named before."""
    same = [known for known in {*draft.files, *draft.touched} if known.endswith(f"/{path}")]
    return same[0] if len(same) == 1 and path not in {*draft.files, *draft.touched} else path


def _write(draft: Draft, block: Block, name: Name, language: str) -> None:
    held = draft.files.get(name.path)
    creates = (name.whole or says("create_file", name.said)) and held is None
    write, other = _how(block, name, language, held, creates)
    changes = says("edit_file", name.said) or (write != "replace" and says("add_to_file", name.said))
    could_be_made = any(step.kind == "shell" and not install_in(step.text) for step in draft.steps[:50])
    exists = held is None and not creates and changes and could_be_made
    if held is None and not draft.scaffolded and posixpath.basename(name.path) not in draft.mentioned:
        other = None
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
    draft.stale |= held is not None and _is_loaded(draft, name.path)
    draft.hold(name.path, block.text, added=write != "replace")


def _is_loaded(draft: Draft, path: str) -> bool:
    """The open Python interpreter has imported this file, and would not see a change to it."""
    typed = (step.text for step in draft.steps if step.session == draft.session("python"))
    module = path.partition("/")[0].removesuffix(".py")
    return path.endswith(".py") and any(module in snippets.read(text, "python").imports for text in typed)


def _how(block: Block, name: Name, language: str, held: str | None, creates: bool) -> tuple[str, str | None]:
    """How the block is written, and the other way where that is a guess."""
    text, said = block.text, name.said
    if language in ("diff", "patch") or (language == "" and text.startswith("@@")):
        return "patch", None
    if name.whole:
        return "replace", None
    code = snippets.read(text, language) if language in snippets.LANGUAGES else None
    if snippets.ELISION.search(text) and not creates and not (code and code.imports and not code.free and held is None):
        return "merge", None
    if says("replace_file", said) or creates:
        return "replace", None
    if says("append_file", said) and not name.path.endswith(".json"):
        return "append", None
    adds = says("add_to_file", said)
    if code:
        if code.free - words("test_globals") or text.startswith(" "):
            return ("merge", None) if held is not None or adds or says("edit_file", said) else ("replace", None)
        if held is None:
            return ("merge", None) if adds and not code.imports else ("replace", None)
        if code.imports and code.defines & snippets.read(held, language).defines:
            return "replace", None
        return ("merge", "replace") if adds else ("replace", "merge")
    if name.path.endswith(SETTINGS):
        return "merge", None
    return ("append", "replace") if adds else ("replace", None)


def drop_unused(draft: Draft) -> None:
    """A file that the page shows after its last command, and does not order, is there to be read."""
    ran = any(step.kind != "file" and not install_in(step.text) for step in draft.steps)
    while ran and (step := draft.steps[-1]).kind == "file" and not step.opens:
        block = draft.blocks[-1]
        said = last_sentence(block.lead)
        if block.role or tour.orders(block) or (says("imperative", said) and not says("example", said)):
            return
        if step.language in snippets.LANGUAGES and not _was_run(
            draft, next(each.path or "" for each in draft.steps if each.path)
        ):
            return
        draft.skip(block, f"shows what {step.path} could hold, and no step uses it")
        del draft.steps[-1], draft.blocks[-1]


def add_listing(draft: Draft, block: Block, typed: Typed) -> bool:
    """`$ cat app.py` before anything could have made it is how a transcript hands the reader a file."""
    shown = re.fullmatch(r"cat ([\w./-]+)", typed.text)
    if not shown or not typed.output or shows_failure(typed.output) or not naming.is_file(shown[1]):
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
    draft.hold(shown[1], typed.output)
    return True
