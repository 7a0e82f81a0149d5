"""Notes, progress bars and errors, all on standard error."""

import logging
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from boxwood.errors import BoxwoodError
from boxwood.progress import log, tracked_by

PRINTABLE = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")
"""For `str.translate`, so that a user's text cannot steer the terminal."""


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage().translate(PRINTABLE), file=sys.stderr)


@contextmanager
def errors_as_messages() -> Iterator[None]:
    # Unwinding removes half-written files, which the default for this signal would leave behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    except BoxwoodError as error:
        print(f"Error: {str(error).translate(PRINTABLE)}", file=sys.stderr)
        raise SystemExit(2) from None


@contextmanager
def running(threads: int | None = None, quiet: bool = False, cluster: str | None = None) -> Iterator[None]:
    """What a command works within. Enter it before importing the library, which sizes its pools once."""
    if threads:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # An encoder's idle threads would spin, and starve its working ones when another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from boxwood import parallel

    notes = _Notes()
    with ExitStack() as stack:
        stack.callback(log.setLevel, log.level)
        stack.callback(log.removeHandler, notes)
        log.setLevel(logging.WARNING if quiet else logging.INFO)
        log.addHandler(notes)
        stack.enter_context(parallel.threads(threads))
        if cluster:
            from boxwood.corpus.cluster import on_cluster

            stack.enter_context(on_cluster(cluster))
        if sys.stderr.isatty() and not quiet:
            stack.enter_context(tracked_by(_progress_bar))
        yield


def _progress_bar(steps: Iterable[Any], doing: str, total: int | None) -> Iterator[Any]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps, total=total, description=doing)
