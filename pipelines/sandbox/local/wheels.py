"""Runs in a container: mark the wheels in a folder as local builds, and offer them to pip and uv."""

import platform
import re
import sys
import zipfile
from pathlib import Path


def preferred(stem: str) -> str:
    """A name that pip ranks above a release of the same version: by its platform, and then by its build number."""
    project, version, *_, python, abi, system = stem.split("-")
    if system.startswith("linux_"):
        system += f".manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
    return f"{project}-{version}-9999-{python}-{abi}-{system}.whl"


def main(folder: Path) -> None:
    constraints = []
    for wheel in sorted(folder.glob("*.whl")):
        with zipfile.ZipFile(wheel, "a") as archive:
            record = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/RECORD", name))
            archive.writestr(record.replace("/RECORD", "/firstrun-local"), "")
        wheel = wheel.rename(wheel.with_name(preferred(wheel.stem)))
        project, version = wheel.name.split("-")[:2]
        name = re.sub(r"[_.]+", "-", project).lower()
        # Not the wheel's address, which pip 23 cannot square with a request for extras.
        constraints.append(f"{name}=={version}\n")
        (folder / "simple" / name).mkdir(parents=True, exist_ok=True)
        (folder / "simple" / name / "index.html").write_text(f'<a href="{wheel.as_uri()}">{wheel.name}</a>')
        print("firstrun-built pypi", name)
    (folder / "constraints.txt").write_text("".join(constraints))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
