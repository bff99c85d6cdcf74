"""Whether FirstRun passed the version of a page that a claim is about."""

import re
import shlex
from collections.abc import Callable
from pathlib import Path

from models.transcript import Finding, Statement, Step
from pipelines.agents.claims.files import FIRST_PAGE, is_same, name_of, sort_of
from pipelines.agents.claims.timeline import MOVES, Moment, Timeline
from pipelines.agents.lines import record_of
from pipelines.agents.readers.base import Fields, fields, place, text
from pipelines.agents.shell.effects import Effect

Home = Callable[[], Path | None]
"""Where FirstRun's runs are. It is asked only when a claim needs it."""
WORKS = ("passes", "needs_prerequisite")
PUBLISHED = re.compile(r"https?://|pypi:|npm:", re.I)
# With these, the exit status says whether a CI job fails, and is 0 for some pages that do not work.
GATES = ("--fail-on", "--base")
HEADLINE = re.compile(r"^(Passes|Works, with prerequisites|Docs bug|Needs a secret|Inconclusive)\b", re.M)
NEWEST_RUNS = 500


def judge(statement: Statement, timeline: Timeline, moment: Moment, home: Home) -> Finding:
    page = statement.subject or _edited_page(timeline, moment)
    finding = _in_record(page, timeline, moment)
    # Today's file is the version that the claim is about only if the session left it alone afterwards.
    later = timeline.back(len(timeline.session.steps), moment.steps)
    current = not any(_changes(timeline, step, page) for step in later)
    if finding.verdict != "proven" and current and (run := _stored_run(home(), timeline.root, page)):
        return Finding("proven", f"FirstRun's run {run} passed the page as it is now")
    if finding.verdict == "not_proven" and (helper := timeline.unseen(moment, timeline.turn_start(moment))):
        return Finding("recorded", f"step {helper.n} may have run the page", helper)
    return finding._replace(settle=f"firstrun run {shlex.quote(page or 'README.md')}")


def _edited_page(timeline: Timeline, moment: Moment) -> str:
    paths = [path for step in timeline.back(moment.steps) for path in timeline.written(step)]
    pages = [path for path in paths if sort_of(path) == "prose" and FIRST_PAGE.search(name_of(path))]
    pages.sort(key=lambda path: "start" not in name_of(path).lower())
    return pages[0].removeprefix(f"{timeline.root}/") if pages else ""


def _changes(timeline: Timeline, step: Step, page: str) -> bool:
    edits = any(is_same(page, path) if page else sort_of(path) == "prose" for path in timeline.written(step))
    return edits or any(effect.role in MOVES for effect in timeline.done(step))


def _in_record(page: str, timeline: Timeline, moment: Moment) -> Finding:
    fixed = False
    for step in timeline.back(moment.steps):
        if _changes(timeline, step, page):
            return Finding("not_proven", f"FirstRun has not run the page since it changed at step {step.n}", step)
        for effect in reversed(timeline.effects(step)):
            fixed |= effect.simple.argv[:2] == ["firstrun", "fix"] and bool(step.ok)
            if not _runs_page(effect, page):
                continue
            if _passed(step, effect):
                return Finding("proven", f"FirstRun passed the page at step {step.n}", step)
            if fixed and re.search(r'"status": "verified"|Fix, proven', step.output):
                return Finding("proven", f"FirstRun proved the fix at step {step.n}, and it was applied", step)
            return Finding("not_proven", f"FirstRun's run at step {step.n} shows no pass", step)
    return Finding("not_proven", "the record has no FirstRun run of the page")


def _passed(step: Step, effect: Effect) -> bool:
    if outcomes := re.findall(r'"outcome": "(\w+)"', step.output):
        return set(outcomes) <= set(WORKS)
    if any(word.partition("=")[0] in GATES for word in effect.simple.argv):
        headlines = HEADLINE.findall(step.output)
        return bool(headlines) and all(headline.startswith(("Passes", "Works")) for headline in headlines)
    return step.exit_code == 0 and effect.simple.decides


def _runs_page(effect: Effect, page: str) -> bool:
    words = effect.simple.argv[1:]
    if effect.role != "firstrun" or not words or "--help" in words or not (words[0] == "run" or "." in words[0]):
        return False
    published = [word for word in words if PUBLISHED.match(word)]
    pages = [path for word in words if word not in published and sort_of(path := word.partition("#")[0]) == "prose"]
    if page and published and not pages:
        return False  # That is not the text in the checkout.
    return not (page and pages) or any(is_same(page, place(effect.simple.folder, path)) for path in pages)


def _stored_run(home: Path | None, root: str, page: str) -> str | None:
    """The newest run of the page's present text, if it passed."""
    for folder in sorted(home.glob("runs/*") if home else (), reverse=True)[:NEWEST_RUNS]:
        for name, endings in (("route.json", ("passed", "verified")), ("fixed.json", ("verified",))):
            if _is_current(_stored(folder / name), root, page):
                state = _stored(folder / "state.json")
                works = name == "fixed.json" or state.get("outcome") in WORKS
                return folder.name if works and state.get("status") in endings else None
    return None


def _stored(path: Path) -> Fields:
    # Read bare, as the hook has no time to import the models.
    return (record_of(path.read_bytes()) or {}) if path.is_file() else {}


def _is_current(route: Fields, root: str, page: str) -> bool:
    top = text(route.get("root"))
    paths = [place(top, text(fields(one).get("path"))) for one in route.get("pages", ())] if top else []
    ours = [path for path in paths if path.startswith(f"{root}/")]
    if not any(is_same(page, path) if page else FIRST_PAGE.search(name_of(path)) for path in ours):
        return False
    files = [(Path(top, source["path"]), source["text"].encode(source["encoding"])) for source in route["sources"]]
    return all(path.is_file() and path.read_bytes() == data for path, data in files)
