"""Real git repositories with a made-up past."""

import textwrap
import time

from flows.audit import run_audit
from models.audit import AuditOptions
from tests.repositories import git

NOW, AUTHOR = int(time.time()), "Author A <a@example.com>"
# Source files, each with gaps for the names that a test takes away.
CLICK = '@click.command()\n@click.option("{}", help="x")\ndef build(value): ...\n'
COBRA = 'package main\nvar c = &cobra.Command{{Use: "{}"}}\nfunc init() {{ c.Flags().BoolVar(&v, "{}", false, "x") }}\n'
POOL = "class Pool:\n  def __init__(self, size=1{}): ...\n"


class History:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "-q", "--initial-branch=main", "--template=")

    def git(self, *args, days_ago=0, author=AUTHOR):
        return git(self.folder, *args, when=f"{NOW - days_ago * 86_400} +0000", author=author)

    def commit(self, subject, files, days_ago=0, author=AUTHOR):
        """A file's text is dedented, bytes are written as they are, and None deletes it."""
        for path, content in files.items():
            file = self.folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject, days_ago=days_ago, author=author)
        return self.git("rev-parse", "HEAD")

    def drift(self, subject="Drop one", files=None):
        """The README names A_ONE and A_TWO, and the code then loses the first."""
        start = {"acme/a.py": "A_ONE = 1\nA_TWO = 2\n", "README.md": "`acme.A_ONE` `acme.A_TWO`"}
        self.commit("Start", start | (files or {}), 9)
        self.commit(subject, {"acme/a.py": "A_TWO = 2\n"}, 8)

    def audit(self, context, **options):
        return run_audit(private(context), str(self.folder), AuditOptions(**options))[0]


def private(context):
    """With a cache of the test's own."""
    return context.model_copy(update={"cache": context.home.parent / "cache"})


def stale(audit):
    return {(page.path, found.name): found for page in audit.pages if page.state == "stale" for found in page.evidence}
