"""Merge batches and set files aside. A kill at any point leaves every row there, once."""

from collections.abc import Sequence
from pathlib import Path

from models.rows.loads import LoadRow, MergeRow
from warehouse import newest, schema, store
from warehouse.query import database, verify

MANY_BATCHES = 32


def compact(lake: Path) -> int:
    """Merge every batch into one, and say how many there were."""
    return _merge(lake, spare_the_large=False, patience=60)


def compact_if_many(lake: Path) -> None:
    """Merge the small batches. It is done on the way, so it does not wait long for readers."""
    if len(store.batches(lake)) > MANY_BATCHES:
        try:
            _merge(lake, spare_the_large=True, patience=0.5)
        except store.Busy:
            return


def _merge(lake: Path, *, spare_the_large: bool, patience: float) -> int:
    with store.staging(lake) as private:
        with store.reading(lake) as batches:
            # A table that only a newer FirstRun knows must not be merged away.
            chosen = [batch for batch in batches if store.files([batch]).keys() <= schema.tables().keys()]
            chosen = _small(chosen) if spare_the_large else chosen
            if len(chosen) < 2:
                return len(chosen)
            files = store.files(chosen)
            _write_merged(private, files, chosen)
        with store.alone(lake, patience):
            if not all(path.exists() for paths in files.values() for path in paths):
                return 0  # Another process has merged or replaced them.
            store.publish(lake, private / "batch")
            for batch in chosen:
                batch.rename(private / batch.name)
    return len(chosen)


def _small(batches: list[Path]) -> list[Path]:
    """Without a batch that outweighs all the others, so that a row is rewritten only as the lake doubles."""
    sizes = {batch: sum(path.stat().st_size for path in batch.glob("*/*")) for batch in batches}
    largest = max(sizes.values(), default=0)
    return [batch for batch, size in sizes.items() if size < largest or 2 * largest <= sum(sizes.values())]


def _write_merged(private: Path, files: dict[str, list[Path]], replaced: list[Path]) -> None:
    verify([path for paths in files.values() for path in paths])
    queries = {name: newest.of_files(schema.tables()[name], files.get(name, [])) for name in (*files, MergeRow.table)}
    names = ", ".join(newest.literal(batch.name) for batch in replaced)
    added = f"SELECT unnest([{names}]) AS batch, now() AS _loaded, false AS _deleted"
    earlier = queries[MergeRow.table]
    queries[MergeRow.table] = f"SELECT DISTINCT ON (batch) * FROM (({earlier}) UNION ALL BY NAME {added})"
    merged = private / "merged.parquet"
    with database() as connection:
        for name, rows in queries.items():
            connection.execute(f"COPY ({rows}) TO {newest.literal(merged)} (FORMAT parquet)")
            store.add(private / "batch", name, merged)


def set_aside_damaged(lake: Path) -> list[Path]:
    """Take out each damaged file, and its batch's note of what was loaded, so that the next load reads that again."""
    with store.reading(lake) as batches:
        damaged = [path for paths in store.files(batches).values() for path in paths if not store.intact(path)]
    if damaged:
        with store.alone(lake):
            hurt = {path.parent.parent for path in damaged if path.exists()}
            for taken in (*(batch / kind.table for batch in hurt for kind in (LoadRow, MergeRow)), *damaged):
                _set_aside(lake, taken)
            # What is left is another batch, so a synced copy of the whole one can still be fetched.
            for batch in hurt:
                batch.rename(batch.with_name(store.new_id()))
    return damaged


def retire(lake: Path, batches: Sequence[Path]) -> None:
    with store.alone(lake):
        for batch in batches:
            _set_aside(lake, batch)


def _set_aside(lake: Path, path: Path) -> None:
    if path.exists():
        place = lake / store.SET_ASIDE / store.new_id() / path.relative_to(lake / store.BATCHES)
        place.parent.mkdir(parents=True)
        path.rename(place)


def write_views(lake: Path) -> None:
    with store.reading(lake) as batches:
        text = newest.portable_views(set(store.files(batches)))
    if not (lake / store.VIEWS).exists() or (lake / store.VIEWS).read_bytes() != text.encode():
        with store.staging(lake) as private:
            (private / store.VIEWS).write_bytes(text.encode())
            (private / store.VIEWS).replace(lake / store.VIEWS)
