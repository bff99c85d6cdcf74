"""Where a page offers several ways, the one Linux path through them."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from pipelines.pages.document import Block, Heading, Item, Scope
from pipelines.quickstart.planning.installs import install_in
from pipelines.quickstart.planning.knowledge import says, table
from pipelines.quickstart.planning.sections import bare_title

UNRANKED = 4.5
NEVER = 100


def is_other_system(label: str) -> bool:
    other = says("other_system", label) or (says("other_installer", label) and not says("linux_installer", label))
    return (other and not says("linux", label)) or (says("other_linux", label) and not says("debian", label))


def rank(label: str) -> float:
    """Lower is followed first."""
    if is_other_system(label):
        return NEVER
    if says("from_source", label):
        return NEVER - 1
    preferred = table("programs")["preferred"]
    found = [at for at, pattern in enumerate(preferred) if re.search(pattern, label, re.IGNORECASE)]
    return min(found, default=-1 if says("linux", label) else UNRANKED)


def unchosen_scopes(items: Sequence[Item]) -> dict[Scope, str]:
    groups: dict[int, dict[Scope, list[Block]]] = defaultdict(dict)
    for item in items:
        for scope in item.scopes:
            if scope.kind in ("tab", "details"):
                groups[scope.group].setdefault(scope, []).extend([item] if isinstance(item, Block) else [])
    reasons: dict[Scope, str] = {}
    for group in groups.values():
        scopes = list(group)
        if all(re.fullmatch(r"[\w./-]+\.\w+", scope.label) for scope in scopes) and _are_different_files(scopes):
            continue
        best = min(scopes, key=lambda scope: (rank(scope.label), scope.folded))
        if best.kind == "details" and best.folded and not _is_needed_fold(best, scopes):
            reasons |= {scope: f"folded away under {scope.label!r}" for scope in scopes}
        elif rank(best.label) == NEVER:
            reasons |= {scope: f"for {scope.label}" for scope in scopes}
        else:
            others = (scope for scope in scopes if scope is not best and not says("caption_of_output", scope.label))
            reasons |= {scope: f"the alternative {scope.label!r}; {best.label!r} is followed" for scope in others}
    return reasons


def _are_different_files(scopes: list[Scope]) -> bool:
    return len({scope.label.rpartition(".")[0] for scope in scopes}) == len(scopes)


def _is_needed_fold(best: Scope, group: list[Scope]) -> bool:
    choice = len(group) > 1 and rank(best.label) < UNRANKED and len(best.label.split()) < 6
    return choice or says("linux", best.label) or says("caption_of_output", best.label)


def unchosen_headings(blocks: Sequence[Block], aside: Collection[Heading]) -> dict[Heading, str]:
    """Sibling sections such as "With pip", "With Docker" and "Windows"."""
    siblings: dict[tuple[Heading, ...], dict[Heading, None]] = defaultdict(dict)
    for path in dict.fromkeys(block.headings for block in blocks):
        for depth, heading in enumerate(path):
            if heading not in aside:
                siblings[path[:depth]][heading] = None
    with_install = {
        block.headings[-1]
        for block in blocks
        if block.headings and install_in(block.text.lstrip("$ ").partition("\n")[0])
    }
    reasons: dict[Heading, str] = {}
    for above, group in siblings.items():
        installing = any(says("install_heading", heading.title) for heading in above)
        if above or len(group) > 1:
            reasons |= {
                each: f"for {each.title}"
                for each in group
                if is_other_system(each.title) and len(each.title.split()) < 7
            }
        choosing = bool(above) and says("choice_heading", above[-1].title)
        ways = [each for each in group if each not in reasons and (choosing or _names_a_way(each, installing))]
        plain = any(block.headings == above for block in blocks) if installing and ways else False
        plain |= any(says("install_heading", each.title) for each in group if each not in ways and each not in reasons)
        plain |= installing and any(
            each not in ways and each not in reasons and rank(each.title) < UNRANKED for each in group
        )
        if ways:
            best = min(ways, key=lambda heading: (rank(heading.title), heading not in with_install))
            # The rest of such a page is written in the language that it names first.
            best = ways[0] if all(says("script_language", each.title) for each in ways) else best
            last_resort = plain and rank(best.title) > UNRANKED + 3 and not says("script_language", best.title)
            dropped = [each for each in ways if each is not best or last_resort]
            reasons |= {each: f"another way to the same end ({each.title})" for each in dropped}
    return reasons


def _names_a_way(heading: Heading, installing: bool) -> bool:
    title = bare_title(heading)
    if says("option_heading", title):
        return True
    if says("numbered_heading", heading.title) or rank(title) == UNRANKED:
        return False
    worded = says("way_heading", title) and (installing or says("install_heading", title) or says("from_source", title))
    short = len(title.split()) <= 2 and installing and not says("runtime_heading", title)
    return worded or short or says("always_a_way", title)
