from firstrun import output, settings
from firstrun.parameters import Run


def command(run: Run = "last", as_json: output.JsonFlag = False) -> None:
    """Apply a run's proven patch to the page. A page that has changed since is refused."""
    from flows.fix import apply_fix

    changed = apply_fix(settings.context(), run)
    lines = [f"Patched {path}" for path in changed] or ["The patch is already applied."]
    output.answer(as_json, {"changed": changed}, *lines)
