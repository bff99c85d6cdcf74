"""Set the output that a page shows beside what happened. A wrong value is a fault; other differences are notes."""

import ast
import json
import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from pipelines.quickstart.tables import cue
from pipelines.sandbox.shell.capture import LEFT_OUT

# What differs between two honest runs. Order matters: a date would otherwise pass for a version.
CHANGING = re.compile(
    r"""\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b | \b0x[0-9a-f]+\b | \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}\b
    | (?<![\w-])(?=[a-z_-]*\d)(?=[\d_-]*[a-z])[\w-]{20,}
    | \b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[\d:.,]*(?:Z|[+-]\d\d:?\d\d)?)? | \b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?\b
    | \b(?:\w{3},\ )?\d\d?[ /](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /]\d{4}
    | datetime\([^()]*(?:\([^()]*\))?\) | \b1\d{9}(?:\d{3}|\.\d+)?\b
    | \bv?\d+(?:\.\d+){2,}[\w.+-]*(?::\d+)? | \b(?:v|version:?\ |python\ ?)\d+\.\d+ | localhost(?::\d+)?
    | \b\d+(?:\.\d+)?\ ?(?:[nµum]?s|secs?|seconds?|milliseconds?|minutes?|[kmg]i?b|it/s)\b
    | \b(?:took|elapsed|time|duration|latency)[ :=]+\d+(?:\.\d+)?
    | \b(?:pid|port|process|thread|id|line)[ :=\#\[]+\d+
    | (?<![\w/<])(?:~|\.{1,2}|[a-z]:)?(?:[/\\][\w.@+-]+){2,}/?""",
    re.IGNORECASE | re.VERBOSE,
)
GAP = re.compile(r"\.{3,}|…|<[a-z][\w -]*>")
NUMBER = r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?![\w])"
NOTHING = r"\b(?:None|null|undefined|NaN|nan)\b"
VALUE = re.compile(rf"{NUMBER}|{NOTHING}|\b(?:[Tt]rue|[Ff]alse)\b")
QUOTED = re.compile(r"""(?<!\w)[bu]?(['"])(.{0,200}?)\1(?!\w)""")
WORD = re.compile(r"[^\W\d_]{2,}")
ASSIGNED = re.compile(r"""^\s*(?:export )?\w+=([^\s'"$(]+)""", re.MULTILINE)
MAX_LINES, MAX_LINE = 300, 400
SHORT = 3
NO_LITERAL = object()


@dataclass(frozen=True)
class Difference:
    wrong: bool
    sentence: str


@dataclass(frozen=True)
class Origin:
    """Where the output comes from."""

    own: bool
    """The page's own code or input computes it."""
    supplied: str
    """The text of the steps so far."""
    arguments: str = ""
    program: str = ""

    @property
    def data(self) -> set[str]:
        """The words that the page puts in as values of their own: arguments, variables and one-word strings."""
        strings = (text for _, text in QUOTED.findall(self.supplied) if " " not in text)
        return _words(" ".join([self.arguments, *strings, *ASSIGNED.findall(self.supplied)]))


def compare(expect: str, actual: str, origin: Origin) -> Difference | None:
    if origin.program:
        banner = re.compile(rf"\b({re.escape(origin.program)}[ /])(?=\d+\.\d)", re.IGNORECASE)
        expect, actual = banner.sub(r"\1v", expect), banner.sub(r"\1v", actual)
    wanted, printed = _lines(expect), _lines(actual)
    missing = [line for line in wanted if not _appears(line, printed)]
    complaint = cue("failed_anyway").search(actual)
    if complaint and wanted and missing == wanted and not cue("failed_anyway").search(expect):
        return Difference(True, _sentence(expect.strip().partition("\n")[0], complaint[0].strip()[:MAX_LINE]))
    shown, got = _literal(expect), _literal(actual)
    if shown is not NO_LITERAL and got is not NO_LITERAL:
        return _compare_literals(shown, got, origin)
    spare = [line for line in printed if line not in wanted]
    checked = missing if origin.own or len(wanted) <= SHORT else []
    if len(printed) >= MAX_LINES or LEFT_OUT in actual:
        # One of many like lines may stand in the part of a long output that was not kept.
        shapes = Counter(map(_skeleton, printed))
        checked = [line for line in checked if shapes[_skeleton(line)] <= 1]
    for line in checked:
        partner = _partner(line, spare, alone=len(missing) == 1 and len(spare) <= 1)
        if partner is not None and not _by_the_clock(line, origin) and _wrong_value(line, partner, origin):
            return Difference(True, _sentence(line, partner))
    if not missing:
        return None
    return Difference(False, _sentence(missing[0], _partner(missing[0], spare, alone=len(spare) == 1)))


def resembles(expect: str, actual: str) -> bool:
    """Whether most words of `expect` were printed."""
    wanted = _words(steady(expect))
    return len(wanted & _words(actual)) >= 0.6 * len(wanted) if wanted else expect.strip() in actual


def shows_all(expect: str, actual: str) -> bool:
    printed = _lines(actual)
    return bool(printed) and all(_appears(line, printed) for line in _lines(expect))


def shows_last_line(expect: str, actual: str) -> bool:
    return any(_appears(line, _lines(actual)) for line in _lines(expect)[-1:])


def steady(text: str) -> str:
    """`text` without what differs between two honest runs."""
    return CHANGING.sub("~", text)


def _sentence(shown: object, got: object) -> str:
    printed = "that line was not printed" if got is None else f"it printed {got or 'nothing'}"
    return f"The page shows {shown}, but {printed}."


def _lines(text: str) -> list[str]:
    lines = (" ".join(steady(line[:MAX_LINE]).split()) for line in text.splitlines())
    kept = [line for line in lines if re.search(r"\w|\[\]|\{\}", GAP.sub("", line))]
    return kept if len(kept) <= MAX_LINES else kept[: MAX_LINES // 2] + kept[-MAX_LINES // 2 :]


def _appears(line: str, printed: list[str]) -> bool:
    if line in printed:
        return True
    parts = [part.strip() for part in GAP.split(line) if part.strip()]
    tokens = sorted(re.findall(r"-?[\w.]+", line))
    for other in printed:
        if tokens and tokens == sorted(re.findall(r"-?[\w.]+", other)):
            return True
        # A bare value must be the whole line: 4 is not shown by "4 + 1 = 5" or by 42.
        if not VALUE.fullmatch(line) and all(re.search(rf"(?<!\w){re.escape(p)}(?!\w|\.\d)", other) for p in parts):
            return True
    return False


def _by_the_clock(line: str, origin: Origin) -> bool:
    return bool(origin.own and cue("reads_clock").search(origin.supplied) and cue("about_time").search(line))


def _skeleton(line: str) -> str:
    return VALUE.sub("#", QUOTED.sub("#", line)).lower()


def _partner(line: str, spare: list[str], alone: bool) -> str | None:
    """The printed line that stands where the page has `line`."""
    if alone:
        return spare[0] if spare else ""
    skeleton = _skeleton(line)
    rated = [(SequenceMatcher(None, skeleton, _skeleton(other)).quick_ratio(), other) for other in spare]
    best = max(rated, key=lambda pair: (pair[0], SequenceMatcher(None, line, pair[1]).quick_ratio()), default=None)
    return best[1] if best and best[0] >= 0.8 else None


def _wrong_value(shown: str, got: str, origin: Origin) -> bool:
    if GAP.search(shown) or shown.count("~") != got.count("~"):
        return False
    wanted, printed = VALUE.findall(shown), VALUE.findall(got)
    lost = [value for value in wanted if not any(_same_value(value, other) for other in printed)]
    if cue("reads_ids").search(origin.supplied):
        lost = [value for value in lost if not re.fullmatch(r"-?\d{4,}", value)]
    same_shape = _skeleton(shown) == _skeleton(got)
    if lost and (same_shape or (origin.own and (len(wanted) == len(printed) or VALUE.fullmatch(shown)))):
        return True
    if re.search(NOTHING, got) and not re.search(NOTHING, shown):
        return origin.own or bool(re.fullmatch(NOTHING, got))
    if not origin.own:
        return False
    if same_shape:
        pairs = zip(QUOTED.findall(shown), QUOTED.findall(got), strict=False)
        return any(_wrong_text(first[1], second[1]) for first, second in pairs)
    return _wrong_word(shown, got, origin)


def _wrong_word(shown: str, got: str, origin: Origin) -> bool:
    gone, new = _words(shown) - _words(got), _words(got) - _words(shown)
    if not gone or (new and all(cue("went_well").fullmatch(word) for word in gone | new)):
        return False
    if new & _words(origin.arguments) or len(shown.split()) == len(got.split()) == 1 or VALUE.fullmatch(got):
        return True
    if (len(new) == len(gone) and new <= origin.data) or (not new and re.search(r"[:=,][^\w~]*$|^$", got)):
        return True
    # A word that the page itself puts in, and that does not come out, is a value and not a turn of phrase.
    return gone <= origin.data | _words(" ".join(text for _, text in QUOTED.findall(origin.supplied)))


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def _same_value(shown: str, got: str) -> bool:
    with suppress(ValueError, OverflowError):
        first, second = float(shown.replace(",", "")), float(got.replace(",", ""))
        # A page rounds or cuts a fraction to the digits that it shows.
        digits = len(shown.partition(".")[2])
        return math.isclose(first, second, rel_tol=1e-6 if digits else 0, abs_tol=0.999 * 10**-digits * (digits > 1))
    return shown.lower() == got.lower()


def _wrong_text(shown: str, got: str) -> bool:
    """A sentence inside a value is wording too."""
    if GAP.search(shown) or CHANGING.search(shown) or min(len(shown.split()), len(got.split())) > 3:
        return False
    return shown != got


def _literal(text: str) -> object:
    """The JSON or Python value that `text` is, after any HTTP headers."""
    body = text.strip()
    if body.startswith("HTTP/"):
        body = body[match.start() :] if (match := re.search(r"^[\[{]", body, re.MULTILINE)) else ""
    if body[:1] in ("[", "{", "(", "'", '"') and not GAP.search(QUOTED.sub("", body)):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(body)
    return NO_LITERAL


def _compare_literals(shown: object, got: object, origin: Origin) -> Difference | None:
    wanted, printed = Counter(_leaves(shown)), Counter(_leaves(got))
    missing, spare = list(wanted - printed), list(printed - wanted)
    # Several texts that neither the page nor the program knows are the author's own data, shown as an example.
    known = f"{origin.supplied} {got}"
    foreign = {value for _, value in missing if isinstance(value, str) and value not in known}
    example = len(foreign) > 1 or (bool(foreign) and sum(wanted.values()) > sum(printed.values()))
    for place, value in () if example else missing:
        others = [other for at, other in spare if at == place]
        replaced = others and all(_wrong_leaf(value, other) for other in others)
        dropped = not others and (not got or any(at == place for at, _ in printed) or (place[:-1], None) in spare)
        fresh = (place and cue("fresh_field").search(place[-1])) or _by_the_clock(f"{place} {value}", origin)
        if (replaced or dropped) and not fresh:
            where = f" for {'.'.join(place)}" if place else ""
            return Difference(True, _sentence(f"{value!r}{where}", repr(others[0] if others else got)[:MAX_LINE]))
    return Difference(False, _sentence(repr(shown)[:200], repr(got)[:200])) if missing else None


def _leaves(value: object, place: tuple[str, ...] = ()) -> list[tuple[tuple[str, ...], object]]:
    """Each plain value with the keys that lead to it. Positions in lists are left out, which forgives order."""
    if isinstance(value, dict):
        return [leaf for key, inner in value.items() for leaf in _leaves(inner, (*place, str(key)))]
    if isinstance(value, list | tuple | set):
        return [leaf for inner in value for leaf in _leaves(inner, place)]
    return [(place, value)]


def _wrong_leaf(shown: object, got: object) -> bool:
    if isinstance(shown, str) and isinstance(got, str):
        return _wrong_text(shown, got)
    return not _same_value(str(shown), str(got)) and not CHANGING.search(str(shown))
