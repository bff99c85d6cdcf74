"""The steps in a shell block."""

import posixpath
import re

from models.runbook import Answer
from pipelines.pages import shell_syntax
from pipelines.pages.document import Block
from pipelines.quickstart.planning import alternatives, code_steps, console, file_steps, naming, placeholders, sessions
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import GUESS, Draft
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says, without, words


def add(draft: Draft, block: Block) -> None:
    commands = console.split(block.text, draft.known)
    if not commands:
        draft.skip(block, "holds no command")
    for typed in commands:
        if matches("interpreters", typed.text) or (typed.output and sessions.is_python(typed.output)):
            _interpreter(draft, block, typed)
        elif not file_steps.add_listing(draft, block, typed):
            add_command(draft, block, typed, last=typed is commands[-1])


def _interpreter(draft: Draft, block: Block, typed: Typed) -> None:
    draft.skip(block, "opens an interpreter; what is typed there runs in a session", typed)
    language = "javascript" if typed.text == "node" else "python"
    code_steps.add_session(draft, block, language, "\n" * (typed.last + 1) + "\n".join(typed.shown))


def add_command(draft: Draft, block: Block, typed: Typed, last: bool = True) -> None:
    if not block.role and (reason := _not_typed(draft, block, typed)):
        draft.skip(block, reason, typed)
        return
    if blank := draft.blank_in(typed.text, shell=True):
        changes = re.match(r"(export|cd|source|git clone)\b|.*\b(install|init|new|create)\b", typed.text)
        draft.skip(block, blank, typed, relied_on=bool(changes))
        return
    file_steps.name_earlier_block(draft, typed.text)
    lead = f"{last_sentence(block.lead) if last else ''} {typed.comment}"
    serves = (block.role == "server" and last) or (not block.role and _serves(draft, typed, lead))
    doubt = None if block.role else _doubt(draft, block, typed)
    answers = _answers(draft, typed)
    if serves and draft.server is not None and _replaces_server(draft, block, typed.text):
        draft.before = "stop_server"
    draft.add(
        block,
        typed,
        kind="server" if serves else "shell",
        fails=not typed.output and not serves and (says("failure", lead) or (last and block.role == "fails")),
        answers=answers,
        reason=doubt
        or (
            "a command in a sentence"
            if block.origin == "inline"
            else "a command that keeps running"
            if serves
            else "a command"
        ),
        confidence=GUESS if doubt else 0.8 if block.origin == "inline" else 1.0,
    )
    _learn(draft, typed.text)


def _not_typed(draft: Draft, block: Block, typed: Typed) -> str | None:
    text, name = typed.text, console.program(typed.text)
    bare, _, remark = text.partition(" #") if "\n" not in text else (text.partition("\n")[0], "", "")
    bare = bare.strip()
    if name in words("other_system") or matches("other_system_text", bare):
        return "for another system"
    if any(
        alternatives.is_other_system(note) and len(note.split()) < 6 and "`" not in note
        for note in (typed.comment, remark)
    ) and not re.search(r"activate\b.*(?i:windows)", text):
        return "for another system"
    if reason := draft.rivals.get((block, typed.first)):
        return reason
    if says("alternative", typed.comment) and draft.blocks and draft.blocks[-1] is block:
        return "an alternative to the command before it"
    if name in words("editors"):
        return "opens an editor or a viewer"
    if matches("prompts", bare):
        return "opens a prompt that waits for a person"
    if re.match(r"(pip3?|npm|pipx|uv tool) uninstall\b", bare) and not draft.steps:
        return "uninstalls"
    return None


def _doubt(draft: Draft, block: Block, typed: Typed) -> str | None:
    """Why the command may be an illustration and not a step."""
    lead, install = last_sentence(block.lead), install_in(typed.text)
    has_checkout = bool({"clone", "init", "create", "new"} & draft.mentioned) or bool(draft.files)
    if (
        matches("project_files", typed.text)
        and (install or draft.readme or "setup.py" in typed.text)
        and not has_checkout
        and not draft.mentioned & set(naming.files_in(typed.text))
    ):
        return "it supposes a checkout of the project"
    if install:
        return (
            "the page offers it as an option"
            if says("also", lead) and any(install_in(step.text) for step in draft.steps[:20])
            else None
        )
    arguments = [word for words_ in shell_syntax.commands(typed.text) for word in words_[1:]]
    named = [word for word in arguments if re.fullmatch(r"[\w./~-]*\w(\.[a-z][a-z\d]{0,4}|/)", word)]
    unseen = [word for word in named if posixpath.basename(word.rstrip("/")) not in draft.mentioned]
    offered = says("also", lead) or says("also", typed.comment)
    own_program = console.program(typed.text) not in words("known")
    if unseen and (offered or (own_program and (draft.readme or placeholders.looks_like("sample_file", unseen[0])))):
        return f"it may be an example, as the page never makes {unseen[0]}"
    if says("replace_value", f"{lead} {block.after[:150]}") and any(
        f"`{word}`" in block.lead + block.after for word in arguments
    ):
        return "the page says to replace a value in it"
    if (
        not block.language
        and not console.has_prompts(block.text)
        and not console.is_known(block.text.lstrip("#"), draft.known)
        and not console.is_known(typed.text, draft.known)
    ):
        return "an unlabelled block that reads like a command"
    return None


def _last_command(text: str) -> str:
    commands = shell_syntax.commands(text)
    return without("runners", " ".join(commands[-1])) if commands and "<<" not in text else ""


def may_serve(text: str) -> bool:
    line = _last_command(text)
    return bool(line) and not matches("never_servers", line)


def _serves(draft: Draft, typed: Typed, lead: str) -> bool:
    if not may_serve(typed.text):
        return False
    line = _last_command(typed.text)
    runs = re.match(r"(python[\d.]*|node|tsx|bun)? ?(\./)?([\w./-]+\.\w+)", line)
    if matches("servers", line) or (runs and matches("server_code", draft.files.get(runs[3], ""))):
        return True
    return says("serving", typed.output or "") or says("start_server", lead)


def _replaces_server(draft: Draft, block: Block, command: str) -> bool:
    """A reader stops a server before starting it another way, since both want one port."""
    assert draft.server is not None
    running = draft.steps[draft.server].text
    if says("other_terminal", " ".join(block.before)) or running.endswith("&"):
        return False
    same_port = re.findall(r"\b\d{4,5}\b", running) == re.findall(r"\b\d{4,5}\b", command)
    return (same_port and not re.search(r"worker|beat|scheduler|redis|mongod", running + command)) or running == command


def _answers(draft: Draft, typed: Typed) -> tuple[Answer, ...]:
    """Lines of the output that are a question and its reply."""
    source = "\n".join(draft.files.get(path, "") for path in naming.scripts_run_by(typed.text))
    asks = re.search(r"(?i)input\(|prompt|confirm|question", source)
    found = []
    for line in typed.shown[:200]:
        match = re.fullmatch(
            r"(.{2,200}?(?:[\])][:?]?(?= [^\[(]|$)|[:?›»](?! [\[(])))(?: +(.{0,100}))?", line.strip()[:400]
        )
        if match and (says("question", line) or (asks and match[1].rstrip(":? ") in source)):
            found.append(Answer(prompt=match[1], text=(match[2] or "").strip()))
    return tuple(found)


def _learn(draft: Draft, command: str) -> None:
    draft.known.add(console.program(command))
    if written := re.match(r"""cat\b.*?>\s*([\w./-]+).*\n""", command):
        draft.files[written[1].removeprefix("./")] = command[written.end() :]
