from datetime import date, datetime
from decimal import Decimal

from models.base import Row


class AuditRow(Row):
    """One audit of a repository's docs against its history."""

    table = "audits"
    key = ("id",)

    id: str
    repo: str
    repo_key: str
    """Tells apart local repositories of the same name."""
    url: str | None
    docs_repo: str | None
    commit_hash: str
    revision: str | None
    """What `--at` named. Null for an audit of the newest commit."""
    since: str | None
    """The base commit of `--since`. Such an audit sees only what one change caused."""
    as_of: date
    started: datetime
    seconds: float
    commits: int
    pages: int
    stale_pages: int
    review_pages: int
    undocumented: int
    tasks: int
    open_task_ids: tuple[str, ...]
    """Every task that stands, those below the first 30 included."""
    model_cost_usd: Decimal


class AuditPageRow(Row):
    """A page that an audit read."""

    table = "audit_pages"
    key = ("audit_id", "path")

    audit_id: str
    path: str
    state: str
    """`stale`, `review` or `quiet`."""
    last_edit: date
    age_days: int


class AuditFindingRow(Row):
    """A stale name on a page, an undocumented name, a commit to review a page for, or a broken decision."""

    table = "audit_findings"
    key = ("audit_id", "position")

    audit_id: str
    position: int
    finding: str
    """`stale`, `undocumented`, `review` or `decision`."""
    name: str
    kind: str | None = None
    """What the name is, such as `flag` or `class`."""
    path: str
    """The page or, for an undocumented name, the file that defines it."""
    line: int | None
    renamed_to: str | None = None
    commit_hash: str | None = None
    committed: date | None = None
    subject: str | None = None
    accepted: bool
    """The baseline accepts it."""


class AuditTaskRow(Row):
    """A task that an audit proposes."""

    table = "audit_tasks"
    key = ("audit_id", "id")

    audit_id: str
    id: str
    """The same in every audit of the repository for as long as the task stands."""
    position: int
    kind: str
    title: str
    score: int
    effort: str
    why: str
    paths: tuple[str, ...]
    commits: tuple[str, ...]
    owner: str | None
    owner_reason: str | None
