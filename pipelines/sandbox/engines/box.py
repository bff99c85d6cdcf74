"""One container as the engine knows it. A page's container, a sidecar and an image's builder are each a box."""

import io
import selectors
import shutil
import tarfile
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import IO, Any

from docker.errors import DockerException, NotFound

from models.errors import SandboxFailed
from models.sandbox import Completed
from pipelines.sandbox.engines.channel import Channel
from pipelines.sandbox.engines.engine import Engine, engine_faults
from pipelines.text import decode

OUTPUT_BYTES = 16 * 2**20
TIMED_OUT = 124


@dataclass(frozen=True)
class File:
    path: str
    data: bytes
    mode: int = 0o644
    owner: int = 0


@dataclass(frozen=True)
class Box:
    engine: Engine
    id: str

    @classmethod
    def create(cls, engine: Engine, config: dict[str, Any]) -> "Box":
        # The SDK's own create_container would add the proxies of ~/.docker/config.json, passwords and all.
        with engine_faults("create a container"):
            return cls(engine, engine.api.create_container_from_config(config)["Id"])

    def start(self) -> None:
        with engine_faults("start a container"):
            self.engine.api.start(self.id)

    def stop(self) -> None:
        with engine_faults("stop a container"):
            self.engine.api.stop(self.id, timeout=3)

    def inspect(self) -> dict[str, Any]:
        with engine_faults("inspect a container"):
            return dict(self.engine.api.inspect_container(self.id))

    def running(self) -> bool:
        return bool(self.inspect()["State"]["Running"])

    def logs(self) -> str:
        with engine_faults("read a container's log"):
            return decode(self.engine.api.logs(self.id, tail=200))

    def spawn(
        self, argv: Sequence[str], *, tty: bool, user: str = "", env: Mapping[str, str] | None = None, cwd: str = ""
    ) -> Channel:
        return self._exec(argv, tty=tty, stdin=True, user=user, env=env, cwd=cwd)[1]

    def run(
        self,
        argv: Sequence[str],
        *,
        user: str = "",
        env: Mapping[str, str] | None = None,
        cwd: str = "",
        timeout: float = 600,
    ) -> Completed:
        exec_id, channel = self._exec(argv, tty=False, stdin=False, user=user, env=env, cwd=cwd)
        deadline, output = time.monotonic() + timeout, bytearray()
        with closing(channel), selectors.DefaultSelector() as selector:
            selector.register(channel, selectors.EVENT_READ)
            while time.monotonic() < deadline and selector.select(deadline - time.monotonic()):
                if not (data := channel.receive()):
                    return Completed(exit_code=self._exit_code(exec_id, deadline), output=decode(bytes(output)))
                output += data
                del output[:-OUTPUT_BYTES]
        return Completed(exit_code=TIMED_OUT, output=decode(bytes(output)))

    def put(self, files: Iterable[File]) -> None:
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for file in files:
                entry = tarfile.TarInfo(file.path.lstrip("/"))
                entry.size, entry.mode, entry.mtime = len(file.data), file.mode, time.time()
                entry.uid = entry.gid = file.owner
                archive.addfile(entry, io.BytesIO(file.data))
        self.unpack("/", packed.getvalue())

    def unpack(self, folder: str, archive: bytes | IO[bytes]) -> None:
        with engine_faults("copy files into a container"):
            self.engine.api.put_archive(self.id, folder, archive)

    def copy_out(self, path: str, into: IO[bytes]) -> None:
        """Write the contents of the file at `path`."""
        with tempfile.TemporaryFile() as packed, engine_faults("copy a file out of a container"):
            packed.writelines(self.engine.api.get_archive(self.id, path)[0])
            packed.seek(0)
            with tarfile.open(fileobj=packed) as archive:
                entry = archive.next()
                if not (entry and entry.isfile() and (file := archive.extractfile(entry))):
                    raise SandboxFailed(f"{path} in the container is not a file.")
                shutil.copyfileobj(file, into)

    def written(self) -> int:
        """The bytes that it holds on top of its image."""
        api = self.engine.api
        with engine_faults("measure a container"):
            return int(api.get(f"{api.base_url}/containers/{self.id}/json?size=1").json().get("SizeRw") or 0)

    def commit(self, image: str) -> None:
        repository, _, tag = image.rpartition(":")
        with engine_faults("save an image"):
            self.engine.api.commit(self.id, repository, tag)

    def kill(self) -> None:
        with suppress(DockerException, OSError):
            self.engine.api.kill(self.id)

    def remove(self) -> bool:
        self.kill()  # Podman's forced removal first asks nicely and waits
        try:
            self.engine.api.remove_container(self.id, force=True, v=True)
        except NotFound:
            pass
        except (DockerException, OSError):
            return False
        return True

    def _exec(
        self, argv: Sequence[str], *, tty: bool, stdin: bool, user: str, env: Mapping[str, str] | None, cwd: str
    ) -> tuple[str, Channel]:
        api = self.engine.api
        with engine_faults("run a command in the container"):
            made = api.exec_create(
                self.id, list(argv), stdin=stdin, tty=tty, user=user, environment=dict(env or {}), workdir=cwd or None
            )
            return made["Id"], Channel(api.exec_start(made["Id"], tty=tty, socket=True), framed=not tty)

    def _exit_code(self, exec_id: str, deadline: float) -> int:
        with engine_faults("learn how a command ended"):
            while (state := self.engine.api.exec_inspect(exec_id))["Running"]:
                if time.monotonic() > deadline:
                    return TIMED_OUT
                time.sleep(0.01)
        if state["ExitCode"] is None:
            raise SandboxFailed("The container engine lost a command before it ended.")
        return int(state["ExitCode"])
