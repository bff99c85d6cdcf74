from flows import report
from reports.story.tell import tell
from tests.records import run_state
from tests.reports.mended import add_bisect, attempt, mended_run, result, runbook


def results(story):
    return [[one.result for one in scene.tries] for scene in story.scenes]


def test_the_proof_lies_beside_the_first_run_though_the_fix_added_a_step(context, tmp_path):
    story = report.Shown(context, mended_run(context, tmp_path / "repo")).story()
    assert results(story) == [
        ["passed", "passed"],
        ["added by the fix", "passed"],
        ["exit 2", "passed"],
        ["not reached", "passed"],
    ]
    broke, fix, proof = story.panels
    assert [line.text for line in broke.lines] == ["acme --years 6", "No such option: --years"]
    assert [line.kind for line in fix.lines] == ["aside", "plain", "removed", "added"]
    assert [line.text for line in proof.lines] == ["acme --years 6", "Six years"]


def test_a_fix_that_failed_its_proof_is_not_shown_as_proven():
    broke = result(1, "acme --years 6", "No such option: --years", "exit")
    state = run_state("one", "failed", attempts=(attempt("first", broke), attempt("proof", broke)))
    story = tell(state, runbook("acme --years 6", "acme done"), "", None)
    assert [panel.title for panel in story.panels] == ["The break", "No proven fix"]
    assert results(story) == [["exit 2", "exit 2"], ["not reached", "not reached"]]


def test_a_break_behind_a_missing_tool_is_shown_in_the_container_that_had_the_tool():
    made, missing = result(1, "mkdir a"), result(2, "acme --years 6", "acme: command not found", "exit")
    broke = result(2, "acme --years 6", "No such option: --years", "exit")
    state = run_state("one", "failed", attempts=(attempt("first", made, missing), attempt("repair", broke)))
    state = state.model_copy(update={"first_break": state.first_break.model_copy(update={"n": 2})})
    story = tell(state, runbook("mkdir a", "acme --years 6"), "", None)
    assert results(story) == [["passed"], ["exit 2"]]
    assert story.scenes[1].tries[0].lines[-1].model_dump() == {"kind": "error", "text": "No such option: --years"}


def test_a_run_with_no_verdict_stopped_at_its_last_break_and_not_at_a_tool_that_it_was_given():
    tool = run_state("one", "failed").first_break.model_copy(update={"class_": "prerequisite", "error": "no git"})
    key = tool.model_copy(update={"class_": "secret", "error": "no key"})
    ending = {"outcome": "needs_secret", "first_break": tool, "breaks": (tool, key)}
    story = tell(run_state("one", "stopped").model_copy(update=ending), runbook(), "", None)
    assert (story.panels[0].title, story.panels[0].lines[-1].text) == ("Where it stopped", "no key")
    assert story.sections[0].entries[0].text.endswith("no git")


def test_the_bisect_is_in_the_order_of_its_releases(context, tmp_path):
    folder = mended_run(context, tmp_path / "repo")
    add_bisect(folder)
    timeline = report.Shown(context, folder).story().sections[0]
    assert [(one.label, one.text) for one in timeline.entries] == [
        ("1.2", "works"),
        ("1.9", "works"),
        ("1.10", "breaks"),
    ]
    assert timeline.text.startswith("acme 1.10 (2026-03-01) broke the page.")
