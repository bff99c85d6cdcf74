"""Which of a page's mentions could mean a definition of the project's, and which definition would fit each."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipelines.audit import paths, words
from pipelines.audit.certainty import our_package
from pipelines.audit.definition import MEMBERS, Definition
from pipelines.audit.knowledge import listed, pattern
from pipelines.audit.mentions import Mention
from pipelines.audit.survivors import Survivors

Fits = Callable[[Definition, str], bool]
"""Of a definition and its file."""


class Suspect(NamedTuple):
    """A mention, and which removed definition would explain it."""

    page: str
    mention: Mention
    fits: Fits
    gone: Callable[[], bool]
    kind: str = ""
    """The only kind of definition that can fit, where that is known."""


def suspects(page: str, mentions: list[Mention], own: set[str], survivors: Survivors) -> Iterator[Suspect]:
    def ours(text: str) -> bool:
        return any(words.folded(word) in own for word in re.split(r"[ ./@]", text))

    def runs_ours(line: str) -> bool:
        """`npx acme build` does, and `pip install acme` does not."""
        return ours(next((word for word in line.split() if ours(word) or word not in listed("prose", "launchers")), ""))

    foreign = {one.name for one in mentions if one.form == "import" and not our_package(one.context, own)}
    foreign |= {one.name for one in mentions if one.form == "own" and one.context in foreign}
    typed_flags = (one for one in mentions if one.form == "flag" and one.context[0] != " ")
    elsewhere = {one.name for one in typed_flags if not runs_ours(one.context)}
    # A page that says a name is gone knows it, and one whose example defines a name means its own.
    examples = {one.name for one in mentions if one.form == "own"} - vouched(mentions, own)
    excused = foreign | {one.name for one in mentions if one.form == "gone"}
    for mention in mentions:
        name, form, context, _ = mention
        if name in excused or form == "own" or (name in examples and form != "override"):
            continue
        if form in ("flag", "subcommand") and name.lstrip("-") in listed("prose", "built_in"):
            continue
        if form == "flag":
            typed = context.split()
            tools = listed("prose", "tools").intersection(typed)
            if runs_ours(context) if context[0] != " " else name not in elsewhere and all(map(ours, tools)):
                yield _flag(page, mention, survivors)
        elif form == "subcommand":
            if ours(context.partition(" ")[0]):
                yield Suspect(page, mention, lambda *_: True, survivors.command_gone(name), "command")
        elif not (form in ("member", "keyword", "override") and context.partition(".")[0] in foreign):
            yield from _named(page, mention, ours(context.partition(".")[0]), survivors)


def meant(mention: Mention, fits: Fits, on_page: set[str], in_example: bool, one: Definition, path: str) -> bool:
    """Whether the page means that definition, and not a name of the reader's own."""
    if not fits(one, path):
        return False
    if in_example and mention.form in ("prose", "title") and one.kind in ("function", "parameter"):
        return False
    if one.kind not in MEMBERS or not one.of or mention.form in ("keyword", "import"):
        return True
    if mention.form == "code" and paths.language(path) != "python":
        return True  # a key of an options object, whose type no page names
    if one.kind == "parameter":
        return one.of in on_page
    configures = one.kind == "field" and bool(pattern("prose", "configures").search(one.of))
    if one.kind == "field" and mention.form == "prose" and mention.name.islower() and not configures:
        return False  # a word in a sentence is seldom an object's attribute
    # `response.close` is tied to `Response`, but `user.isActive` to no `Transaction`.
    qualifier, owner = words.folded(mention.context.rpartition(".")[2]), words.folded(one.of)
    alike = bool(qualifier) and (qualifier in owner or owner in qualifier)
    named = one.of in on_page or owner in on_page
    return named or alike or configures


def vouched(mentions: list[Mention], own: set[str]) -> set[str]:
    """The names that a page gives a heading or imports from the project, so that no example can claim them."""
    imported = {one.name for one in mentions if one.form == "import" and our_package(one.context, own)}
    return imported | {one.name for one in mentions if one.form == "title"}


def _flag(page: str, mention: Mention, survivors: Survivors) -> Suspect:
    typed = set(mention.context.split())

    def fits(one: Definition, _: str) -> bool:
        return one.of in typed or not survivors.flag_alive(one.name)

    return Suspect(page, mention, fits, lambda: not survivors.flag_alive(mention.name, typed), "flag")


def _named(page: str, mention: Mention, qualified: bool, survivors: Survivors) -> Iterator[Suspect]:
    name, form, context, _ = mention
    owner = context.rpartition(".")[2]

    def explains(one: Definition, path: str) -> bool:
        return one.public and _explains(one, path, mention, qualified, survivors)

    def belongs(one: Definition, _: str) -> bool:
        kinds = ("parameter",) if form == "keyword" else ("method", "field")
        return one.public and one.of == owner and one.kind in kinds

    if form != "override" and (words.distinctive(name) or qualified or form == "call"):
        yield Suspect(page, mention, explains, lambda: not survivors.name_alive(name), "setting" if "-" in name else "")
    if owner and (form == "keyword" or (form in ("member", "override") and owner[0].isupper())):
        yield Suspect(page, mention, belongs, lambda: survivors.member_gone(owner, name, form))


def _explains(one: Definition, path: str, mention: Mention, qualified: bool, survivors: Survivors) -> bool:
    """Whether the page uses the name as that kind of thing is used."""
    name, form, context, _ = mention
    owner, described = context.rpartition(".")[2], form in ("prose", "title")
    if form == "keyword":
        return one.kind in ("parameter", "field") and bool(one.of) and survivors.takes_arguments(owner, one)
    if not words.distinctive(name):
        return one.kind in (("function", "method") if form == "call" else ("function", "class", "setting"))
    if one.kind == "env":
        return survivors.own_variable(name) or form == "title"  # another tool's goes on working without us
    if one.kind == "function":
        return (
            described or qualified or owner in (paths.stem(path), *path.split("/")) or paths.is_a("entry_point", path)
        )
    if form == "key":
        return one.kind in ("field", "parameter") and bool(one.of) and paths.language(path) == "python"
    if one.kind == "method" or (one.kind == "field" and paths.language(path) == "python"):
        return described or form == "member" or name.isupper()
    if one.kind == "class" and form == "member":
        return qualified or context.partition(".")[0] in (paths.stem(path), *path.split("/"), one.of)
    if one.kind == "constant":
        return described or qualified or name[0].isupper()
    return one.kind in ("class", "field", "setting") or (one.kind == "parameter" and described)
