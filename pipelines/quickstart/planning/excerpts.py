"""Code that is there to be read, told apart from code that a reader runs."""

import difflib
import re
import sys

from pipelines.pages.document import Block
from pipelines.quickstart.planning import tour
from pipelines.quickstart.planning.draft import Draft
from pipelines.quickstart.planning.knowledge import matches, says, words
from pipelines.quickstart.planning.snippets import Snippet

OPENED = re.compile(
    r"""\b(?:open|load\w*|read\w*|from_\w+|parse|imread|file|add_\w+)\(\s*["'`]([\w./~ -]+\.[a-z]\w{0,7})["'`]"""
    r"""(?!, *(?:mode=)?["'][wax])"""
)
OWN_MODULE = re.compile(r"(my|your|some)(_|app|project|module|package|lib|code)")
STATEMENT = re.compile(r"(def \w+\(.*\):?|class \w+.*:|for .*|if .*)\n +\S|print\(|\w+ = ")


def missing(draft: Draft, snippet: Snippet, language: str) -> frozenset[str]:
    """The names that the code uses, and that nothing run so far defines."""
    if snippet.star or (language, "*") in draft.names:
        return frozenset()
    return frozenset(name for name in snippet.free if (language, name) not in draft.names)


def only_for_reading(draft: Draft, block: Block, text: str, snippet: Snippet, language: str) -> str | None:
    if snippet.inert:
        return "shows values, types or settings, and does nothing"
    broken = not snippet.parses and not snippet.imports and not STATEMENT.match(text)
    if snippet.elided or broken or text.startswith((" ", "\t")):
        return "an excerpt that is not whole code"
    for name in snippet.imports:
        if (name.startswith(".") and (name == "." or not draft.files)) or (
            OWN_MODULE.match(name) and not draft.has_module(name)
        ):
            return f"imports {name}, which stands for the reader's own code"
    if (unknown := missing(draft, snippet, language)) and not _looks_like_a_slip(draft, block, snippet, unknown):
        return f"an excerpt that uses {min(unknown)}, which the page does not define"
    if draft.has_run_code and (sample := _sample_file(draft, text)):
        return f"an example that reads the reader's own {sample}"
    if _is_about_another_library(draft, block, text, snippet):
        return f"an example of {snippet.imports[0]}, which the page does not install"
    if draft.readme and (module := _unprovided(draft, block, snippet)) and says("optional_library", block.lead):
        return f"an example for those who also use {module}"
    return None


def _is_about_another_library(draft: Draft, block: Block, text: str, snippet: Snippet) -> bool:
    if not (draft.has_run_code and draft.installed and snippet.imports) or snippet.free or matches("client_code", text):
        return False
    return len(_unseen_imports(draft, snippet)) == len(snippet.imports) and not tour.orders(block) and draft.readme


def _looks_like_a_slip(draft: Draft, block: Block, snippet: Snippet, unknown: frozenset[str]) -> bool:
    """A forgotten import or a typo stays in the plan, since the reader meets it too."""
    if unknown & (draft.absent | words("test_globals")):
        return False
    if not (draft.has_run_code or draft.files) and unknown <= snippet.dotted & draft.installed:
        return True
    near = not draft.has_run_code or draft.blocks[-1].headings == block.headings
    if ((near or snippet.imports) and _are_plain_slips(draft, snippet, unknown)) or (
        snippet.imports and not unknown & snippet.free_now
    ):
        return True
    if snippet.imports:
        return not draft.has_run_code or (not draft.excerpts and all(name[0].isupper() for name in unknown))
    goes_on = draft.has_run_code and near and snippet.free > unknown
    return goes_on and not draft.excerpts and not snippet.only_defines


def _are_plain_slips(draft: Draft, snippet: Snippet, unknown: frozenset[str]) -> bool:
    defined = [*snippet.defines, *(name for _, name in list(draft.names)[-50:])]
    return all(
        (name in sys.stdlib_module_names and name in snippet.dotted)
        or (not draft.excerpts and not name[-1].isdigit() and _is_typo(name, defined))
        for name in unknown
    )


def _is_typo(name: str, defined: list[str]) -> bool:
    near = difflib.get_close_matches(name, defined, cutoff=0.85)
    return any(each.lower().rstrip("s") != name.lower().rstrip("s") for each in near)


def _sample_file(draft: Draft, text: str) -> str | None:
    writes = re.search(r"""write|save|dump|\.to_|["'][wax]b?["']""", text)
    opened = (path for path in OPENED.findall(text) if not writes or text.count(path) == 1)
    return next((path for path in opened if path.rpartition("/")[2] not in draft.mentioned), None)


def _unprovided(draft: Draft, block: Block, snippet: Snippet) -> str | None:
    """A library that only an example in a later section imports."""
    code = [at for at, step in enumerate(draft.steps[:50]) if step.kind == "code"]
    if not code or draft.blocks[code[0]].headings == block.headings:
        return None
    return next(iter(_unseen_imports(draft, snippet)), None)


def _unseen_imports(draft: Draft, snippet: Snippet) -> list[str]:
    seen = {word.partition(".")[0] for word in draft.mentioned} | draft.installed | sys.stdlib_module_names
    seen |= words("node_modules")
    roots = (name.lstrip("@").partition("/")[0] for name in snippet.imports if not name.startswith(("node:", ".")))
    return [name for name in roots if name not in seen]


def doubt(draft: Draft, block: Block, text: str, snippet: Snippet, language: str) -> str | None:
    """Why the code may be only for reading."""
    unknown = missing(draft, snippet, language) & snippet.free_now
    # Code with imports that calls what it never imports has forgotten one. A bare variable is the reader's to fill.
    forgotten = {name for name in unknown if snippet.imports and (name[0].isupper() or f"{name}(" in text)}
    if unknown - forgotten and not _are_plain_slips(draft, snippet, unknown - forgotten):
        return f"it may be an excerpt, as the page does not define {min(unknown - forgotten)}"
    if unknown and (draft.has_run_code or language == "javascript") and not _are_plain_slips(draft, snippet, unknown):
        return f"it may be an excerpt, as the page does not define {min(unknown)}"
    if sample := _sample_file(draft, text):
        return f"it may be an example, as the page never makes {sample}"
    if draft.stale and snippet.free:
        return "the interpreter may hold a module as it was before the page changed it"
    if text.startswith("if __name__"):
        return "it may be the last lines of a file"
    if module := _unprovided(draft, block, snippet):
        return f"it may show an optional use of {module}"
    if draft.excerpts > 1 and not snippet.imports:
        return "it stands among excerpts, and may be one"
    return None
