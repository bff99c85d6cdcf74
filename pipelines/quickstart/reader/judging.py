"""Decide whether what came of a step is what the page promised."""

import re
import signal

from models.run import Fault
from models.runbook import Step
from pipelines.quickstart import blame
from pipelines.quickstart.reader import comparing, listings, status_zero
from pipelines.quickstart.reader.waiting import Seen
from pipelines.quickstart.tables import cue
from pipelines.sandbox.shell.strict import READS_STATUS

TRACEBACK = re.compile(r"^\W*Traceback \(most recent call last\)", re.MULTILINE)
# One that was really raised goes on with a frame. One in a docstring or a help text does not.
RAISED = re.compile(
    r"""Traceback \(most recent call last\).*\n\W*(?:File "(?!<stdin>)|\S+\.py:\d)"""
    r"|^\w*Error\b.*\n +at .*:\d+:\d+\)?$",
    re.MULTILINE,
)
AFTER_FRAMES = re.compile(r"Traceback \(most recent call last\).*\n(?:[ .].*\n)*(?:[\w.]+\.)?([A-Z]\w+)(?::|$)", re.M)
EXCEPTION = re.compile(r"^(?:Uncaught )?(?:[\w.]+\.)?(\w*(?:Error|Exception|NotFound|DoesNotExist))\b", re.MULTILINE)
SCRIPT_LACKS = re.compile(r"^\S+: line \d+: \S+: command not found$", re.MULTILINE)
DEFINES_TEST = re.compile(r"""\bdef test|\b(?:it|test)\(['"]""")
MISSING = re.compile(r"""(?:No module named|cannot import name '\w+' from|Cannot find module) '[./]*([\w/.-]+)'""")
STOPPED = {128 + each for each in (signal.SIGINT, signal.SIGKILL, signal.SIGTERM)}
# A line of code, and the comment beside or under it that says that it raises.
REMARKED = re.compile(
    r"^[ \t]*([^\s#/].*?)(?<! )\n? *(?:#|//)[ =>-]*((?:(?i:(?:will |this )?(?:raise|throw)s?)|[\w.]*\wError)\b.*)", re.M
)
PRINTS = re.compile(r"print|console\.log")
COMPLAINT = re.compile(r"\b(?:error|fail\w*|fatal|usage|traceback|no such|not found|denied|invalid|abort\w*)", re.I)


def judge(step: Step, seen: Seen, earlier: str, following: Step | None) -> Fault | None:
    """`earlier` is the text of the steps before, without installs, and the names of the files that they saved.

    Notes go into `seen`. The sentence that explains a wrong value is the last of them.
    """
    if seen.fault:
        return seen.fault
    if _failed(seen):
        stopped = step.text.startswith("wait") and was_stopped(seen.status, earlier)
        if stopped or _failure_is_meant(step, seen.output, following):
            return None
        if not _raised_as_remarked(step, seen.output):
            return "exit"
        seen.guessed = True
        seen.notes.append("It raised where its comment says, so the rest of the block was not run.")
        return None
    supplied = f"{earlier}{step.text}"
    if unshown_traceback(step, seen.output, supplied):
        return "traceback"
    if not (step.expect or step.fails or cue("installs").search(step.text)) and _stopped_short(seen.output, supplied):
        return "exit"
    if not step.fails and (_swallowed(step, seen.output, supplied) or _ran_no_test(step, seen.output, supplied)):
        return "exit"
    if status_zero.failed(step, seen, supplied):
        return "exit"
    if cue("calls_own_server").search(step.text) and not (step.expect or step.fails):
        return "request" if cue("failed_anyway").search(seen.output) else None
    if step.expect and not seen.running and (difference := _difference(step, seen, earlier)):
        seen.notes.append(difference.sentence)
        return "output" if difference.wrong and not (step.hedged or seen.guessed) else None
    return None


def was_stopped(status: int, supplied: str) -> bool:
    """A job ended of a signal, and the page has sent one. It may take a step or two to die."""
    return status in STOPPED and bool(cue("stops").search(supplied))


def unshown_traceback(step: Step, output: str, supplied: str) -> bool:
    if not RAISED.search(output) or cue("installs").search(step.text):
        return False
    if EXCEPTION.findall(output)[-1:] == ["BrokenPipeError"]:
        return False
    expect = step.expect or ""
    if step.fails or TRACEBACK.search(f"{expect}\n{supplied}") or RAISED.search(expect):
        return False
    # A handler for any error also logs those that its author never had in mind.
    accident = any(found[0] not in f"{expect}\n{supplied}" for found in cue("accidents").finditer(output))
    return accident or not cue("logs_errors").search(supplied)


def defines(text: str, program: str) -> bool:
    """Whether the commands in `text` write a script, or define a function or an alias, of that name."""
    name = re.escape(program)
    return bool(re.search(rf"(?:>|\+x |alias |function )\s*(?:\S*/)?{name}(?![\w./-])|\b{name} ?\(\) ?\{{", text))


def _stopped_short(output: str, supplied: str) -> bool:
    """A script lacked a command or a credential, and went on to end with status 0."""
    rule = blame.match("\n".join(found[0] for found in cue("failed_anyway").finditer(output)))
    return bool((rule and rule.class_ == "secret") or (SCRIPT_LACKS.search(output) and "||" not in supplied))


def _swallowed(step: Step, output: str, supplied: str) -> bool:
    """The page's own program met an accident, said so, and ended with status 0."""
    if step.expect or step.hedged or not (step.kind == "code" or cue("runs_script").search(step.text)):
        return False
    found = cue("swallowed").search(output)
    return bool(found and "||" not in supplied and not cue("missing_on_purpose").search(found[0]))


def _ran_no_test(step: Step, output: str, supplied: str) -> bool:
    none_ran = cue("no_test_ran")
    return bool(none_ran.search(output) and not none_ran.search(step.expect or "") and DEFINES_TEST.search(supplied))


def _failed(seen: Seen) -> bool:
    return bool(seen.status or (seen.ending and seen.ending.doubt and not cue("broken_pipe").search(seen.output)))


def _raised_as_remarked(step: Step, output: str) -> bool:
    if step.kind != "code" or cue("never_meant").search(output):
        return False
    for line, remark in REMARKED.findall(step.text):
        rest, quoted = re.subn(rf"(?m)^[\s\d|>]*{re.escape(line)}\s*(?:(?:#|//).*)?$", "", output)
        if quoted:
            named = re.findall(r"\b[A-Z]\w*(?:Error|Exception)\b", remark)
            return named[-1] in rest if named else not cue("drift").search(rest)
    return False


def _failure_is_meant(step: Step, output: str, following: Step | None) -> bool:
    expect = step.expect or ""
    if step.fails and following and _supplies(following, output):
        return True
    if any(found[0].lower() not in expect.lower() for found in cue("never_meant").finditer(output)):
        return False
    if shown := AFTER_FRAMES.findall(expect) or EXCEPTION.findall(expect):
        return shown[-1] in output
    if step.fails:
        # A tool may word its complaint anew, but a crash is not a complaint.
        return not expect or comparing.resembles(expect, output) or not TRACEBACK.search(output)
    if expect and cue("reports_findings").search(f"{step.text}\n{expect}") and comparing.shows_all(expect, output):
        return not TRACEBACK.search(output)
    return bool(
        (
            COMPLAINT.search(expect)
            and comparing.resembles(expect, output)
            and not COMPLAINT.search(_rest(expect, output))
        )
        or (following and READS_STATUS.search(following.text))
        or (cue("sources").search(step.text) and not output.strip())
        or (cue("asks_for_help").search(step.text) and cue("usage").search(output))
        # The page gives no command line for this program, and a reader who runs it bare is told what it takes.
        or (step.kind == "code" and not expect and cue("usage").match(output) and not cue("bad_usage").search(output))
        or (cue("only_asks").search(step.text) and not COMPLAINT.search(output))
    )


def _supplies(step: Step, output: str) -> bool:
    """The step saves the module that `output` misses, as when a test is written first."""
    saved = set(re.findall(r"[\w-]+", step.path or "")[:-1])
    return any(saved.intersection(re.findall(r"[\w-]+", module)) for module in MISSING.findall(output))


def _rest(expect: str, output: str) -> str:
    """The words of `output` that the page does not show."""
    shown = set(expect.lower().split())
    return " ".join(word for word in output.lower().split() if word not in shown)


def _forgot_to_print(step: Step, output: str, supplied: str) -> bool:
    """The page's script holds the words that the page shows, and prints nothing at all."""
    script = step.kind == "shell" and cue("runs_script").search(step.text) and ">" not in step.text
    silent = script and not output.strip() and PRINTS.search(supplied)
    return bool(silent and (step.expect or "").strip() and comparing.resembles(step.expect or "", supplied))


def _difference(step: Step, seen: Seen, earlier: str) -> comparing.Difference | None:
    expect, supplied = step.expect or "", f"{earlier}{step.text}"
    if expect.strip() == seen.output.strip():
        return None
    if step.kind == "code" and TRACEBACK.search(expect) and not TRACEBACK.search(seen.output):
        return comparing.Difference(step.echo, "The page shows an exception, but none was raised.")
    listing = step.kind == "shell" and listings.lists_files(step.text) and not step.fails
    if listing and (wrong := listings.wrong_file(expect, seen.output, earlier)):
        return wrong
    if _forgot_to_print(step, seen.output, supplied):
        return comparing.Difference(True, f"The page shows {expect.strip().splitlines()[0]}, but it printed nothing.")
    program, *words = step.text.split() if step.kind == "shell" else ("",)
    made = bool(program) and defines(supplied, program)
    own = step.kind == "code" or bool(made or cue("own_output").search(step.text))
    # What follows `echo` or `-c` is the program's wording, and no input to it.
    arguments = "" if {"-c", "-e", "echo", "printf"} & {program, *words} else " ".join(words[0 if made else 1 :])
    origin = comparing.Origin(own, supplied, arguments, program.rpartition("/")[2])
    difference = comparing.compare(expect, seen.output, origin)
    unstable = cue("installs").search(step.text) or cue("describes_machine").search(step.text)
    foreign = any(word not in supplied for word in cue("shows_machine").findall(expect))
    silent = step.kind == "code" and not step.echo and not seen.output.strip() and not PRINTS.search(step.text)
    if difference and (unstable or foreign or silent or step.fails or (own and cue("random").search(supplied))):
        return comparing.Difference(False, difference.sentence)
    return difference
