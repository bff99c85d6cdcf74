"""Which evidence is enough to call a page stale. A removed name with less only asks for a review."""

import posixpath
import re

from pipelines.audit import paths, words
from pipelines.audit.definition import Definition
from pipelines.audit.mentions import Mention
from pipelines.audit.removals import Removal


def certain(mention: Mention, removal: Removal, own: set[str], recent: bool, folders: set[str]) -> bool:
    """`folders` are those that hold code today."""
    one, change = removal
    python = paths.language(change.path) == "python"
    entry = mention.form == "title" and one.kind != "parameter"
    if _tied(mention, one, own) or (entry and python and one.kind != "constant"):
        return True
    # A folder that goes whole has often gone to another package, where its names still work.
    if not recent or posixpath.dirname(change.path) not in folders:
        return False
    if mention.form == "title":
        return entry
    if one.kind in ("flag", "command"):
        return True
    if one.kind == "setting":
        # In Python, any lookup of a key looks like a setting, and an example may make up its own.
        return one.name.isupper() and mention.form == "prose" if python else mention.form == "code"
    return words.distinctive(one.name) and one.kind in ("class", "function", "method", "parameter")


def timeless(mention: Mention, own: set[str]) -> bool:
    """False only if no removal that is not recent can make the mention `certain`."""
    if mention.form in ("flag", "subcommand"):
        return not mention.context.startswith(" ")
    return mention.form in ("title", "keyword", "import", "member", "override") or words.prefixed(mention.name, own)


def our_package(module: str, own: set[str]) -> bool:
    """`acme.sub`, `acme/sub`, `@org/acme` and `./acme` are; `@acme/plugin` is not, unless it is built here."""
    return words.folded(re.split(r"[./]", re.sub(r"^@[^/]*/|^[./]+", "", module))[0]) in own


def _tied(mention: Mention, one: Definition, own: set[str]) -> bool:
    """Whether the page, or the name itself, says that it is the project's."""
    _, form, context, _ = mention
    if form in ("flag", "subcommand"):
        return not context.startswith(" ")  # on a command line of the project's program
    if one.kind in ("env", "setting", "constant") and words.prefixed(one.name, own):
        return True
    if form == "keyword":
        return context.rpartition(".")[2] == one.of
    if form in ("import", "member", "override"):
        return context == one.of or our_package(context, own)
    return False
