"""Working a fragment of JSON, YAML, TOML, INI or plain text into a file."""

import json
import re

from pipelines.quickstart.planning.snippets import ELISION

JSON_NOISE = re.compile(r'("(?:\\.|[^"\\])*")|//.*|/\*[\s\S]*?\*/|(?:\.\.\.|…),?')
JSON_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*(?:[}\]]|$))')


def merge(path: str, held: str, fragment: str) -> tuple[str | None, bool]:
    """The file's new text, or None, and whether the place of the fragment is a guess."""
    if path.endswith(".json"):
        return _json(held, fragment), False
    whole = ELISION.sub("", fragment)
    if path.endswith((".yaml", ".yml")):
        return _yaml(held, whole), whole.startswith((" ", "-"))
    if path.endswith((".toml", ".ini", ".cfg")) or ".env" in path:
        return _tables(held, whole), False
    return (held + fragment if whole == fragment else None), True


def _combined(old: object, new: object) -> object:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _combined(old.get(key), value) for key, value in new.items()}
    return new


def _json(held: str, fragment: str) -> str | None:
    def load(text: str) -> object:
        text = JSON_COMMA.sub(r"\1", JSON_NOISE.sub(r"\1", text)).strip()
        return json.loads(f"{{{text}}}" if text[:1] in '"' else text)

    try:
        return json.dumps(_combined(load(held), load(fragment)), indent=2, ensure_ascii=False) + "\n"
    except (ValueError, RecursionError):
        # A whole document that is not JSON is the page's mistake, and the next step should meet it.
        return fragment if fragment.startswith("{") and not ELISION.search(fragment) else None


def _yaml(held: str, fragment: str) -> str:
    import yaml

    try:
        old, new = yaml.safe_load(held), yaml.safe_load(fragment)
    except (yaml.YAMLError, ValueError, RecursionError):
        return fragment if held.partition(":")[0] in fragment else held + fragment
    if not isinstance(old, dict) or not isinstance(new, dict):
        return held + fragment
    if not old.keys() & new.keys():
        return held + fragment
    merged = _combined(old, new)
    return fragment if merged == new else yaml.safe_dump(merged, sort_keys=False, allow_unicode=True)


def _entries(text: str) -> list[tuple[str, dict[str, str]]]:
    """Each table's header, and the text of each of its keys."""
    tables: list[tuple[str, dict[str, str]]] = [("", {})]
    key = ""
    for line in text.splitlines():
        if re.match(r"\[\[?[^\[\],]+\]\]?\s*(#.*)?$", line):
            tables.append((line.strip(), {}))
            key = ""
            continue
        if named := re.match(r"""(?:export )?([\w."'-]+)\s*[=:]""", line):
            key = named[1]
        tables[-1][1][key] = tables[-1][1].get(key, "") + line + "\n"
    return tables


def _tables(held: str, fragment: str) -> str:
    tables = _entries(held)
    for header, keys in _entries(fragment):
        same = next((old for name, old in tables if name == header and not header.startswith("[[")), None)
        if same is None:
            tables.append((header, keys))
        else:
            same.update({key: text for key, text in keys.items() if key})
    return "".join(f"{header}\n" * bool(header) + "".join(keys.values()) for header, keys in tables)
