"""What a repository says today: whether it still has the fault, and whether it wants the pull request."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from models.errors import Unreachable
from models.followups import Hold
from models.route import Route
from pipelines.git import Git, GitFailed, operand
from pipelines.masking import mask_url_passwords
from pipelines.quickstart.tables import table
from pipelines.text import decode

ON_GITHUB = re.compile(r"(?:github\.com[:/]|raw\.githubusercontent\.com/)([\w.-]+/[\w.-]+?)(?:\.git)?(?:/|$)")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n\s*(?:[-*#]+|\d+\.)\s")


def address(route: Route, named: str | None, environ: Mapping[str, str]) -> str | None:
    """The repository that the page belongs to."""
    if named:
        if Path(named).exists():
            return str(Path(named).resolve())
        return f"https://github.com/{named}" if re.fullmatch(r"[\w.-]+/[\w.-]+", named) else named
    if route.root and route.root.is_dir():
        git = Git(route.root, environ)
        return git.maybe("remote", "get-url", "upstream") or git.maybe("remote", "get-url", "origin")
    name = github_name(route.pages[0].url)
    return f"https://github.com/{name}" if name else None


def github_name(repository: str | None) -> str | None:
    found = ON_GITHUB.search(repository or "")
    return found[1] if found else None


class Upstream:
    """The files of a repository's default branch, or of a folder."""

    def __init__(self, folder: Path, git: Git | None = None) -> None:
        self._folder, self._git = folder, git

    def read(self, path: str) -> bytes | None:
        if self._git:
            done = self._git.attempt("cat-file", "blob", f"HEAD:{path}")
            return None if done.returncode else done.stdout
        return (self._folder / path).read_bytes() if (self._folder / path).is_file() else None

    def rule_against(self) -> Hold | None:
        policy = table("policies")
        names = [name for name in self._names() if re.fullmatch(policy["files"], name, re.IGNORECASE)]
        sentences = [(name, " ".join(part.split())) for name in names for part in SENTENCE_END.split(self._text(name))]
        for rule in policy["rule"]:
            for name, sentence in sentences:
                says = all(re.search(pattern, sentence, re.IGNORECASE) for pattern in rule["all"])
                if says and not re.search(rule["unless"], sentence, re.IGNORECASE):
                    return Hold(kind=rule["kind"], file=name, quote=sentence[:600])
        return None

    def _text(self, name: str) -> str:
        return decode(self.read(name) or b"").replace("\r\n", "\n")

    def _names(self) -> list[str]:
        if self._git:
            return self._git.text("ls-tree", "--name-only", "HEAD", ".", ".github/", "docs/").splitlines()
        found = (path for pattern in ("*", ".github/*", "docs/*") for path in self._folder.glob(pattern))
        return sorted(path.relative_to(self._folder).as_posix() for path in found)


@contextmanager
def cloned(repository: str, environ: Mapping[str, str]) -> Iterator[Upstream]:
    with tempfile.TemporaryDirectory() as folder:
        git = Git(Path(folder), environ, online=True)
        try:
            git.run("clone", "--bare", "--depth=1", "--filter=blob:none", "--", operand(repository, "repository"), ".")
        except GitFailed as error:
            where = mask_url_passwords(repository)
            raise Unreachable(f"Cannot check whether {where} still has the fault. {error}") from None
        yield Upstream(Path(folder), git)


def without_the_fault(route: Route, fixed: Route, current: Mapping[str, bytes | None]) -> Hold | None:
    """A hold if a file that the patch changes no longer has the lines that it replaces, or already has the new ones."""
    for before, after in zip(route.sources, fixed.sources, strict=True):
        if before == after:
            continue
        old, new = _lines(before.text), _lines(after.text)
        now = _lines(decode(current.get(before.path) or b""))
        if new - old and new - old <= now:
            return Hold(kind="fixed", file=before.path)
        if not now or not old - new <= now:
            return Hold(kind="changed", file=before.path)
    return None


def _lines(text: str) -> set[str]:
    return {line.strip("\ufeff \t") for line in text.splitlines()} - {""}
