"""Run the text checks of a repository's decisions on one version of its files."""

import codecs
from collections.abc import Callable, Iterable, Iterator

from models.decision import Breach, Judged
from pipelines.agents.decisions import book
from pipelines.agents.decisions.searching import MOST_BREACHES, Search
from pipelines.text import decode

Contents = Callable[[list[str]], Iterable[bytes]]
"""The bytes of each of these paths, in order."""


def judged(saved: str, paths: Iterable[str], contents: Contents) -> Iterator[Judged]:
    """`saved` is the text of the file of decisions. Each file is read once, however many of them cover it."""
    searches = [Search(decision) for decision in book.in_force(book.parse(saved))]
    covering = {path: [search for search in searches if search.covers(path)] for path in paths if path != book.NAME}
    wanted = [path for path in sorted(covering) if covering[path]]
    for path, data in zip(wanted, contents(wanted), strict=True):
        if b"\0" not in data[:8000] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = decode(data)
            for search in covering[path]:
                search.read(path, text)
    for search in searches:
        decision, line = search.decision, book.line_of(saved, search.decision)
        breaches = (*search.breaches, *(Breach(path=book.NAME, line=line, message=lack) for lack in search.missing()))
        blind = decision.forbid and not search.files
        many = f"Only the first {MOST_BREACHES} places are listed." * (len(search.breaches) >= MOST_BREACHES)
        yield Judged(
            id=decision.id,
            title=decision.title,
            state="broken" if breaches else "no_verdict" if blind else "kept",
            breaches=breaches,
            files=search.files,
            note="Its paths match no text file." if blind else many,
        )
