"""Commands that show how a tool could be used, on things that the page never makes."""

import fnmatch
import posixpath
import re
from itertools import pairwise

from pipelines.pages import shell_syntax
from pipelines.pages.document import Block
from pipelines.quickstart.planning import console, naming, placeholders, servers, tour
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import canonical, install_in
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says, shows_failure, words

CHECKOUT = "for a checkout of the project, which the page does not make"
RUN_ID = re.compile(r"(?<![a-qs-z\d])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{3,}(?![a-z\d])")
OWN_MODULE = re.compile(r"(my_?(?:app|project|module|package))[.:](?!py\b|js\b)\w")
NUMBERED_PAIR = re.compile(r"\b(dir|directory|folder|path|command|cmd)1\b.*\b\1[2]\b")
READS_KEYBOARD = re.compile(r"[^|<\n]+(?<! -[oO])(?<!-out)(?<!-output)(?<!-to) -")
SUBCOMMAND = re.compile(r"([\w-]+) ([a-z][a-z-]+)(?: |$)")
WRITES = re.compile(r"-[oO]$|--(out|dest|to|save|log|report|target)|(init|new|create|start|export|dump|generate|save)")


def _inputs(command: str) -> list[str]:
    """The names of the files that a command seems to read."""
    found = []
    for line in shell_syntax.commands(command):
        for before, word in pairwise(line if line[:1] != ("touch",) else ()):
            option, _, value = word.rpartition("=")
            suffix = value.rpartition(".")[2]
            is_input = (suffix in words("input_suffixes") and "." in value) or naming.is_file(value.replace("*", "x"))
            is_input |= bool(placeholders.looks_like("stand_in_file", value))
            if is_input and "://" not in value and not WRITES.match(option or before) and not value.startswith("/"):
                found.append(posixpath.basename(value))
    return found


def _unseen(draft: Draft, command: str) -> list[str]:
    return [
        name
        for name in _inputs(command)
        if name not in draft.mentioned and not fnmatch.filter(draft.mentioned if "*" in name else (), name)
    ]


def _is_own(draft: Draft, command: str) -> bool:
    name = console.program(command)
    if module := re.match(r"python[\d.]* -m ([\w-]+)", command):
        return canonical(module[1]) in draft.installed
    piped = name == "cat" and "|" in command
    return name not in words("known") or name in draft.installed or name == "npx" or piped


def _has_project(draft: Draft) -> bool:
    """A step has written files, or has entered a folder that some tool filled."""
    return bool(draft.scaffolded or draft.files or ("cd" in draft.mentioned and "mkdir" not in draft.mentioned))


def _supposes_a_checkout(draft: Draft, typed: Typed) -> bool:
    if not matches("project_files", typed.text):
        return False
    has_project = _has_project(draft) or draft.mentioned & set(naming.files_in(typed.text))
    builds = install_in(typed.text) or "setup.py" in typed.text
    return not has_project and bool(draft.readme or (builds and not draft.steps))


def _follows_an_excerpt(draft: Draft, block: Block) -> bool:
    """Since the server started, the page has shown code in this section that was not run."""
    if draft.server is None or not draft.last_excerpt or draft.last_excerpt.headings != block.headings:
        return False
    return draft.last_excerpt.line > draft.blocks[draft.server].line


def _has_nothing_to_work_on(draft: Draft, block: Block, typed: Typed) -> bool:
    """Earlier sections showed this tool only on things of the reader's, and the page has made nothing since."""
    name = console.program(typed.text)
    earlier = [each for program, each in draft.illustrated[:50] if program == name and each.headings != block.headings]
    if len(earlier) < 2 or draft.files or draft.scaffolded or typed.output or tour.orders(block):
        return False
    used = (step.text for step in draft.steps if console.program(step.text) == name)
    return (
        _is_own(draft, typed.text)
        and all(matches("preparations", text) for text in used)
        and not matches("preparations", typed.text)
    )


def illustration(draft: Draft, block: Block, typed: Typed) -> str | None:
    """Why the command is plainly no step."""
    entered = any(
        each.reason == CHECKOUT and each.text.startswith("cd ") and each.line >= block.line and each.file == block.file
        for each in draft.skipped[-20:]
        if each.line <= block.line_at(typed.first)
    )
    if entered or (_supposes_a_checkout(draft, typed) and draft.readme and draft.installed):
        return CHECKOUT
    if install_in(typed.text) and "&&" not in typed.text:
        return None
    if servers.ADDRESS.search(typed.text) and _follows_an_excerpt(draft, block):
        return "a request for an excerpt that the server does not have"
    arguments = {posixpath.basename(word) for line in shell_syntax.commands(typed.text) for word in line[1:]}
    files = {name for name in arguments if re.fullmatch(r"[\w-]+\.\w+", name)}
    if absent := sorted((files & draft.absent) - draft.mentioned):
        draft.absent |= files
        return f"an example that needs {absent[0]}, which the page does not make"
    for name in sorted(arguments):
        if (own := OWN_MODULE.match(name)) and not draft.scaffolded and not draft.has_module(own[1]):
            return f"names {own[1]}, which stands for the reader's own code"
    pair = NUMBERED_PAIR.search(typed.text) if draft.readme else None
    if pair and f"{pair[1]}1" not in draft.mentioned and not re.match(r"(mkdir|touch|echo)\b", typed.text):
        return f"{pair[1]}1 and {pair[1]}2 stand for the reader's own"
    for token in RUN_ID.findall(typed.text):
        if token not in draft.mentioned and any(each.startswith(token) for each in draft.shown_ids):
            return f"uses the id {token} from the author's own run"
    if _has_nothing_to_work_on(draft, block, typed):
        return "one more example for the reader's own project"
    return _lacks_input(draft, block, typed, files)


def _lacks_input(draft: Draft, block: Block, typed: Typed, files: set[str]) -> str | None:
    script = console.program(typed.text)
    fed = [line[0] for line in shell_syntax.commands(typed.text)[1:]] if " | " in typed.text else []
    if draft.installed.intersection(fed) and not console.is_known(typed.text, draft.known):
        return f"an example that needs {script}, which the page does not install"
    stray = re.match(r"\./(?!node_modules|\.?v?env)", script) and posixpath.basename(script) not in draft.mentioned
    if stray and draft.readme and draft.installed and not _has_project(draft):
        return CHECKOUT
    unseen = _unseen(draft, typed.text)
    if "^D" in typed.shown or (READS_KEYBOARD.fullmatch(typed.text) and _is_own(draft, typed.text)):
        draft.absent |= files
        return "waits for text that a person types"
    if not unseen or draft.scaffolded or not _is_own(draft, typed.text) or shows_failure(typed.output):
        return None
    stand_in = placeholders.looks_like("stand_in_file", unseen[0])
    if draft.readme or stand_in or says("example", f"{block.lead} {typed.comment}"):
        draft.absent |= files
        return f"an example that needs {unseen[0]}, which the page does not make"
    return None


def _of_the_reader(draft: Draft, typed: Typed) -> str | None:
    """A database whose contents the command shows, or a module that the last file names, which no step made."""
    if draft.scaffolded:
        return None
    for name in re.findall(r"[\w-]+\.\w+", typed.text) if typed.output else ():
        if name.rpartition(".")[2] in words("database_suffixes") and name not in draft.mentioned:
            return str(name)
    own = OWN_MODULE.search(next(reversed(draft.files.values()), ""))
    return own[1] if own and not draft.has_module(own[1]) else None


def doubt(draft: Draft, block: Block, typed: Typed) -> str | None:
    """Why the command may be no step."""
    lead, install = f"{last_sentence(block.lead)} {typed.comment}", install_in(typed.text)
    if _supposes_a_checkout(draft, typed):
        return "it supposes a checkout of the project"
    if install:
        return "the page offers it as an option" if says("optional", lead) and draft.installed else None
    unseen = _unseen(draft, typed.text)
    sample = unseen and _is_own(draft, typed.text) and placeholders.looks_like("sample_file", unseen[0])
    if sample or (unseen and says("example", lead)):
        return f"it may be an example, as the page never makes {unseen[0]}"
    if draft.readme and _is_own(draft, typed.text) and (theirs := _of_the_reader(draft, typed)):
        return f"it may be an example, as the page never makes {theirs}"
    if (own := SUBCOMMAND.match(typed.text)) and draft.missed.get(own[1], own[2]) != own[2]:
        return f"it may build on `{own[1]} {draft.missed[own[1]]}`, which holds a placeholder"
    around = f"{block.lead} {block.after[:200]}"
    if says("replace_value", around) and any(f"`{word}`" in around for word in re.findall(r"[\w.-]+", typed.text)[1:]):
        return "the page says to replace a value in it"
    unmarked = not block.language and not says("run_block", lead.strip()) and not console.has_prompts(block.text)
    if unmarked and not any(console.is_known(line, draft.known) for line in block.text.split("\n")[:50]):
        return "an unlabelled block that reads like a command"
    return None
