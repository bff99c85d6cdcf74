from firstrun import output, settings
from firstrun.parameters import Run, Secrets


def command(run: Run = "last", secret: Secrets = None, as_json: output.JsonFlag = False) -> int:
    """Print a Prerequisites block for a run's page, and prove that each item is needed and that they are enough."""
    from firstrun.run_view import Progress
    from flows.prereqs import prerequisites

    with Progress("Starting").shown() as say:
        found, block = prerequisites(settings.context(), run, say, settings.secrets(secret or []))
    if as_json:
        output.print_json({**found.model_dump(mode="json"), "block": block})
        return int(not found.proven)
    page = "patched page" if found.patched else "page as written"
    lines = [f"Proven: with only these, a new container runs the {page}." if found.proven else found.reason]
    lines += [f"Without {need.prerequisite.name}, {need.place} breaks: {need.error}" for need in found.needs]
    lines += [f"{item.name} is not needed." for item in found.unneeded]
    print(block, flush=True)
    output.progress("\n".join(lines))
    return int(not found.proven)
