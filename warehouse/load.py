"""Publish a draft: dlt writes it in a private folder, and one rename makes all of it visible."""

import errno
import threading
from collections.abc import Collection
from pathlib import Path

import dlt
from dlt.pipeline.exceptions import PipelineStepFailed

from warehouse import schema, store, upkeep
from warehouse.draft import Draft
from warehouse.query import connect

# dlt keeps the active pipeline and its configuration in the process.
ONE_PIPELINE = threading.Lock()


def delete_earlier(lake: Path, draft: Draft, origins: Collection[str]) -> None:
    """A folder that is read again replaces its rows, so those that it no longer gives must go."""
    with store.reading(lake) as batches:
        filled = [name for name in store.files(batches) if name in schema.tables()]
    with connect(lake, filled) as database:
        for name in filled:
            kind = schema.tables()[name]
            key = ", ".join(f'"{column}"' for column in kind.key)
            sql = f'SELECT {key}, _origin FROM stored."{name}" WHERE NOT _deleted AND _origin IN (SELECT unnest(?))'
            if rows := database.sql(sql, params=[list(origins)]).to_arrow_table().to_pylist():
                draft.delete(kind, rows)


def publish(lake: Path, draft: Draft) -> None:
    with store.staging(lake) as private:
        for file in _write(private, draft):
            store.add(private / "batch", file.parent.name, file)
        store.publish(lake, private / "batch")
    upkeep.write_views(lake)


def _write(private: Path, draft: Draft) -> list[Path]:
    tables = {kind.table: table for kind, table in draft.tables().items()}
    with ONE_PIPELINE:
        pipeline = dlt.pipeline(
            "firstrun",
            pipelines_dir=str(private / "work"),
            destination=dlt.destinations.filesystem(
                str(private / "out"), layout="{table_name}/{load_id}.{file_id}.{ext}"
            ),
            dataset_name="lake",
        )
        pipeline.config.restore_from_destination = False
        try:
            pipeline.run(
                [dlt.resource([table], name=name) for name, table in tables.items()], loader_file_format="parquet"
            )
        except PipelineStepFailed as error:
            if "No space left on device" in str(error):
                raise OSError(errno.ENOSPC, "No space left on device") from error
            raise
    return [file for name in tables for file in (private / "out" / "lake" / name).glob("*.parquet")]
