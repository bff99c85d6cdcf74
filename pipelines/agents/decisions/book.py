"""The file in which a repository keeps its decisions."""

import re
import tomllib
from datetime import UTC, datetime
from itertools import chain, count
from typing import Any

from pydantic import ValidationError

from models.decision import Decision
from models.errors import BadInput, NotFound
from pipelines.agents.decisions.searching import Search

NAME = "firstrun-decisions.toml"
HEADER = "# Decisions as checks. `firstrun decide` adds one, and `firstrun decide --check` runs them.\n"
THIS_NOT_THAT = re.compile(r"[^,]+, not (\w[\w.+-]*?)\.?", re.I)


def parse(text: str) -> list[Decision]:
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{NAME} is not valid TOML: {error}.") from None
    entries = tables.pop("decision", [])
    if tables or not isinstance(entries, list):
        raise BadInput(f"{NAME} may hold only [[decision]] tables.")
    found = [_valid(entry, f"Decision {n} in {NAME}") for n, entry in enumerate(entries, 1)]
    for n, decision in enumerate(found):
        earlier = [one.id for one in found[:n]]
        if decision.id in earlier:
            raise BadInput(f"{NAME} has two decisions with the id {decision.id}.")
        if unknown := set(decision.replaces).difference(earlier):
            raise NotFound(f"{decision.id} replaces {unknown.pop()}, which is no earlier decision in {NAME}.")
    return found


def in_force(decisions: list[Decision]) -> list[Decision]:
    replaced = {old for decision in decisions for old in decision.replaces}
    return [decision for decision in decisions if decision.id not in replaced]


def line_of(text: str, decision: Decision) -> int | None:
    found = re.search(rf"""^[ \t]*id *= *["']{re.escape(decision.id)}["']""", text, re.M)
    return text.count("\n", 0, found.start()) + 1 if found else None


def added(text: str, title: str, fields: dict[str, Any]) -> tuple[str, Decision]:
    """The file's text with one more decision at its end. What was there stays as it was."""
    import tomlkit

    earlier, fields = parse(text), {name: value for name, value in fields.items() if value}
    if not fields.keys() & {"forbid", "require", "command"} and (rejected := THIS_NOT_THAT.fullmatch(title.strip())):
        fields["forbid"] = [rejected[1]]
    for one in in_force(earlier):
        if one.title == title.strip() and one.id not in fields.get("replaces", ()):
            raise BadInput(f"That decision is recorded already; to change it, add --replaces {one.id}.")
    name = _new_id(title, {one.id for one in earlier})
    decision = _valid({"id": name, "title": title, "decided": datetime.now(UTC).date(), **fields}, "The decision")
    entry = tomlkit.dumps({"decision": [decision.model_dump(exclude_defaults=True)]})
    ending = "\r\n" if "\r\n" in text else "\n"
    text = (text.strip() or HEADER.strip()) + f"\n\n{entry}".replace("\n", ending)
    parse(text)  # It refuses to replace a decision that is not there.
    return text, decision


def _new_id(title: str, taken: set[str]) -> str:
    slug = "-".join(re.findall(r"\w+", title.lower().replace("'", "")))[:60].strip("-") or "decision"
    return next(name for name in chain([slug], (f"{slug}-{n}" for n in count(2))) if name not in taken)


def _valid(entry: object, name: str) -> Decision:
    try:
        decision = Decision.model_validate(entry)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"{name} is not valid: {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    if not (decision.forbid or decision.require or decision.command):
        raise BadInput(f"{name} checks nothing; give it text to --forbid or --require, or a --command.")
    Search(decision)  # It refuses a pattern that is not valid.
    return decision
