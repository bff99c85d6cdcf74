import gc
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from firstrun import output

group = typer.Typer(help="Hold a coding agent's claims against its record.", rich_markup_mode=None)
HOOK_SECONDS = 5


def _home() -> Path:
    from firstrun import settings

    return settings.context().home


@group.command()
def claims(
    transcript: Annotated[str, Argument(help="A session's .jsonl file, or the id of its sealed copy.")],
    check: Annotated[bool, Option("--check", help="Exit 1 if a claim is not proven.")] = False,
    as_json: output.JsonFlag = False,
) -> int:
    """Mark each statement of the last turn proven, not_proven or recorded."""
    from firstrun import agents_view
    from pipelines.agents import reading
    from pipelines.agents.claims import verdicts

    session = reading.find(transcript, _home)
    found = verdicts.last_turn(session, _home)
    agents_view.claims(session, found, as_json)
    return int(check and any(claim.verdict == "not_proven" for claim in found))


@group.command()
def ingest(
    path: Annotated[Path, Argument(help="A transcript, or a folder of them.")], as_json: output.JsonFlag = False
) -> int:
    """Seal a masked copy of what is new in Claude Code and Codex transcripts, and load it into the warehouse."""
    from firstrun import agents_view, settings
    from flows import agents

    gc.set_threshold(100_000)  # a ledger is millions of small objects, none of them in a cycle
    done = agents.ingest(settings.context(), path.expanduser())
    agents_view.ingested(done, as_json)
    return 1 if done.problems else 0


@group.command()
def commits(
    repo: Annotated[str, Argument(help="A local repository, owner/name on GitHub, or a git URL.")] = ".",
    load: Annotated[bool, Option("--ingest", help="Also ingest the transcripts that the commits name.")] = False,
    as_json: output.JsonFlag = False,
) -> int:
    """Link commits to their transcripts, and give the share with a checkpoint or an AI co-author."""
    from firstrun import agents_view, settings
    from flows import agents

    found, done = agents.link_commits(settings.context(), repo, load, output.progress)
    agents_view.commits(found, done, as_json)
    return 1 if done and done.problems else 0


@group.command()
def verify(as_json: output.JsonFlag = False) -> int:
    """Check every sealed copy against its hash chain."""
    from firstrun import settings
    from flows import agents

    found = agents.verify(settings.context())
    problems = list(filter(None, found.values()))
    summary = f"Sealed copies: {len(found)}. Damaged: {len(problems)}."
    output.answer(as_json, {"sessions": len(found), "problems": problems}, *problems, summary)
    return 1 if problems else 0


@group.command()
def init(
    repo: Annotated[Path, Argument(help="A folder of the repository.")] = Path(),
    agent: Annotated[
        Literal["claude", "codex"] | None, Option(case_sensitive=False, help="Default: those that it has settings for.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take the hook out.")] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Add a stop hook to the repository's own settings, which sends back claims that are not proven."""
    from firstrun import agents_view, settings
    from pipelines.agents import hook_settings
    from pipelines.checkout import checkout

    root = checkout(repo, settings.context().environ).folder
    files = hook_settings.apply(root, [agent] if agent else hook_settings.vendors_of(root), remove)
    agents_view.hooks(files, remove, as_json)


@group.command()
def hook() -> None:
    """Answer an agent's Stop event, given on standard input. It always exits 0."""
    with suppress(Exception, KeyboardInterrupt):
        gc.disable()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(HOOK_SECONDS)
        from pipelines.agents.hook import answer

        if said := answer(sys.stdin.buffer.read(), _home):
            output.print_json(said)
    signal.alarm(0)
