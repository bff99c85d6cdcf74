from firstrun import output, settings
from firstrun.parameters import Run


def command(run: Run = "last", as_json: output.JsonFlag = False) -> None:
    """Show a run's verdict again."""
    from firstrun import run_view
    from pipelines.quickstart import run_folder

    folder = run_folder.find(settings.context(), run)
    state = folder.state
    if as_json:
        output.print_json(run_view.as_json(folder.path, state))
    elif state.status:
        run_view.show(folder.path, state)
    else:
        print(f"Run {state.id} has not ended. If it was killed, `firstrun run --resume {state.id}` goes on with it.")
