"""Runs in a container: mark the wheels in a folder as local builds, and offer them to pip and uv."""

import re
import sys
import zipfile
from pathlib import Path


def main(folder: Path) -> None:
    constraints = []
    for wheel in sorted(folder.glob("*.whl")):
        with zipfile.ZipFile(wheel, "a") as archive:
            record = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/RECORD", name))
            archive.writestr(record.replace("/RECORD", "/firstrun-local"), "")
        name = re.sub(r"[_.]+", "-", wheel.name.partition("-")[0]).lower()
        constraints.append(f"{name} @ {wheel.as_uri()}\n")
        (folder / "simple" / name).mkdir(parents=True, exist_ok=True)
        (folder / "simple" / name / "index.html").write_text(f'<a href="{wheel.as_uri()}">{wheel.name}</a>')
        print("firstrun-built pypi", name)
    (folder / "constraints.txt").write_text("".join(constraints))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
