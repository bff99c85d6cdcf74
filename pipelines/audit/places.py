"""Whether a file can define a name, told from its text alone. In doubt it can."""

from typing import Any

from pipelines.audit.knowledge import table

QUOTES = bytes.maketrans(b"'`", b'""')


def applies(rule: dict[str, Any], language: str, source: bytes) -> bool:
    return language in rule["languages"].split() and any(cue in source for cue in rule["cues"].encode().split())


def may_define(source: bytes, language: str, name: str, kind: str) -> bool:
    if kind not in ("flag", "command", "setting"):
        return name.encode() in source
    if name.startswith("--no-") and may_define(source, language, f"--{name[5:]}", kind):
        return True
    written = source.translate(QUOTES), name.removeprefix("--").encode()
    folded = [one.lower().translate(None, b"_-") for one in written]
    return any(
        place.encode().replace(b"NAME", word) in text
        for rule in (*table("declarations")["rules"], *table("declarations")["derived"])
        if rule["kind"] == kind and applies(rule, language, source)
        for text, word in [folded if rule.get("spelling") == "kebab" else written]
        for place in rule.get("places", ["NAME"])
    )


def may_quote(source: bytes, word: str) -> bool:
    """A flag may stand later in its quotes, as in `"-o, --out <file>"`."""
    return word.startswith("--") or f'"{word}'.encode() in source.translate(QUOTES)
