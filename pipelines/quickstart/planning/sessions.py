"""An interpreter's transcript as the statements that are typed, each with what it prints."""

import re

from pipelines.quickstart.planning.console import Typed
from pipelines.quickstart.planning.snippets import guess_language, python_tree

PROMPTS = {
    "python": (re.compile(r"\s*(>>>|In \[\d*\]:)( |$)"), re.compile(r"\s*(\.\.\.:?)( |$)")),
    "javascript": (re.compile(r">( |$)"), re.compile(r"(\.\.\.|\|)( |$)")),
}


def is_python(text: str) -> bool:
    return bool(re.search(r"^[ \t]*(>>>|In \[\d*\]:) \S", text, re.MULTILINE))


def split(text: str, language: str = "python") -> list[Typed]:
    prompt, more = PROMPTS[language]
    found = _opening_script(text) if language == "python" else []
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if found and at <= found[0].last:
            continue
        last = found[-1] if found and not found[-1].shown else None
        if match := prompt.match(line):
            rest = line[match.end() :]
            # Many pages put the first prompt before every line of a compound statement.
            if last and (_is_open(last.text) or re.match(r"\s+\S|(else|elif|except|finally)\b", rest)):
                last.text, last.last = f"{last.text}\n{rest}", at
            else:
                found.append(Typed(rest, at, at))
        elif last and (match := more.match(line)) and (line[match.end() :] or "\n" in last.text or _is_open(last.text)):
            last.text, last.last = f"{last.text}\n{line[match.end() :]}", at
        elif last and (_is_open(last.text) or (line.startswith("    ") and _goes_on_bare(last, lines, more))):
            last.text, last.last = f"{last.text}\n{line}", at
        elif found:
            found[-1].shown.append(re.sub(r"^Out ?\[\d+\]: ?|^<BLANKLINE>$", "", line))
    for typed in found:
        typed.text = typed.text.rstrip()
        typed.shown = [line for line in typed.shown if not line.startswith("# ")]
    return [typed for typed in found if re.search(r"^[ \t]{0,80}[^#\s]", typed.text, re.MULTILINE)]


def _goes_on_bare(typed: Typed, lines: list[str], more: re.Pattern[str]) -> bool:
    """The statement has several lines, and the page shows no prompt before the later ones."""
    return "\n" in typed.text and not more.match(lines[typed.first + 1])


def _opening_script(text: str) -> list[Typed]:
    """Code without prompts that stands above the first prompt."""
    script = re.split(r"(?m)^[ \t]*(?:>>>|In \[\d*\]:)", text, maxsplit=1)[0].rstrip()
    if not guess_language(script) or not python_tree(script):
        return []
    code = script.lstrip("\n")
    return [Typed(code, len(script) - len(code), script.count("\n"))]


def _is_open(code: str) -> bool:
    code = code[-4000:]
    if code.count('"""') % 2 or code.count("'''") % 2:
        return True
    bare = re.sub(r'''(?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*''', "0", code)
    depth = sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
    return (
        depth > 0
        or (code.endswith((":", "\\")) and "#" not in code.rpartition("\n")[2])
        or code.rpartition("\n")[2].startswith("@")
    )
