"""Write a page's Prerequisites block, and prove it."""

from collections.abc import Callable

from models.context import Context
from models.errors import BadInput
from models.followups import Prerequisites
from models.sandbox import Secret
from pipelines import evidence
from pipelines.quickstart import minimum, run_folder
from pipelines.quickstart.execute import Conditions
from pipelines.quickstart.planning.plan import plan
from pipelines.sandbox.bench import open_bench
from reports.markdown import render


def prerequisites(
    context: Context, run: str, say: Callable[[str], None], secrets: tuple[Secret, ...] = ()
) -> tuple[Prerequisites, str]:
    """The record, and the block as Markdown if it is proven."""
    folder = run_folder.find(context, run)
    state, route = folder.state, folder.fixed or folder.route
    if route is None or state.status not in ("passed", "verified"):
        raise BadInput(f"Run {state.id} never got the page to pass, so its prerequisites are not known.")
    options = state.options.model_copy(update={"secrets": secrets})
    with open_bench(context, options.sandbox, local_page=route.local, say=say) as bench:
        found = minimum.prove(Conditions(bench, options, state.prerequisites), plan(route, options.plan), say)
    result = Prerequisites(run_id=state.id, patched=folder.fixed is not None, **found)
    evidence.save(folder.followups / "prerequisites.json", result)
    if not result.proven:
        return result, ""
    block = render("prerequisites.md.j2", needs=result.needs)
    evidence.write(folder.followups / "prerequisites.md", block)
    return result, block
