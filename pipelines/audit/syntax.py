"""Functions, classes and their members, read with tree-sitter."""

import importlib
import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from pipelines.audit.definition import Definition
from pipelines.audit.knowledge import DATA
from pipelines.audit.words import kebab

FUNCTIONS = {
    *("function_definition", "function_declaration", "method_definition", "method_declaration", "function_item"),
    *("arrow_function", "function_expression", "func_literal", "lambda", "generator_function_declaration"),
}
CLASSES = {
    *("class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration", "impl_item"),
    *("type_alias_declaration", "type_spec", "struct_item", "enum_item", "trait_item"),
}
NOT_FOR_USERS = re.compile(
    rb"@internal|@private|@deprecated|Deprecated:|doc\(hidden\)|hide = true|serde\(.*skip(?!_ser)|:meta private:"
)
BLANK = bytes(byte if byte == 10 else 32 for byte in range(256))


@cache
def _grammar(language: str) -> tuple[Parser, Query]:
    package = "typescript" if language == "tsx" else language
    module = importlib.import_module(f"tree_sitter_{package}")
    grammar = Language(getattr(module, f"language_{language}" if package == "typescript" else "language")())
    return Parser(grammar), Query(grammar, (DATA / f"{package}.scm").read_text())


class Parsed:
    def __init__(self, source: bytes, language: str) -> None:
        parser, query = _grammar(language)
        self.source, self.language = source, language
        self.root = parser.parse(source).root_node
        self.captured = QueryCursor(query).captures(self.root)

    def without(self, *captures: str) -> bytes:
        """The source with those parts blanked, so that every offset still holds."""
        kept = bytearray(self.source)
        for node in (node for capture in captures for node in self.captured.get(capture, ())):
            kept[node.start_byte : node.end_byte] = self.source[node.start_byte : node.end_byte].translate(BLANK)
        return bytes(kept)

    def definitions(self) -> Iterator[Definition]:
        tests = [node.byte_range for node in self.captured.get("comment", ()) if node.type == "mod_item"]
        # Most names are a function's own, and to learn that from a node's parents is slow.
        outside = self.without("body")
        for kind in ("class", "function", "constant", "field", "parameter"):
            for node in sorted(self.captured.get(kind, ()), key=lambda node: node.start_byte):
                if kind != "field" and outside[node.start_byte : node.end_byte].isspace():
                    continue
                if not any(start <= node.start_byte < end for start, end in tests):
                    yield from self._defined(node, kind)

    def _defined(self, node: Node, kind: str) -> Iterator[Definition]:
        name, line, declaration = _text(node), node.start_point[0] + 1, node.parent
        assert declaration
        scopes = list(_scopes(declaration if kind == "parameter" else declaration.parent))
        own_function = kind == "parameter" or declaration.type == "attribute"
        if any(scope.type in FUNCTIONS for scope in scopes[own_function:]) or name in ("self", "cls"):
            return
        owners = [_name(scope) for scope in scopes]
        if own_function and owners and (kind == "field" or owners[0] in ("__init__", "__new__", "constructor")):
            owners = owners[1:]
        if receiver := declaration.child_by_field_name("receiver"):
            owners = re.findall(r"(\w+)(?:\[.*\])?\)", _text(receiver))
        if owners:
            kind = {"function": "method", "constant": "field"}.get(kind, kind)
        public = not any(word.startswith(("_", "#")) for word in (name, *owners)) and self._public(name, declaration)
        public = public and not (self.language == "go" and owners and not owners[0][:1].isupper())
        shown = public and not NOT_FOR_USERS.search(_preamble(declaration))
        of = owners[0] if owners else ""
        if self.language == "rust" and kind == "field" and scopes:
            yield from _derived(Definition(name, kind, of, line, True, shown), declaration, scopes[0])
        yield Definition(name, kind, of, line, public, shown, _bases(declaration) if kind == "class" else "")

    def _public(self, name: str, declaration: Node) -> bool:
        if self.language == "go":
            return name[:1].isupper()
        start = (
            self.source[self.source.rfind(b"\n", 0, declaration.start_byte) + 1 :][:200]
            if self.language != "python"
            else b""
        )
        if self.language == "rust":
            in_trait = any(scope.type == "trait_item" for scope in _scopes(declaration.parent))
            return (
                in_trait
                or declaration.type in ("enum_variant", "macro_definition")
                or start.lstrip().startswith(b"pub ")
            )
        if self.language == "python" or start.lstrip().startswith((b"private ", b"protected ")):
            return self.language == "python"
        # What a module does not export is its own, but CommonJS exports by assignment, far from the definition.
        if declaration.type == "variable_declarator":
            return start.lstrip().startswith((b"export", b"declare"))
        return start.startswith((b" ", b"\t", b"export", b"declare")) or b"exports" in self.source

    def statement_at(self, offset: int) -> int:
        """Where the top-level statement around `offset` starts."""
        node = self.root.first_child_for_byte(offset)
        return node.start_byte if node else 0


def _derived(field: Definition, declaration: Node, scope: Node) -> Iterator[Definition]:
    """The subcommands and settings that Rust's derive macros make of variants and fields."""
    derives, own = _preamble(scope), _preamble(declaration)
    renamed = re.search(rb'\b(?:re)?name = "([\w-]+)"', own)
    field = field._replace(shown=not NOT_FOR_USERS.search(own))
    if declaration.type == "enum_variant" and re.search(rb"derive\([^)]*\b(?:Subcommand|Parser|StructOpt)\b", derives):
        yield field._replace(name=renamed[1].decode() if renamed else kebab(field.name), kind="command", of="")
    elif scope.type == "struct_item" and b"Deserialize" in derives and b"flatten" not in own:
        name = kebab(field.name) if b"kebab-case" in derives else field.name
        if b"camelCase" in derives:
            name = re.sub(r"_(\w)", lambda letter: letter[1].upper(), name)
        yield field._replace(name=renamed[1].decode() if renamed else name, kind="setting")


def _scopes(node: Node | None) -> Iterator[Node]:
    while node:
        if node.type in FUNCTIONS or node.type in CLASSES:
            yield node
        node = node.parent


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _name(scope: Node) -> str:
    return _text(scope.child_by_field_name("name") or scope.child_by_field_name("type")).partition("<")[0]


def _bases(declaration: Node) -> str:
    listed = [
        child
        for child in declaration.children
        if child.type in ("argument_list", "class_heritage", "extends_type_clause")
    ]
    return " ".join(re.findall(r"\b_?[A-Z]\w+|(?<=\.)\w+", " ".join(map(_text, listed))))


def _preamble(declaration: Node) -> bytes:
    """The comments, attributes and decorators just above."""
    node = declaration
    while node.parent and node.parent.type in ("export_statement", "lexical_declaration", "type_declaration"):
        node = node.parent
    parts, before = [], node.prev_named_sibling
    while before and before.type.endswith(("comment", "attribute_item", "decorator")):
        parts.append(before.text or b"")
        before = before.prev_named_sibling
    return b"\n".join(parts)
