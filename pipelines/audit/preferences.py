"""What the audited repository asks for in `.firstrun.yml` or `.github/firstrun.yml`."""

import hashlib
import re
from typing import NamedTuple

from pipelines.audit.snapshot import SETTINGS_FILES, Snapshot

HASH = re.compile(r"sha256: ?([0-9a-f]{64})")
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Preferences(NamedTuple):
    team: bool = True
    hidden: frozenset[str] = frozenset()
    problem: str | None = None

    def hides(self, *names: str) -> bool:
        return any(_hash(name) in self.hidden for name in names) if self.hidden else False


def preferences(snapshot: Snapshot) -> Preferences:
    """A wish that cannot be read may be an opt-out, so it leaves the team map out."""
    team, hidden = True, set[str]()
    for path in SETTINGS_FILES:
        if path in snapshot.tree:
            try:
                wanted, listed = _read(snapshot.text(snapshot.tree[path]))
            except ValueError as error:
                return Preferences(team=False, problem=f"The team map is left out, because in {path} {error}.")
            team, hidden = team and wanted, hidden | listed
    return Preferences(team, frozenset(hidden))


def _read(text: str) -> tuple[bool, set[str]]:
    import yaml

    try:
        fields = yaml.load(text.replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"the text is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from None
    if not isinstance(fields, dict):
        raise ValueError("there are no `key: value` lines")
    fields = {key.lower(): value for key, value in fields.items()}
    team, hidden = fields.get("team", "true"), fields.get("hidden") or []
    if not isinstance(team, str) or team.lower() not in YES + NO:
        raise ValueError("`team` is neither true nor false")
    entries = hidden if isinstance(hidden, list) else [hidden]
    # `- sha256: abc`, with a space, is a mapping to YAML.
    entries = [
        f"sha256:{one['sha256']}" if isinstance(one, dict) and isinstance(one.get("sha256"), str) else one
        for one in entries
    ]
    matches = [HASH.fullmatch(one.strip().lower()) if isinstance(one, str) else None for one in entries]
    if not all(matches):
        raise ValueError("an entry of `hidden` is not sha256: and 64 hex digits")
    return team.lower() in YES, {match[1] for match in matches if match}


def _hash(name: str) -> str:
    return hashlib.sha256(name.lower().encode(errors="replace")).hexdigest()
