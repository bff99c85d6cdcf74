"""Turn down a patch that makes a step pass without making it work."""

import re
from collections import Counter

from models.route import Route
from models.runbook import Step
from pipelines.pages.shell_syntax import commands, parse
from pipelines.quickstart.scene import LOCAL_HOSTS
from pipelines.quickstart.tables import table

HOST = re.compile(
    r"(?:[a-z][\w+.-]*://(?:[^\s/@]*@)?|\bgit@)([\w.-]+|\[[\da-f:]+\])|(?<![\w.=<>~-])((?:\d{1,3}\.){3}\d{1,3})\b"
    r"|\b(?:curl|wget|nc|ssh|scp|https?)\s+(?:-\S+\s+)*['\"]?((?:[\w-]+\.)+[a-z]{2,})\b(?![.\w-])",
    re.IGNORECASE,
)
COMMENT = re.compile(r"(?:^|\s)(?:#|//)\s.*|^\s*#.*", re.MULTILINE)
KEPT_TOKENS = 0.6


class Rejected(Exception):
    """Why a repair is not tried."""


def check(step: Step, text: str, route: Route, *, by_model: bool) -> None:
    before, after = COMMENT.sub("", step.text), COMMENT.sub("", text)
    if not after.strip() or (step.language == "shell" and _drops_a_command(step.text, text, not by_model)):
        raise Rejected(f"It drops a command from step {step.n}.")
    for cheat in table("cheats")["added"]:
        applies = by_model or not cheat.get("models_only")
        if applies and _count(cheat["pattern"], after) > _count(cheat["pattern"], before):
            raise Rejected(f"It {cheat['does']} in step {step.n}.")
    for guard in table("cheats")["kept"]:
        if by_model and _found(guard["pattern"], before) - _found(guard["pattern"], after):
            raise Rejected(f"It {guard['does']} in step {step.n}.")
    if hosts := _hosts(text) - _hosts("\n".join(source.text for source in route.sources)) - LOCAL_HOSTS:
        raise Rejected(f"It adds the host {min(hosts)}, which the page never named.")
    tokens = _found(r"\w+", before)
    if by_model and (tokens & _found(r"\w+", after)).total() < KEPT_TOKENS * tokens.total():
        raise Rejected(f"It keeps less than {KEPT_TOKENS:.0%} of step {step.n}.")


def _drops_a_command(before: str, after: str, by_rule: bool) -> bool:
    joined = after.count("\\\n") - before.count("\\\n") if by_rule else 0
    return not parse(before).has_error and len(commands(after)) + joined < len(commands(before))


def _found(pattern: str, text: str) -> Counter[str]:
    return Counter(match[0].strip() for match in re.finditer(pattern, text, re.MULTILINE))


def _count(pattern: str, text: str) -> int:
    return _found(pattern, text).total()


def _hosts(text: str) -> set[str]:
    return {"".join(groups).lower().rstrip(".") for groups in HOST.findall(text)}
