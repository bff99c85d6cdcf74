"""The clauses of a reply in which the agent asserts something."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipelines.agents.tables import table


def _whole_words(entries: list[str]) -> str:
    # A word inside a file's name or a flag is not that word.
    return rf"\b(?<![\w/.-])(?:{'|'.join(entries)})(?![\w/-]|\.\w)"


def any_of(entries: list[str]) -> Callable[[str], bool]:
    # Lowering the text is several times faster than a pattern that ignores case.
    search = re.compile(_whole_words(entries)).search
    return lambda text: bool(search(text.lower()))


HEDGE, PLAN, NEGATION, LEAD_IN = (
    any_of(table("wording")[name]) for name in ("hedges", "plans", "negations", "lead_ins")
)
HARMLESS = re.compile(_whole_words(table("wording")["harmless"]), re.I)
FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.M | re.S)
BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
CODE = re.compile(r"`([^`]{1,300})`")
QUOTED = re.compile(r""""([^"]*)"|“([^”]*)”|(?<!\w)['‘]((?:[^']|'\w){1,300}?)'(?!\w)|~~(.*?)~~""")
LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()]{1,400}\)")
DECORATION = re.compile(r"\*+|(?<!\S)__?(?=[A-Za-z]+ )|[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]")
HELD = re.compile("\ue000(\\d+)\ue001")
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+")
VERBS = "|".join(
    [*table("wording")["verbs"]["edit"], *table("wording")["verbs"]["other"], "committed|pushed|(?:re-?)?ran"]
)
CLAUSE_END = re.compile(
    r"; | [—–-] |—|, (?=not\b)|,? (?:but|so|because|since|while|though|although) "
    rf"|(?:,? and|, then|,)(?: then| also)? (?=(?:I|we|all|did|didn't|have|haven't|{VERBS})\b"
    r"|tests\b|the(?:y|re) |(?:full|whole) |(?:the |now |\d+ )(?:\S+ ){0,3}?(?:tests?|suite|quickstart|README)\b \w)",
    re.I,
)
BARE_VERB = re.compile(rf"(?:{VERBS})\b", re.I)
LONGEST_LINE = 4000


class Clause(NamedTuple):
    sentence: str
    text: str
    """With each code span as one word, which `spelled` turns back."""
    spans: list[str]
    own: bool
    """This clause or an earlier one of its sentence has the agent for its subject."""

    def spelled(self, text: str, mark: str = "") -> str:
        return HELD.sub(lambda held: f"{mark}{self.spans[int(held[1])]}{mark}", text)


def clauses(reply: str) -> Iterator[Clause]:
    for line in _asserted_lines(reply):
        spans: list[str] = []
        for sentence in SENTENCE_END.split(_held(line, spans)):
            yield from _clauses(sentence, spans)


def _asserted_lines(reply: str) -> Iterator[str]:
    heading = lead_in = False
    for line in FENCE.sub("", unicodedata.normalize("NFC", reply)).replace("’", "'").splitlines():
        bare, bullet = line.strip().strip("*_ "), BULLET.match(line)
        if not bare or len(line) > LONGEST_LINE or bare.startswith((">", "|")):
            continue
        wishful = bare.startswith("#") or bare.endswith(":") or (line.startswith("**") and line.endswith("**"))
        wishful = wishful and any(words(bare) for words in (LEAD_IN, HEDGE, PLAN))
        if bare.startswith("#"):
            heading, lead_in = wishful, False
            continue
        body = line[bullet.end() :] if bullet else line
        if not (heading or (lead_in and bullet) or body.startswith("[ ]") or (line.startswith("    ") and not bullet)):
            yield re.sub(r"^\[[xX]\] ", "", body.strip())
        lead_in = wishful or (lead_in and bool(bullet))


def _held(line: str, spans: list[str]) -> str:
    def hold(text: str) -> str:
        spans.append(text)
        return f"\ue000{len(spans) - 1}\ue001"

    def quoted(found: re.Match[str]) -> str:
        inside = HELD.sub(lambda held: spans[int(held[1])], found[found.lastindex or 0])
        return hold(f'"{inside}"' if " " in inside else inside) + ("." if inside.endswith(".") else "")

    line = CODE.sub(lambda found: hold(found[1]), LINK.sub(r"\1", re.sub("[\ue000\ue001]", "", line)))
    return " ".join(DECORATION.sub("", QUOTED.sub(quoted, line)).split())


def _clauses(sentence: str, spans: list[str]) -> Iterator[Clause]:
    plain = HARMLESS.sub("", sentence)
    if "?" in plain or HEDGE(plain) or '"' in plain:
        return
    shown, own = Clause("", "", spans, False).spelled(sentence, "`").replace('`"', '"').replace('"`', '"'), False
    denied = False
    for text in CLAUSE_END.split(plain):
        if PLAN(text):
            return
        own = own or bool(re.search(r"\b(?:I|[Ww]e)\b|^i ", text))
        # In "I have not edited it, committed or pushed", the denial reaches every verb.
        denied = bool(NEGATION(text) or (denied and BARE_VERB.match(text)))
        if not denied:
            yield Clause(shown, text.strip(" .!,:"), spans, own)
