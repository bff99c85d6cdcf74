"""Names that a page teaches, that the code once defined, and that it no longer does."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from models.audit import Evidence
from pipelines.audit import words
from pipelines.audit.code import Code
from pipelines.audit.definition import Definition
from pipelines.audit.docs import Docs
from pipelines.audit.knowledge import listed, pattern
from pipelines.audit.mentions import Mention
from pipelines.audit.removals import Removal, Removals
from pipelines.audit.survivors import Survivors


class Suspect(NamedTuple):
    """A mention, and which removed definition would explain it."""

    page: str
    mention: Mention
    name: str
    """As the code spells it."""
    fits: Callable[[Definition], bool]
    gone: Callable[[], bool]


def stale(code: Code, docs: Docs, own: set[str], watched: set[str]) -> dict[str, list[Evidence]]:
    """The findings of each page that has any."""
    survivors = Survivors(code, own)
    suspects = [one for page in docs.live for one in _suspects(page, docs.mentions(page), own, survivors)]
    removals = Removals(code, (suspect.name for suspect in suspects), watched)
    found: dict[tuple[str, str], tuple[Removal, set[int]]] = {}
    for page, mention, name, fits, gone in suspects:
        if not (removals.ever_lost(name) and gone() and (removal := removals.find(name, fits))):
            continue
        commit = removal.change.commit
        if code.snapshot.excluded(removal.change.path) or survivors.outlived(removal, removals):
            continue
        if docs.named_before(mention.name, page, commit.time):
            found.setdefault((page, mention.name), (removal, set()))[1].update(mention.lines)
    pages = defaultdict(list)
    for (page, name), (removal, lines) in found.items():
        pages[page].append(_evidence(name, sorted(lines), removal, removals.new_name(removal)))
    return {page: sorted(listed, key=lambda one: (one.line, one.name)) for page, listed in pages.items()}


def _evidence(name: str, lines: list[int], removal: Removal, new_name: str | None) -> Evidence:
    definition, change = removal
    about = {"kind": definition.kind, "of": definition.of or None, "source": change.path, "renamed_to": new_name}
    return Evidence.model_validate({"name": name, "line": lines[0], "lines": lines, **about, **change.commit.cited()})


def _suspects(page: str, mentions: list[Mention], own: set[str], survivors: Survivors) -> Iterator[Suspect]:
    def ours(text: str) -> bool:
        return any(words.folded(word) in own for word in re.split(r"[ ./@]", text))

    titled = {one.name for one in mentions if one.form == "title"}
    foreign = {one.name for one in mentions if one.form == "import" and not ours(one.context)}
    elsewhere = {one.name for one in mentions if one.form == "flag" and one.context[0] != " " and not ours(one.context)}
    # A page that says a name is gone knows it, and one whose example defines a name means its own.
    excused = foreign | {one.name for one in mentions if one.form in ("past", "own")} - titled
    for mention in mentions:
        name, form, context, _ = mention
        if name in excused or form in ("past", "own"):
            continue
        if form == "flag":
            typed = context.split()
            tools = listed("prose", "tools").intersection(typed)
            if ours(context) if context[0] != " " else name not in elsewhere and all(map(ours, tools)):
                yield _flag(page, mention, survivors)
        elif form == "subcommand":
            if ours(context.partition(" ")[0]):
                yield Suspect(page, mention, name, lambda one: one.kind == "command", survivors.command_gone(name))
        elif not (form in ("member", "keyword") and context.partition(".")[0] in foreign):
            yield from _named(page, mention, ours(context.partition(".")[0]), survivors)


def _flag(page: str, mention: Mention, survivors: Survivors) -> Suspect:
    typed = set(mention.context.split())

    def fits(one: Definition) -> bool:
        return one.kind == "flag" and (one.of in typed or not survivors.flag_alive(one.name))

    return Suspect(page, mention, mention.name, fits, lambda: not survivors.flag_alive(mention.name, typed))


def _named(page: str, mention: Mention, qualified: bool, survivors: Survivors) -> Iterator[Suspect]:
    name, form, context, _ = mention
    owner = context.rpartition(".")[2]

    def fits(one: Definition) -> bool:
        if not one.public or one.kind in ("flag", "command", "export"):
            return False
        if one.kind == "env":
            return survivors.own_variable(name) or not pattern("prose", "foreign_env").search(name)
        if one.kind == "parameter":
            return form in ("prose", "title") or (form == "keyword" and survivors.takes_arguments(owner, one))
        return form != "keyword" or (one.kind in ("field", "setting") and one.of == owner)

    if words.distinctive(name):
        yield Suspect(page, mention, name, fits, lambda: not survivors.name_alive(name))
    elif qualified and name[0].isupper():
        yield Suspect(page, mention, name, lambda one: one.kind == "class", lambda: not survivors.name_alive(name))
    if owner and form in ("member", "keyword") and (form == "keyword" or owner[0].isupper()):
        kinds = ("parameter",) if form == "keyword" else ("method", "field")

        def belongs(one: Definition) -> bool:
            return one.public and one.of == owner and one.kind in kinds

        yield Suspect(page, mention, name, belongs, lambda: survivors.member_gone(owner, name, form))
