"""Read a `docker run` line."""

import io
from collections import defaultdict
from collections.abc import Callable, Sequence

from dotenv import dotenv_values

from pipelines.sandbox.sidecars import spec
from pipelines.sandbox.sidecars.spec import Spec, unsupported

ReadFile = Callable[[str], str | None]
SHORT = {"p": "publish", "e": "env", "v": "volume", "u": "user", "w": "workdir", "h": "hostname", "m": "memory"}
SHORT |= {"l": "label", "d": "detach", "i": "interactive", "t": "tty", "P": "publish-all", "q": "quiet"}
SWITCHES = {"detach", "rm", "interactive", "tty", "publish-all", "init", "read-only", "quiet", "privileged"}
REFUSED = {
    "gpus": "a GPU",
    "runtime": "another container runtime, such as a GPU's",
    "device": "a device of the host",
    "privileged": "a privileged container",
    "cap-add": "a privileged container",
    "pid": "a privileged container",
    "volumes-from": "another container's files",
}


def split_flags(words: Sequence[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The values of each flag by its long name, and the words from the first that is no flag."""
    flags: dict[str, list[str]] = defaultdict(list)
    rest = list(words)
    while rest and rest[0].startswith("-") and len(rest[0]) > 1:
        word = rest.pop(0)
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
        else:
            name, value = SHORT.get(word[1], word[1]), word[2:].removeprefix("=")
            if name in SWITCHES and value:
                rest.insert(0, f"-{value}")
        flags[name].append(value if value or name in SWITCHES or not rest else rest.pop(0))
    return flags, rest


def env_file(text: str | None) -> dict[str, str]:
    found = dotenv_values(stream=io.StringIO(text or "", newline=None), interpolate=False)
    return {name: value or "" for name, value in found.items()}


def read(words: Sequence[str], read_file: ReadFile) -> Spec:
    flags, rest = split_flags(words)
    for name, what in REFUSED.items():
        if name in flags:
            raise unsupported(what)
    for mount in (*flags["volume"], *flags["mount"]):
        spec.check_mount(mount)
    on_localhost = "host" in (*flags["network"], *flags["net"])
    if not rest or not (flags["publish"] or on_localhost):
        raise unsupported("a container that is not a service on a published port")
    from_files = {name: value for file in flags["env-file"] for name, value in env_file(read_file(file)).items()}
    return Spec(
        image=rest[0],
        name="".join(flags["name"][-1:]),
        ports=spec.ports(flags["publish"]),
        env=from_files | spec.variables(flags["env"]),
        command=tuple(rest[1:]),
        entrypoint=tuple(flags["entrypoint"][-1:]),
        aliases=(*flags["hostname"], *flags["network-alias"]),
        removed_when_stopped="rm" in flags,
        on_localhost=on_localhost,
    )
