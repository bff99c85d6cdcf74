"""What an audit finds. `audit.json` in its folder holds one `Audit`."""

from datetime import date, datetime
from typing import Literal

from models.base import Money, Record, Stored
from models.cost import Cost

CommitKind = Literal["breaking", "feature", "fix", "docs", "internal", "other"]
Effort = Literal["S", "M", "L"]
TaskKind = Literal["stale", "undocumented", "review", "decision", "feature", "release_notes"]
EVERYONE_ELSE = "Everyone else"


class AuditOptions(Record):
    at: str | None = None
    since: str | None = None
    docs_repo: str | None = None
    exclude: tuple[str, ...] = ()
    accepted: frozenset[str] = frozenset()
    """The keys of the findings that a baseline accepts."""
    team: bool = True
    cap_usd: Money | None = None
    """The most that the audit may spend on Jev. None takes the default from the settings."""


class Cited(Record):
    """A commit that a finding rests on."""

    commit: str
    date: date
    subject: str


class Evidence(Cited):
    """A name and the commit that removed it or, only on a page to review, a topic and a commit on it."""

    name: str
    line: int
    lines: tuple[int, ...] = ()
    """Every line of the page that has the name."""
    kind: str = "topic"
    """flag, command, function, method, class, parameter, field, constant, setting, env or topic."""
    of: str | None = None
    """The command, class or function that the name belonged to."""
    source: str | None = None
    """The file that defined it."""
    renamed_to: str | None = None
    accepted: bool = False


class Page(Record):
    path: str
    state: Literal["stale", "review", "quiet"]
    last_edit: date
    age_days: int
    evidence: tuple[Evidence, ...] = ()


class SkippedPage(Record):
    path: str
    reason: str


class Cause(Cited):
    """One commit, with all that it made stale."""

    names: tuple[str, ...]
    pages: tuple[str, ...]


class Undocumented(Cited):
    name: str
    kind: str
    of: str | None = None
    source: str
    line: int
    page: str | None = None
    """The page that covers most of the name's neighbours."""
    accepted: bool = False


class BrokenDecision(Record):
    """A place where the repository goes against one of its recorded decisions."""

    decision: str
    """The decision's id."""
    title: str
    message: str
    path: str
    line: int | None = None
    accepted: bool = False


class Factors(Record):
    """Each from 0 to 1. A task's score is their sum, weighted by `Audit.weights` and rounded."""

    impact: float
    urgency: float
    evidence: float
    judge: float
    ease: float


class Task(Record):
    id: str
    """The same in every audit of the repository for as long as the task stands."""
    kind: TaskKind
    title: str
    score: int
    effort: Effort
    why: str
    factors: Factors
    paths: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    owner: str | None = None
    owner_reason: str | None = None


class Card(Record):
    kind: Literal["document", "refresh", "feature", "automate"]
    title: str
    why: str
    commits: tuple[str, ...] = ()


class Note(Record):
    kind: CommitKind
    text: str
    commit: str
    pull_request: int | None = None


class Release(Record):
    tag: str
    date: date
    previous: str | None
    notes: tuple[Note, ...]
    highlights: tuple[Note, ...]

    def grouped(self, titles: dict[str, str]) -> list[tuple[str, list[Note]]]:
        return [(title, [note for note in self.notes if note.kind == kind]) for kind, title in titles.items()]


class Share(Record):
    name: str
    weight: float
    """Files changed, each halved for every 90 days of its commit's age."""
    share: float


class Area(Record):
    path: str
    people: tuple[Share, ...]
    rests_on_one: bool


class Team(Record):
    people: tuple[Share, ...]
    areas: tuple[Area, ...]


class Audit(Stored):
    id: str
    repo: str
    """`owner/name` on GitHub, an address without credentials, or a local repository's name."""
    repo_key: str
    """The same in every audit of one repository. It is `repo`, with a suffix where that is only a folder's name."""
    url: str | None = None
    """The repository's web page, where it has one."""
    commit: str
    at: str | None = None
    """The revision that was asked for, if not the newest."""
    as_of: date
    """The day from which ages are counted."""
    since: str | None = None
    docs_repo: str | None = None
    docs_url: str | None = None
    docs_commit: str | None = None
    started_at: datetime
    seconds: float = 0
    commits: int
    code_files: int = 0
    pages: tuple[Page, ...] = ()
    """Oldest first."""
    skipped: tuple[SkippedPage, ...] = ()
    causes: tuple[Cause, ...] = ()
    undocumented: tuple[Undocumented, ...] = ()
    decisions: tuple[BrokenDecision, ...] = ()
    cards: tuple[Card, ...] = ()
    tasks: tuple[Task, ...] = ()
    unlisted: tuple[str, ...] = ()
    """The ids of the tasks that still stand but ranked too low to be listed."""
    weights: dict[str, int] = {}
    release: Release | None = None
    team: Team | None = None
    costs: tuple[Cost, ...] = ()
    cap_usd: Money | None = None
    notes: tuple[str, ...] = ()
    """What the audit could not see."""

    def findings(self) -> dict[str, bool]:
        """The key of each finding that can fail a check, and whether the baseline accepts it."""
        stale = ((page, found) for page in self.pages if page.state == "stale" for found in page.evidence)
        return (
            {finding_key("stale", page.path, found.name): found.accepted for page, found in stale}
            | {finding_key("undocumented", found.name): found.accepted for found in self.undocumented}
            | {finding_key("decision", found.decision, found.path): found.accepted for found in self.decisions}
        )

    def caused_by(self, cause: Cause) -> list[tuple[str, Evidence]]:
        """The stale names that one commit left behind, each with its page."""
        pages = (page for page in self.pages if page.path in cause.pages)
        return [(page.path, found) for page in pages for found in page.evidence if found.commit == cause.commit]

    def new_findings(self) -> list[str]:
        return [key for key, accepted in self.findings().items() if not accepted]

    @property
    def check_status(self) -> int:
        """The exit status of `--check`. With no page or no code to read, there is no verdict."""
        return 1 if self.new_findings() else 0 if self.pages and self.code_files else 3

    def without_team(self) -> "Audit":
        """With no team map and no owners, since those come from it."""
        tasks = tuple(task.model_copy(update={"owner": None, "owner_reason": None}) for task in self.tasks)
        return self.model_copy(update={"team": None, "tasks": tasks})


class AuditCosts(Stored):
    """`costs.json`, saved around each paid call, so that what a killed audit spent is still counted."""

    costs: tuple[Cost, ...]


def finding_key(*parts: str) -> str:
    """What stays the same about a finding while lines move."""
    return " ".join(parts)
