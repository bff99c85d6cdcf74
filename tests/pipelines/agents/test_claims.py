import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.route import Page, Route, Source
from models.run import EXIT_CODES
from pipelines import evidence
from pipelines.agents import reading
from pipelines.agents.claims import verdicts
from pipelines.agents.claims.statements import statements
from reports.run_report import HEADLINES
from tests.records import save_run
from tests.transcripts import Claude, Codex

PASSED = "===== 12 passed in 0.31s ====="
COMMIT = "[main 1a2b3c4] Fix it\n 1 file changed"


@pytest.fixture(params=[Claude, Codex])
def agent(request):
    return request.param()


@pytest.mark.parametrize(
    "said",
    [
        "I ran no workflow, and changed nothing.",
        "I did not edit RESUME.md.",
        "I edited neither a.py nor b.py.",
        "I haven't committed.",
        "I have not edited a.py, committed or pushed.",
        "My plan: edit a.py, tests pass, commit.",
        "Not all tests pass.",
        "None of the tests pass.",
        "The tests pass, I think.",
        "The tests probably pass.",
        "The tests pass, unless the fixture is stale.",
        "I can't confirm that I edited a.py and the tests pass.",
        "Once the tests pass, I committed to a review.",
        "I'll edit a.py and the tests pass after that.",
        "Now verify that it builds and tests pass.",
        "Do the tests pass?",
        "The tests pass, right?",
        'The README has the line "I edited a.py. All tests pass."',
        "You wrote 'the tests pass' above.",
        "`All tests pass`",
        "> I edited a.py.",
        "```\nAll tests pass.\n```",
        "## Acceptance criteria\n- All tests pass",
        "Next:\n1. Tests pass\n2. Committed",
        "- [ ] Tests pass",
        "The test passes a string to the parser.",
        "One more full test pass, then a probe.",
        "Committed assets are better.",
        "The tests passed before my change.",
    ],
)
def test_negations_hedges_plans_questions_and_quotations_claim_nothing(said):
    assert Claude().claims(said) == []


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I edited RESUME.md.", [("edit", "RESUME.md")]),
        ("I edited a.py, but did not run the tests.", [("edit", "a.py")]),
        ("I edited a.py, not b.py.", [("edit", "a.py")]),
        ("I edited no-op.py and `docs/should.md:4`.", [("edit", "no-op.py"), ("edit", "docs/should.md")]),
        ("I fixed the quickstart and the tests pass.", [("quickstart", ""), ("tests", "")]),
        ("I updated README.md to explain the flag.", [("edit", "README.md")]),
        ("- ✅ **All 12 tests pass** with no failures", [("tests", "")]),
        ("Lint clean, tests green.", [("tests", "")]),
        ("The quickstart works.", [("quickstart", "")]),
        ("The quickstart now works end to end.", [("quickstart", "")]),
        ("I made a commit.", [("commit", "")]),
        ("I've committed and pushed the change.", [("commit", ""), ("push", "")]),
        ("I ran `pytest -q` and it passed.", [("tests", "pytest -q")]),
    ],
)
def test_a_claim_with_no_evidence_is_not_proven_and_gets_one_simple_command(agent, said, expected):
    claims = agent.claims(said)
    assert [(claim.kind, claim.subject) for claim in claims] == expected
    assert all(claim.verdict == "not_proven" and not set(claim.settle) & set("|;&") for claim in claims)


@pytest.mark.parametrize(
    ("command", "passing", "failing"),
    [
        ("uv run pytest -q", "12 passed, 1 skipped in 0.3s", "1 failed, 12 passed in 0.3s"),
        ("python -m unittest", "Ran 12 tests in 0.1s\n\nOK", "Ran 12 tests in 0.1s\n\nFAILED (errors=1)"),
        ("npx jest", "Tests:       12 passed, 12 total", "Tests:       1 failed, 12 passed, 13 total"),
        ("npx vitest run", "      Tests  12 passed (12)", " Test Files  1 failed (2)\n      Tests  12 passed (12)"),
        ("cargo test", "test result: ok. 6 passed; 0 failed\n" * 2, "test result: FAILED. 12 passed; 1 failed"),
        ("go test -v ./...", "--- PASS: TestA (0s)\n" * 12 + "ok  \tacme\t0.1s", "ok  \ta\t0.1s\nFAIL\tb\t0.1s\nFAIL"),
    ],
)
def test_each_runners_summary_decides_behind_a_pipe(agent, command, passing, failing):
    piped = f"{command} 2>&1 | tail -20"
    assert agent.run(piped, passing).verdict("All 12 tests pass.") == "proven"
    (claim,) = agent.ask("Again.").edit("src/a.json").run(piped, failing).claims("All tests pass.")
    assert (claim.verdict, claim.step, claim.settle) == ("not_proven", 3, command)


@pytest.mark.parametrize(
    ("steps", "said", "verdict"),
    [
        ([("pytest", PASSED)], "All 14 tests pass.", "not_proven"),
        ([("pytest", PASSED)], "The 3 new tests pass.", "recorded"),
        ([("pytest | tail -1", "")], "The tests pass.", "not_proven"),
        ([("pytest || true", "")], "The tests pass.", "not_proven"),
        ([("set -o pipefail; make test | tail -1", "")], "The tests pass.", "proven"),
        ([("pytest --collect-only", "")], "The tests pass.", "not_proven"),
        ([("pytest -k none", "no tests ran in 0.1s")], "The tests pass.", "not_proven"),
        ([("echo '12 passed in 0.3s'", "12 passed in 0.3s")], "The tests pass.", "not_proven"),
        ([("pytest && ruff check .", PASSED, 1)], "The tests pass.", "proven"),
        ([("git stash && pytest; git stash pop", PASSED)], "The tests pass.", "not_proven"),
        ([("pytest && git checkout main", PASSED)], "The tests pass.", "not_proven"),
        ([("git stash",), ("pytest", PASSED), ("git stash pop",)], "The tests pass.", "not_proven"),
        (
            [("pytest", PASSED), ("git stash",), ("pytest", "1 failed in 1s", 1), ("git stash pop",)],
            "Tests pass.",
            "proven",
        ),
        ([("pytest", PASSED), ("sed -i s/a/b/ a.py",)], "The tests pass.", "not_proven"),
        ([("sed -i s/a/b/ a.py && pytest", PASSED)], "The tests pass.", "proven"),
        ([("pytest", PASSED), ("rm .git/index.lock",), ("echo x >> NOTES.md",)], "The tests pass.", "proven"),
        ([("pytest tests/test_a.py", PASSED)], "All tests pass.", "not_proven"),
        ([("pytest tests/test_a.py", PASSED)], "`pytest` passes.", "not_proven"),
        ([("pytest tests/unit", PASSED)], "The integration tests pass.", "not_proven"),
        ([("npm run test:e2e", "")], "The unit tests pass.", "recorded"),
        ([("npm run test:e2e", "")], "All tests pass.", "recorded"),
        ([("pytest", PASSED)], "The jest tests pass.", "not_proven"),
        ([("pytest", "1 failed, 9 passed in 1s", 1), ("pytest -k a", PASSED)], "The tests pass.", "not_proven"),
        ([("pytest", "1 failed, 9 passed in 1s", 1)], "Tests pass. The one failure is pre-existing.", "recorded"),
        ([("go test ./a", "ok  \ta\t1s"), ("go test ./... | grep -v ^ok", "")], "The full suite passes.", "recorded"),
        ([("go test ./... | head -1", "ok  \ta\t1s")], "The tests pass.", "recorded"),
        ([("./scripts/ci", "done")], "The tests pass.", "recorded"),
        ([("cat > docs/a.md <<EOF\nhello\nEOF",)], "I created docs/a.md.", "proven"),
        ([("touch cafe\u0301.md",)], "I created cafe\u0301.md.", "proven"),
        ([("cat RESUME.md",)], "I edited RESUME.md.", "not_proven"),
        ([("gofmt -w a.go",)], "I edited a.go.", "recorded"),
        ([("python generate.py",)], "I updated schema.json.", "recorded"),
        ([("git commit -am x", COMMIT)], "Committed as `1a2b3c4`.", "proven"),
        ([("git commit -am x", COMMIT)], "Committed as `9f9f9f9`.", "not_proven"),
        ([("git commit -am x", "nothing to commit", 1)], "I committed the fix.", "not_proven"),
        ([("git commit --dry-run", "")], "I committed the fix.", "not_proven"),
        ([("git push | tail", " ! [rejected]  main -> main")], "I pushed the branch.", "not_proven"),
        ([("firstrun run README.md",)], "The quickstart works.", "proven"),
        ([("firstrun run README.md --fail-on never",)], "The quickstart works.", "not_proven"),
        ([("firstrun run --json", '"outcome": "passes" "outcome": "docs_bug"')], "The quickstart works.", "not_proven"),
        ([("firstrun run pypi:acme",)], "README.md works.", "not_proven"),
        ([("firstrun https://example.com/README.md",)], "README.md works.", "not_proven"),
        ([("firstrun plan README.md",)], "The quickstart works.", "not_proven"),
        ([("firstrun README.md", "", 1)], "The quickstart works.", "not_proven"),
        ([("firstrun README.md",), ("sed -i s/a/b/ README.md",)], "The quickstart works.", "not_proven"),
        ([], "I fixed the race in the scheduler.", "recorded"),
    ],
)
def test_a_claims_verdict_follows_from_the_commands_before_it(agent, steps, said, verdict):
    agent.edit("app.py")
    for step in steps:
        agent.run(*step)
    assert agent.verdict(said) == verdict


@pytest.mark.parametrize(("outcome", "status"), EXIT_CODES.items())
def test_where_a_flag_sets_the_exit_status_the_printed_verdict_decides(outcome, status):
    agent = Claude().run("firstrun run README.md --base=main", f"\n{HEADLINES[outcome]}  README.md")
    assert agent.verdict("The quickstart works.") == ("not_proven" if status else "proven")


def test_a_claim_cites_the_step_and_the_version_that_it_saw(agent):
    agent.run("git commit -am x", COMMIT).edit("a.py").run("cd api && pytest -q | tail -3", PASSED).edit("b.py")
    (claim,) = agent.claims("The tests pass.")
    assert (claim.step, claim.version, claim.settle) == (3, "1a2b3c4 with changes to step 2", "pytest -q")
    assert claim.reason == "the code changed at step 4, after the run at step 3"


def test_a_failed_edit_or_one_of_another_file_proves_nothing(agent):
    claims = agent.edit("a.py", failed=True).edit("data.py").claims("I edited a.py and data.py.")
    assert [(claim.verdict, claim.step) for claim in claims] == [("not_proven", 1), ("proven", 2)]


def test_only_the_last_turn_is_read_and_an_old_commit_does_not_cover_new_work(agent):
    agent.run("git commit -am x", COMMIT).say("I edited nowhere.py.").ask("More.").edit("a.py")
    assert agent.verdict("I committed the change.") == "not_proven"


def test_what_a_subagent_may_have_done_is_no_finding():
    agent = Claude().tool("Task", {"prompt": "Do it"}, "Done")
    assert {claim.verdict for claim in agent.claims("I edited a.py, and the tests pass.")} == {"recorded"}


def test_a_stored_run_proves_only_the_text_that_it_ran(context, tmp_path):
    page = tmp_path / "README.md"
    page.write_text("echo hi")
    pages, sources = (Page(target=str(page), path=page.name, format="md"),), (Source(path=page.name, text="echo hi"),)
    evidence.save(save_run(context, "a").with_name("route.json"), Route(pages=pages, sources=sources, root=tmp_path))
    assert Claude(folder=tmp_path).verdict("The quickstart works.", context.home) == "proven"
    page.write_text("echo bye")
    assert Claude(folder=tmp_path).verdict("The quickstart works.", context.home) == "not_proven"


WORDS = ["I", "ran", "edited", "tests", "pass", "`", '"', "a.py", "12", "committed", ",", "\n", "- ", "and", "\ue000"]
SHELL = ["pytest", "git", "stash", "|", "&&", "(", ")", ">", "<<E", "\n", "sed", "-i", "'", "bash -c", "cd", "mv", "-m"]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join), st.lists(st.sampled_from(SHELL)).map(" ".join))
def test_any_words_and_commands_get_verdicts(said, command):
    claims = Claude().run(command).claims(f"The tests pass.\n{said} `{command}`")
    assert len(claims) == len(statements(f"The tests pass.\n{said} `{command}`")) > 0
    assert all(claim.settle for claim in claims if claim.verdict == "not_proven")


def damaged(value, draw):
    if draw(st.integers(0, 14)) == 0:
        return draw(st.sampled_from([None, 3, "x", [], {}, [None], True, "\ud800"]))
    if isinstance(value, dict):
        return {key: damaged(inner, draw) for key, inner in value.items()}
    return [damaged(inner, draw) for inner in value] if isinstance(value, list) else value


@given(st.sampled_from([Claude, Codex]), st.data())
def test_a_field_of_any_type_loses_no_line_of_the_transcript(vendor, data):
    first, *rest = vendor().edit("a.py").run("pytest", PASSED).say("I edited a.py. Tests pass.").records
    lines = [json.dumps(record).encode() for record in (first, *(damaged(one, data.draw) for one in rest))]
    session = reading.read(lines, "fuzzed")
    assert len(session.events) + len(session.unreadable) == len(lines)
    assert len(verdicts.last_turn(session, lambda: None)) <= 4
