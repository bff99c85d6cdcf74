"""Whose fault a break is. Facts about this page and this run come first, then what is known of the error."""

import re
import signal
from collections.abc import Callable, Sequence

from models.run import SURE, BreakClass, Diagnosis, Precedent
from pipelines.quickstart import blame
from pipelines.quickstart.planning.draft import LOOSE
from pipelines.quickstart.reader.judging import defines
from pipelines.quickstart.repair import rules
from pipelines.quickstart.repair.rules.missing_service import refused_ports
from pipelines.quickstart.repair.rules.new_terminal import lost
from pipelines.quickstart.repair.rules.not_on_path import programs
from pipelines.quickstart.repair.rules.renamed_program import namesake
from pipelines.quickstart.scene import LOCAL_HOSTS, Scene
from pipelines.quickstart.tables import cue, table

SEEN_FAULTS = {
    "output": "The step gives another value than the page shows.",
    "traceback": "The step prints a traceback that the page does not show.",
    "syntax": "A shell cannot read the command as the page gives it.",
    "server": "What the step leaves running dies or crashes.",
    "request": "An address that the page gives does not work.",
}
KILLED = 128
"""From this status up, a signal ended the command."""
NO_VERSIONS = re.compile(r"satisfies the requirement (\w[\w.-]*).*\(from versions: none\)")
LOCAL_ADDRESS = re.compile(r"localhost|127\.0\.0\.1")


def diagnose(scene: Scene, precedents: Sequence[Precedent], consult: Callable[[Scene], Diagnosis]) -> Diagnosis:
    """`consult` asks the classifier, the paid judges and the person, for an error that no rule knows."""
    rule = None if scene.result.fault == "output" else blame.match(scene.output)
    if (
        fact := _limit(scene)
        or _index_down(scene)
        or _new_terminal(scene)
        or _prerequisite(scene)
        or _secret(scene, rule)
    ):
        return fact
    past = {precedent.signature: precedent for precedent in precedents}.get(scene.signature)
    if past and past.source == "person":
        return Diagnosis(
            class_=past.class_, confidence=1, judged_by="precedent", reason="You classed this error before."
        )
    found = _unknown_command(scene) or _absent_service(scene) or _by_rules(scene, rule)
    if past and past.class_ == "docs_bug" and (found is None or found.class_ == "docs_bug"):
        reason = found.reason if found else "The same error was a docs bug before, with a proven fix."
        found = Diagnosis(class_="docs_bug", confidence=0.95, judged_by="precedent", reason=reason)
    if (found is None or found.class_ == "docs_bug") and (doubt := _doubt(scene, bool(rule and rule.certain))):
        return _ruled("sandbox", doubt)
    return found or consult(scene)


def _ruled(class_: BreakClass, reason: str, confidence: float = 0.95) -> Diagnosis:
    return Diagnosis(class_=class_, confidence=confidence, judged_by="rules", reason=reason)


def _limit(scene: Scene) -> Diagnosis | None:
    if scene.result.fault == "timeout":
        return _ruled("sandbox", "The step was still running at the time limit; raise it with --step-timeout.", 1)
    if scene.result.fault in ("memory", "unsupported", "file"):
        return _ruled("sandbox", scene.output.strip().rpartition("\n")[2], 1)
    if scene.result.exit_code == KILLED + signal.SIGKILL:
        return _ruled("sandbox", "The step was killed, as happens when the machine runs out of memory.")
    return None


def _index_down(scene: Scene) -> Diagnosis | None:
    """pip says the same of a package that does not exist and of an index that fails. Only its log tells them apart."""
    if not (package := NO_VERSIONS.search(scene.output)):
        return None
    log = scene.walk.reader.desk.control.ask(f"pip index versions -vv --retries 1 {package[1]}").output
    if re.search(r"Could not fetch URL \S+ (?!404)", log):
        return _ruled("network", "The package index did not answer.")
    return None


def _new_terminal(scene: Scene) -> Diagnosis | None:
    if names := lost(scene):
        return _ruled("docs_bug", f"The page has the reader open another terminal, which lacks {' and '.join(names)}.")
    return None


def _prerequisite(scene: Scene) -> Diagnosis | None:
    repair = next(rules.proposals(rules.PREREQUISITES, scene), None) if scene.result.fault != "output" else None
    if repair is None:
        return None
    if repair.edits:
        return _ruled("docs_bug", "The page names a Python version on which it does not work.")
    names = ", ".join(f"{each.name} {each.version or ''}".strip() for each in repair.prerequisites)
    return _ruled("prerequisite", f"The step needs {names}, which a clean machine does not have.")


def _secret(scene: Scene, rule: blame.Rule | None) -> Diagnosis | None:
    given = {secret.name for secret in scene.walk.conditions.options.secrets}
    wanted = [name for step in scene.so_far for name in step.needs if name not in given]
    used = [name for name in wanted if name in scene.step.needs or name in scene.step.text + scene.output]
    asks = rule is not None and rule.class_ == "secret"
    if asks and not wanted and LOCAL_ADDRESS.search(scene.step.text):
        return None
    unrelated = scene.missing_command or scene.missing_module or (rule and (rule.certain or rule.class_ == "sandbox"))
    offline = wanted and rule and rule.class_ == "network" and scene.step not in scene.installs
    # A shell cannot read <your-key>, and that is no fault of the page.
    unreadable = scene.result.fault == "syntax" and not any("<" in dummy for dummy in scene.step.placeholders)
    if asks or offline or (used and not (unrelated or unreadable or _slip(scene))):
        name = next(iter(used or wanted), "NAME")
        return _ruled("secret", f"The step needs a real credential; pass one with --secret {name}.")
    return None


def _slip(scene: Scene) -> bool:
    """A fault that no other value for a placeholder would mend."""
    dummies = [dummy for step in scene.so_far for dummy in step.placeholders]
    return bool(cue("slips").search(scene.error)) and not any(dummy in scene.error for dummy in dummies)


def _unknown_command(scene: Scene) -> Diagnosis | None:
    if not (command := scene.missing_command):
        return None
    if programs(scene, command):
        return _ruled("docs_bug", f"{command} is there, but not on PATH.")
    if any(re.search(rf"\s{re.escape(command)}(?![\w-])", step.text) for step in scene.installs):
        return _ruled("docs_bug", f"The page's install step does not give the reader {command}.")
    if any(defines(step.text, command) or (step.path or "").split("/")[-1] == command for step in scene.steps):
        return _ruled("docs_bug", f"The page makes {command}, but this step cannot run it.")
    if command in table("programs")["outside"] or scene.requirement(command):
        return _ruled("sandbox", f"The step needs {command}, which FirstRun cannot provide.")
    damaged = command.startswith("-") or not command.isascii()
    if scene.installs or damaged or namesake(scene, command):
        return _ruled("docs_bug", f"Nothing that the page installs provides {command}.", 0.85)
    return _ruled("sandbox", f"The page installs nothing, and FirstRun does not know what provides {command}.")


def _absent_service(scene: Scene) -> Diagnosis | None:
    for port in refused_ports(scene):
        started = any(str(port) in step.text for step in scene.so_far if "docker" in step.text or step.kind == "server")
        if port in table("programs")["service_ports"] and not (started or str(port) in scene.composed):
            return _ruled("sandbox", f"The step needs a service on port {port}, which FirstRun could not start.")
    return None


def _by_rules(scene: Scene, rule: blame.Rule | None) -> Diagnosis | None:
    seen = SEEN_FAULTS.get(scene.result.fault or "")
    if not scene.output.strip() and 0 < (scene.result.exit_code or 0) < KILLED:
        seen = "The step fails, and says nothing."
    if not rule and scene.hosts and scene.hosts <= LOCAL_HOSTS and cue("http_error").search(scene.output):
        seen = SEEN_FAULTS["request"]
    if rule and rule.class_ == "secret":
        return _ruled("docs_bug", "The page's own server turns the request away.", 0.8)
    if rule and (rule.class_ != "docs_bug" or not seen):
        return rule.diagnosis
    return _ruled("docs_bug", seen, 0.9) if seen else None


def _doubt(scene: Scene, certain: bool) -> str | None:
    """Why the break may be FirstRun's own doing."""
    step = scene.step
    if step.confidence < SURE and not (certain and step.language != "shell"):
        return f"FirstRun only guessed that the block at {step.file}:{step.line} is meant to be run."
    if step.placeholders and (
        not (certain or _slip(scene)) or any(dummy in scene.error for dummy in step.placeholders)
    ):
        return f"The step holds the placeholder {step.placeholders[0]}; give it a value in firstrun.toml."
    drifted = (certain and not cue("runs_script").search(step.text)) or cue("drift").search(scene.error)
    if step.confidence <= LOOSE and not drifted:
        return f"The example at {step.file}:{step.line} comes after the first run, and may not be meant to follow on."
    if certain or scene.result.fault == "syntax":
        return None
    return _doubt_from_earlier(scene) or _doubt_about_names(scene)


def _doubt_from_earlier(scene: Scene) -> str | None:
    step = scene.step
    if guessed := next((result for result in reversed(scene.walk.results) if result.guessed), None):
        return f"FirstRun had to guess at {guessed.file}:{guessed.line}, and the break may follow from that."
    for skipped in scene.draft.runbook.skipped:
        if skipped.relied_on and (skipped.file != step.file or skipped.line < step.line):
            return f"The break may follow from {skipped.file}:{skipped.line}, which was not run: {skipped.reason}"
    for earlier in scene.so_far:
        if dummy := next((dummy for dummy in earlier.placeholders if dummy in scene.output), None):
            return f"The break follows from the placeholder {dummy}; give it a value in firstrun.toml."
    return None


def _doubt_about_names(scene: Scene) -> str | None:
    code = [step.text for step in scene.so_far if step.kind == "code"]
    # After `import *` the planner cannot tell a whole block from an excerpt.
    if "NameError" in scene.error and any("import *" in text for text in code[:-1]):
        return "The block uses a name that the page does not define, so it may be an excerpt."
    if scene.step.kind == "code" and ".argv[" in scene.step.text and not cue("drift").search(scene.error):
        return "The block reads command-line arguments, and the page gives it none."
    guessed = [step for step in scene.so_far if step.path and step.confidence < SURE and step.path in scene.output]
    if guessed and "is not defined" in scene.error:
        return f"{guessed[0].path} uses a name that the page does not define, so its block may be an excerpt."
    if (scene.missing_module or scene.missing_npm_package) and not scene.installs and not _own_module(scene):
        return "The page installs nothing, so FirstRun cannot tell which packages it takes for granted."
    return None


def _own_module(scene: Scene) -> bool:
    """The missing module is a part of something that is there, or a file that the page should have made."""
    module = scene.missing_module or ""
    made = any(f"{module}.py" in f"{step.path} {step.text}" for step in scene.steps)
    return (
        bool(module and made) or "." in module or module in table("programs")["local_names"] + table("programs")["gone"]
    )
