"""Passes over a corpus on a Dask cluster, through the same functions as on the pool of threads."""

import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from boxwood.corpus.corpus import runner
from boxwood.errors import BoxwoodError, require
from boxwood.parallel import threads

CONNECT_SECONDS = 5
WORKER_SECONDS = 60
"""How long a cluster may have no worker, as it starts or replaces one."""


@contextmanager
def on_cluster(cluster: Any) -> Iterator[None]:
    """Within the block, corpora are passed over on this cluster: a scheduler's address, or a client."""
    distributed = require("distributed", "dask", "A cluster")
    with _connected(distributed, cluster) if isinstance(cluster, str) else nullcontext(cluster) as client:
        token = runner.set(partial(_map, client))
        try:
            yield
        finally:
            runner.reset(token)


def _connected(distributed: Any, address: str) -> Any:
    try:
        # A client that is given a malformed address prints a traceback as it is discarded.
        distributed.comm.get_address_host_port(address)
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BoxwoodError(
            f"No Dask scheduler answers at {address}. Check the address, or start one with `dask scheduler`."
        ) from error


def _map(client: Any, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """The function's results in order, with only a few items in flight for each thread of the cluster."""
    import cloudpickle
    from distributed import KilledWorker

    pending: deque[Any] = deque()
    try:
        # As a task's result the function, with its model, reaches each worker once and survives them all.
        shared = _submit(client, cloudpickle.loads, cloudpickle.dumps(function))
        window = 0
        for item in items:
            pending.append(_submit(client, _call, shared, cloudpickle.dumps(item)))
            if len(pending) > window:
                window = 4 * max(1, sum(client.nthreads().values()))
            if len(pending) > window:
                yield _result(client, pending.popleft())
        while pending:
            yield _result(client, pending.popleft())
    except KilledWorker as error:
        raise BoxwoodError("Several workers died on one partition. Give each worker more memory.") from error
    except (CancelledError, OSError) as error:
        raise BoxwoodError("The Dask scheduler has gone away. Start it again, and rerun this.") from error
    except ModuleNotFoundError as error:
        raise BoxwoodError(
            f"A worker lacks {error.name}. Install the same Boxwood on every worker."
        ) from error
    finally:
        for future in pending:
            future.release()


def _submit(client: Any, *task: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(*task, pure=False)


def _call(function: Callable[[Any], Any], item: bytes) -> Any:
    import cloudpickle

    with threads(1):
        return function(cloudpickle.loads(item))


def _result(client: Any, future: Any) -> Any:
    """Dask would wait for ever for a cluster that has lost its workers."""
    # Each `result` that times out leaves a task behind, which prints a traceback if the run then fails.
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    staffed = time.monotonic()
    while True:
        if done.wait(1) and future.done():
            try:
                return future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
        if client.nthreads():
            staffed = time.monotonic()
        elif time.monotonic() - staffed > WORKER_SECONDS:
            raise BoxwoodError(
                f"The cluster has no workers. Start some with `dask worker {client.scheduler.address}`."
            )
