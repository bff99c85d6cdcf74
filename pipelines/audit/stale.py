"""Names that a page teaches, that the code once defined, and that it no longer does."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from models.audit import Evidence
from pipelines.audit import paths, words
from pipelines.audit.certainty import certain, our_package
from pipelines.audit.code import Code
from pipelines.audit.definition import MEMBERS, Definition
from pipelines.audit.docs import Docs
from pipelines.audit.history import DAY
from pipelines.audit.knowledge import listed, pattern
from pipelines.audit.mentions import Mention
from pipelines.audit.removals import Removal, Removals
from pipelines.audit.survivors import Survivors

GRACE_DAYS = 365
UNTIED_DAYS = 730
"""A bare name that stayed in the docs this long after the code lost it nearly always means something else."""
MASS_NAMES, MASS_DAYS = 10, 30
"""Had a commit really broken more names than this, the docs would not have kept them this long: it moved them."""

Fits = Callable[[Definition, str], bool]
"""Of a definition and its file."""


class Suspect(NamedTuple):
    """A mention, and which removed definition would explain it."""

    page: str
    mention: Mention
    fits: Fits
    gone: Callable[[], bool]


def stale(code: Code, docs: Docs, own: set[str], watched: set[str]) -> dict[tuple[str, str], list[Evidence]]:
    """The removed names, by their page and the state that they put it in: stale or review."""
    survivors = Survivors(code, own)
    mentions = {page: docs.mentions(page) for page in docs.live}
    # Guides build on each other's examples.
    examples = {one.name for listed in mentions.values() for one in listed if one.form == "own"}
    suspects = [one for page in docs.live for one in _suspects(page, mentions[page], own, survivors)]
    removals = Removals(code, (suspect.mention.name for suspect in suspects), watched)
    long_ago = code.snapshot.commits[0].time - UNTIED_DAYS * DAY
    found: dict[tuple[str, str], tuple[Removal, set[int]]] = {}
    folders = set(map(posixpath.dirname, code.snapshot.files("code")))
    qualified, sure = set(), set()
    for page, mention, fits, gone in suspects:
        name = mention.name
        if not (removals.ever_lost(name) and gone()):
            continue
        in_example = name in examples and name not in _vouched(mentions[page], own)
        removal = removals.find(name, partial(_meant, mention, fits, docs.words[page], in_example))
        if not removal:
            continue
        recent = removal.change.commit.time >= long_ago
        if certain(mention, removal, own, recent, folders):
            sure.add((page, name))
        elif not recent:
            continue
        found.setdefault((page, name), (removal, set()))[1].update(mention.lines)
        if mention.form in ("import", "member") and our_package(mention.context, own):
            qualified.add((page, name))
    now: Counter[str] = Counter()
    for (_, name), (_, lines) in found.items():
        now[name] += len(lines)
    moved = _moved_in_bulk(found.values(), code.snapshot.commits[0].time) - watched
    pages = defaultdict(list)
    for (page, name), (removal, lines) in found.items():
        if removal.change.commit.hash in moved:
            continue
        if code.snapshot.excluded(removal.change.path) or survivors.outlived(
            removal, removals, (page, name) in qualified
        ):
            continue
        # A name that came into the docs after it left the code means something else, and one that writers went on
        # using still works, from somewhere that we cannot see.
        time = removal.change.commit.time
        named = (page, name) in qualified or docs.times_named(name, time) or docs.times_named(name, time + 1)
        if named and now[name] <= docs.times_named(name, time + GRACE_DAYS * DAY):
            # A sentence written since the removal knew of it, and a name that the tests still use may still work.
            overlooked = (page, name) in qualified or docs.left_behind(page, name, sorted(lines), time)
            state = "stale" if (page, name) in sure and overlooked and not survivors.tested(name) else "review"
            pages[page, state].append(_evidence(name, sorted(lines), removal, removals.new_name(removal)))
    return {key: sorted(listed, key=lambda one: (one.line, one.name)) for key, listed in pages.items()}


def _moved_in_bulk(found: Iterable[tuple[Removal, set[int]]], now: int) -> set[str]:
    names = defaultdict(set)
    for (definition, change), _ in found:
        if change.commit.time < now - MASS_DAYS * DAY:
            names[change.commit.hash].add(definition.name)
    return {commit for commit, lost in names.items() if len(lost) > MASS_NAMES}


def _evidence(name: str, lines: list[int], removal: Removal, new_name: str | None) -> Evidence:
    definition, change = removal
    about = {"kind": definition.kind, "of": definition.of or None, "source": change.path, "renamed_to": new_name}
    return Evidence.model_validate({"name": name, "line": lines[0], "lines": lines, **about, **change.commit.cited()})


def _meant(mention: Mention, fits: Fits, on_page: set[str], in_example: bool, one: Definition, path: str) -> bool:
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


def _vouched(mentions: list[Mention], own: set[str]) -> set[str]:
    """The names that a page gives a heading or imports from the project, so that no example can claim them."""
    imported = {one.name for one in mentions if one.form == "import" and our_package(one.context, own)}
    return imported | {one.name for one in mentions if one.form == "title"}


def _suspects(page: str, mentions: list[Mention], own: set[str], survivors: Survivors) -> Iterator[Suspect]:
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
    examples = {one.name for one in mentions if one.form == "own"} - _vouched(mentions, own)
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
                yield Suspect(page, mention, lambda one, _: one.kind == "command", survivors.command_gone(name))
        elif not (form in ("member", "keyword", "override") and context.partition(".")[0] in foreign):
            yield from _named(page, mention, ours(context.partition(".")[0]), survivors)


def _flag(page: str, mention: Mention, survivors: Survivors) -> Suspect:
    typed = set(mention.context.split())

    def fits(one: Definition, _: str) -> bool:
        return one.kind == "flag" and (one.of in typed or not survivors.flag_alive(one.name))

    return Suspect(page, mention, fits, lambda: not survivors.flag_alive(mention.name, typed))


def _named(page: str, mention: Mention, qualified: bool, survivors: Survivors) -> Iterator[Suspect]:
    name, form, context, _ = mention
    owner = context.rpartition(".")[2]

    def explains(one: Definition, path: str) -> bool:
        return one.public and _explains(one, path, mention, qualified, survivors)

    def belongs(one: Definition, _: str) -> bool:
        kinds = ("parameter",) if form == "keyword" else ("method", "field")
        return one.public and one.of == owner and one.kind in kinds

    if form != "override" and (words.distinctive(name) or qualified or form == "call"):
        yield Suspect(page, mention, explains, lambda: not survivors.name_alive(name))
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
