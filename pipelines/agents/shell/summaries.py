"""What a test runner's own summary says."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A task runner may put its own label before each line.
START = r"^(?:\[[\w:.-]{1,40}\] |[\w@/.-]{1,60}:test: )?"
PYTEST = re.compile(START + r"(?:=+ )?((?:\d{1,9} [a-z ]{4,20}(?:, )?){1,9}|no tests ran )in [\d.]+ ?s", re.M)
UNITTEST = re.compile(START + r"Ran (\d{1,9}) tests? in [\d.]+s\s+(OK|FAILED|NO TESTS RAN)(.*)", re.M)
JEST = re.compile(START + r" *(Tests|Test Suites|Test Files)(:?) +(\d{1,9} (?:passed|failed|skipped|todo).*)", re.M)
CARGO = re.compile(START + r"(?:test result: \w+\.| *Summary \[.{1,20}\] \d+ tests? run:)(.*)", re.M)
GO = re.compile(START + r"(?:(ok) +\t?\S+\s+(?:\(cached\)|[\d.]+s)(.*)|ok\t.*|(FAIL|PASS)(?:\t.*)?\r?$)", re.M)
GO_TEST = re.compile(START + r"( *)--- (PASS|FAIL): ", re.M)
BROKEN = re.compile(START + r"(?:error: (?:could not compile|test failed)|(?:FAILED|ERROR) \S+\.py)", re.M)
COUNTED = re.compile(r"(\d{1,9}) (passed|failed|errors?)")


class Summary(NamedTuple):
    runner: str
    passed: int | None
    failed: int
    parts: tuple[int, ...] = ()
    """Other true counts of what passed: one suite of several, or Go's tests with their subtests."""


def summaries(output: str) -> list[Summary]:
    found = [*_pytest(output), *_unittest(output), *_jest(output), *_cargo(output), *_go(output)]
    if BROKEN.search(output) and not any(summary.failed for summary in found):
        found.append(Summary("other", None, 1))
    return found


def _counted(runner: str, line: str) -> Summary:
    counts = [(word, int(number)) for number, word in COUNTED.findall(line)]
    passed = sum(number for word, number in counts if word == "passed")
    return Summary(runner, passed, sum(number for _, number in counts) - passed)


def _pytest(output: str) -> Iterator[Summary]:
    for counts in PYTEST.findall(output):
        if re.search(r"passed|failed|error|skipped|deselected|no tests ran", counts):
            yield _counted("pytest", counts)


def _unittest(output: str) -> Iterator[Summary]:
    for ran, result, details in UNITTEST.findall(output):
        counts = {name: int(number) for name, number in re.findall(r"([a-z ]+)=(\d{1,9})", details.replace(", ", ","))}
        failed = (counts.get("failures", 0) + counts.get("errors", 0)) or int(result == "FAILED")
        yield Summary("unittest", max(0, int(ran) - failed - counts.get("skipped", 0)), failed)


def _jest(output: str) -> Iterator[Summary]:
    for title, colon, counts in JEST.findall(output):
        summary = _counted("jest" if colon else "vitest", counts)
        if title == "Tests":
            yield summary
        elif summary.failed:
            # A file that does not load fails with no failed test.
            yield summary._replace(passed=None)


def _cargo(output: str) -> Iterator[Summary]:
    if suites := [_counted("cargo", counts) for counts in CARGO.findall(output)]:
        parts = tuple(suite.passed or 0 for suite in suites)
        yield Summary("cargo", sum(parts), sum(suite.failed for suite in suites), parts)


def _go(output: str) -> Iterator[Summary]:
    packages, tests = GO.findall(output), GO_TEST.findall(output)
    failed = sum(result == "FAIL" for _, result in tests) or any(result == "FAIL" for _, _, result in packages)
    passes = [indent for indent, result in tests if result == "PASS"]
    if packages or failed:
        notes = [note for ok, note, _ in packages if ok]
        idle = bool(notes) and all("no tests to run" in note for note in notes)
        passed = 0 if idle else passes.count("") or None
        yield Summary("go", passed, int(failed), (len(passes), len(passes) - passes.count("")) if passes else ())
