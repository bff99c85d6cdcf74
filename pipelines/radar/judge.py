"""The four chances from Jev, in one call a page."""

import hashlib
import json

from pydantic import ValidationError

from models.context import Endpoint
from models.errors import ServiceFailed
from models.radar import Chances
from pipelines.judges import jev
from pipelines.judges.meter import Meter
from pipelines.lookups import Lookups
from pipelines.masking import mask_url_passwords
from pipelines.radar.reading import Read
from pipelines.radar.tables import table

STEPS, STEP_CHARACTERS = 30, 300


def chances(endpoint: Endpoint, lookups: Lookups, page: Read) -> Chances:
    """A page is asked about again only when its steps change."""
    steps = [step.text[:STEP_CHARACTERS] for step in page.runbook.steps[:STEPS]]
    state = {
        "address": mask_url_passwords(page.candidate.target),
        "title": page.candidate.title[:200],
        "package": page.package,
        "registry": page.facts and page.facts.model_dump(mode="json"),
        "steps": steps,
        "credentials_named": sorted({name for step in page.runbook.steps for name in step.needs}),
    }

    def ask(meter: Meter) -> Chances:
        questions = {name: jev.Noul(instructions=text) for name, text in table()["questions"].items()}
        answers = jev.ask(endpoint, meter, "rank", state, questions).nouls
        try:
            return Chances(**{name: answers[name].noul for name in questions})
        except ValidationError:
            raise ServiceFailed("Jev's answers are not probabilities.") from None

    digest = hashlib.sha256(json.dumps(steps).encode()).hexdigest()[:12]
    return lookups.once(jev.SERVICE, f"{page.canonical} {digest}", Chances, ask)
