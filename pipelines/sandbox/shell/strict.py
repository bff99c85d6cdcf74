"""Make every command of a step count, without `set -e` or `pipefail`.

Those options would also change what the page sources and defines. So each command that must succeed is wrapped with
a call to `__fr_check` (see `terminal.sh`), and conditions, functions and background jobs are left as they are.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from pipelines.pages.shell_syntax import parse

Insertion = tuple[int, str]

QUESTION = re.compile(r"(?:\[|test\b|command -v|which\b|type\b|hash\b|[ef]?grep\b|pgrep\b|diff\b|cmp\b|!|\(\()")
SEARCH = re.compile(r"(?:[ef]?grep|rg|diff)\b")
CLOSER = re.compile(r"(?:head|less|more)\b|[ef]?grep\b.* -\w*[qm]|sed\b.*\dq|awk\b.*\bexit")
READS_STATUS = re.compile(r"\$\?|PIPESTATUS")
BLOCKS = {"program", "do_group", "compound_statement", "else_clause"}
BRANCHES = {"if_statement", "elif_clause", "case_item"}
HOLDERS = {"for_statement", "c_style_for_statement", "while_statement", "case_statement"}


def rewrite(text: str) -> str:
    root, source = parse(text), text.encode()
    if root.has_error:
        return f"{text}\n{_check('', last=True)}\n"
    # Of two insertions at one place, the one made first stands first.
    for at, words in sorted(_insertions(root), key=lambda insertion: insertion[0])[::-1]:
        source = source[:at] + words.encode() + source[at:]
    return source.decode() + "\n"


def is_single(text: str) -> bool:
    """Whether the step is one command, so that it has done nothing else by the time that it fails."""
    return rewrite(text).count("__fr_check") <= 1


def leaves_a_job(text: str) -> bool:
    return "&" in text and any(child.type == "&" for child in parse(text).children)


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _check(kinds: str, *, last: bool) -> str:
    # The braces keep the check out of the output of `set -x`.
    return (
        f'{{ __fr_check {"last" if last else "more"} "{kinds}" $? "${{PIPESTATUS[@]}}" "$_" || return; }} 2>/dev/null'
    )


def _insertions(node: Node) -> Iterator[Insertion]:
    if node.type in ("comment", "function_definition") or _text(node).startswith("(("):
        return
    if node.type in BLOCKS | BRANCHES | HOLDERS:
        for statement in _statements(node):
            yield from _insertions(statement)
    elif node.type == "list":
        left, operator, *_, right = node.children
        if operator.type == "&&" and not QUESTION.match(_text(left)):
            yield from _insertions(left)
        yield from _insertions(right)
    elif _redirects_a_group(node):
        yield from _insertions(node.children[0])
    else:
        yield node.start_byte, "{ "
        yield from _inside(node)
        yield node.end_byte, f"\n{_check(_writers(node), last=_ends_the_step(node))}; }}"


def _ends_the_step(node: Node) -> bool:
    return node.next_sibling is None and (node.parent is None or _ends_the_step(node.parent))


def _statements(node: Node) -> Iterator[Node]:
    """The children whose failure is the step's: no condition, no job, and none whose `$?` the page reads next."""
    children = node.children
    if node.type in BRANCHES:
        children = children[next(i for i, child in enumerate(children) if child.type in ("then", ")")) :]
    elif node.type in HOLDERS:
        children = [child for child in children if child.type in ("do_group", "compound_statement", "case_item")]
    for child in children:
        in_background = child.next_sibling is not None and child.next_sibling.type == "&"
        inspected = child.next_named_sibling is not None and READS_STATUS.search(_text(child.next_named_sibling))
        if child.is_named and not in_background and not inspected:
            yield child


def _redirects_a_group(node: Node) -> bool:
    if node.type != "redirected_statement" or any(child.type == "heredoc_redirect" for child in node.children):
        return False
    return node.children[0].type in BLOCKS | BRANCHES | HOLDERS | {"list"}


def _inside(node: Node) -> Iterator[Insertion]:
    if node.type == "subshell":
        for statement in _statements(node):
            yield from _insertions(statement)
        yield node.end_byte - 1, "\n:"
    elif node.type in ("command", "declaration_command", "variable_assignment") and not QUESTION.match(_text(node)):
        yield from _substitutions(node)


def _substitutions(node: Node) -> Iterator[Insertion]:
    for child in node.named_children:
        if child.type != "command_substitution":
            yield from _substitutions(child)
            continue
        if [inner.type for inner in child.children] not in (["$(", "command", ")"], ["$(", "pipeline", ")"]):
            continue
        inner = child.children[1]
        # A command whose complaints are thrown away is allowed to fail.
        if not QUESTION.match(_text(_piped(inner)[-1])) and "/dev/null" not in _text(inner):
            yield child.end_byte - 1, f'; __fr_inner "{_writers(inner)}" $? "${{PIPESTATUS[@]}}"'


def _writers(node: Node) -> str:
    """A letter for each command of a pipe but the last, as `__fr_check` reads them."""
    if _text(node).startswith("!"):
        return ""
    commands = [_text(command) for command in _piped(node)]
    return "".join(
        "g" if SEARCH.match(command) else "h" if any(map(CLOSER.match, commands[index + 1 :])) else "-"
        for index, command in enumerate(commands[:-1])
    )


def _piped(node: Node) -> list[Node]:
    if node.type == "pipeline":
        return [command for child in node.named_children if child.type != "comment" for command in _piped(child)]
    if node.type == "redirected_statement":
        # After a heredoc's opening, the grammar puts the rest of the pipe inside the redirection.
        rest = [inner for child in node.children[1:] for inner in child.children if inner.type == "pipeline"]
        return [command for part in (node.children[0], *rest) for command in _piped(part)]
    return _piped(node.children[-1]) if node.type == "list" else [node]
