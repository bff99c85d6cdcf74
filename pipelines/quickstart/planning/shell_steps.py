"""The steps in a shell block."""

import re

from pipelines.pages.document import Block
from pipelines.quickstart.planning import (
    alternatives,
    answers,
    code_steps,
    console,
    examples,
    file_steps,
    naming,
    outputs,
    servers,
    sessions,
    unnamed,
)
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import GUESS, Draft
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says, words

PROMPT = "opens a prompt that waits for a person"
# Later steps are likely to lean on what such a command does.
PREPARES = re.compile(r"(export|cd|source|git clone)\b|.*\b(install|init|new|create)\b")
SEARCHES = re.compile(r"(^|\| *)[ef]?grep [^|;&]*$")
PUBLISHED = re.compile(r" -p \d+:\d+")
# The docs site fills in the current version here, which is also what no version installs.
TEMPLATE_VERSION = re.compile(r"(?:@|==)v?(?:%[A-Z_]+%|\{\{[^{}]{1,60}\}\}|\|\w+\|)")


def add(draft: Draft, block: Block) -> None:
    commands = console.split(block.text, draft.known)
    if not commands:
        draft.skip(block, "holds no command")
    for typed in commands:
        if matches("interpreters", typed.text) or (typed.output and sessions.is_python(typed.output)):
            draft.skip(block, "opens an interpreter; what is typed there runs in a session", typed)
            language = "javascript" if typed.text == "node" else "python"
            code_steps.add_session(draft, block, language, "\n" * (typed.last + 1) + "\n".join(typed.shown))
        elif not file_steps.add_listing(draft, block, typed):
            add_command(draft, block, typed, last=typed is commands[-1])


def add_command(draft: Draft, block: Block, typed: Typed, last: bool = True) -> None:
    if "install" in typed.text or " add " in typed.text:
        typed.text = TEMPLATE_VERSION.sub("", typed.text)
    opens = console.program(typed.text) in words("editors") | {"touch"}
    draft.opened = naming.files_in(typed.text.partition(" #")[0]) if opens else []
    draft.touched.update(draft.opened)
    if not block.role and (reason := _not_typed(draft, block, typed)):
        draft.skip(block, reason, typed, relied_on=reason == PROMPT and bool(typed.output))
        return
    if blank := draft.blank_in(typed.text, shell=True):
        if subcommand := examples.SUBCOMMAND.match(typed.text):
            draft.missed.setdefault(subcommand[1], subcommand[2])
        draft.illustrated.append((console.program(typed.text), block))
        draft.skip(block, blank, typed, relied_on=bool(PREPARES.match(typed.text)) and "placeholder" in blank)
        return
    unnamed.name_by_command(draft, typed.text)
    if not block.role and (reason := examples.illustration(draft, block, typed)):
        draft.illustrated.append((console.program(typed.text), block))
        draft.skip(block, reason, typed, confidence=0.8)
        return
    lead = f"{last_sentence(block.lead) if last else ''} {typed.comment}"
    after = outputs.said_after(block) if last else ""
    serves = (last and block.role == "server") or servers.serves(draft, typed, lead)
    if serves:
        servers.make_way(draft, block, typed.text)
    else:
        servers.keep_for(draft, typed.text)
    doubt = None if block.role else examples.doubt(draft, block, typed)
    inline = block.origin == "inline"
    draft.add(
        block,
        typed,
        kind="server" if serves else "shell",
        fails=(last and block.role == "fails") or (not serves and _said_to_fail(typed, lead, after)),
        answers=answers.for_command(draft, block, typed),
        reason=doubt or f"a command{' in a sentence' * inline}{' that keeps running' * serves}",
        confidence=GUESS if doubt else 0.8 if inline else 1.0,
    )
    if last and not serves and not typed.output:
        outputs.from_last_comment(draft, block.text.split("\n")[typed.last + 1 :])
    _learn(draft, typed.text)


def _said_to_fail(typed: Typed, lead: str, after: str) -> bool:
    remark = typed.text.partition(" # ")[2]
    if SEARCHES.search(typed.text) and says("finds_nothing", f"{lead} {remark} {after}"):
        return True
    return says("failure_remark", remark) or (not typed.output and says("failure", f"{lead} {after}"))


def _not_typed(draft: Draft, block: Block, typed: Typed) -> str | None:
    name = console.program(typed.text)
    bare, _, remark = typed.text.partition("\n")[0].partition(" #")
    bare = bare.strip()
    notes = [note for note in (typed.comment, remark) if len(note.split()) < 6 and not re.search(r"[`\\:] ?\w", note)]
    if (
        name in words("other_system")
        or matches("other_system_text", bare)
        or any(map(alternatives.is_other_system, notes))
    ):
        return "for another system"
    if rival := draft.rivals.get((block, typed.first)):
        return f"another way to do it; `{rival.text}` is followed"
    if says("alternative", typed.comment) and draft.blocks and draft.blocks[-1] is block and block not in draft.winners:
        return "an alternative to the command before it"
    if name in words("editors") and name not in draft.known:
        return "opens an editor or a viewer"
    said = typed.comment or (last_sentence(block.lead) if "\n" not in block.text else "")
    if matches("prompts", bare) or says("opens_prompt", said):
        return PROMPT
    if name == "docker" and (port := PUBLISHED.search(bare)) and draft.steps and port[0] in draft.steps[-1].text:
        return "another container for the same port"
    return "the page has already entered this folder" if name == "cd" and _enters_again(draft, block, typed) else None


def _enters_again(draft: Draft, block: Block, typed: Typed) -> bool:
    entered = next((step.text for step in reversed(draft.steps) if step.text.startswith("cd ")), "")
    return entered == typed.text and ".." not in entered and draft.blocks[-1].headings != block.headings


def _learn(draft: Draft, command: str) -> None:
    draft.known.add(console.program(command))
    if install := install_in(command):
        draft.installed.update(install.packages)
    draft.scaffolded |= matches("scaffolds", command.partition("\n")[0])
    if written := re.match(r"cat\b.*?(?<!<)>\s*([\w./-]+).*\n", command):
        draft.hold(written[1].removeprefix("./"), command[written.end() :], added=">>" in written[0])
