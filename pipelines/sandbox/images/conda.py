"""Programs that Debian has only in old versions, such as Node and other Pythons, from conda-forge."""

import hashlib
import io
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from models.errors import NoVerdict
from pipelines.sandbox.engines.box import File
from pipelines.sandbox.images import base, layers
from pipelines.sandbox.yard import Yard

ROOT = "/opt/firstrun"
MICROMAMBA_IMAGE = "mambaorg/micromamba:2"


def recipe(yard: Yard, name: str, specs: Sequence[str], script: str) -> layers.Recipe:
    """Unpack `specs` into ROOT/name and run `script`. They are downloaded once, for images and live containers."""
    arch = (yard.engine.image(base.name(yard)) or {}).get("Architecture")
    digest = hashlib.sha256(repr((name, tuple(specs), arch)).encode()).hexdigest()[:12]
    archive = yard.context.cache / "images" / f"{name}-{digest}.tar"
    archive.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(archive.with_suffix(".lock")):
        if not archive.exists():
            _download(yard, f"{ROOT}/{name}", specs, archive)
    return layers.Recipe(name, f"cd {ROOT}/{name}\n{script}", key=digest, archive=archive)


def _download(yard: Yard, prefix: str, specs: Sequence[str], archive: Path) -> None:
    wanted = " ".join(specs)
    yard.say(f"Downloading {wanted} from conda-forge. Later runs reuse it.")
    create = f"/tmp/micromamba create -qy -r /tmp/mamba -p {prefix} -c conda-forge --ssl-verify {layers.CERTIFICATES}"
    script = f"{create} {shlex.join(specs)}\nrm -rf {prefix}/share/{{doc,man}}\ntar -cf /tmp/made.tar {prefix}"
    steps = layers.Recipe(wanted, script, files=(File("/tmp/micromamba", _micromamba(yard, wanted), 0o755),))
    with yard.for_building().idle(base.own(yard)) as box:
        layers.require(layers.follow(yard, box, steps, trusted=True), f"download {wanted}")
        draft = archive.with_suffix(".draft")
        with draft.open("wb") as file:
            box.copy_out("/tmp/made.tar", file)
        draft.replace(archive)


def _micromamba(yard: Yard, wanted: str) -> bytes:
    if sys.platform == "linux" and (program := shutil.which("micromamba", path=yard.link.path)):
        return Path(program).read_bytes()
    if not base.may_pull(yard):
        raise NoVerdict(f"FirstRun needs micromamba to get {wanted}; install it, or set FIRSTRUN_PULL=always.")
    copy = io.BytesIO()
    with yard.created(base.obtain(yard, MICROMAMBA_IMAGE)) as box:
        box.copy_out("/usr/bin/micromamba", copy)
    return copy.getvalue()
