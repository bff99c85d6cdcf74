"""What a block holds, judged by its label and its text."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from pipelines.pages.document import Block
from pipelines.quickstart.planning import console, sessions, snippets
from pipelines.quickstart.planning.knowledge import last_sentence, says, words

Kind = Literal["shell", "python", "javascript", "python_session", "javascript_session", "other_shell", "output", "data"]

REQUIREMENT = re.compile(r"[\w.-]+(\[[\w,-]+\])?( ?[<>=~!]= ?[\d\"']| = [\"'{\[])")


@dataclass(frozen=True)
class Glance:
    """A block as it looks before any step is planned."""

    block: Block
    kind: Kind
    commands: tuple[console.Typed, ...]


def glance_at(block: Block, known: Collection[str]) -> Glance:
    kind = kind_of(block, known)
    return Glance(block, kind, tuple(console.split(block.text, known)) if kind == "shell" else ())


def kind_of(block: Block, known: Collection[str]) -> Kind:
    language, text = block.language, block.text
    plain = not language or language in words("plain_languages")
    shell = language in words("shell_languages")
    if language in words("other_shells") or re.match(r"\s*(\(\w+\) )?(PS[ >]|[A-Z]:\\[^>\n]*>)", text):
        return "other_shell"
    labels = [block.caption, *(scope.label for scope in block.scopes[-1:])]
    if language in words("output_languages") or any(says("caption_of_output", label) for label in labels):
        return "output"
    python = language in words("python_languages")
    if sessions.is_python(text) and (python or plain or shell) and (not python or not _has_docstring(text)):
        return "shell" if console.PROMPT.match(text) or re.match(r">>> pip3? install ", text) else "python_session"
    if console.PROMPT.match(text) or ((plain or shell) and console.has_prompts(text)):
        return "shell"
    if python or language in words("javascript_languages"):
        return _code(block, python)
    return _unlabelled(block, shell, known) if plain or shell else "data"


def is_tree(text: str) -> bool:
    """It draws a folder."""
    return bool(re.search(r"^[ │|]{0,80}[├└]─|^[-+ \t]{0,80}([|`+]--|\|-) [\w./]", text, re.MULTILINE))


def _has_docstring(text: str) -> bool:
    before = text.partition(">>>")[0]
    return bool(before.count('"""') % 2 or before.count("'''") % 2 or before.rstrip(" ").endswith("#"))


def _code(block: Block, python: bool) -> Kind:
    if re.match(r"(#.*\n)*(pip3?|npm|npx|python3?|uv|yarn) [\w-]", block.text):
        return "shell"
    if python:
        return "python"
    return "javascript_session" if block.text.startswith("> ") else "javascript"


def _unlabelled(block: Block, shell: bool, known: Collection[str]) -> Kind:
    lines = [line for line in block.text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if not lines or (is_tree(block.text) and not console.is_known(lines[0])):
        return "data"
    if REQUIREMENT.match(lines[0]):
        return "data"
    announced = says("output", last_sentence(block.lead))
    version = re.match(r"\S+,? (version )?v?\d+\.\d", lines[0])
    if console.is_known(lines[0], known) and not version and not re.match(r"\S+/$", lines[0]):
        return "shell"
    if console.opens_group(lines, known):
        return "shell"
    if guess := snippets.guess_language(block.text):
        heredoc = shell and "<<" in block.text
        return "shell" if heredoc else "python" if guess == "python" else "javascript"
    if re.match(r"(?i)\s*(select|insert|create|update) .*;", lines[0]):
        return "data"
    if shell and not announced and any(console.is_known(line) for line in lines[:50]):
        return "shell"
    if announced or version:
        return "output"
    commands = console.split(block.text, known)
    if not commands or commands[0].text.split("\n")[0].strip() != lines[0].strip():
        return "data"
    ordered = says("run_block", block.lead) and len(lines) < 4
    options = re.match(r"\s*[a-z][\w-]+ (\S+ )*--?[a-z]", lines[0])
    return "shell" if shell or ordered or options else "data"
