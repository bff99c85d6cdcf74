"""A service's answer, cut down to facts about the company."""

import re

from models.buyers import Company

EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
CHARACTERS = 120


def company(source: str, **given: object) -> Company | None:
    """None for a miss. Descriptions and links are never kept, as they name people."""
    fields: dict[str, object] = {name: _text(value) for name, value in given.items()}
    year = re.search(r"\b(1\d|20)\d\d\b", str(fields.get("founded")))
    known = fields | {"founded": year and year[0], "source": source}
    return Company.model_validate(known) if fields.get("name") else None


def _text(value: object) -> str | None:
    if isinstance(value, dict):
        value = ", ".join(str(value[part]) for part in ("city", "country") if value.get(part))
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    return " ".join(EMAIL.sub("", str(value)[: 10 * CHARACTERS]).split())[:CHARACTERS] or None
