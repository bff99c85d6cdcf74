"""Jobs as Prefect flows and tasks. Prefect shows and schedules the work, and is the record of none of it."""

import logging
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from prefect import Flow, State, Task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.events.clients import PrefectEventsClient
from prefect.events.worker import EventsWorker, emit_events_to_cloud

from flows import checking
from flows.catalog import NIGHTLY, Chain, Job
from flows.loading import load_pending
from models.context import Context
from models.errors import CheckFailed, FirstRunError, Unreachable
from models.job import Done, Skip, Stage
from reports import stages as report
from reports.markdown import inline

T = TypeVar("T")
RETRY_SECONDS = 3
log = logging.getLogger("firstrun")

# By default Prefect spends seven seconds on each event that a dead server cannot take, and holds the process until it
# has. These few tries take no time, and an event that fails them is still sent if the server comes back.
if not emit_events_to_cloud():
    EventsWorker.set_client_override(PrefectEventsClient, reconnection_attempts=3)


def passing_fault(task: object, run: object, state: State[Any]) -> bool:
    return isinstance(state.data, Unreachable)


def as_flow(name: str, body: Callable[[], T], fault: Callable[[T], str | None] = lambda _: None) -> T:
    """Run `body` as a flow run, which fails if `fault` finds one. The answer outlives a server that dies meanwhile."""
    answers: list[T] = []
    errors: list[BaseException] = []
    # One warning at the end stands for Prefect's own, of which there is one for each event and log line.
    logging.raiseExceptions = False
    logging.getLogger("prefect._internal.concurrency").disabled = True

    def flow() -> None:
        try:
            answers.append(body())
        except BaseException as error:
            errors.append(error)
            raise
        if message := fault(answers[0]):
            raise FirstRunError(message)

    try:
        Flow(flow, name=name, persist_result=False)(return_state=True)
    except Exception as error:
        if not answers and not errors:
            raise FirstRunError(f"Prefect could not start the flow: {error}") from error
        log.warning("Prefect's server did not record the end of this flow (%s). No result is lost.", error)
    if errors:
        raise errors[0] if isinstance(errors[0], Exception) else KeyboardInterrupt
    return answers[0]


def artifact(key: str, markdown: str) -> None:
    try:
        create_markdown_artifact(markdown, key=key)
    except Exception as error:
        log.warning("Prefect did not take the artifact %s: %s", key, error)


def run_chain(
    context: Context, chain: Chain, given: Mapping[str, object], tell: Callable[[Stage], None] = lambda _: None
) -> list[Stage]:
    """Call it inside a flow. In `nightly`, a stage that fails does not stop the later ones."""
    stages = []
    for job, arguments in zip(chain.jobs, chain.arguments(given).values(), strict=True):
        stages.append(stage := _stage(context, job, arguments))
        artifact(job.name, stage.markdown or inline(stage.summary))
        tell(stage)
    if chain.name == NIGHTLY:
        artifact(NIGHTLY, report.as_markdown(stages))
    return stages


def fault_in(stages: list[Stage]) -> str | None:
    return " ".join(f"{stage.name}: {stage.summary}" for stage in stages if stage.exit_code) or None


def _stage(context: Context, job: Job, arguments: dict[str, Any]) -> Stage:
    def work() -> Done | Skip:
        load_pending(context)
        checking.require(context, job.reads)
        try:
            return job.run(context, **arguments)
        except Skip as skip:
            return skip
        finally:
            load_pending(context)

    retry: dict[str, Any] = {"retries": 2, "retry_delay_seconds": RETRY_SECONDS, "retry_condition_fn": passing_fault}
    began = time.monotonic()
    fields: dict[str, Any]
    try:
        done = Task(work, name=job.name, task_run_name=job.name, cache_policy=NO_CACHE, **retry)()
        fields = {"state": "skipped", "summary": f"Skipped: {done}."} if isinstance(done, Skip) else dict(done)
    except FirstRunError as error:
        state = "stopped" if isinstance(error, CheckFailed) else "failed"
        fields = {"state": state, "summary": str(error), "exit_code": error.exit_code}
    except Exception as error:
        log.exception("The stage %s crashed.", job.name)
        fields = {"state": "failed", "summary": f"{type(error).__name__}: {error}", "exit_code": 4}
    return Stage.model_validate({"name": job.name, "state": "done", "seconds": time.monotonic() - began} | fields)
