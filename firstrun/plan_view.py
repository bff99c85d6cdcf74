"""A runbook on the terminal."""

from collections.abc import Iterator, Sequence

from firstrun.output import printable
from models.runbook import Runbook, Skipped, Step

WIDTH = 90


def show(targets: Sequence[str], runbook: Runbook) -> None:
    count = len(runbook.steps)
    print(printable(f"{' '.join(targets)}: {count} step{'s' * (count != 1)}, {len(runbook.skipped)} not run\n"))
    placed: list[Step | Skipped] = [*runbook.steps, *runbook.skipped]
    margin = max((len(f"{each.file}:{each.line}") for each in placed), default=0)
    for step in runbook.steps:
        what = f"{step.write} {step.path}: " if step.kind == "file" else ""
        print(
            printable(f"{step.n:>3}  {f'{step.file}:{step.line}':<{margin}}  {step.kind:<6}  {what}{_brief(step.text)}")
        )
        for note in _notes(step):
            print(printable(f"{'':<{margin + 17}}{note}"))
    if runbook.skipped:
        print("\nNot run")
    for each in runbook.skipped:
        print(
            printable(
                f"     {f'{each.file}:{each.line}':<{margin}}  {_brief(each.text, 50)}  ({_brief(each.reason, 120)})"
            )
        )
    required = [f"{each.name} {each.version or ''}".strip() for each in runbook.requirements]
    for label, names in (
        ("Sections left out", runbook.left_out),
        ("The page asks for", required),
        ("With no install step, it assumes", runbook.assumes),
    ):
        if names:
            print(printable(f"\n{label}: {', '.join(names)}"))


def _brief(text: str, width: int = WIDTH) -> str:
    first, *rest = text.split("\n")
    return first[:width] + "…" * (len(first) > width) + (f" (+{len(rest)} line{'s' * (len(rest) > 1)})" if rest else "")


def _notes(step: Step) -> Iterator[str]:
    if step.before:
        yield f"first: {step.before.replace('_', ' the ')}"
    if step.fails:
        yield "fails on purpose"
    if step.expect:
        yield f"{'may show' if step.hedged else 'shows'}: {_brief(step.expect.strip(), 70)}"
    yield from (f"answers {answer.prompt} {answer.text}" for answer in step.answers)
    yield from (f"then opens {address}" for address in step.opens)
    if step.needs:
        yield f"may need {', '.join(step.needs)}"
    if step.unsupported:
        yield step.unsupported
    if step.confidence < 0.7:
        yield f"a guess: {step.reason}"
