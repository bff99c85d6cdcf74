from typing import TYPE_CHECKING, Annotated

import typer

from firstrun import output, settings
from models.errors import BadInput

if TYPE_CHECKING:
    from models.job import Stage


def command(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A flow, such as nightly.")] = None,
    pairs: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter.")] = None,
    show: Annotated[bool, typer.Option("--list", help="Describe the flows.")] = False,
    as_json: output.JsonFlag = False,
) -> int:
    """Run a Prefect flow now."""
    if show or name is None:
        _list(as_json)
        return 0
    from firstrun.prefect_api import connected
    from flows import catalog

    if bare := [pair for pair in pairs or () if "=" not in pair]:
        raise BadInput(f"--set takes NAME=VALUE, not {bare[0]!r}.")
    given = {pair.partition("=")[0].replace("-", "_"): pair.partition("=")[2] for pair in pairs or ()}
    context, chain = settings.context(), catalog.find(name)
    chain.arguments(given)  # A mistake is refused before the server starts.

    def tell(stage: "Stage") -> None:
        output.console(stderr=as_json).print(output.printable(f"{stage.name}: {stage.summary}"))

    with connected(context):
        from flows.orchestration import as_flow, fault_in, run_chain

        stages = as_flow(chain.name, lambda: run_chain(context, chain, given, tell), fault_in)
    if as_json:
        output.print_json({"flow": chain.name, "stages": [stage.model_dump(exclude={"markdown"}) for stage in stages]})
    return max(stage.exit_code for stage in stages)


def _list(as_json: bool) -> None:
    from flows import catalog

    flows = [
        {"name": chain.name, "about": chain.about, "parameters": list(chain.parameters)}
        for chain in catalog.chains().values()
    ]
    if as_json:
        output.print_json({"flows": flows})
    else:
        rows = ((flow["name"], flow["about"], ", ".join(flow["parameters"])) for flow in flows)
        output.print_table(("Flow", "What it does", "Parameters"), rows)
