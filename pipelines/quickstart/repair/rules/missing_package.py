"""The page's own install line leaves out a package that its code or commands use."""

from collections.abc import Iterator

from models.run import Repair
from pipelines.quickstart.planning.installs import distribution
from pipelines.quickstart.repair import installs
from pipelines.quickstart.scene import Scene
from pipelines.quickstart.tables import table


def propose(scene: Scene) -> Iterator[Repair]:
    module = scene.missing_module or ""
    if "." in module and distribution(module) == module:
        return
    used = scene.missing_npm_package or module or scene.missing_command
    # A stranger may have published such a name, and the page surely means a file of its own.
    if not used or used in table("programs")["local_names"] + table("programs")["gone"] or scene.find(f"{used}.py"):
        return
    name = scene.missing_npm_package or distribution(used).replace("_", "-")
    if any(installs.naming(name).search(step.text) for step in scene.installs):
        return
    if edit := installs.ask_for(scene, "npm" if scene.missing_npm_package else "pypi", name, name):
        yield Repair(summary=f"Install {name} too.", edits=(edit,))
