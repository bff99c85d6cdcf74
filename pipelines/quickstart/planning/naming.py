"""The file that a block belongs in."""

import posixpath
import re
from dataclasses import dataclass

from pipelines.pages.document import Block
from pipelines.quickstart.planning.knowledge import cue, named_by, says, sentences, table, words

PATH = re.compile(
    r"(?<![\w/:.@*<>{}$\\-])((?:~/|\.{0,2}/)?(?:[\w.@\[\]+-]{1,60}/){0,12}"
    r"\.?[\w\[][\w.\[\]+-]{0,80})(?![\w/(*<>{}\\-])"
)
FIRST_LINE = re.compile(
    r"(?i)\s*(?:#|//|--|;|/\*|<!--|\{#)[\s-]*(?:(?:contents? of|file(?: ?name)?|in(?:side)?"
    r"|save (?:this |it )?(?:as|in|to)|path|title):?\s+)?"
    r"(?:the |a |your )?(?:file )?[`'\"]?(\S+?)[`'\"]?(?: file)?:?\s*(?:\*/|-->|#\}|\(.*\)|(?:,| -) .*)?\s*$"
)
MODULE = re.compile(
    r"(?:--app[ =]|\s-A |FLASK_APP=)(\w+)(?![\w./])"
    r"|\s([a-zA-Z_]\w*)(?::(?i:\w*app|api|application|server)\b|\.app$)"
)
FARTHEST = 500
"""Characters of prose between a file's name and its block."""


@dataclass(frozen=True)
class Name:
    path: str
    source: str
    said: str = ""
    """The words that tell what to do with the file."""
    whole: bool = False
    """The block is all that the file holds."""


def is_file(word: str) -> bool:
    name = posixpath.basename(word)
    if name.lower() in words("not_files") or not PATH.fullmatch(word):
        return False
    suffix = name[1:].rpartition(".")[2] if "." in name[1:] else ""
    return (
        name in words("bare_files") or suffix in words("suffixes") or bool(re.match(r"\.(env\b|\w+(rc|ignore)$)", name))
    )


def files_in(text: str) -> list[str]:
    return [word for match in PATH.finditer(text) if is_file(word := match[1].rstrip("."))]


def fits(path: str, language: str) -> bool:
    suffix = posixpath.basename(path).rpartition(".")[2]
    suffixes = table("programs")["suffixes_of"].get(language)
    if language in ("diff", "patch"):
        return True
    if suffixes:
        return suffix in suffixes.split() or (
            suffix not in words("suffixes") and language not in ("python", "javascript", "shell")
        )
    if language in words("suffixes") and suffix in words("suffixes"):
        return suffix == language or {suffix, language} <= {"cfg", "conf", "ini", "env"}
    return suffix not in ("py", "js", "ts") or language in ("", suffix, *words("plain_languages"))


def name_of(block: Block, language: str) -> Name | None:
    said = " ".join(block.before[-2:])
    labels = [
        block.caption,
        *(scope.label for scope in block.scopes[-1:] if scope.kind == "tab" or is_file(scope.label)),
    ]
    for label in labels:
        if named := [path for path in files_in(label) if fits(path, language) or label == path]:
            return Name(named[0], "its caption", said)
    for line in block.text.split("\n", 2)[: 1 + block.text.startswith("#!")]:
        comment = FIRST_LINE.match(line[:200])
        # A format with no highlighter of its own borrows that of INI.
        if comment and is_file(comment[1]) and (fits(comment[1], language) or language == "ini"):
            return Name(comment[1], "its first line", said)
    return _in_prose(block, language) or _in_heading(block, language)


def _in_prose(block: Block, language: str) -> Name | None:
    for distance, paragraph in enumerate(reversed(block.before[-3:])):
        parts = sentences(paragraph)
        for at in reversed(range(len(parts))):
            sentence, named = parts[at], _targets(parts[at], language)
            imported = re.findall(r"(?m)^(?:import|from) (\w+)", block.text) if named else []
            named = [path for path in named if path.removesuffix(".py") not in imported]
            moves_on = says("refers_back", sentence) or says("another_file", " ".join(parts[at + 1 :]))
            if not named or (says("save_previous", sentence) and moves_on):
                continue
            said = " ".join([*parts[at:], *block.before[len(block.before) - distance :]])
            label = not distance and len(sentence.split()) <= 4 and at == len(parts) - 1
            near = not distance and says("write_file", " ".join(parts[at:]))
            if label or near or (says("imperative", sentence) and len(said) < FARTHEST):
                return Name(_in_folder(_likeliest(named, sentence), paragraph), "the prose", said)
    for sentence in sentences(block.after)[:2]:
        named = _targets(sentence, language)
        if named and says("save_previous", sentence) and not sentence.endswith(":"):
            return Name(named[0], "the prose after it", sentence)
    return None


def _targets(sentence: str, language: str) -> list[str]:
    """The files in a sentence that the block could go in: not one that a command runs or the code refers to."""
    sentence = re.sub(r"\([^()]*\)", lambda remark: "" if remark[0].count(" ") > 2 else remark[0], sentence)
    sentence = re.sub(
        r"`[^`]*`", lambda span: "" if re.search(r"\.\w", span[0].partition(" ")[2]) else span[0], sentence
    )
    sentence = cue("only_referred_to").sub("", sentence)
    called = named_by("file_called", sentence)
    return [path for path in [*called, *files_in(sentence)] if fits(path, language)]


def _likeliest(named: list[str], sentence: str) -> str:
    return next((path for path in named_by("likeliest_file", sentence)[:1] if path in named), named[0])


def _in_folder(path: str, paragraph: str) -> str:
    folders = named_by("folder", paragraph)
    return f"{folders[0]}/{path}" if folders and "/" not in path else path


def _in_heading(block: Block, language: str) -> Name | None:
    title = block.headings[-1].title if block.headings else ""
    named = [path for path in files_in(title) if fits(path, language)]
    if named and len(block.headings) > 1 and (len(title.split()) <= 2 or says("imperative", title)):
        return Name(named[0], "its heading", f"{title}. {block.lead}")
    return None


def scripts_run_by(command: str) -> list[str]:
    """The source files that a command names, outright or as a module."""
    named = [
        path.removeprefix("./") for path in files_in(command) if path.endswith((".py", ".js", ".mjs", ".cjs", ".ts"))
    ]
    modules = MODULE.findall(command)
    return named + [f"{first or second}.py" for first, second in modules]
