from models.base import Row


class LoadRow(Row):
    """An evidence folder that is in the lake. It is published with the folder's rows, so the two cannot disagree."""

    table = "loads"
    key = ("origin",)

    origin: str
    """The source that read the folder, a colon, and the folder's path in the home."""
    stamp: str
    """A digest of the sizes and times of the files that were read."""
    problem: str | None = None
    """Why the folder gave no rows."""


class MergeRow(Row):
    """A batch of the lake that compaction has replaced. A sync neither fetches it again nor keeps its copy."""

    table = "merges"
    key = ("batch",)

    batch: str
