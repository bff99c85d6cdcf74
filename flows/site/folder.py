"""The folder of a site. A build replaces the files of an earlier one, and touches no others."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from models.errors import BadInput, DamagedRecord
from models.site import Stamps
from pipelines import evidence

MARKER = ".firstrun-site.json"
OWN = (
    *("runs/*.html", "pages/*.html", "audits/*.html", "badges/*.svg"),
    *("plan.html", "buyers.html", "agents.html"),
)
"""What one build may write and the next may not."""


class SiteFolder:
    def __init__(self, path: Path, before: dict[str, str]) -> None:
        self.path, self._before = path, before
        self.stamps: dict[str, str] = {}

    def write(self, name: str, text: str, stamp: str = "") -> None:
        file = self.path / name
        if not file.resolve().is_relative_to(self.path):
            raise BadInput(f"{file} leads out of the site's folder; remove that link.")
        file.parent.mkdir(exist_ok=True)
        # A site can be built again, so its thousands of files are not synced to the disk one by one.
        file.write_text(text, "utf-8")
        self.stamps[name] = stamp

    def keep_or_write(self, name: str, stamp: str, draw: Callable[[], str]) -> None:
        if self._before.get(name) == stamp and (self.path / name).exists():
            self.stamps[name] = stamp
        else:
            self.write(name, draw(), stamp)

    def sweep(self) -> None:
        for file in (file for pattern in OWN for file in self.path.glob(pattern)):
            if file.relative_to(self.path).as_posix() not in self.stamps and not file.parent.is_symlink():
                file.unlink()


@contextmanager
def opened(out: Path, lock: Path) -> Iterator[SiteFolder]:
    path = out.expanduser().resolve()
    _require_ours(path)
    with FileLock(lock):
        try:
            before = evidence.load(path / MARKER, Stamps).files if (path / MARKER).exists() else {}
        except DamagedRecord:
            before = {}
        # Emptied first, so that no page of a killed build passes for one of the build before it.
        evidence.save(path / MARKER, Stamps())
        folder = SiteFolder(path, before)
        yield folder
        folder.sweep()
        evidence.save(path / MARKER, Stamps(files={name: stamp for name, stamp in folder.stamps.items() if stamp}))


def _require_ours(path: Path) -> None:
    if any(place.is_file() for place in (path, *path.parents)):
        raise BadInput(f"{path} is a file, or lies under one; name a folder for the site.")
    others = [file for file in path.glob("[!.]*") if file.name != "CNAME"]
    if others and not (path / MARKER).exists():
        raise BadInput(f"{path} holds other files ({others[0].name}); name a new or empty folder for the site.")
