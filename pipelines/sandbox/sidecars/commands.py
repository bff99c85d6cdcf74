"""Do a page's `docker` lines with sidecars. The page's container never has the engine's socket."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence

from models.sandbox import Completed
from pipelines.pages import shell_syntax
from pipelines.sandbox.sidecars import compose, docker_run
from pipelines.sandbox.sidecars.docker_run import ReadFile
from pipelines.sandbox.sidecars.fleet import Fleet
from pipelines.sandbox.sidecars.spec import unsupported, variables

ENGINES = {"docker": (), "podman": (), "docker-compose": ("compose",), "podman-compose": ("compose",)}
KUBERNETES = {"kubectl", "helm", "minikube", "kind", "k3d", "microk8s", "skaffold"}
# A page's containers share one network and keep no volumes, and an image is fetched when it is first run.
NO_EFFECT = {"pull", "network", "volume", "version", "--version", "-v", "info", "images", "rmi"}
VALUE_FLAGS = {"-f", "--file", "-p", "--project-name", "--tail", "-n", "-t", "--timeout", "--pull", "--wait-timeout"}
EARLIER_ID = re.compile(r"[$<]|^[0-9a-f]{12,}$")
OK = Completed(exit_code=0, output="")


def intercept(fleet: Fleet, line: str, read_file: ReadFile) -> Completed | None:
    if not re.search("|".join([*ENGINES, *KUBERNETES, "nvidia-smi"]), line):
        return None
    programs = {words[0] for words in shell_syntax.commands(line)}
    if programs & KUBERNETES:
        raise unsupported("a Kubernetes cluster")
    if "nvidia-smi" in programs:
        raise unsupported("a GPU")
    if not programs & ENGINES.keys():
        return None
    # A redirection would be lost: `docker exec -i db psql < schema.sql` would pass with nothing done.
    if re.search(r"<|(?<![2&])>(?!\s*/dev/null|&)", re.sub(r"'[^']*'|\"[^\"]*\"", "", line)):
        raise unsupported("a redirection in a docker command")
    if programs - ENGINES.keys() - {"sleep", "true", "pwd"}:
        raise unsupported("docker joined with other commands in one line")
    done = (_docker(fleet, [*ENGINES[words[0]], *words[1:]], read_file) for words in _engine_commands(line))
    return _in_turn(done, may_fail="||" in line)


def _in_turn(commands: Iterable[Completed], *, may_fail: bool = False) -> Completed:
    """Their output, up to the first that fails. Those after it are not begun."""
    output = ""
    for done in commands:
        output += done.output
        if done.exit_code and not may_fail:
            return Completed(exit_code=done.exit_code, output=output)
    return Completed(exit_code=0, output=output)


def _engine_commands(line: str) -> Iterator[list[str]]:
    """With every quote taken out as the shell would, also in the middle of a word such as NAME="a b"."""
    for node in (node for node in shell_syntax.walk(shell_syntax.parse(line)) if node.type == "command"):
        try:
            words = shlex.split((node.text or b"").decode().replace("\\\n", ""))
        except ValueError:
            raise unsupported("the shell's quoting in a docker command") from None
        if start := [index for index, word in enumerate(words) if word in ENGINES]:
            yield words[start[0] :]


def _docker(fleet: Fleet, words: list[str], read_file: ReadFile) -> Completed:
    verb, *rest = (words[1:] if words[:1] in (["container"], ["image"]) else words) or ["version"]
    if verb == "compose":
        return _compose(fleet, rest, read_file)
    if verb != "run":
        return _manage(fleet, verb, rest, [word for word in rest if not word.startswith("-")])
    spec = docker_run.read(rest, read_file)
    if unknown := next((text for text in (spec.image, *spec.env.values(), *spec.command) if "$" in text), None):
        raise unsupported(f"the shell's variables in a docker command ({unknown})")
    if spec.name and fleet.find(spec.name):
        return Completed(exit_code=125, output=f'Conflict. The container name "/{spec.name}" is already in use.')
    return fleet.start(spec)


def _compose(fleet: Fleet, words: Sequence[str], read_file: ReadFile) -> Completed:
    files, rest = [], list(words)
    while rest and rest[0].startswith("-") and rest[0] not in NO_EFFECT:
        flag, _, value = rest.pop(0).partition("=")
        if flag not in VALUE_FLAGS:
            raise unsupported(f"`docker compose {flag}`")
        value = value or (rest.pop(0) if rest else "")
        files += [value] if flag in ("-f", "--file") else []
    verb, *rest = rest or ["version"]
    if verb in NO_EFFECT or verb == "exec":
        return _manage(fleet, verb, [word for word in rest if word != "-T"], [])
    valued = VALUE_FLAGS - {"-f"}
    names = [word for last, word in zip(["", *rest], rest, strict=False) if word[:1] != "-" and last not in valued]
    try:
        specs = compose.read(files, names, read_file)
    except compose.Invalid as error:
        return Completed(exit_code=1, output=str(error))
    if verb != "up":
        return _manage(fleet, verb, rest, names or [spec.name for spec in specs if fleet.find(spec.name)])
    return _in_turn(fleet.resume(one) if (one := fleet.find(spec.name)) else fleet.start(spec) for spec in specs)


def _manage(fleet: Fleet, verb: str, words: Sequence[str], names: Sequence[str]) -> Completed:
    if verb in NO_EFFECT:
        return OK
    if verb == "ps":
        return Completed(exit_code=0, output="".join(f"{one.spec.image}  {one.spec.name}\n" for one in fleet.sidecars))
    if verb == "exec":
        return _exec(fleet, words)
    if verb not in ("logs", "stop", "kill", "start", "restart", "rm", "down"):
        raise unsupported("an image built from a Dockerfile" if verb.startswith("build") else f"`docker {verb}`")
    if verb == "rm" and {"-f", "--force"} & set(words):
        names = [name for name in names if fleet.find(name) or EARLIER_ID.search(name)]
    return _in_turn(_manage_one(fleet, verb, name) for name in names if not name.isdigit())


def _manage_one(fleet: Fleet, verb: str, name: str) -> Completed:
    if not (sidecar := fleet.find(name)):
        return _missing(name)
    if verb == "logs":
        return Completed(exit_code=0, output=sidecar.box.logs())
    if verb in ("rm", "down") or (verb in ("stop", "kill") and sidecar.spec.removed_when_stopped):
        fleet.remove(sidecar)
    elif verb != "start":
        sidecar.stop()
    return fleet.resume(sidecar) if verb in ("start", "restart") else OK


def _exec(fleet: Fleet, words: Sequence[str]) -> Completed:
    flags, rest = docker_run.split_flags(words)
    if len(rest) < 2:
        return Completed(exit_code=1, output='"docker exec" requires at least 2 arguments.')
    if not (sidecar := fleet.find(rest[0])):
        return _missing(rest[0])
    if not sidecar.box.running():
        return Completed(exit_code=1, output=f"Error response from daemon: container {rest[0]} is not running")
    return sidecar.box.run(rest[1:], user="".join(flags["user"][-1:]), env=variables(flags["env"]))


def _missing(name: str) -> Completed:
    if EARLIER_ID.search(name):
        raise unsupported(f"a container's id from earlier output ({name})")
    return Completed(exit_code=1, output=f"Error response from daemon: No such container: {name}")
