import json

import boto3
import pytest
from moto.server import ThreadedMotoServer

from flows.loading import repair
from flows.upkeep import sync_lake
from models.errors import BadInput, DamagedRecord, NotFound, ServiceFailed
from tests.records import save_run
from warehouse.query import query
from warehouse.upkeep import compact


def ids(context):
    return [row["id"] for row in query(context.lake, "SELECT id FROM runs ORDER BY 1")]


def push(context, copy):
    return sync_lake(context, str(copy), {}, pull=False).files


def pull(context, copy):
    return sync_lake(context, str(copy), {}, pull=True).files


def test_the_lake_goes_to_s3_and_back_with_its_manifest_last(cli, context, other, caplog):
    caplog.set_level("INFO", "werkzeug")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}
        client = boto3.client("s3", endpoint_url=url, **{name.lower(): value for name, value in keys.items()})
        client.create_bucket(Bucket="lakes")
        save_run(context, "a")
        env = keys | {"AWS_ENDPOINT_URL": url, "AWS_EC2_METADATA_DISABLED": "true"}
        assert cli("warehouse", "sync", "s3://lakes/ours", "--json", env=env).json["files"] == 4
        assert "/lakes/ours/manifest.json" in [line for line in caplog.messages if "PUT " in line][-1]
        storage = {"endpoint_url": url, "key": "test", "secret": "test"}
        assert sync_lake(other, "s3://lakes/ours", storage, pull=True).files == 4
        with pytest.raises(ServiceFailed, match="bucket"):
            sync_lake(context, "s3://absent/ours", storage, pull=False)
    finally:
        server.stop()
    assert ids(other) == ["a"]


def test_two_lakes_share_a_copy_and_compaction_shrinks_it(context, other, tmp_path):
    copy = tmp_path / "copy"
    for home, name in ((context, "a"), (other, "b"), (context, "c")):
        save_run(home, name)
        assert push(home, copy) == 4
    assert push(context, copy) == 0
    compact(context.lake)
    assert pull(context, copy) == 4
    push(context, copy)
    assert len(list(copy.glob("batches/*"))) == 2
    pull(other, copy)
    assert ids(context) == ids(other) == ["a", "b", "c"]


def test_a_copy_restores_a_damaged_file_whose_evidence_is_elsewhere(context, other, tmp_path):
    save_run(context, "a")
    push(context, tmp_path / "copy")
    pull(other, tmp_path / "copy")
    next(other.lake.glob("batches/*/runs/*")).write_bytes(b"")
    repair(other)
    pull(other, tmp_path / "copy")
    assert ids(other) == ["a"]


def test_a_bad_copy_adds_nothing(context, other, tmp_path):
    copy = tmp_path / "copy"
    with pytest.raises(NotFound, match=r"no manifest\.json"):
        pull(other, copy)
    save_run(context, "a")
    push(context, copy)
    next(copy.glob("batches/*/steps/*")).write_bytes(b"torn")
    with pytest.raises(DamagedRecord, match="steps"):
        pull(other, copy)
    (copy / "manifest.json").write_text(json.dumps({"format": 1, "files": ["batches/../../x/0.parquet"]}))
    with pytest.raises(BadInput, match="not a lake's manifest"):
        pull(other, copy)
    assert ids(other) == []
