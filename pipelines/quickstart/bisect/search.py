"""Binary search for the point where good turns to bad, among candidates of which some cannot be judged."""

from collections.abc import Callable, Mapping
from itertools import pairwise

from models.followups import ProbeResult

Results = Mapping[int, ProbeResult]
# How many more candidates are tried once the plain search has found no good one, or runs into skipped ones.
PATIENCE = 8


def boundary(
    count: int,
    probe: Callable[[int], ProbeResult],
    known: Results,
    close_enough: Callable[[int, int], bool] = lambda good, bad: False,
) -> tuple[int, int] | None:
    """The newest good candidate and the next bad one. `known` must have the last candidate as bad."""
    results = dict(known)
    while len(results) < len(known) + count.bit_length() + PATIENCE:
        ends = _ends(results)
        if (ends and close_enough(*ends)) or (index := _next(results, ends)) is None:
            break
        results[index] = probe(index)
    return _ends(results)


def _ends(results: Results) -> tuple[int, int] | None:
    good = max((index for index, result in results.items() if result == "good"), default=None)
    if good is None:
        return None
    return good, min(index for index, result in results.items() if result == "bad" and index > good)


def _next(results: Results, ends: tuple[int, int] | None) -> int | None:
    marks = sorted(results)
    if ends:
        marks = [mark for mark in marks if ends[0] <= mark <= ends[1]]
        gaps = list(pairwise(marks))
        # What lies between two skipped candidates is likely skipped too, so the outer gaps go first.
        return _middle([gaps[0], gaps[-1]]) or _middle(gaps)
    oldest_bad = min(index for index, result in results.items() if result == "bad")
    floor = max((mark for mark in marks if mark < oldest_bad), default=-1)
    below = _middle([(floor, oldest_bad)])
    # What a page uses may be missing from the oldest releases too, so a good one can stand between two bad ones.
    return _middle(list(pairwise([-1, *marks]))) if below is None else below


def _middle(gaps: list[tuple[int, int]]) -> int | None:
    low, high = max(gaps, key=lambda gap: gap[1] - gap[0])
    return (low + high) // 2 if high - low > 1 else None
