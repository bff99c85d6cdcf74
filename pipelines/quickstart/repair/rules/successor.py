"""The page itself says that its package lives on under another name, and still installs the old one."""

import re
from collections.abc import Iterator

from models.run import Repair
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.repair import installs
from pipelines.quickstart.repair.wording import everywhere
from pipelines.quickstart.scene import Scene

LIVES_ON = re.compile(
    r"\b(?:forked|renamed|superseded|replaced|succeeded|deprecated)\W{1,4}(?:to|as|by|in favou?r of)"
    r"\s+[*_`\[]+(\w[\w.-]*\w)",
    re.IGNORECASE,
)
# Such a notice opens a page. Further down, what was renamed is a setting or a function.
NOTICE = 2500


def propose(scene: Scene) -> Iterator[Repair]:
    named = LIVES_ON.search("\n".join(source.text[:NOTICE] for source in scene.draft.route.sources))
    if not named:
        return
    new = named[1].lower()
    arguments = [word for step in scene.installs for words in commands(step.text) for word in words[2:]]
    for old in (re.split(r"[^\w.-]", argument)[0].lower() for argument in arguments):
        module = old.replace("-", "_")
        if module and f"-packages/{module}/" in scene.output and (edit := installs.ask_for(scene, "pypi", old, new)):
            code = [step for step in scene.steps if step not in scene.installs]
            imports = everywhere(code, rf"\b{re.escape(module)}\b", new.replace("-", "_"))
            yield Repair(summary=f"Use {new}, which the page names as the successor of {old}.", edits=(edit, *imports))
