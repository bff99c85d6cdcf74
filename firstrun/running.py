"""Run what `firstrun run` was given, one page or matrix entry after another, and print each verdict."""

from collections.abc import Callable, Iterator
from functools import partial

from firstrun import output, run_view
from firstrun.ci_job import CiJob
from firstrun.run_flags import Flags
from flows import gate, loading, run, tiers
from models.config import Labels, RunOptions
from pipelines import project


def run_pages(
    job: CiJob, pages: list[str], flags: Flags, labels: Labels, *, resume: str | None, fresh: bool, as_json: bool
) -> int:
    done: list[run.Finished] = []
    try:
        with job.shielded():
            for start in _starts(job, pages, flags, labels, resume, fresh):
                progress = run_view.Progress()
                with progress.shown() as say:
                    done.append(start(progress=partial(_tell, say), ask_person=progress.ask))
                if not as_json:
                    run_view.show(done[-1].folder, done[-1].state, done[-1].cached)
        status = job.conclude(done)
        if as_json:
            answers = [run_view.as_json(each.folder, each.state, each.cached) for each in done]
            output.print_json(answers[0] if len(answers) == 1 else {"runs": answers})
        return status
    finally:
        if done:
            loading.load_or_warn(job.context)


def _starts(
    job: CiJob, pages: list[str], flags: Flags, labels: Labels, resume: str | None, fresh: bool
) -> Iterator[Callable[..., run.Finished]]:
    context = job.context
    if resume:
        yield partial(run.resume, context, resume, flags.over(RunOptions())[0])
        return
    routes = project.jobs(pages)
    if job.base:
        for route in routes:
            gate.check_base(context, route.targets, job.base)
    for route in routes:
        for options in flags.over(route.options):
            if labels.tier:
                cap = tiers.cap_for(context, labels.tier)
                options = options.model_copy(
                    update={"cap_usd": cap if options.cap_usd is None else min(cap, options.cap_usd)}
                )
            yield partial(run.run_page, context, route.targets, options, labels=labels, fresh=fresh)


def _tell(say: Callable[[str], None], line: str) -> None:
    say(line)
    if line.startswith("1/"):
        loading.warm_up()
