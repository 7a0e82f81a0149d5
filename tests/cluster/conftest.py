"""A real scheduler, two real workers and a mock of S3, all on loopback."""

import json
import os
import subprocess
import sys
import time

import fsspec
import pytest
from distributed import Client
from moto.server import ThreadedMotoServer


@pytest.fixture(scope="package")
def bucket(tmp_path_factory):
    """With an endpoint and credentials of its own, so that no client looks for another host."""
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    nowhere = str(tmp_path_factory.mktemp("aws") / "none")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": nowhere,
            "AWS_SHARED_CREDENTIALS_FILE": nowhere,
            "no_proxy": "127.0.0.1",
        }.items():
            patch.setenv(name, value)
        fsspec.filesystem("s3").mkdir("texts")
        yield "s3://texts"
    server.stop()


@pytest.fixture(scope="module")
def client(bucket, tmp_path_factory):
    """The workers inherit the bucket's settings. One that dies stays dead, so each module has its own."""
    folder = tmp_path_factory.mktemp("dask")
    contact = folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", str(contact)]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *shared], cwd=folder, stderr=subprocess.DEVNULL
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        while not (contact.exists() and contact.read_text().endswith("}")):
            assert processes[0].poll() is None, "the scheduler did not start"
            time.sleep(0.1)
        with Client(json.loads(contact.read_text())["address"], set_as_default=False) as connected:
            connected.wait_for_workers(2, timeout=120)
            yield connected
    finally:
        for process in processes:
            process.kill()
            process.wait()
