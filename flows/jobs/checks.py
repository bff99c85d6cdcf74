"""Check the warehouse's keys, ranges, references, proofs and sums."""

from models.context import Context
from models.job import Done

NIGHTLY = 60


def run(context: Context) -> Done:
    from flows import checking
    from reports.markdown import fence

    checked = checking.run(context)
    lines = [failure.sentence for failure in checked.failures]
    return Done(
        summary=" ".join([checked.headline, *lines]),
        markdown=fence("\n".join([checked.headline, *lines])),
        exit_code=1 if lines else 0,
        data=checked.model_dump(mode="json"),
    )
