"""Move to a terminal that the page has the reader open, and back."""

import re
import shlex

from models.runbook import Step
from pipelines.pages.shell_syntax import commands, parse, walk
from pipelines.quickstart.reader.desk import Desk
from pipelines.quickstart.reader.waiting import Seen
from pipelines.quickstart.tables import cue
from pipelines.sandbox.shell.terminal import Terminal

PROFILES = "for __fr_file in ~/.{profile,bash_profile,bashrc,zprofile,zshrc}; do . $__fr_file; done"
# Afterwards a page seldom says which terminal is meant, so the first one gets what both have.
JOIN = """{{ __fr_path=$PATH __fr_more=; {state}
while read -r -d : __fr_dir_on_path; do
    [[ :$__fr_path: == *:"$__fr_dir_on_path":* ]] || __fr_more+=$__fr_dir_on_path:
done <<<"$PATH:"
PATH=$__fr_more$__fr_path; }} 2>/dev/null || :"""


def assigned(text: str) -> set[str]:
    return set(re.findall(r"(?:^|[;&]\s*|\bexport\s+)(\w+)=", text, re.MULTILINE))


class Terminals:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._session: str | None = None
        self._first: Terminal = desk.terminal
        self._set_up = f"{desk.terminal.folder}/set-up"
        self._home = desk.container.workdir
        self._strayed = ""
        """The folder that the new terminal was given, until a step has gone somewhere or a note has said so."""

    def go_to(self, step: Step) -> None:
        desk, session = self._desk, step.session if step.language == "shell" else None
        if step.kind == "file" or session == self._session:
            return
        if self._session:
            self._first.start(JOIN.format(state=desk.terminal.state))
            self._first.ending(10)
            desk.terminal = self._first
        if session:
            # A new tab keeps the folder and a new window does not, so `cd project` works from either place.
            here = desk.ask("pwd").output.strip()
            start = f". {self._set_up}; {PROFILES}; cd {shlex.quote(here)}; CDPATH=:{shlex.quote(self._home)}"
            self._first, desk.terminal = desk.terminal, desk.open(start)
            self._strayed = here if here != self._home else ""
        self._session = session

    def review(self, step: Step, seen: Seen, earlier: str) -> None:
        """Adds to `seen` what the step lacked, or may lack, for being typed into a new terminal."""
        if not step.n:
            # What the settings' own commands have set belongs to every terminal.
            self._home = self._desk.ask(f"cp {self._desk.terminal.folder}/state {self._set_up}; pwd").output.strip()
        if self._session and step.kind != "file" and not (seen.fault or seen.status):
            self._check_variables(step, seen, earlier)
            self._note_folder(step, seen)

    def _check_variables(self, step: Step, seen: Seen, earlier: str) -> None:
        if step.fails or step.expect or cue("looks_at_variable").search(step.text):
            return
        nodes = (node for node in walk(parse(step.text)) if node.type in ("simple_expansion", "expansion"))
        used = {(node.text or b"").decode().strip("${}") for node in nodes}
        for name in sorted(used & assigned(earlier) - set(re.findall(r"(\w+)(?:=| in )", step.text))):
            if self._desk.ask(f"test -v {name}").exit_code:
                seen.fault, seen.output = "exit", f"{seen.output}\nError: {name} is not set in this terminal."

    def _note_folder(self, step: Step, seen: Seen) -> None:
        for program, *words in commands(step.text) if self._strayed else ():
            files = [word for word in (program, *words) if re.fullmatch(r"(?:\./|\w)[\w./-]*", word)]
            if program == "cd":
                self._strayed = ""
            elif (
                self._strayed
                and files
                and not self._desk.ask(f"ls -d {shlex.join(files)} 2>/dev/null | grep -q .").exit_code
            ):
                seen.notes.append(f"It ran in {self._strayed}, as in a new tab. A new window would need a `cd` first.")
                self._strayed = ""
