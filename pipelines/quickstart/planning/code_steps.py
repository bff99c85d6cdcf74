"""The steps in a block of Python or JavaScript, or in an interpreter's transcript."""

import re
import sys

from pipelines.pages.document import Block
from pipelines.quickstart.planning import excerpts, outputs, placeholders, servers, sessions, snippets, tour, unnamed
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import GUESS, Draft
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says, shows_failure
from pipelines.quickstart.planning.snippets import Snippet

RAISES = re.compile(r"(?m)^(?! ).*#.*\b(?:(?i:raises?|throws?) (?:an? )?`?)?[\w.]*(?:\wError|Exception)\b.*\s*\Z")
TIMED = re.compile(r"(?m)^\s*In \[\d*\]: %+timeit\b")
MAGIC = re.compile(r"[%!?]|[\w.]+\?+$")
REQUIRED = re.compile(r"(?m)^(?:const|let|var) (\w+|\{[^{}\n]*\}) = require\([^()\n]*\)[\w.]*;?")
SECOND_MODULE_SYSTEM = re.compile(r"(?im)^// CommonJS\n(?:.+\n)*")


def add_script(draft: Draft, block: Block, language: str, typed: Typed | None = None) -> None:
    typed = typed or Typed(_one_module_system(block.text), 0, block.text.count("\n"))
    snippet = snippets.read(placeholders.fill(typed.text, draft.options.values), language)
    unnamed.name_by_import(draft, typed.text)
    _restart_for(draft, snippet)
    cell = block.origin == "cell"
    sure = bool(block.role) or cell
    reason = draft.blank_in(typed.text, shell=False)
    if not reason and not sure:
        reason = _after_server(draft, block, snippet, language) or excerpts.only_for_reading(
            draft, block, typed.text, snippet, language
        )
    if not reason and not sure and draft.excerpts > 1 and not snippet.imports and not says("imperative", block.lead):
        reason = "a fragment among excerpts"
    if reason:
        _skip(draft, block, typed, snippet, reason)
        return
    doubt = None if sure else excerpts.doubt(draft, block, typed.text, snippet, language)
    goes_on = _share_providers(draft, snippet, language)
    serves = block.role == "server" or matches("server_code", typed.text)
    if serves and draft.server is not None and draft.steps[draft.server].language == language:
        draft.before = "stop_server"
    said_to_fail = says("failure", f"{last_sentence(block.lead)} {outputs.said_after(block)}")
    draft.add(
        block,
        typed,
        kind="server" if serves else "code",
        language=language,
        session=draft.session(language) if goes_on or snippet.awaits or cell else None,
        echo=cell,
        fails=block.role == "fails" or said_to_fail or bool(RAISES.search(typed.text[-300:])),
        reason=doubt or ("code that goes on from earlier code" if goes_on else "code that stands alone"),
        confidence=GUESS if doubt else 0.9,
    )
    if not serves and not cell:
        outputs.from_comments(draft)
    _define(draft, snippet, language)


def add_session(draft: Draft, block: Block, language: str, text: str) -> None:
    aside = "a benchmark" if not block.role and TIMED.search(text) else None
    for typed in sessions.split(text, language):
        if re.fullmatch(r"(exit|quit)\(\)|\.exit", typed.text):
            continue
        snippet = snippets.read(typed.text, language)
        unnamed.name_by_import(draft, typed.text)
        _restart_for(draft, snippet)
        lost = excerpts.missing(draft, snippet, language) & draft.absent
        sure = bool(block.role) or (shows_failure(typed.output) and not lost)
        reason = aside or draft.blank_in(typed.text, shell=False)
        if language == "python" and MAGIC.match(typed.text):
            reason = reason or "a command of IPython's own"
        if not reason and not sure and not (snippet.inert and typed.output):
            reason = excerpts.only_for_reading(draft, block, typed.text, snippet, language)
            # The rest of the block may need that library without naming it.
            aside = reason if snippet.imports and (reason or "").startswith("an example") else None
        if reason:
            _skip(draft, block, typed, snippet, reason)
            # What follows reads the value that this statement would have set, and not an older one.
            for name in snippet.defines:
                draft.names.pop((language, name), None)
            continue
        doubt = None if sure else excerpts.doubt(draft, block, typed.text, snippet, language)
        if "doctest: +SKIP" in typed.text:
            doubt = "the page's own tests skip it"
        _share_providers(draft, snippet, language)
        draft.add(
            block,
            typed,
            kind="server" if matches("server_code", typed.text) else "code",
            language=language,
            session=draft.session(language),
            echo=True,
            reason=doubt or "typed at the interpreter's prompt",
            confidence=GUESS if doubt else 1.0,
        )
        _define(draft, snippet, language)


def _restart_for(draft: Draft, snippet: Snippet) -> None:
    """A page that imports a changed module again means a new interpreter."""
    if draft.stale and any(map(draft.has_module, snippet.imports)):
        draft.stale, draft.restarts = False, draft.restarts + 1
        draft.names.clear()


def _one_module_system(text: str) -> str:
    """Of two sets of imports in one block, a reader keeps one. Blank lines hold the place of the other."""
    if not re.search(r"(?im)^// ESM$", text):
        return REQUIRED.sub(lambda match: "" if f"\nimport {match[1]} from" in f"\n{text}" else match[0], text)
    return SECOND_MODULE_SYSTEM.sub(lambda match: "\n" * match[0].count("\n"), text)


def _skip(draft: Draft, block: Block, typed: Typed, snippet: Snippet, reason: str) -> None:
    draft.skip(block, reason, typed, confidence=0.8)
    draft.excerpts += not snippet.inert and block is not draft.last_excerpt
    draft.last_excerpt = block
    draft.absent.update(snippet.defines)


def _providers(draft: Draft, snippet: Snippet, language: str) -> set[int]:
    wanted = [*snippet.free, "*"] if snippet.free else []
    return {draft.names[language, name] for name in wanted if (language, name) in draft.names}


def _after_server(draft: Draft, block: Block, snippet: Snippet, language: str) -> str | None:
    """Code that shows what else the running server could hold."""
    if draft.server is None:
        return None
    server = draft.steps[draft.server]
    if not (providers := _providers(draft, snippet, language)):
        if tour.orders(block):
            return None
        if matches("server_code", block.text):
            visited = block in draft.next_commands or servers.ADDRESS.search(block.after)
            return "another version of the server above" if server.language == language and not visited else None
        served = "\n".join([server.text, *draft.files.values()])
        same_framework = set(snippet.imports) & set(re.findall(r"\w+", served)) - sys.stdlib_module_names
        is_client = matches("client_code", block.text) or any(map(draft.has_module, snippet.imports))
        elsewhere = draft.blocks[draft.server].headings != block.headings and not matches("helpers", server.text)
        return "an excerpt for the server above" if same_framework and elsewhere and not is_client else None
    # The interpreter that holds these names is busy serving, so nothing more can be typed there.
    shared = server.session and any(draft.steps[at].session for at in providers if at < draft.server)
    return "an excerpt for the server above" if draft.server in providers or shared else None


def _share_providers(draft: Draft, snippet: Snippet, language: str) -> bool:
    providers = _providers(draft, snippet, language)
    for at in providers:
        if not draft.steps[at].session:
            reason = draft.steps[at].reason.replace("stands alone", "later code builds on")
            draft.change(at, session=draft.session(language), reason=reason)
    return bool(providers)


def _define(draft: Draft, snippet: Snippet, language: str) -> None:
    draft.has_run_code = True
    draft.names.update({(language, name): len(draft.steps) - 1 for name in snippet.defines})
