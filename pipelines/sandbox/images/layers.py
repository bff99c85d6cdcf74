"""Images that hold one more thing than their parent. They are built where no page has run, and kept."""

import hashlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from models.errors import NoVerdict
from models.sandbox import Completed
from pipelines.masking import mask
from pipelines.sandbox.engines.box import Box, File
from pipelines.sandbox.yard import Yard

REPOSITORY = "localhost/firstrun-layer"
CERTIFICATES = "/etc/firstrun/ca.crt"
READS_CERTIFICATES = (
    *("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"),
    *("GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO", "CONDA_SSL_VERIFY"),
)
VARIABLES = dict.fromkeys(READS_CERTIFICATES, CERTIFICATES) | {"LANG": "C.UTF-8", "DEBIAN_FRONTEND": "noninteractive"}
INSTALL_SECONDS = 1800


@dataclass(frozen=True)
class Recipe:
    name: str
    script: str
    key: str = ""
    """Whatever else the result depends on."""
    files: tuple[File, ...] = ()
    archive: Path | None = None
    """Unpacked at the root."""


def apt(packages: Sequence[str], then: str = "") -> Recipe:
    script = f"apt-get install -qq --no-install-recommends -- {shlex.join(packages)}\napt-get clean\n{then}"
    return Recipe(", ".join(packages), script)


def follow(yard: Yard, box: Box, recipe: Recipe, *, trusted: bool) -> Completed:
    """`trusted` lets the script see the passwords of indexes and proxies."""
    if recipe.files:
        box.put(recipe.files)
    if recipe.archive:
        with recipe.archive.open("rb") as archive:
            box.unpack("/", archive)
    env = VARIABLES | yard.indexes.variables(trusted=trusted) | {"FIRSTRUN_INSTALL": "1"}
    done = box.run(["bash", "-ec", recipe.script], env=env, cwd="/", timeout=INSTALL_SECONDS)
    return Completed(exit_code=done.exit_code, output=mask(done.output, yard.indexes.passwords))


def require(done: Completed, doing: str) -> None:
    if done.exit_code:
        said = " ".join(" ".join(done.output.strip().splitlines()[-3:]).split())[-400:].rstrip(".")
        raise NoVerdict(f"FirstRun could not {doing}: {said or f'exit status {done.exit_code}'}.")


def add(yard: Yard, parent: str, recipe: Recipe) -> str:
    tag = hashlib.sha256(repr((parent, recipe.script, recipe.key)).encode()).hexdigest()[:16]
    image = f"{REPOSITORY}:{tag}"
    with FileLock(lock(yard, tag)):
        if not yard.engine.image(image):
            if recipe.name:
                yard.say(f"Adding {recipe.name} to the image. Later runs reuse it.")
            with yard.for_building().idle(parent) as box:
                require(follow(yard, box, recipe, trusted=True), f"install {recipe.name or 'its files'}")
                # Lists that are kept go stale, and then name files that the mirror has dropped.
                box.run(["bash", "-c", "rm -rf /var/lib/apt/lists/*_*"])
                box.commit(image)
    return image


def lock(yard: Yard, name: str) -> Path:
    return yard.context.cache / "locks" / f"{yard.engine.name}-{name}.lock"
