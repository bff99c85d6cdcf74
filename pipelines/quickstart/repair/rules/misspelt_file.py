"""A command names a file that is not there, beside one with nearly that name."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from difflib import get_close_matches

from models.run import Repair
from pipelines.pages.shell_syntax import commands
from pipelines.quickstart.repair.wording import commands_from_here, everywhere, literal
from pipelines.quickstart.scene import Scene


def propose(scene: Scene) -> Iterator[Repair]:
    if scene.step.language != "shell" or not re.search("No such file|Cannot find module", scene.error):
        return
    for path in (word for words in commands(scene.step.text) for word in words[1:] if word in scene.error):
        folder, name = posixpath.split(path)
        there = scene.ask(f"ls -A -- {shlex.quote(folder or '.')}").output.splitlines()
        if name in there:
            continue
        for near in get_close_matches(name, there, n=1, cutoff=0.8):
            edits = everywhere(commands_from_here(scene), rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", literal(near))
            yield Repair(summary=f"The file is called {near}, not {name}.", edits=edits)
