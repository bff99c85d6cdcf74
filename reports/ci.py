"""Runs for a CI system: JUnit XML, GitHub's annotations and its job summary."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from models.gate import Judged
from models.runbook import Runbook
from reports import run_report
from reports.markdown import render

NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit(runs: Sequence[tuple[Judged, Runbook]]) -> str:
    """A suite for each page, with a case for each step and one for the verdict."""
    root = Element("testsuites", name="firstrun")
    for judged, runbook in runs:
        steps = list(_step_cases(judged, runbook))
        cases = [*steps, _verdict_case(judged, any(case.find("failure") is not None for case in steps))]
        counts = {
            kind: str(sum(case.find(tag) is not None for case in cases))
            for kind, tag in (("failures", "failure"), ("skipped", "skipped"))
        }
        SubElement(root, "testsuite", counts, name=judged.state.target, tests=str(len(cases)), errors="0").extend(cases)
    indent(root)
    return NOT_XML.sub("\ufffd", tostring(root, encoding="unicode", xml_declaration=True)) + "\n"


def _step_cases(judged: Judged, runbook: Runbook) -> Iterator[Element]:
    state = judged.state
    results = {(result.text, result.line): result for attempt in state.attempts for result in attempt.steps}
    for step in runbook.steps:
        name, result = f"{step.n}. {step.text.partition(chr(10))[0][:100]}", results.get((step.text, step.line))
        case = Element("testcase", classname=step.file, name=name, file=step.file, line=str(step.line))
        case.set("time", str(result.seconds if result else 0))
        if broke := next((each for each in (*judged.new_breaks, *judged.old_breaks) if each.n == step.n), None):
            counts = judged.fails and broke in judged.new_breaks
            SubElement(case, "failure" if counts else "skipped", message=broke.reason).text = broke.error
        elif step.n > state.steps_run or (result and not result.passed):
            SubElement(case, "skipped", message="It was not run to its end.")
        yield case


def _verdict_case(judged: Judged, step_failed: bool) -> Element:
    """A job that fails has a failed case, even where the break is in a step that only the patched page has."""
    state = judged.state
    case = Element("testcase", classname=state.target, name="verdict")
    if not step_failed and (judged.fails or state.outcome in ("inconclusive", "needs_secret")):
        SubElement(case, "failure" if judged.fails else "skipped", message=_sentence(judged))
    SubElement(case, "system-out").text = _sentence(judged)
    return case


def annotations(judged: Judged) -> Iterator[str]:
    state, level = judged.state, "error" if judged.fails else "warning"
    for broke in (*judged.new_breaks, *judged.old_breaks):
        new = broke in judged.new_breaks
        title = run_report.headline(state) if new else "Docs bug that the base has too"
        yield _command(
            level if new else "warning", f"{broke.reason}\n{broke.error}", file=broke.file, line=broke.line, title=title
        )
    if state.outcome not in ("docs_bug", "passes"):
        level = "notice" if state.outcome == "needs_prerequisite" and not judged.fails else level
        place = {"file": state.breaks[-1].file, "line": state.breaks[-1].line} if state.breaks else {}
        yield _command(level, _sentence(judged), **place, title=run_report.headline(state))


def summary(judged: Judged, patch: str) -> str:
    state = judged.state
    return render(
        "job_summary.md.j2",
        judged=judged,
        state=state,
        patch=patch,
        headline=run_report.headline(state),
        tally=run_report.tally(state),
    )


def _sentence(judged: Judged) -> str:
    return f"{judged.state.reason} {run_report.tally(judged.state)} {judged.note}".strip()


def _command(level: str, message: str, **properties: object) -> str:
    named = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{level} {named}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
