"""Build the checkouts in a container of their own, and hand the results to each of the page's containers."""

import io
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from models.errors import BadInput, SandboxFailed
from models.sandbox import Installed, Prerequisite
from pipelines.git import Git
from pipelines.masking import mask
from pipelines.sandbox import tools
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.images import layers
from pipelines.sandbox.images.prerequisites import image_with
from pipelines.sandbox.local import checkout
from pipelines.sandbox.network.fence import Fence
from pipelines.sandbox.yard import Yard

FOLDER = "/opt/firstrun/local"
REGISTRY_PORT = 48730
HERE = Path(__file__).parent
NODE = Prerequisite(kind="tool", name="node")
WHEELS = 'out=$1 marker=$2; shift 2; python3 -m pip wheel -q --no-deps -w "$out" "$@"; python3 -c "$marker" "$out"'


@dataclass(frozen=True)
class Builds:
    packages: tuple[tuple[str, str], ...] = ()
    """The ecosystem and name of each."""
    archive: bytes = b""
    registry_image: str = ""

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        found = {}
        if any(ecosystem == "pypi" for ecosystem, _ in self.packages):
            # uv takes a package from the first index that has it, in every one of its commands.
            found["UV_INDEX"] = f"file://{FOLDER}/simple {env.get('UV_INDEX', '')}".strip()
            found["PIP_CONSTRAINT"] = f"{FOLDER}/constraints.txt"
            found["PIP_FIND_LINKS"] = f"{FOLDER} {env.get('PIP_FIND_LINKS', '')}".strip()
        if self.registry_image:
            names = ("npm_config_registry", "pnpm_config_registry", "YARN_REGISTRY")
            found |= dict.fromkeys(names, f"http://127.0.0.1:{REGISTRY_PORT}/")
        return found

    def unused(self, installed: Iterable[Installed]) -> list[str]:
        """Those that came from an index instead, or all if none was installed. A page may use part of a workspace."""
        present = [item for item in installed if (item.ecosystem, item.name) in self.packages]
        if not any(item.local for item in present):
            return sorted({name for _, name in self.packages})
        return sorted({item.name for item in present if not item.local})

    def offer(self, yard: Yard, box: Box, stack: ExitStack) -> None:
        if self.archive:
            box.unpack("/", self.archive)
        if self.registry_image:
            registry = stack.enter_context(yard.idle(self.registry_image, beside=box))
            registry.unpack("/", self.archive)
            serve = 'exec node -e "$0" "$@" "$(npm config get registry)"'
            argv = ["bash", "-c", serve, (HERE / "registry.js").read_text(), FOLDER, str(REGISTRY_PORT)]
            channel = registry.spawn(argv, tty=False, env=yard.indexes.variables(trusted=yard.options.trusted))
            stack.callback(channel.close)
            if b"listening" not in channel.receive():
                raise SandboxFailed("The registry for the local npm packages did not start.")


def build(yard: Yard, fence: Fence, image: str, always: Sequence[Prerequisite], env: Mapping[str, str]) -> Builds:
    checkouts = [checkout.read(path) for path in yard.options.local]
    if not checkouts:
        return Builds()
    with_node = any(one.npm for one in checkouts)
    wanted = [*always, *([NODE] if with_node else [])]
    yard.say("Building the local packages.")
    while True:
        with fence.container(image_with(yard, image, wanted)) as box:
            output, failed = _build_all(yard, box, checkouts, env)
            if not failed:
                archive = io.BytesIO()
                layers.require(box.run(["tar", "-cf", "/tmp/built.tar", FOLDER]), "collect the local builds")
                box.copy_out("/tmp/built.tar", archive)
                packages = tuple(dict.fromkeys(re.findall(r"^firstrun-built (\w+) (\S+)$", output, re.MULTILINE)))
                return Builds(packages, archive.getvalue(), image_with(yard, image, wanted) if with_node else "")
        missing = tools.for_error(output)
        if not missing or missing.name in (item.name for item in wanted):
            said = "\n".join(mask(output, yard.indexes.passwords).strip().splitlines()[-20:])
            raise BadInput(f"--local {failed} does not build:\n{said}")
        wanted.append(missing)


def _build_all(
    yard: Yard, box: Box, checkouts: Sequence[checkout.Checkout], env: Mapping[str, str]
) -> tuple[str, Path | None]:
    """The output, and the checkout that failed."""
    output = ""
    for one in checkouts:
        box.run(["bash", "-c", f"rm -rf /src; mkdir -p {FOLDER}"], cwd="/")
        with tempfile.TemporaryFile() as packed:
            checkout.pack(one.root, packed, yard.context.environ)
            box.unpack("/", packed)
        python, npm = (
            [str("/src" / path.relative_to(one.root)) for path in paths]
            for paths in (one.python, (one.npm_root, *one.npm))
        )
        scripts = [[WHEELS, "-", FOLDER, (HERE / "wheels.py").read_text(), *python]] if one.python else []
        scripts += [[(HERE / "npm.sh").read_text(), "-", FOLDER, *npm]] if one.npm else []
        for script in scripts:
            done = box.run(["bash", "-ec", *script], env={**env, **_version(yard, one)}, timeout=layers.INSTALL_SECONDS)
            output += done.output
            if done.exit_code:
                return done.output, (one.python or one.npm)[0]
    return output, None


def _version(yard: Yard, one: checkout.Checkout) -> dict[str, str]:
    """For builds that take their version from git, whose folder stays behind."""
    tag = (one.root / ".git").exists() and Git(one.root, yard.context.environ).maybe("describe", "--tags", "--abbrev=0")
    found = re.search(r"\d+(?:\.\d+)+", tag or "")
    names = ("SETUPTOOLS_SCM_PRETEND_VERSION", "PDM_BUILD_SCM_VERSION", "POETRY_DYNAMIC_VERSIONING_BYPASS")
    return dict.fromkeys((*names, "UV_DYNAMIC_VERSIONING_BYPASS", "PBR_VERSION"), found[0] if found else "0.0.0")
