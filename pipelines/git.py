"""The one way to run git: no prompts, hooks or pagers, and no program that a repository names for itself."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from models.errors import BadInput, FirstRunError, NotFound, Unreachable
from pipelines.masking import mask_url_passwords

SETTINGS = {
    "core.hooksPath": "/dev/null",
    "core.fsmonitor": "false",
    "core.quotePath": "false",
    "core.askPass": "",
    "core.alternateRefsCommand": "true",
    "color.ui": "false",
    "log.showSignature": "false",
    "log.showRoot": "true",
    "log.follow": "false",
    "diff.noprefix": "false",
    "diff.mnemonicPrefix": "false",
    "diff.relative": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "submodule.recurse": "false",
    "fetch.recurseSubmodules": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
VARIABLES = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_LFS_SKIP_SMUDGE": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
# A git hook that starts FirstRun hands it GIT_DIR and the like, which would beat the folder that we name.
INHERITED = ("GIT_SSL_", "GIT_SSH", "GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_CEILING_DIRECTORIES")
DIFFERS = {"diff", "diff-tree", "diff-index", "diff-files", "log", "show"}
FILTERS = {"status", "diff", "add", "apply", "archive", "blame", "checkout", "ls-files", "restore", "worktree"}


class GitFailed(FirstRunError):
    code = "git_failed"


def operand(text: str, what: str = "revision") -> str:
    """`text`, once it is certain that git cannot read it as an option."""
    if not text.strip() or text.startswith("-") or any(character < " " for character in text):
        raise BadInput(f"{text!r} is not a {what}.")
    return text


@dataclass(frozen=True)
class Git:
    """Git in `folder`. Only `online=True` may reach another repository, so keep that for clones that we made."""

    folder: Path
    environ: Mapping[str, str] = field(repr=False)
    online: bool = False

    def run(self, *args: str, stdin: bytes = b"", timeout: float = 600) -> bytes:
        done = self.attempt(*args, stdin=stdin, timeout=timeout)
        if done.returncode:
            raise _failure(args, done.stderr)
        return done.stdout

    def text(self, *args: str, stdin: bytes = b"", timeout: float = 600) -> str:
        return self.run(*args, stdin=stdin, timeout=timeout).decode(errors="replace").removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """The output, or None where git says no."""
        done = self.attempt(*args)
        return None if done.returncode else done.stdout.decode(errors="replace").removesuffix("\n")

    def attempt(self, *args: str, stdin: bytes = b"", timeout: float = 600) -> subprocess.CompletedProcess[bytes]:
        with self._started(args, subprocess.PIPE) as process:
            try:
                out, errors = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                late = Unreachable if self.online else GitFailed
                raise late(f"git {args[0]} did not end within the limit of {timeout:g} seconds.") from None
        return subprocess.CompletedProcess(args, process.returncode, out, errors)

    @contextmanager
    def stream(self, *args: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        """Output too large to hold. Leaving before its end stops git."""
        with tempfile.TemporaryFile() as errors, self._started(args, errors) as process:
            assert process.stdin and process.stdout
            threading.Thread(target=_feed, args=(process.stdin, stdin), daemon=True).start()
            yield process.stdout
            if not process.stdout.read(1) and process.wait():
                errors.seek(0)
                raise _failure(args, errors.read())

    def commit(self, revision: str) -> str:
        """The full hash of the commit that a user's `revision` names."""
        found = self.maybe("rev-parse", "--verify", "--quiet", "--end-of-options", operand(revision) + "^{commit}")
        if not found or not found.isalnum():
            raise NotFound(f"The repository has no commit named {revision!r}.")
        return found

    def blobs(self, names: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """Each object (a hash, or `COMMIT:path`) with its contents, or None if it is absent, from one process."""
        wanted = [operand(name, "path") for name in names]
        with self.stream("cat-file", "--batch", "--buffer", stdin="".join(f"{n}\n" for n in wanted).encode()) as out:
            for name in wanted:
                if not (header := out.readline()):
                    break
                yield name, _contents(header, out)

    @contextmanager
    def reader(self) -> Iterator[Callable[[str], bytes | None]]:
        """Like `blobs`, for a caller that learns from one object which to read next."""
        with self._started(("cat-file", "--batch"), subprocess.DEVNULL) as process:

            def read(name: str) -> bytes | None:
                assert process.stdin and process.stdout
                with suppress(BrokenPipeError):
                    process.stdin.write(f"{operand(name, 'path')}\n".encode())
                    process.stdin.flush()
                if not (header := process.stdout.readline()):
                    raise GitFailed(f"git could not read the object {name}.")
                return _contents(header, process.stdout)

            yield read

    def _settings(self, command: str) -> dict[str, str]:
        if command not in FILTERS:
            return SETTINGS
        drivers = self.maybe("config", "--name-only", "--get-regexp", r"^filter\.") or ""
        return SETTINGS | {key: "false" if key.endswith(".required") else "" for key in drivers.splitlines()}

    @contextmanager
    def _started(self, args: Sequence[str], errors: int | IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
        env = {k: v for k, v in self.environ.items() if not k.startswith("GIT_") or k.startswith(INHERITED)}
        env |= VARIABLES | {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh" if self.online else "none"}
        first = int(env.get("GIT_CONFIG_COUNT") or 0)
        for n, (key, value) in enumerate(self._settings(args[0]).items(), first):
            env |= {f"GIT_CONFIG_KEY_{n}": key, f"GIT_CONFIG_VALUE_{n}": value, "GIT_CONFIG_COUNT": str(n + 1)}
        plain = ("--no-ext-diff", "--no-textconv") if args[0] in DIFFERS else ()
        argv = ["git", "--no-pager", "-C", str(self.folder), args[0], *plain, *args[1:]]
        try:
            # With no terminal of its own, ssh cannot ask for a password either.
            process = subprocess.Popen(
                argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=env, start_new_session=True
            )
        except FileNotFoundError:
            raise GitFailed("git is not installed; install it and try again.") from None
        try:
            yield process
        finally:
            if process.poll() is None:
                # The whole group, or the helper that talks to a silent server would wait for ever.
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            with suppress(BrokenPipeError):
                process.__exit__(None, None, None)


def _contents(header: bytes, out: IO[bytes]) -> bytes | None:
    """What follows a header of `cat-file --batch`, which ends in the size, or in a word if there is no such object."""
    size = header.split()[-1]
    return out.read(int(size) + 1)[:-1] if size.isdigit() else None


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError, ValueError), pipe:
        pipe.write(data)


def _failure(args: Sequence[str], errors: bytes) -> GitFailed:
    lines = errors.decode(errors="replace").strip().splitlines()
    said = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[-1] if lines else "no message")
    return GitFailed(mask_url_passwords(f"git {args[0]} failed: {said.removeprefix('fatal: ')}"))
