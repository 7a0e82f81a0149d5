import os
import socket
import subprocess
import sys

import fsspec
import polars as pl
import pytest

from boxwood.corpus import cluster, open_corpus, partition, write_batches, write_table
from boxwood.corpus.cluster import on_cluster
from boxwood.errors import BoxwoodError

TABLE = pl.DataFrame(
    {"id": map(str, range(6_000)), "text": [f"text {number % 900}" for number in range(6_000)]}
)


@pytest.fixture(autouse=True)
def small_partitions(monkeypatch):
    """Or these few rows would be joined into one."""
    monkeypatch.setattr(partition, "PARTITION_ROWS", 1_000)


def split(folder, extension, rows=1_000):
    for number, part in enumerate(TABLE.iter_slices(rows)):
        write_table([part], f"{folder}/{number}.{extension}")
    return folder


def whole(source):
    return pl.concat(open_corpus(source).map(lambda batch: batch.rows, ""))


@pytest.mark.parametrize(("extension", "rows"), [("parquet", 700), ("csv", 1_000), ("jsonl", 6_000)])
def test_workers_give_what_one_process_gives_however_the_files_are_split(client, tmp_path, extension, rows):
    expected = open_corpus(TABLE).sample(300, seed=1)
    with on_cluster(client.scheduler.address):
        corpus = open_corpus(split(tmp_path, extension, rows))
        drawn = corpus.sample(300, seed=1)
        processes, parts = zip(*corpus.map(lambda batch: (os.getpid(), batch.rows), ""), strict=True)
    assert os.getpid() not in processes
    assert pl.concat(parts).equals(TABLE)
    assert drawn.rows.equals(expected.rows)
    assert drawn.copies.tolist() == expected.copies.tolist()


def test_workers_read_and_write_a_bucket(client, bucket):
    with on_cluster(client):
        corpus = open_corpus(split(f"{bucket}/in", "parquet") + "/*.parquet")
        for location in (f"{bucket}/out/", f"{bucket}/out/", f"{bucket}/out.csv"):
            write_batches(corpus, lambda batch: batch.rows, location, "")
    assert whole(f"{bucket}/out").equals(TABLE)
    assert whole(f"{bucket}/out.csv").equals(TABLE)
    assert len(fsspec.filesystem("s3").find(f"{bucket}/out/")) == 7
    with pytest.raises(BoxwoodError, match="no such file"):
        open_corpus(f"{bucket}/missing.parquet")
    with pytest.raises(BoxwoodError, match="Cannot write s3://other"):
        write_table([TABLE], "s3://other/out.csv")


def test_a_buckets_folder_markers_are_not_files(bucket):
    store = fsspec.filesystem("s3")
    for key in ("marked/", "marked/may/", "marked/june", "marked/june/", "made/"):
        store.call_s3("put_object", Bucket=bucket.removeprefix("s3://"), Key=key)
    write_table([TABLE], f"{bucket}/marked/june/1.csv")
    for source in ("marked", "marked/", "marked/**"):
        assert whole(f"{bucket}/{source}").equals(TABLE)
    write_batches(open_corpus(TABLE), lambda batch: batch.rows, f"{bucket}/made/", "")
    assert whole(f"{bucket}/made/").equals(TABLE)


def test_the_command_labels_a_bucket_as_one_process_does(client, bucket, planted, planted_model):
    table = pl.DataFrame({"text": planted[0]})
    for number, part in enumerate(table.iter_slices(170)):
        write_table([part], f"{bucket}/posts/{number}.parquet")
    planted_model.save(f"{bucket}/model.boxwood")
    arguments = [f"{bucket}/model.boxwood", f"{bucket}/posts", "-o", f"{bucket}/labels/"]
    command = [sys.executable, "-c", "from boxwood.cli import main; main()", "classify"]
    subprocess.run([*command, *arguments, "--cluster", client.scheduler.address], check=True)
    assert whole(f"{bucket}/labels").equals(planted_model.classify(table))


def test_a_failed_run_leaves_no_output(client, bucket, tmp_path):
    def fail_late(batch):
        if "5000" in batch.rows["id"]:
            raise BoxwoodError("A late mistake.")
        return batch.rows

    corpus = open_corpus(split(tmp_path, "parquet"))
    for location in (
        f"{tmp_path}/failed/",
        tmp_path / "failed.csv",
        f"{bucket}/failed/",
        f"{bucket}/failed.csv",
    ):
        with on_cluster(client), pytest.raises(BoxwoodError, match="A late mistake"):
            write_batches(corpus, fail_late, location, "")
    assert len(list(tmp_path.iterdir())) == 6
    assert not [file for file in fsspec.filesystem("s3").find(bucket) if "failed" in file]


def test_an_unreachable_scheduler_gets_a_message(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(BoxwoodError, match="No Dask scheduler answers"), on_cluster(address):
            pass


def test_a_killed_worker_loses_no_row_and_losing_all_is_said(client, tmp_path, monkeypatch):
    """This comes last, as it uses up the workers."""
    fuse = tmp_path / ".fuse"

    def die_once(batch):
        if "3000" in batch.rows["id"] and not fuse.exists():
            fuse.touch()
            os._exit(1)
        return batch.rows

    corpus = open_corpus(split(tmp_path, "parquet", rows=500))
    with on_cluster(client):
        write_batches(corpus, die_once, f"{tmp_path}/out/", "")
    assert len(client.nthreads()) == 1
    assert whole(tmp_path / "out").equals(TABLE)

    fuse.unlink()
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0)
    with on_cluster(client), pytest.raises(BoxwoodError, match="has no workers"):
        write_batches(corpus, die_once, f"{tmp_path}/out/", "")
    assert whole(tmp_path / "out").equals(TABLE)
