"""Add the stop hook to a repository's settings, or take it out."""

import json
import re
from pathlib import Path
from typing import Any

from models.errors import BadInput
from models.transcript import Vendor
from pipelines import evidence
from pipelines.text import decode

FILES: dict[Vendor, str] = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}
NAME = "firstrun agents hook"
# Exit status 2 blocks the agent, and a FirstRun that is missing or broken must not.
HOOK = {"type": "command", "command": f"{NAME} || true", "timeout": 10}


def vendors_of(root: Path) -> list[Vendor]:
    """Those that the repository has settings for, or else both."""
    return [vendor for vendor, name in FILES.items() if (root / name).parent.is_dir()] or list(FILES)


def apply(root: Path, vendors: list[Vendor], remove: bool) -> dict[str, bool]:
    """Each file, and whether it changed. Nothing is written unless every file can be read."""
    planned = {FILES[vendor]: _planned(root, root / FILES[vendor], remove) for vendor in vendors}
    for name, content in planned.items():
        path = (root / name).resolve()
        if content == "":
            path.unlink()
        elif content:
            mode = path.stat().st_mode if path.exists() else None
            evidence.write(path, content)
            if mode:
                path.chmod(mode)
    return {name: content is not None for name, content in planned.items()}


def _planned(root: Path, path: Path, remove: bool) -> str | None:
    """The file's new text, which is empty if nothing is left in it, or None if it is already right."""
    if not path.resolve().is_relative_to(root.resolve()):
        raise BadInput(f"{path} is a link to settings outside the repository, which FirstRun leaves alone.")
    saved = decode(path.read_bytes()) if path.exists() else ""
    try:
        settings = json.loads(saved.strip() or "{}")
        if not (_remove if remove else _add)(settings):
            return None
    except ValueError as error:
        raise BadInput(f"{path} is not valid JSON ({error}); mend it and try again.") from None
    except (AttributeError, TypeError):
        raise BadInput(f"In {path}, hooks.Stop is not a list of groups of hooks; mend it and try again.") from None
    indent = re.search(r"^[ \t]+", saved, re.M)
    text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n" if settings else ""
    return text.replace("\n", "\r\n") if "\r\n" in saved else text


def _is_ours(hook: dict[str, Any]) -> bool:
    return NAME in hook.get("command", "")


def _add(settings: dict[str, Any]) -> bool:
    groups = settings.setdefault("hooks", {}).setdefault("Stop", [])
    if any(_is_ours(hook) for group in groups for hook in group.get("hooks", ())):
        return False
    groups.append({"hooks": [HOOK]})
    return True


def _remove(settings: dict[str, Any]) -> bool:
    groups = settings.get("hooks", {}).get("Stop", [])
    ours = [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]
    for group in ours:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
        if not group["hooks"]:
            groups.remove(group)
    if ours and not groups:
        del settings["hooks"]["Stop"]
        if not settings["hooks"]:
            del settings["hooks"]
    return bool(ours)
