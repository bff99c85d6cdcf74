"""Text that a reader is meant to replace, and the credentials that a step needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from pipelines.quickstart.planning.knowledge import table, words

ASSIGNED = re.compile(
    r"""(?<![\w-])-{0,2}(?P<name>[A-Za-z_][\w-]{1,60})["']?\]?\s{0,2}[=:]\s{0,2}"""
    r"""(?:"(?P<double>[^"\n]{0,200})"|'(?P<single>[^'\n]{0,200})'|"""
    r"""(?P<bare><[^<>\n]{1,60}>|[^\s"',()]{1,200}(?![^\s,)])))"""
)
READ = re.compile(r"""(?:environ(?:\.get)?[\[(]|getenv\()\s*["'](\w+)["']|process\.env\.(\w+)|\$\{?([A-Z][A-Z\d_]+)""")
LOOSE = re.compile(
    r"(?i)<[\w -]{0,30}(?:key|token|secret|password)[\w -]{0,10}>"
    r"|\byour[-_ ][\w-]{0,30}(?:key|token|secret|password)[\w-]{0,10}"
    r"|\bsk-[\w-]{0,12}(?:\.\.\.|x{3,})"
)
QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|(?<!\S)#.*""")


@dataclass(frozen=True)
class Found:
    needs: tuple[str, ...]
    dummies: tuple[str, ...]
    """Stand-ins for credentials. A step may run with them."""
    blanks: tuple[str, ...]
    """Stand-ins for anything else. A step may not."""


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    return [re.compile(each, re.MULTILINE) for each in table("placeholders")[name]]


def looks_like(name: str, text: str) -> list[str]:
    return [match[0] for pattern in _patterns(name) for match in pattern.finditer(text)]


def fill(text: str, values: Mapping[str, str]) -> str:
    if not values:
        return text
    return re.sub("|".join(map(re.escape, sorted(values, key=len, reverse=True))), lambda match: values[match[0]], text)


def find(text: str, shell: bool) -> Found:
    dummies = _dummies(text, shell) if looks_like("secret_name", text) or LOOSE.search(text) else {}
    read = ["".join(groups) for groups in READ.findall(text)]
    needs = [*dummies.values(), *(name for name in read if looks_like("secret_name", name))]
    for dummy in filter(None, dummies):
        text = text.replace(dummy, "0")
    if shell:
        text = re.split(r"""<<-?\s*["']?\w+["']?.*\n""", text)[0]
    text = re.sub(r"(?m)(?<!\S)(#|//) .*", "", text)
    blanks = looks_like("anywhere", text) + looks_like("quoted", text if shell else _without_routes(text))
    if shell:
        bare = QUOTED.sub("0", text)
        blanks += looks_like("command", bare)
        for command in map(str.strip, re.split(r"(?<!\\)\n|[;&|]", bare)):
            blanks += [] if command.partition(" ")[0] in words("take_any_word") else looks_like("capitals", command)
    return Found(tuple(dict.fromkeys(needs)), tuple(filter(None, dummies)), tuple(dict.fromkeys(blanks)))


def _without_routes(text: str) -> str:
    return _patterns("route")[0].sub("0", text)


def _dummies(text: str, shell: bool) -> dict[str, str]:
    found = {}
    for match in ASSIGNED.finditer(text):
        value = match["double"] or match["single"] or match["bare"] or ""
        is_code = match["bare"] and not shell and not re.search(r"\.\.\.|^<|(?i:your)", value)
        if not is_code and looks_like("secret_name", match["name"]) and looks_like("dummy", value):
            found[value] = _variable(match["name"])
    for dummy in LOOSE.findall(text):
        if not any(dummy in value for value in found):
            found[dummy] = "API_KEY" if dummy.startswith("sk-") else _variable(re.sub(r"(?i)your|here", "", dummy))
    return found


def _variable(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").upper()
