"""What `firstrun run` does for the CI job that it runs in."""

import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from firstrun import output
from flows import gate
from flows.run import Finished
from models.context import Context
from models.gate import FailOn, Judged
from models.run import EXIT_CODES
from pipelines import evidence
from pipelines.quickstart.run_folder import RunFolder
from reports import ci

# Of several runs, a broken page decides the exit status, and then one with no verdict.
WORST_FIRST = (1, 3, 0)


@dataclass(frozen=True)
class CiJob:
    context: Context
    junit: Path | None = None
    fail_on: FailOn | None = None
    base: str | None = None

    @property
    def _on_github(self) -> bool:
        return self.context.environ.get("GITHUB_ACTIONS") == "true"

    @contextmanager
    def shielded(self) -> Iterator[None]:
        """GitHub obeys lines that start with `::`, and a page could print one."""
        token = secrets.token_hex(16)
        self._tell(f"::stop-commands::{token}")
        try:
            yield
        finally:
            sys.stdout.flush()
            self._tell(f"::{token}::")

    def conclude(self, done: Sequence[Finished]) -> int:
        """The exit status: the verdict's own, or with --fail-on or --base, whether the job fails."""
        with self.shielded():
            runs = [self._judged(each) for each in done]
        for judged, folder in runs:
            if judged.note:
                output.progress(judged.note)
            for line in ci.annotations(judged):
                self._tell(line)
            if self._on_github and (summary := self.context.environ.get("GITHUB_STEP_SUMMARY")):
                with Path(summary).open("a", encoding="utf-8") as file:
                    file.write(ci.summary(judged, folder.patch_text))
        if self.junit:
            evidence.write(self.junit, ci.junit([(judged, folder.runbook) for judged, folder in runs]))
        if self.fail_on or self.base:
            return int(any(judged.fails for judged, _ in runs))
        return min((EXIT_CODES[each.state.outcome or "inconclusive"] for each in done), key=WORST_FIRST.index)

    def _judged(self, run: Finished) -> tuple[Judged, RunFolder]:
        folder, fail_on = RunFolder(run.folder), self.fail_on or "docs_bug"
        return gate.judge(self.context, folder, run.state, fail_on, self.base, output.progress), folder

    def _tell(self, line: str) -> None:
        if self._on_github:
            output.progress(line)
