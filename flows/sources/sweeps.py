from collections.abc import Iterator
from pathlib import Path

from models.base import Row
from models.rows.sweeps import SweepFindingRow, SweepResultRow, SweepRow
from models.sweep import Sweep, shown
from pipelines import evidence

FILES = ("sweeps/*/sweep.json",)


def rows(folder: Path) -> Iterator[Row]:
    sweep = evidence.load(folder / "sweep.json", Sweep)
    yield SweepRow.model_validate(dict(sweep, scenarios=len(sweep.results), findings=len(sweep.findings)))
    for result in sweep.results:
        scenario = result.scenario
        yield SweepResultRow(
            sweep_id=sweep.id,
            scenario=scenario.name,
            app=scenario.app,
            behaviour=scenario.behaviour,
            api=scenario.api,
            verdict=result.verdict,
            truth=scenario.truth.cell,
            recorded=result.recorded,
            wrong_fields=tuple(lead.field for lead in result.leads),
            finding_ids=tuple(finding.id for finding in sweep.findings if scenario.name in finding.scenarios),
            note=" ".join(result.notes),
        )
    for finding in sweep.findings:
        texts = {"expected": shown(finding.expected), "recorded": shown(finding.recorded)}
        yield SweepFindingRow.model_validate(
            dict(finding, sweep_id=sweep.id, library=sweep.library, version=sweep.version) | texts
        )
