"""The role of one block on the followed path."""

import re

from pipelines.pages.document import Block
from pipelines.quickstart.planning import (
    alternatives,
    cells,
    code_steps,
    file_steps,
    naming,
    outputs,
    shell_steps,
    snippets,
)
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.kinds import Kind, is_tree, kind_of
from pipelines.quickstart.planning.knowledge import last_sentence, says, words

ROLES: dict[str, Kind] = {"output": "output", "shell": "shell", "python": "python", "javascript": "javascript"}
EXTRA = "an optional extra"
ALTERNATIVE = "an alternative to what stands before it"


def add(draft: Draft, block: Block) -> None:
    kind = ROLES.get(block.role) or kind_of(block, draft.known)
    if block.role in ("run", "server", "fails") and kind in ("output", "data", "other_shell"):
        kind = "shell"
    count, reason = len(draft.steps), None
    if block.origin == "missing":
        draft.skip(block, "an include that is not in the page's repository", relied_on=True)
    elif block.origin == "cell":
        cells.add(draft, block)
    elif not block.role and (reason := _passed_over(draft, block, kind)):
        draft.skip(block, reason)
    elif kind == "output" or (not block.role and _is_output(block, kind)):
        outputs.add(draft, block)
    elif not (_may_be_file(block, kind) and file_steps.add(draft, block, _language(block, kind))):
        _run(draft, block, kind)
    ran = len(draft.steps) > count
    if ran or (kind not in ("output", "data", "other_shell") and reason != ALTERNATIVE):
        draft.way = block if ran else None
    draft.just_ran &= ran
    if ran:
        outputs.from_sentence(draft, block)
    if kind != "shell":
        draft.opened = []


def _run(draft: Draft, block: Block, kind: Kind) -> None:
    if kind == "shell":
        shell_steps.add(draft, block)
    elif kind.endswith("_session"):
        code_steps.add_session(draft, block, kind.removesuffix("_session"), block.text)
    elif kind != "data":
        code_steps.add_script(draft, block, kind)
    elif draft.just_ran and not block.before and _language(block, kind) in ("", "json"):
        outputs.add(draft, block)
    else:
        what = f"{block.language} that" if _language(block, kind) else "text that is no command and"
        is_setting = block.language in words("settings_languages") and says("imperative", last_sentence(block.lead))
        draft.skip(block, f"{what} belongs to no named file", relied_on=is_setting, confidence=0.8)


def _language(block: Block, kind: Kind) -> str:
    if kind in ("shell", *snippets.LANGUAGES):
        return kind
    return "" if block.language in words("plain_languages") | words("shell_languages") else block.language


def _may_be_file(block: Block, kind: Kind) -> bool:
    if block.role:
        return block.role.startswith("file ")
    if kind != "shell":
        drawn = kind == "data" and _language(block, kind) in ("", "diff") and is_tree(block.text)
        return not kind.endswith("_session") and not drawn
    only_variables = all(re.match(r"\s*(#|$|(export )?\w+=)", line) for line in block.text.split("\n"))
    saved = says("create_file", block.lead) and ".sh" in block.lead and ".sh" not in block.text
    saved |= says("into_file", last_sentence(block.lead)) and not block.language
    captioned = naming.is_file(block.caption) and not block.text.startswith("$")
    return block.origin != "inline" and (only_variables or saved or captioned or block.text.startswith("#!"))


def _passed_over(draft: Draft, block: Block, kind: Kind) -> str | None:
    lead, first = last_sentence(block.lead), block.text.partition("\n")[0]
    install = install_in(first.lstrip("$ ")) if kind == "shell" else None
    if kind == "other_shell":
        return "for another shell"
    if len(lead) < 120 and alternatives.is_other_system(re.sub(r"\(.*?\)", "", lead)):
        return "for another system"
    if says("remedy", lead) or (install and draft.installed and says("upgrade", lead)):
        return "for a case that a first run does not meet"
    offered = says("optional", lead) or any(each.reason == EXTRA for each in draft.skipped[-1:] if len(lead) < 60)
    if install and install.extras and draft.installed.issuperset(install.packages) and offered:
        return EXTRA
    if says("forbidden", lead) or says("marked_wrong", first):
        return "shown as what not to do"
    if kind != "shell" and says("shows_generated", lead) and naming.files_in(lead) and not says("imperative", lead):
        return "shows a file that a command generates"
    if says("synopsis", lead) and re.search(r" [\[<]", first) and kind in ("shell", "data"):
        return "a synopsis"
    if (
        kind == "shell"
        and not block.language
        and says("help_text", block.text)
        and not says("run_block", lead)
        and not first.startswith("$")
    ):
        return "a program's help text"
    follows = draft.way and draft.way.headings == block.headings and block not in draft.winners
    if follows and (says("alternative", lead) or first.lower() == "// commonjs"):
        return ALTERNATIVE
    notes = [scope.label for scope in block.scopes if scope.kind == "note" and not says("needed_note", scope.label)]
    if notes and block.lead and says("optional_note", f"{notes[-1]} {block.lead}"):
        return "in an aside"
    return None


def _is_output(block: Block, kind: Kind) -> bool:
    lead = last_sentence(block.lead)
    if not says("output", lead) or says("imperative", lead):
        return False
    if kind in snippets.LANGUAGES:
        snippet = snippets.read(block.text, kind)
        values = snippet.inert or not snippet.parses or re.match(r"[A-Z]\w*\(", block.text)
        return bool(values) and not snippet.imports and not block.text.startswith(("def ", "class "))
    return kind == "data" and not naming.files_in(lead) and not naming.is_file(block.caption)
