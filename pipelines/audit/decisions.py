"""Where the audited commit goes against the repository's recorded decisions. Their commands are never run."""

from collections.abc import Collection, Iterator

from models.audit import BrokenDecision, finding_key
from models.errors import BadInput
from pipelines.audit import history
from pipelines.audit.snapshot import Snapshot
from pipelines.text import decode

FILE = "firstrun-decisions.toml"


def broken(
    product: Snapshot, accepted: Collection[str], since: str | None
) -> tuple[tuple[BrokenDecision, ...], tuple[str, ...]]:
    """With a note if the file of decisions cannot be read. With `since`, only in files that changed after it."""
    if FILE not in product.tree:
        return (), ()
    before = history.tree(product.git, since) if since else {}
    try:
        found = _broken(product, accepted)
        return tuple(one for one in found if one.path == FILE or before.get(one.path) != product.tree[one.path]), ()
    except BadInput as error:
        return (), (f"No decision was checked. {error}",)


def _broken(product: Snapshot, accepted: Collection[str]) -> Iterator[BrokenDecision]:
    from pipelines.agents.decisions import text_checks

    def contents(paths: list[str]) -> Iterator[bytes]:
        blobs = [product.tree[path] for path in paths]
        product.repository.fetch(blobs)
        return product.read_all(blobs)

    saved = decode(b"".join(contents([FILE])))
    for judged in text_checks.judged(saved, product.tree, contents):
        for breach in judged.breaches:
            if not product.excluded(breach.path):
                known = finding_key("decision", judged.id, breach.path) in accepted
                yield BrokenDecision(decision=judged.id, title=judged.title, accepted=known, **dict(breach))
