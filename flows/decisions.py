"""Record a repository's decisions, and check its working tree against them."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from models.context import Context
from models.decision import Checked, Decision, Judged
from models.errors import NotFound, NoVerdict
from pipelines import evidence
from pipelines.agents.decisions import book, text_checks
from pipelines.checkout import checkout
from pipelines.git import Git
from pipelines.text import decode

MAX_FILE_MB = 20


def record(context: Context, folder: Path, title: str, fields: dict[str, Any]) -> Decision:
    path = checkout(folder, context.environ).folder / book.NAME
    text, decision = book.added(decode(path.read_bytes()) if path.exists() else "", title, fields)
    evidence.write(path, text)
    return decision


def recorded(context: Context, folder: Path) -> list[Decision]:
    return book.parse(_saved(checkout(folder, context.environ).folder))


def check(context: Context, folder: Path, commands: bool, say: Callable[[str], None]) -> Checked:
    git = checkout(folder, context.environ)
    root, saved = git.folder, _saved(git.folder)
    listed = git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard").decode(errors="surrogateescape")
    paths = sorted({path for path in listed.split("\0") if (root / path).is_file() or (root / path).is_symlink()})
    large = [path for path in paths if (root / path).lstat().st_size > MAX_FILE_MB << 20]
    if large:
        say(f"Files over {MAX_FILE_MB} MB are not searched: {', '.join(large[:5])}.")
    own = [path for path in paths if path not in large and (root / path).resolve() == root.resolve() / path]
    found = list(text_checks.judged(saved, own, lambda wanted: ((root / path).read_bytes() for path in wanted)))
    decisions = book.in_force(book.parse(saved))
    if any(decision.command for decision in decisions):
        pairs = list(zip(decisions, found, strict=True))
        found = list(_with_commands(context, root, paths, pairs, say) if commands else _without_commands(pairs))
    checked = Checked(folder=str(root), version=_version(git), checked=datetime.now(UTC), decisions=tuple(found))
    if commands or not any(decision.command for decision in decisions):
        name = hashlib.sha256(bytes(root)).hexdigest()[:16]
        evidence.save(context.home / "decisions" / name / "check.json", checked)
    return checked


def _saved(root: Path) -> str:
    if not (root / book.NAME).is_file():
        raise NotFound(f'{root} has no {book.NAME}; record one, as in: firstrun decide "Stripe, not Paddle"')
    return decode((root / book.NAME).read_bytes())


def _version(git: Git) -> str:
    head = git.maybe("rev-parse", "--short", "HEAD") or "no commit"
    return f"{head} with uncommitted changes" if git.text("status", "--porcelain") else head


def _without_commands(pairs: list[tuple[Decision, Judged]]) -> Iterator[Judged]:
    for decision, judged in pairs:
        if decision.forbid or decision.require:
            yield judged.model_copy(update={"note": "Its command was not run."}) if decision.command else judged


def _with_commands(
    context: Context, root: Path, paths: list[str], pairs: list[tuple[Decision, Judged]], say: Callable[[str], None]
) -> Iterator[Judged]:
    from models.sandbox import SandboxOptions
    from pipelines.agents.decisions import command_checks
    from pipelines.sandbox.bench import open_bench

    archive, saved = command_checks.packed(root, paths), _saved(root)
    with open_bench(context, SandboxOptions(), local_page=True, say=say) as bench:
        for decision, judged in pairs:
            update: dict[str, object] = {}
            try:
                if decision.command:
                    say(f"Running {decision.command}")
                    if breach := command_checks.breach(bench, decision, archive, paths, book.line_of(saved, decision)):
                        update = {"state": "broken", "breaches": (*judged.breaches, breach)}
            except NoVerdict as error:
                update = {"state": "broken" if judged.breaches else "no_verdict", "note": str(error)}
            yield judged.model_copy(update=update)
