"""From what the user typed to a git repository that can be read offline."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from models.context import Context
from models.errors import BadInput, NotFound, Unreachable
from pipelines.git import Git, GitFailed, operand

SLUG = re.compile(r"(?:(?:https?://|ssh://git@|git@)?(?:www\.)?github\.com[/:])?(\w[\w-]*/[\w.-]+?)(?:\.git)?/?")
ADDRESS = re.compile(r"(?:https?|ssh|git|file)://.|[\w.-]+@[\w.-]+:.")
REFUSED = re.compile(r"not found|not appear to be|could not read Username|Authentication|Permission denied|: 40[134]")
CLONE_SECONDS = 1800


@dataclass(frozen=True)
class Repository:
    name: str
    url: str | None
    git: Git
    memo_file: Path
    cloned: bool

    @property
    def key(self) -> str:
        """Two folders may share a name, so one with no address is told apart by where it is."""
        return self.name if "/" in self.name else f"{self.name}-{self.memo_file.name[:6]}"

    def fetch(self, blobs: Iterable[str]) -> None:
        """Bring in one batch the blobs that our own clone lacks."""
        if not self.cloned:
            return
        held = self.git.text("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        if missing := set(blobs).difference(held.split()):
            # Told which commits we have, a server would assume that we have their blobs.
            git = configured(replace(self.git, online=True), "fetch.negotiationAlgorithm", "noop")
            flags = ("--quiet", "--no-tags", "--no-write-fetch-head", "--filter=blob:none", "--stdin")
            _online(git, self.name, "fetch", *flags, "origin", stdin="\n".join(sorted(missing)).encode())


def configured(git: Git, key: str, value: str) -> Git:
    return replace(git, environ={**git.environ, "GIT_CONFIG_PARAMETERS": f"'{key}={value}'"})


def open_repository(context: Context, given: str, say: Callable[[str], None]) -> Repository:
    folder = Path(operand(given, "repository")).expanduser()
    if folder.is_dir():
        return _local(context, folder.resolve())
    if re.match(r"https?://[^/]*@|\w+://[^/@]*:[^/@]*@", given):
        raise BadInput("The repository's address holds a credential; leave it out and use a git credential helper.")
    address = given if ADDRESS.match(given) else None
    if not (address or (slug := SLUG.fullmatch(given))):
        raise NotFound(f"{given} is not a folder, a git URL or a GitHub repository written as owner/name.")
    address = address or f"https://github.com/{slug[1] if slug else ''}.git"
    clone = context.cache / "clones" / _digest(address)
    name, url = _named(address)
    say(f"Fetching the history of {name}")
    _update(Git(clone, context.environ, online=True), address, name)
    return _whole(Repository(name, url, Git(clone, context.environ), _memo_file(context, address), cloned=True))


def _local(context: Context, folder: Path) -> Repository:
    git = Git(folder, context.environ)
    try:
        home = Path(git.text("rev-parse", "--absolute-git-dir"))
    except GitFailed as error:
        raise BadInput(f"{folder} cannot be read as a git repository ({error}).") from None
    origin = git.maybe("config", "--get", "remote.origin.url") or ""
    top = Path(git.maybe("rev-parse", "--show-toplevel") or home)
    name, url = _named(origin) if ADDRESS.match(origin) else (top.name.removesuffix(".git"), None)
    if git.maybe("config", "--get-regexp", r"^remote\..*\.promisor$|^extensions\.partialclone$", "^[^f]"):
        raise BadInput(
            f"{folder} is a partial clone, and an audit never fetches into your repository; "
            "audit its URL, or clone it without --filter."
        )
    return _whole(Repository(name, url, Git(top, context.environ), _memo_file(context, str(home)), cloned=False))


def _whole(repository: Repository) -> Repository:
    if repository.git.text("rev-parse", "--is-shallow-repository") == "true":
        raise BadInput(
            f"{repository.name} is a shallow clone, which hides the history that an audit reads; "
            "run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout."
        )
    return repository


def _named(address: str) -> tuple[str, str | None]:
    """The name to show, without a user or password, and the web page."""
    bare = re.sub(r"^(?:\w+://)?(?:[^/]*@)?", "", address).removesuffix("/").removesuffix(".git")
    if bare.startswith("github.com") and (slug := SLUG.fullmatch(bare)):
        return slug[1], f"https://github.com/{slug[1]}"
    if address.startswith("file:"):
        return bare.rpartition("/")[2], None
    return bare, f"https://{bare}" if address.startswith("https:") else None


def _update(git: Git, address: str, name: str) -> None:
    from filelock import FileLock

    git.folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(git.folder.with_suffix(".lock")):
        if git.folder.exists():
            _online(
                git,
                name,
                "fetch",
                "--quiet",
                "--prune",
                "origin",
                "+refs/heads/*:refs/heads/*",
                "+refs/tags/*:refs/tags/*",
            )
            if git.maybe("rev-parse", "--verify", "--quiet", "HEAD"):
                return
            shutil.rmtree(git.folder)  # the default branch was renamed
        # Cloned aside and then renamed, so that a killed clone is never taken for a whole one.
        draft = git.folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        flags = ("--quiet", "--bare", "--filter=blob:none", "--template=")
        _online(replace(git, folder=draft.parent), name, "clone", *flags, "--", address, str(draft))
        draft.rename(git.folder)


def _online(git: Git, name: str, *args: str, stdin: bytes = b"") -> None:
    try:
        git.run(*args, stdin=stdin, timeout=CLONE_SECONDS)
    except GitFailed as error:
        if REFUSED.search(str(error)):
            raise NotFound(f"{name} does not exist, or git has no credentials for it ({error}).") from None
        raise Unreachable(f"{name} could not be fetched ({error}).") from None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def _memo_file(context: Context, identity: str) -> Path:
    return context.cache / "audits" / _digest(identity)
