"""The role of one block on the followed path."""

import re

from pipelines.pages.document import Block
from pipelines.quickstart.planning import (
    alternatives,
    cells,
    code_steps,
    console,
    file_steps,
    naming,
    shell_steps,
    snippets,
)
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.kinds import Kind, kind_of
from pipelines.quickstart.planning.knowledge import last_sentence, says, sentences, words

ROLES: dict[str, Kind] = {"output": "output", "shell": "shell", "python": "python", "javascript": "javascript"}


def add(draft: Draft, block: Block) -> None:
    kind = ROLES.get(block.role) or kind_of(block, draft.known)
    if block.role in ("run", "server", "fails") and kind in ("output", "data", "other_shell"):
        kind = "shell"
    if block.origin == "missing":
        draft.skip(block, "an include that is not in the page's repository", relied_on=True)
    elif block.origin == "cell":
        cells.add(draft, block)
    elif not block.role and (reason := _passed_over(draft, block, kind)):
        draft.skip(block, reason)
    elif kind == "output" or (not block.role and _is_output(block, kind)):
        _output(draft, block)
    elif not (_may_be_file(block, kind) and file_steps.add(draft, block, _language(block, kind))):
        _run(draft, block, kind)
    draft.previous = block


def _run(draft: Draft, block: Block, kind: Kind) -> None:
    if kind == "shell":
        shell_steps.add(draft, block)
    elif kind.endswith("_session"):
        code_steps.add_session(draft, block, kind.removesuffix("_session"), block.text)
    elif kind != "data":
        code_steps.add_script(draft, block, kind)
    elif not block.before and _follows_step(draft, block) and _language(block, kind) in ("", "json"):
        _output(draft, block)
    else:
        what = f"{block.language} that" if _language(block, kind) else "text that is no command and"
        draft.skip(
            block,
            f"{what} belongs to no named file",
            relied_on=says("imperative", last_sentence(block.lead)),
            confidence=0.8,
        )


def _language(block: Block, kind: Kind) -> str:
    if kind in ("shell", "python", "javascript"):
        return kind
    return "" if block.language in words("plain_languages") | words("shell_languages") else block.language


def _may_be_file(block: Block, kind: Kind) -> bool:
    if block.role:
        return block.role.startswith("file ")
    if kind == "shell":
        only_variables = all(re.match(r"\s*(#|$|(export )?\w+=)", line) for line in block.text.split("\n"))
        script = (
            block.text.startswith("#!")
            or block.caption.endswith(".sh")
            or (says("create_file", block.lead) and ".sh" in block.lead and ".sh" not in block.text)
        )
        return block.origin != "inline" and (only_variables or script)
    return not kind.endswith("_session")


def _passed_over(draft: Draft, block: Block, kind: Kind) -> str | None:
    lead = last_sentence(block.lead)
    if kind == "other_shell":
        return "for another shell"
    if len(lead) < 120 and alternatives.is_other_system(lead) and "(" not in lead.partition("indows")[0][-12:]:
        return "for another system"
    if says("remedy", lead):
        return "for a case that a first run does not meet"
    if says("forbidden", lead):
        return "shown as what not to do"
    if says("synopsis", lead) and re.search(r"[\[<]", block.text.partition("\n")[0]) and kind in ("shell", "data"):
        return "a synopsis"
    if says("alternative", lead) and _follows_step(draft, block) and not _is_chosen_install(draft, block):
        return "an alternative to the block before it"
    for scope in block.scopes:
        around = f"{scope.label} {block.lead}"
        if (
            scope.kind == "note"
            and block.lead
            and says("optional_note", around)
            and not says("needed_note", scope.label)
        ):
            return "in an aside"
    return None


def _is_chosen_install(draft: Draft, block: Block) -> bool:
    return any(key[0] is draft.previous for key in draft.rivals) and not any(key[0] is block for key in draft.rivals)


def _follows_step(draft: Draft, block: Block) -> bool:
    return bool(draft.blocks) and draft.blocks[-1] is draft.previous and draft.blocks[-1].headings == block.headings


def _is_output(block: Block, kind: Kind) -> bool:
    lead = last_sentence(block.lead)
    if kind in ("python", "javascript"):
        snippet = snippets.read(block.text, kind)
        values = snippet.inert or not snippet.parses or re.match(r"[A-Z]\w*\(", block.text)
        return bool(values) and not snippet.imports and says("output", lead) and not says("imperative", lead)
    if kind == "shell":
        bare = not console.has_prompts(block.text) and block.origin != "inline"
        return (
            bare
            and bool(re.search(r"(?i)\b(should see|will print|prints|outputs?)( \w+){0,3}:$", lead))
            and not says("run_block", lead)
            and not console.is_known(block.text)
        )
    return kind == "data" and says("output", lead) and not says("imperative", lead) and not naming.files_in(lead)


def _output(draft: Draft, block: Block) -> None:
    step = draft.steps[-1] if draft.steps else None
    just_ran = (
        bool(draft.blocks)
        and draft.blocks[-1] is draft.previous
        and not (
            draft.skipped
            and step
            and draft.skipped[-1].file == step.file
            and step.line < draft.skipped[-1].line <= block.line
        )
    )
    if not step or not just_ran or step.kind == "file" or step.expect or step.opens or len(block.before) > 2:
        draft.skip(block, "output")
        return
    draft.skip(block, f"the output of line {step.line}")
    draft.show(block.text, f"{block.lead} {sentences(block.after)[0]}")
    unsure = says("about_files", last_sentence(block.lead)) or not (
        block.before or block.language in words("output_languages") or block.caption or block.role
    )
    if unsure or draft.blocks[-1].headings != block.headings:
        draft.change(-1, hedged=True)
    if step.kind == "shell" and says("serving", block.text) and shell_steps.may_serve(step.text):
        draft.change(-1, kind="server")
        draft.server = len(draft.steps) - 1
