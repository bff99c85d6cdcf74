"""The whole story of a run."""

from models.followups import Bisect
from models.money import dollars
from models.run import RunState
from models.runbook import Runbook
from models.story import Story, Tone
from reports.run_report import headline, tally
from reports.story import panels, scenes, sections

TONES: dict[str | None, Tone] = {
    "passes": "good",
    "needs_prerequisite": "good",
    "docs_bug": "bad",
    "needs_secret": "warn",
    "inconclusive": "warn",
    None: "none",
}
OUTPUT_CHARACTERS = 20_000


def tell(state: RunState, runbook: Runbook, patch: str, bisect: Bisect | None, keep: int = OUTPUT_CHARACTERS) -> Story:
    """`keep` is how much of each step's output is shown."""
    shown = scenes.attempts(state)
    steps = scenes.scenes(state, runbook, shown, keep)
    return Story(
        id=state.id,
        page=state.target,
        tone=TONES[state.outcome],
        headline=headline(state),
        reason=state.reason,
        facts=f"{state.started:%Y-%m-%d %H:%M} UTC. {tally(state)} Models cost {dollars(state.model_cost_usd)}.",
        panels=tuple(panels.panels(state, patch, steps)),
        tracks=tuple(scenes.track(state, attempt) for attempt in shown),
        scenes=steps,
        sections=tuple(section for section in sections.sections(state, runbook, bisect) if section.entries),
    )
