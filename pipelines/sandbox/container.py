"""The container that a page runs in."""

import posixpath
from collections.abc import Callable, Mapping, Sequence

from models.errors import NoVerdict
from models.sandbox import Completed, Installed, Prerequisite
from pipelines.sandbox import inventory
from pipelines.sandbox.engines.box import Box, File
from pipelines.sandbox.engines.channel import Channel
from pipelines.sandbox.images import layers, prerequisites
from pipelines.sandbox.limits import Limits
from pipelines.sandbox.sidecars import commands
from pipelines.sandbox.sidecars.fleet import Fleet
from pipelines.sandbox.yard import Yard

READER_ID = 1000


class Container:
    def __init__(self, yard: Yard, box: Box, env: Mapping[str, str], limits: Limits, fleet: Fleet) -> None:
        self.id = box.id
        self._user = "reader" if yard.options.as_user else "root"
        self.home = "/home/reader" if yard.options.as_user else "/root"
        self.workdir = f"{self.home}/work"
        # Variables go with each command, so that the container's record holds no secret.
        self._env = {"HOME": self.home, "USER": self._user, "LOGNAME": self._user, **env}
        self._yard, self._box, self._limits, self._fleet = yard, box, limits, fleet

    def run(self, argv: Sequence[str], root: bool = False, timeout: float = 600) -> Completed:
        user, cwd = ("root", "/") if root else (self._user, self.workdir)
        return self._box.run(argv, user=user, env=self._env, cwd=cwd, timeout=timeout)

    def spawn(self, argv: Sequence[str], tty: bool, env: Mapping[str, str] | None = None) -> Channel:
        return self._box.spawn(argv, tty=tty, user=self._user, env={**self._env, **(env or {})}, cwd=self.workdir)

    def put(self, path: str, data: bytes) -> None:
        path = posixpath.normpath(posixpath.join(self.workdir, path))
        if self._user != "root":
            self.run(["mkdir", "-p", posixpath.dirname(path)])
        self._box.put([File(path, data, owner=0 if self._user == "root" else READER_ID)])

    def provide(self, prerequisite: Prerequisite) -> Completed:
        """Install into this container, or start a sidecar."""
        try:
            if prerequisite.kind == "service":
                return self._fleet.provide(prerequisite.name, prerequisite.version)
            if prerequisite.kind not in prerequisites.LAYERED:
                return self.run(["bash", "-c", prerequisites.library_command(prerequisite)])
            for recipe in prerequisites.recipes(self._yard, prerequisite):
                done = layers.follow(self._yard, self._box, recipe, trusted=self._yard.options.trusted)
                if done.exit_code:
                    break
            return done
        except NoVerdict as error:
            return Completed(exit_code=1, output=str(error))

    def intercept(self, command: str, read_file: Callable[[str], str | None]) -> Completed | None:
        """Do a page's `docker` line with sidecars. None if it is no such line."""
        return commands.intercept(self._fleet, command, read_file)

    def limit_hit(self) -> str | None:
        return self._limits.hit()

    def installed(self, state_script: str = "") -> tuple[Installed, ...]:
        done = self.run(["bash", "-c", inventory.SCRIPT.read_text(), "bash", state_script], timeout=120)
        return inventory.parse(done.output)
