"""Bash as a syntax tree, and the simple commands in it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import tree_sitter
import tree_sitter_bash

# The grammar's scanner keeps heredoc state in a fixed buffer, and very long text is data, not a command line.
LONGEST_COMMAND = 20_000
WRAPPERS = frozenset({"sudo", "env", "time", "nohup", "command"})


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_bash.language())


def parse(text: str) -> tree_sitter.Node:
    return tree_sitter.Parser(_language()).parse(text.encode(errors="replace")).root_node


def walk(root: tree_sitter.Node) -> Iterator[tree_sitter.Node]:
    """Every named node, in the order of the text."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(node.named_children))


@lru_cache(maxsize=4096)
def commands(text: str) -> tuple[tuple[str, ...], ...]:
    """The words of each simple command, without quotes, redirections, variables in front or `sudo`."""
    found = (_words(node) for node in walk(parse(text[:LONGEST_COMMAND])) if node.type == "command")
    return tuple(words for words in found if words)


def _words(command: tree_sitter.Node) -> tuple[str, ...]:
    nodes = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    words = [_unquoted((node.text or b"").decode(errors="replace")) for node in nodes]
    while len(words) > 1 and words[0] in WRAPPERS:
        del words[0]
        while len(words) > 1 and re.match(r"-|\w+=", words[0]):
            del words[0]
    return tuple(word for word in words if word)


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" else word
