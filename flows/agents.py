"""Bring coding agents' transcripts and commits into the ledger."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from flows import loading
from models.context import Context
from models.errors import BadInput, DamagedRecord, FirstRunError, NotFound
from models.ledger import AgentCommits, Ingested, Seal
from pipelines import evidence
from pipelines.agents.ledger import commits, seals
from pipelines.agents.reading import NotATranscript
from pipelines.audit.repository import Repository, open_repository


def ingest(context: Context, path: Path) -> Ingested:
    if not path.exists():
        raise NotFound(f"{path} does not exist.")
    top = path.resolve()
    if not path.is_dir():
        sealed = seals.seal(context.home / "transcripts", top, str(top), context.endpoints.secrets())
        return Ingested(sessions=(sealed,), problems=tuple(loading.load_pending(context).problems))
    # A link may lead out of the folder that was named.
    files = [file for file in sorted(top.rglob("*")) if file.suffix.lower() == ".jsonl" and file.is_file()]
    done = _ingest(context, ((file, str(file)) for file in files if file.resolve().is_relative_to(top)))
    if not (done.sessions or done.problems):
        raise BadInput(f"{path} holds no Claude Code or Codex transcript (*.jsonl).")
    return done


def link_commits(
    context: Context, repo: str, with_transcripts: bool, say: Callable[[str], None]
) -> tuple[AgentCommits, Ingested | None]:
    repository = open_repository(context, repo, say)
    found = AgentCommits(repo=repository.name, commits=tuple(commits.linked(repository)))
    folder = context.home / "commits" / hashlib.sha256(repository.key.encode()).hexdigest()[:16]
    evidence.save(folder / "commits.json", found)
    if with_transcripts:
        return found, _ingest(context, _checked_out(repository, found))
    loading.load_or_warn(context)
    return found, None


def verify(context: Context) -> dict[str, str | None]:
    """Each sealed copy, with what is wrong with it."""
    found: dict[str, str | None] = {}
    for path in sorted(context.home.glob(f"transcripts/*/{seals.SEAL}")):
        try:
            sum(1 for _ in seals.sealed_lines(path.parent, evidence.load(path, Seal)))
            found[path.parent.name] = None
        except DamagedRecord as error:
            found[path.parent.name] = str(error)
    return found


def _ingest(context: Context, files: Iterable[tuple[Path, str]]) -> Ingested:
    sessions, skipped, problems = [], [], []
    for file, source in files:
        try:
            sessions.append(seals.seal(context.home / "transcripts", file, source, context.endpoints.secrets()))
        except NotATranscript:
            skipped.append(source)
        except (FirstRunError, PermissionError, FileNotFoundError) as error:
            problems.append(str(error))
    problems += loading.load_pending(context).problems
    return Ingested(sessions=tuple(sessions), skipped=tuple(skipped), problems=tuple(problems))


def _checked_out(repository: Repository, found: AgentCommits) -> Iterator[tuple[Path, str]]:
    names = list(dict.fromkeys(name for commit in reversed(found.commits) for name in commit.transcripts))
    repository.fetch(repository.git.text("rev-parse", *names).split() if names else ())
    with tempfile.TemporaryDirectory() as folder:
        for name, data in repository.git.blobs(names):
            file = Path(folder, "".join(name.partition(":")[2].split("/")))
            file.write_bytes(data or b"")
            yield file, name
            file.unlink()
