"""Runs inside the container, on the page's Python: executes blocks one after another, in one namespace.

Each block arrives as JSON in the terminal's folder. While it runs, all the blocks so far stand in one file in the
reader's folder, because reloaders, `multiprocessing` and `inspect` read the main module's source again.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import linecache
import os
import site
import sys
import time
import traceback
import types
from pathlib import Path
from typing import Any

SCRIPT = "example_code.py"


class Session:
    def __init__(self) -> None:
        self.module = types.ModuleType("__main__")
        self.source = ""
        self.shell: dict[str, str] = dict(os.environ)
        self.loop: Any = None
        self.rested = time.time()
        # This module stays reachable, or its globals would be cleared.
        sys.modules["__firstrun__"], sys.modules["__main__"] = sys.modules["__main__"], self.module
        sys.path[0] = ""

    def follow(self, shell: dict[str, str]) -> None:
        """Take up what the reader's shell has changed since the last block."""
        changed = {name: value for name, value in shell.items() if self.shell.get(name) != value}
        os.environ.update(changed)
        for name in self.shell.keys() - shell.keys():
            os.environ.pop(name, None)
        if "PWD" in changed:
            os.chdir(changed["PWD"])
        sys.path[1:1] = filter(None, changed.get("PYTHONPATH", "").split(":"))
        if "VIRTUAL_ENV" in changed:
            sys.path[1:1] = site.getsitepackages([changed["VIRTUAL_ENV"]])
        self.shell = shell
        self.forget_edited_modules()

    def forget_edited_modules(self) -> None:
        """A reader would start a new interpreter after an edit, and so import the new text."""
        for name, module in list(sys.modules.items()):
            with contextlib.suppress(Exception):
                file = object.__getattribute__(module, "__dict__")["__file__"]
                if "-packages/" not in file and name != "__main__" and Path(file).stat().st_mtime > self.rested:
                    del sys.modules[name]
        importlib.invalidate_caches()

    def run(self, text: str, echo: bool) -> int:
        script = Path.cwd() / SCRIPT
        padded, self.source = "\n" * self.source.count("\n") + text + "\n", self.source + text + "\n"
        script.write_text(self.source, encoding="utf-8")
        linecache.cache[str(script)] = (len(self.source), None, self.source.splitlines(True), str(script))
        self.module.__file__ = str(script)
        sys.argv, sys.orig_argv = [str(script)], [sys.executable, str(script)]
        try:
            self.execute(ast.parse(padded, str(script)).body, str(script), echo)
        except SystemExit as leaving:
            if isinstance(leaving.code, str):
                print(leaving.code, file=sys.stderr)
            return leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        except BaseException as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_code.co_filename != str(script):
                frames = frames.tb_next
            traceback.print_exception(type(error), error, frames)
            return 1
        finally:
            self.rested = time.time()
            with contextlib.suppress(OSError):
                script.unlink()
        return 0

    def execute(self, body: list[ast.stmt], name: str, echo: bool) -> None:
        shown = body[-1:] if echo and body and isinstance(body[-1], ast.Expr) else []
        parts = ((ast.Module(body[: len(body) - len(shown)], []), "exec"), (ast.Interactive(shown), "single"))
        for tree, mode in parts:
            code = compile(tree, name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            if waiting := eval(code, vars(self.module)):
                import asyncio

                self.loop = self.loop or asyncio.new_event_loop()
                self.loop.run_until_complete(waiting)


def main(folder: Path, mark: str) -> int:
    session = Session()
    status = 0
    while True:
        with Path("/dev/tty").open("w") as terminal:
            terminal.write(f"\x1e{mark} done {status % 256}\x1f")
        with (folder / "blocks").open() as blocks:
            blocks.readline()
        block = json.loads((folder / "block").read_text())
        session.follow(block["shell"])
        status = session.run(block["text"], block["echo"])
        if block["last"]:
            return status
        for stream in (sys.stdout, sys.stderr):
            stream.flush()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
