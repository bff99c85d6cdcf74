"""Give tonight's scheduled runs their tier's extras: a bisect, a draft pull request, proven prerequisites."""

from models.context import Context
from models.job import Done, Skip

NIGHTLY = 15


def run(context: Context) -> Done:
    from flows import extras
    from models.errors import FirstRunError

    if not (due := extras.due(context)):
        raise Skip("no scheduled run is owed an extra")
    given, lines, status = [], [], 0
    for run_id, extra in due:
        try:
            extras.give(context, run_id, extra)
            given.append({"run_id": run_id, "extra": extra})
        except FirstRunError as error:
            lines.append(f"Run {run_id} did not get its {extra.replace('_', ' ')}: {error}")
            # A run that cannot have its extra does not fail the stage. A fault of FirstRun or its machine does.
            if error.exit_code == FirstRunError.exit_code:
                status = error.exit_code
    summary = f"Gave {len(given)} of {len(due)} extras, in {context.home / 'followups'}."
    return Done(summary=" ".join([summary, *lines]), exit_code=status, data={"given": given})
