"""What `firstrun image` does."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress

from docker.errors import APIError

from models.context import Context
from models.errors import BadInput
from models.sandbox import SandboxOptions
from pipelines.sandbox import tools
from pipelines.sandbox.bench import open_yard
from pipelines.sandbox.engines.engine import engine_faults
from pipelines.sandbox.images import base, debian, layers
from pipelines.sandbox.images.prerequisites import image_with


def build(context: Context, commands: Sequence[str], say: Callable[[str], None]) -> dict[str, str]:
    """Build the base image unless it is there, and a layer for each of `commands`."""
    if unknown := [name for name in commands if not tools.for_command(name)]:
        raise BadInput(f"--with {unknown[0]} is not a tool that FirstRun knows; try git, curl, gcc or node.")
    with open_yard(context, SandboxOptions(), say) as yard:
        image = base.build(yard)
        fitted = base.fitted(yard, image)
        for tool in filter(None, map(tools.for_command, commands)):
            image_with(yard, fitted, [tool])
        return {"image": image, "engine": f"{yard.engine.name} {yard.engine.about()['Version']}"}


def remove(context: Context, say: Callable[[str], None]) -> dict[str, int]:
    """Remove the images that FirstRun built, except those that a container is using."""
    with open_yard(context, SandboxOptions(), say) as yard, engine_faults("list its images"):
        api, ours = yard.engine.api, (f"{layers.REPOSITORY}:", f"{debian.REPOSITORY}:")
        used = {container["ImageID"].removeprefix("sha256:") for container in api.containers(all=True)}
        images = sorted(api.images(), key=lambda image: -image["Created"])
        tags = [(tag, image["Id"]) for image in images for tag in image["RepoTags"] or () if tag.startswith(ours)]
        removed = 0
        for tag in (tag for tag, image_id in tags if image_id.removeprefix("sha256:") not in used):
            with suppress(APIError):
                api.remove_image(tag)
                removed += 1
    shutil.rmtree(context.cache / "images", ignore_errors=True)
    return {"removed": removed, "in_use": len(tags) - removed}
