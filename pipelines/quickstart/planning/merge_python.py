"""Working a fragment of Python into a module, as a reader would in an editor."""

import ast
import re
import textwrap
from dataclasses import dataclass

from pipelines.quickstart.planning.snippets import ELISION, python_tree

GAP = "__firstrun_gap__"


@dataclass(eq=False)
class _Statement:
    node: ast.stmt
    text: str
    """With the comments and blank lines above it."""


def merge(held: str, fragment: str) -> tuple[str | None, bool]:
    """The module's new text, or None, and whether the place of the fragment is a guess."""
    marked = re.sub(r"(?m)^([ \t]+)(?:# ?)?(?:\.\.\.|…),?[ \t]*(?:#.*)?$", rf"\1{GAP},", textwrap.dedent(fragment))
    old, new = _statements(held), _statements(re.sub(r"(?m)^(\.\.\.|…)\s*$", "", marked))
    if old is None or new is None:
        return None, True
    guessed = fragment.startswith((" ", "\t"))
    # A statement of the fragment can take the place of an old one, but never of another in the fragment.
    replaceable = list(old)
    for statement in new:
        same = next((each for each in replaceable if _replaces(statement.node, each.node)), None)
        if same:
            replaceable.remove(same)
        gaps = GAP in statement.text or (
            _is_list(statement.node) and bool(re.search(r"[\[(,]\s*\.\.\.", statement.text))
        )
        if same and gaps:
            if (filled := _fill(same.node, statement.node)) is None:
                return None, True
            same.text = f"\n{filled}\n"
        elif same:
            same.node, same.text = statement.node, statement.text
            _define_first(old, same)
        else:
            statement.text = re.sub(rf"{GAP},", "" if _is_list(statement.node) else "...", statement.text)
            old.insert(_place(old, statement.node), statement)
            guessed |= gaps
    return "".join(each.text for each in old), guessed or (not held and bool(ELISION.search(fragment)))


def _statements(text: str) -> list[_Statement] | None:
    tree = python_tree(text)
    if tree is None:
        return None
    lines, start, found = text.split("\n"), 0, []
    for node in tree.body:
        end = node.end_lineno or start
        found.append(_Statement(node, "".join(f"{line}\n" for line in lines[start:end])))
        start = end
    return found


def _replaces(new: ast.stmt, old: ast.stmt) -> bool:
    if _key(new) != _key(old):
        return False
    # `app = wrap(app)` builds on the old statement.
    reads = ast.walk(new.value) if isinstance(new, ast.Assign | ast.AnnAssign) and new.value else ()
    return all(ast.unparse(part) != _key(new) for part in reads)


def _key(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            return ast.unparse(target)
        case ast.If():
            return f"if {ast.unparse(node.test)}"
    return ast.dump(node)


def _is_list(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.List | ast.Tuple)


def _is_gap(node: ast.AST) -> bool:
    return ast.unparse(node).strip("(),") in (GAP, "...")


def _fill(old: ast.stmt, new: ast.stmt) -> str | None:
    """The old statement with what the new one adds around its gaps."""
    match old, new:
        case ast.Assign(value=ast.List(elts=had) | ast.Tuple(elts=had)), ast.Assign(
            value=ast.List(elts=more) | ast.Tuple(elts=more)
        ):
            known = {ast.dump(each) for each in had}
            had += [each for each in more if not _is_gap(each) and ast.dump(each) not in known]
        case ast.ClassDef(), ast.ClassDef():
            members = {_key(each): each for each in [*old.body, *new.body] if not _is_gap(each)}
            old.body = list(members.values()) or old.body
        case _:
            return None
    return ast.unparse(old)


def _define_first(old: list[_Statement], changed: _Statement) -> None:
    """A function that was added at the end moves above the statement that now uses it."""
    used = {node.id for node in ast.walk(changed.node) if isinstance(node, ast.Name)}
    for each in old[old.index(changed) + 1 :]:
        if isinstance(each.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and each.node.name in used:
            old.remove(each)
            old.insert(old.index(changed), each)


def _place(old: list[_Statement], node: ast.stmt) -> int:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return max(
            (at + 1 for at, each in enumerate(old) if isinstance(each.node, ast.Import | ast.ImportFrom)), default=0
        )
    return next((at for at, each in enumerate(old) if _key(each.node).startswith("if __name__")), len(old))
