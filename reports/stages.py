"""The stages of a flow."""

from collections.abc import Sequence

from models.job import Stage
from reports import exports


def as_markdown(stages: Sequence[Stage]) -> str:
    rows = [(stage.name, stage.state, round(stage.seconds, 1), stage.summary) for stage in stages]
    return exports.as_markdown(exports.Table("Nightly", ("Stage", "State", "Seconds", "Summary"), rows))
