"""Names that a page teaches, that the code once defined, and that it no longer does."""

import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from math import inf

from models.audit import Evidence
from pipelines.audit.certainty import certain, our_package, timeless
from pipelines.audit.code import Code
from pipelines.audit.docs import Docs
from pipelines.audit.history import DAY
from pipelines.audit.removals import Removal, Removals
from pipelines.audit.successors import Successors
from pipelines.audit.survivors import Survivors
from pipelines.audit.suspects import Suspect, meant, suspects, vouched

GRACE_DAYS = 365
UNTIED_DAYS = 730
"""A bare name that stayed in the docs this long after the code lost it nearly always means something else."""
MASS_NAMES, MASS_DAYS = 10, 30
"""Had a commit really broken more names than this, the docs would not have kept them this long: it moved them."""


@dataclass
class Leftover:
    """A removed name on one page."""

    page: str
    name: str
    removal: Removal
    lines: set[int] = field(default_factory=set)
    certain: bool = False
    qualified: bool = False
    """The page takes it from the project's package."""


def stale(code: Code, docs: Docs, own: set[str], watched: set[str]) -> dict[tuple[str, str], list[Evidence]]:
    """The removed names, by their page and the state that they put it in: stale or review."""
    survivors = Survivors(code, own)
    suspected = [one for page in docs.live for one in suspects(page, docs.mentions(page), own, survivors)]
    removals = Removals(code, (suspect.mention.name for suspect in suspected), watched)
    successors = Successors(survivors, removals)
    leftovers = _leftovers(suspected, removals, docs, own)
    moved = _moved_in_bulk(leftovers, code.snapshot.commits[0].time) - watched
    lines_now = Counter(one.name for one in leftovers for _ in one.lines)
    pages = defaultdict(list)
    for one in leftovers:
        change, lines = one.removal.change, sorted(one.lines)
        if change.commit.hash in moved or code.snapshot.excluded(change.path):
            continue
        if successors.outlived(one.removal, one.qualified) or not _abandoned(one, docs, lines_now[one.name]):
            continue
        # A sentence written since the removal knew of it, and a name that the tests still use may still work.
        overlooked = one.qualified or docs.left_behind(one.page, one.name, lines, change.commit.time)
        state = "stale" if one.certain and overlooked and not survivors.tested(one.name) else "review"
        pages[one.page, state].append(_evidence(one.name, lines, one.removal, removals.new_name(one.removal)))
    return {key: sorted(listed, key=lambda one: (one.line, one.name)) for key, listed in pages.items()}


def _leftovers(suspected: list[Suspect], removals: Removals, docs: Docs, own: set[str]) -> list[Leftover]:
    # Guides build on each other's examples.
    examples = {one.name for page in docs.live for one in docs.mentions(page) if one.form == "own"}
    long_ago = removals.snapshot.commits[0].time - UNTIED_DAYS * DAY
    folders = set(map(posixpath.dirname, removals.snapshot.files("code")))
    found: dict[tuple[str, str], Leftover] = {}
    for page, mention, fits, gone, kind in suspected:
        name = mention.name
        since = -inf if timeless(mention, own) else long_ago
        if not (removals.losing(name, since) and gone()):
            continue
        in_example = name in examples and name not in vouched(docs.mentions(page), own)
        if not (
            removal := removals.find(name, kind, since, partial(meant, mention, fits, docs.words[page], in_example))
        ):
            continue
        recent = removal.change.commit.time >= long_ago
        if (sure := certain(mention, removal, own, recent, folders)) or recent:
            one = found.setdefault((page, name), Leftover(page, name, removal))
            one.lines.update(mention.lines)
            one.certain |= sure
            one.qualified |= mention.form in ("import", "member") and our_package(mention.context, own)
    return list(found.values())


def _abandoned(one: Leftover, docs: Docs, lines_now: int) -> bool:
    """A name that came into the docs after it left the code means something else. One that writers went on using
    still works, from somewhere that we cannot see."""
    time = one.removal.change.commit.time
    named = one.qualified or docs.times_named(one.name, time) or docs.times_named(one.name, time + 1)
    return bool(named) and lines_now <= docs.times_named(one.name, time + GRACE_DAYS * DAY)


def _moved_in_bulk(leftovers: list[Leftover], now: int) -> set[str]:
    names = defaultdict(set)
    for one in leftovers:
        if (commit := one.removal.change.commit).time < now - MASS_DAYS * DAY:
            names[commit.hash].add(one.name)
    return {commit for commit, lost in names.items() if len(lost) > MASS_NAMES}


def _evidence(name: str, lines: list[int], removal: Removal, new_name: str | None) -> Evidence:
    definition, change = removal
    about = {"kind": definition.kind, "of": definition.of or None, "source": change.path, "renamed_to": new_name}
    return Evidence.model_validate({"name": name, "line": lines[0], "lines": lines, **about, **change.commit.cited()})
