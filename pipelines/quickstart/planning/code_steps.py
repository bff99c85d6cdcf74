"""The steps in a block of Python or JavaScript, or in an interpreter's transcript."""

import re
import sys
from dataclasses import replace

from pipelines.pages.document import Block
from pipelines.quickstart.planning import placeholders, sessions, snippets
from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.draft import GUESS, Draft
from pipelines.quickstart.planning.knowledge import last_sentence, matches, says
from pipelines.quickstart.planning.snippets import Snippet

OPENED = re.compile(
    r"""\b(?:open|load\w*|read\w*|from_\w+|parse|imread)\(\s*["']([\w./~ -]+\.[a-z]\w{0,7})["'](?!, *(?:mode=)?["'][wax])"""
)


def add_script(draft: Draft, block: Block, language: str, typed: Typed | None = None) -> None:
    typed = typed or Typed(block.text, 0, block.text.count("\n"))
    snippet = snippets.read(placeholders.fill(typed.text, draft.options.values), language)
    missing = _missing(draft, snippet, language)
    sure = bool(block.role) or block.origin == "cell"
    if reason := draft.blank_in(typed.text, shell=False) or (
        not sure and _excerpt(draft, typed.text, snippet, missing)
    ):
        draft.skip(block, reason, typed, confidence=0.8)
        return
    doubt = None if sure else _doubt(draft, typed.text, snippet, missing, language)
    providers = {draft.names[language, name] for name in snippet.free if (language, name) in draft.names}
    starred = draft.names.get((language, "*"))
    if starred is not None and snippet.free:
        providers.add(starred)
    shared = bool(providers) or snippet.awaits or block.origin == "cell"
    for index in providers:
        _share(draft, index, language)
    serves = block.role == "server" or matches("server_code", typed.text)
    if serves and draft.server is not None and draft.steps[draft.server].language == language:
        draft.before = "stop_server"
    draft.add(
        block,
        typed,
        kind="server" if serves else "code",
        language=language,
        session=language if shared else None,
        echo=block.origin == "cell",
        fails=block.role == "fails" or says("failure", last_sentence(block.lead)) or _says_it_raises(typed.text),
        reason=doubt or ("code that goes on from earlier code" if providers else "code that stands alone"),
        confidence=GUESS if doubt else 0.9,
    )
    _define(draft, snippet, language)


def add_session(draft: Draft, block: Block, language: str, text: str) -> None:
    for typed in sessions.split(text, language):
        snippet = snippets.read(typed.text, language)
        missing = _missing(draft, snippet, language) & snippet.free_now
        on_purpose = says("failure_shown", typed.output or "")
        reason = draft.blank_in(typed.text, shell=False)
        if (
            not reason
            and not on_purpose
            and not block.role
            and (snippet.elided or not missing <= sys.stdlib_module_names)
        ):
            reason = (
                f"uses {min(missing)}, which the page does not define" if missing else "an excerpt with parts left out"
            )
        if reason:
            draft.skip(block, reason, typed)
            for name in snippet.defines - snippet.free:
                draft.names.pop((language, name), None)
            continue
        for name in snippet.free:
            if (language, name) in draft.names:
                _share(draft, draft.names[language, name], language)
        doubt = _doubt(draft, typed.text, replace(snippet, parses=True), missing, language)
        kind = "server" if matches("server_code", typed.text) else "code"
        fields = {"reason": doubt or "typed at the interpreter's prompt", "confidence": GUESS if doubt else 1.0}
        draft.add(block, typed, kind=kind, language=language, session=language, echo=True, **fields)
        if "doctest: +SKIP" in typed.text:
            draft.change(-1, hedged=True, confidence=GUESS)
        _define(draft, snippet, language)


def _missing(draft: Draft, snippet: Snippet, language: str) -> frozenset[str]:
    if snippet.star or (language, "*") in draft.names:
        return frozenset()
    return frozenset(name for name in snippet.free if (language, name) not in draft.names)


def _define(draft: Draft, snippet: Snippet, language: str) -> None:
    draft.names.update({(language, name): len(draft.steps) - 1 for name in snippet.defines})


def _share(draft: Draft, index: int, language: str) -> None:
    if draft.steps[index].kind != "file" and not draft.steps[index].session:
        draft.change(
            index, session=language, reason=draft.steps[index].reason.replace("stands alone", "later code builds on")
        )


def _says_it_raises(text: str) -> bool:
    last = text.rstrip().rsplit("\n", 2)[-2:]
    return any(
        re.search(r"#.*\b(?i:raises?|throws?) (an? )?`?[\w.]*(Error|Exception)", line)
        for line in last
        if not line.startswith(" ")
    )


def _excerpt(draft: Draft, text: str, snippet: Snippet, missing: frozenset[str]) -> str | None:
    """Why the code is only for reading."""
    if snippet.inert:
        return "shows values, types or settings, and does nothing"
    if snippet.elided or text.startswith((" ", "\t")) or (not snippet.parses and not snippet.imports):
        return "an excerpt that is not whole code"
    if any(name.startswith(".") for name in snippet.imports) and not draft.files:
        return "part of a package that the page does not make"
    if own := [
        name
        for name in snippet.imports
        if re.match(r"(my|your)_?(app|project|module|package|lib)", name) and not {name, f"{name}.py"} & draft.mentioned
    ]:
        return f"imports {own[0]}, which stands for the reader's own code"
    first = not any(step.kind == "code" for step in draft.steps)
    forgot_import = missing <= sys.stdlib_module_names or (first and snippet.imports)
    if (missing & snippet.free_now and not forgot_import) or (
        missing and not snippet.imports and missing - sys.stdlib_module_names
    ):
        return f"an excerpt that uses {min(missing)}, which the page does not define"
    if not first and (sample := _sample_file(draft, text)):
        return f"an example that reads the reader's own {sample}"
    return None


def _sample_file(draft: Draft, text: str) -> str | None:
    opened = (path for path in OPENED.findall(text) if text.count(path) == 1)
    return next((path for path in opened if path.rpartition("/")[2] not in draft.mentioned), None)


def _doubt(draft: Draft, text: str, snippet: Snippet, missing: frozenset[str], language: str) -> str | None:
    if language == "javascript" and missing:
        return f"it may be an excerpt, as it does not define {min(missing)}"
    variables = {name for name in missing & snippet.free_now if not re.search(rf"\b{name}[.(]", text)}
    if variables - sys.stdlib_module_names:
        return f"it may be an excerpt, as the page does not define {min(variables)}"
    if sample := _sample_file(draft, text):
        return f"it may be an example, as the page never makes {sample}"
    return None
