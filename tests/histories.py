"""Real git repositories with a made-up past."""

import os
import subprocess
import textwrap
import time

from flows.audit import run_audit
from models.audit import AuditOptions

NOW = int(time.time())


class History:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "-q", "--initial-branch=main", "--template=")

    def git(self, *args, **env):
        env = {"PATH": os.environ["PATH"], "HOME": str(self.folder.parent), **env}
        done = subprocess.run(["git", *args], cwd=self.folder, env=env, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self, subject, files, days_ago=0, author="Author A <a@example.com>"):
        """A file's text is dedented, bytes are written as they are, and None deletes it."""
        for path, content in files.items():
            file = self.folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        self.git("add", "-A")
        self.signed("commit", "-q", "--allow-empty", "-m", subject, days_ago=days_ago, author=author)
        return self.git("rev-parse", "HEAD")

    def signed(self, *args, days_ago=0, author="Author A <a@example.com>"):
        name, _, address = author.rstrip(">").partition(" <")
        fields = {"NAME": name, "EMAIL": address, "DATE": f"{NOW - days_ago * 86_400} +0000"}
        self.git(
            *args, **{f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in fields.items()}
        )

    def audit(self, context, **options):
        return run_audit(private(context), str(self.folder), AuditOptions(**options))[0]


def private(context):
    """With a cache of the test's own."""
    return context.model_copy(update={"cache": context.home.parent / "cache"})


def stale(audit):
    return {(page.path, found.name): found for page in audit.pages if page.state == "stale" for found in page.evidence}
