"""What a piece of Python or JavaScript defines, and what it takes from elsewhere."""

import ast
import builtins
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from pipelines.quickstart.planning.knowledge import words

LANGUAGES = ("python", "javascript")
BUILT_IN = frozenset(dir(builtins)) | {"__file__", "display", "get_ipython", "_", "exit", "quit", "help"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SET_UP = (ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
LONGEST = 100_000
ELISION = re.compile(
    r"^[ \t]{0,80}(#|//)? {0,4}(\.\.\.|…),?(\s.*)?$|^[ \t]{0,80}(#|//).*\b(rest of|existing|as before|snip)\b",
    re.MULTILINE,
)
JS_TEXT = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`""")


@dataclass(frozen=True)
class Snippet:
    parses: bool = True
    defines: frozenset[str] = frozenset()
    """Names that later code can use."""
    free: frozenset[str] = frozenset()
    """Names that it uses and does not define."""
    free_now: frozenset[str] = frozenset()
    """Those of them that it uses outside any function."""
    imports: tuple[str, ...] = ()
    star: bool = False
    awaits: bool = False
    inert: bool = False
    """It only shows values, types or signatures."""
    elided: bool = False
    only_defines: bool = False
    """It has functions or classes, and nothing that calls them."""
    dotted: frozenset[str] = frozenset()
    """Names whose attributes it reads."""


def python_tree(text: str) -> ast.Module | None:
    if len(text) > LONGEST:
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


@lru_cache(maxsize=4096)
def read(text: str, language: str) -> Snippet:
    return _python(text) if language == "python" else _javascript(text)


def _python(text: str) -> Snippet:
    tree = python_tree(text) or python_tree(_mended(text))
    if tree is None:
        imports = re.findall(r"^(?:from|import) (\w+)", text, re.MULTILINE)
        return Snippet(parses=False, imports=tuple(imports), elided=bool(re.search(r"\.\.\.|…|<[\w -]+>", text)))
    nodes = list(_nodes(tree))
    top = [node for node, at_top in nodes if at_top]
    bound = {name for node, _ in nodes for name in _bound(node)} | BUILT_IN
    definitions = [isinstance(node, (*FUNCTIONS, ast.ClassDef)) for node in tree.body if not isinstance(node, SET_UP)]
    return Snippet(
        defines=frozenset(name for node in top if not isinstance(node, ast.arg) for name in _bound(node)),
        free=_loaded(node for node, _ in nodes) - bound,
        free_now=_loaded(top) - bound,
        imports=tuple(name for node, _ in nodes for name in _modules(node)),
        star="*" in bound,
        awaits=any(isinstance(node, ast.Await | ast.AsyncWith | ast.AsyncFor) for node in top),
        inert=all(map(_is_inert, tree.body)),
        elided=any(map(_elides, top)),
        only_defines=bool(definitions) and all(definitions),
        dotted=_loaded(node.value for node, _ in nodes if isinstance(node, ast.Attribute)),
    )


def _nodes(tree: ast.Module) -> Iterator[tuple[ast.AST, bool]]:
    """Each node, and whether it stands outside every function's body."""
    waiting: list[tuple[ast.AST, bool]] = [(tree, True)]
    while waiting:
        node, top = waiting.pop()
        yield node, top
        body = set(node.body) if isinstance(node, FUNCTIONS) else ()
        waiting += reversed([(child, top and child not in body) for child in ast.iter_child_nodes(node)])


def _loaded(nodes: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))


def _mended(text: str) -> str:
    """Curly quotes, Python 2's print and IPython's magics as code that parses, so that its names can be read."""
    text = re.sub(
        r"(?m)^([ \t]*)print +([^#\n]*).*", r"\1print(\2)", text.translate(str.maketrans("“”‘’\xa0–", "\"\"'' -"))
    )
    return re.sub(r"(?m)^([ \t]*)[%!].*", r"\1print()", text)


def _modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return ["." if node.level else (node.module or "").partition(".")[0]]
    return [alias.name.partition(".")[0] for alias in node.names] if isinstance(node, ast.Import) else []


def _bound(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
    named = getattr(node, "name", None)
    return [named] if isinstance(named, str) else []


def _elides(node: ast.AST) -> bool:
    match node:
        case ast.Call():
            parts = [*node.args, *(keyword.value for keyword in node.keywords)]
            # `Field(...)` is real code: it marks a value as required.
            if re.search(
                r"(Field|Query|Path|Body|Option|Argument|Form|File|Header)$",
                getattr(node.func, "id", "") or getattr(node.func, "attr", ""),
            ):
                return False
        case ast.List() | ast.Set():
            parts = node.elts
        case ast.Assign():
            parts = [node.value]
        case _:
            return isinstance(node, ast.Return | ast.Yield)
    return any(isinstance(part, ast.Constant) and part.value is ... for part in parts)


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant | ast.Dict | ast.List | ast.Tuple | ast.Set)
    return isinstance(node, ast.Raise) or (isinstance(node, ast.AnnAssign) and node.value is None)


def _javascript(text: str) -> Snippet:
    text = text[:LONGEST]
    imports = re.findall(r"""(?:\bfrom|\brequire\(|^import)\s*["']([^"'\n]+)["']""", text, re.MULTILINE)
    bare = JS_TEXT.sub("''", text)
    declared = re.findall(
        r"\b(?:const|let|var|import)\s+([^=;'(]{1,300})|\b(?:function\*?|class)\s+(\w+)|\(([^()]{0,200})\)\s*(?:=>|\{)|(\w{1,60})\s*=>",
        bare,
    )
    defines = {name for groups in declared for name in re.findall(r"[\w$]+", " ".join(groups))}
    defines |= set(re.findall(r"(?m)^[ \t]{0,80}(?:async |static )*(\w+)\([^()]*\)\s*\{", bare))
    used = set(re.findall(r"(?<![\w$./\\])([A-Za-z_$][\w$]*)(?=[.(),])", bare))
    free = frozenset(used - defines - words("javascript_globals"))
    foreign = re.search(r"(^|[(=]|return)\s*<[A-Za-z>]|^[ \t]{0,80}(export |module\.exports\b)", bare, re.MULTILINE)
    inert = bool(foreign or re.match(r"""\s*([\[{]|[\w']+:)""", re.sub(r"(?m)^''$", "", bare).replace("''", "text")))
    elided = bool(re.search(r"\.\.\.\s*([,)}\]]|$)|…", bare, re.MULTILINE))
    return Snippet(True, frozenset(defines), free, free, tuple(imports), inert=inert, elided=elided)


def guess_language(text: str) -> str:
    """`python` or `javascript` for a block with no label that plainly is one, else nothing."""
    if re.search(
        r"""^[ \t]{0,80}((const|let|var) [\w{\[].* = |import .* from ["']|console\.log\()""", text, re.MULTILINE
    ):
        return "javascript"
    if re.search(
        r"^(from [\w.]+ import |import [\w.]+(, *[\w.]+)*( as \w+)?$|(async )?def \w+\(|class \w+.*:$)",
        text,
        re.MULTILINE,
    ):
        return "python"
    tree = python_tree(textwrap.dedent(text))
    acts = tree and re.search(
        r"^[ \t]{0,80}([\w.\[\]'\", ]{1,200} = \S|[a-z_][\w.]*\(|with .*:$|for .*:$)", text, re.MULTILINE
    )
    return "python" if acts and not re.search(r"^\[[\w.:-]+\]$", text, re.MULTILINE) else ""
