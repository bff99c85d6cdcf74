"""The image that a page starts from."""

import hashlib
import ssl
from pathlib import Path

import certifi
from docker.errors import APIError
from filelock import FileLock

from models.errors import NoVerdict, Unreachable
from pipelines.sandbox.engines.box import File
from pipelines.sandbox.engines.engine import engine_faults
from pipelines.sandbox.images import debian, layers
from pipelines.sandbox.yard import Yard

OFFICIAL = "python:{}-slim"
FILES = Path(__file__).with_name("files")
PLACES = {
    "/usr/local/bin/apt": "apt",
    "/usr/local/bin/apt-get": "apt",
    "/usr/local/bin/systemctl": "systemctl",
    "/usr/sbin/policy-rc.d": "policy-rc.d",
    "/usr/sbin/runlevel": "runlevel",
    "/etc/apt/apt.conf.d/90firstrun": "apt.conf",
}


def name(yard: Yard) -> str:
    """The default base, which is built or pulled if it is missing."""
    context, engine, official = yard.context, yard.engine, OFFICIAL.format(debian.PYTHON)
    if context.pull != "always" and engine.image(debian.IMAGE):
        return debian.IMAGE
    if may_pull(yard):
        return obtain(yard, official)
    if engine.image(official):
        return official
    return build(yard)


def build(yard: Yard) -> str:
    with FileLock(layers.lock(yard, "base")):
        if not yard.engine.image(debian.IMAGE):
            yard.say("Building the base image from Debian's packages. This happens once, and takes a minute.")
            debian.build(yard.context, yard.engine)
    return debian.IMAGE


def own(yard: Yard) -> str:
    """The image for FirstRun's own work, whatever `--image` says."""
    return fitted(yard, name(yard))


def may_pull(yard: Yard) -> bool:
    """By default, a machine that is set up to build its images is taken to reach no registry."""
    pull = yard.context.pull
    return pull == "always" or (pull == "auto" and not debian.can_build(yard.context))


def obtain(yard: Yard, image: str) -> str:
    if yard.engine.image(image):
        return image
    if not may_pull(yard):
        raise NoVerdict(f"The image {image} is not on this machine; set FIRSTRUN_PULL=always to pull it.")
    yard.say(f"Pulling {image}.")
    with engine_faults(f"pull {image}"):
        try:
            said = [
                event["error"] for event in yard.engine.api.pull(image, stream=True, decode=True) if "error" in event
            ]
        except APIError as error:
            said = [str(error.explanation)]
    if said:
        advice = "`firstrun image build` makes a base image without a registry"
        raise Unreachable(f"Cannot pull {image} ({' '.join(said[0].split())}); {advice}.")
    return image


def fitted(yard: Yard, image: str) -> str:
    """`image` with the host's certificates, and the scripts that stand in for a booted machine."""
    files = [File(place, (FILES / source).read_bytes(), 0o755) for place, source in PLACES.items()]
    files.append(File(layers.CERTIFICATES, _certificates(yard)))
    digest = hashlib.sha256(repr(files).encode()).hexdigest()
    found = yard.engine.image(image) or {}
    # By id, because the name may come to mean a newer image.
    recipe = layers.Recipe("", "mkdir -p /root/work", key=f"{found.get('Id')}{digest}", files=tuple(files))
    return layers.add(yard, image, recipe)


def _certificates(yard: Yard) -> bytes:
    named = (yard.context.environ.get(name) for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT"))
    files = (Path(file) for file in (*named, ssl.get_default_verify_paths().openssl_cafile) if file)
    host = next((file.read_bytes() for file in files if file.is_file()), b"")
    # A company's bundle often holds its own authority alone.
    return host if host.count(b"BEGIN CERTIFICATE") > 50 else host + b"\n" + Path(certifi.where()).read_bytes()
