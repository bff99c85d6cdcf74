"""Run a decision's command on a copy of the files, in a new container."""

import io
import re
import tarfile
from collections.abc import Sequence
from pathlib import Path

from models.decision import Breach, Decision
from models.errors import NoVerdict, OverLimit
from pipelines.agents.decisions import book
from pipelines.agents.secrets import masked_text
from pipelines.quickstart.signature import telling_lines
from pipelines.sandbox import tools
from pipelines.sandbox.bench import Bench
from pipelines.sandbox.engines.box import TIMED_OUT
from pipelines.sandbox.images import layers

MAX_MB, SECONDS, NOT_FOUND = 500, 900, 127
ARCHIVE = "/tmp/checkout.tar"
PLACE = re.compile(r'([\w./-]+)(?::|", line )(\d{1,9})')
OFFLINE = re.compile(r"Temporary failure in name resolution|Could not resolve host|Network is unreachable|EAI_AGAIN")


def packed(root: Path, paths: Sequence[str]) -> bytes:
    if sum((root / path).lstat().st_size for path in paths) > MAX_MB << 20:
        raise OverLimit(f"The checkout is over the limit of {MAX_MB} MB for a decision's command.")
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in paths:
            archive.add(root / path, path, recursive=False)
    return buffer.getvalue()


def breach(bench: Bench, decision: Decision, archive: bytes, paths: Sequence[str], line: int | None) -> Breach | None:
    """Raises NoVerdict where the sandbox may be at fault."""
    needs = [tools.for_command(name) for name in decision.needs]
    if None in needs:
        raise NoVerdict(f"The sandbox cannot provide {decision.needs[needs.index(None)]}; install it in the command.")
    with bench.container(list(filter(None, needs))) as container:
        container.put(ARCHIVE, archive)
        layers.require(container.run(["tar", "--no-same-owner", "-xf", ARCHIVE]), "copy the checkout")
        done = container.run(["bash", "-eo", "pipefail", "-c", decision.command or ""], timeout=SECONDS)
        if not done.exit_code:
            return None
        limit, inside = container.limit_hit(), f"{container.workdir}/"
    error = masked_text(telling_lines(done.output))
    if limit or done.exit_code == TIMED_OUT:
        raise NoVerdict(limit or f"The command did not end within the limit of {SECONDS} seconds.")
    if done.exit_code == NOT_FOUND and "command not found" in done.output:
        raise NoVerdict(f"The sandbox lacks a program; name it under `needs`. {error}")
    if OFFLINE.search(done.output):
        raise NoVerdict(f"The network failed. {error}")
    cited = ((path.removeprefix(inside).removeprefix("./"), int(n)) for path, n in PLACE.findall(done.output))
    path, line = next((place for place in cited if place[0] in paths), (book.NAME, line))
    return Breach(path=path, line=line, message=f"`{decision.command}` exits {done.exit_code}. {error}".strip())
