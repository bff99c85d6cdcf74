"""A repository's commits, with their checkpoints and AI co-authors."""

from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.ledger import AgentCommits
from models.rows.agents import AgentCommitRow
from pipelines import evidence

FILES = ("commits/*/commits.json",)


def rows(folder: Path) -> Iterator[Row]:
    found = evidence.load(folder / "commits.json", AgentCommits)
    return (AgentCommitRow.model_validate(dict(commit, repo=found.repo)) for commit in found.commits)
