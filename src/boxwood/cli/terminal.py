"""Notes, progress bars and errors, all on standard error."""

import errno
import logging
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TextIO

from boxwood.cli import streams
from boxwood.errors import PRINTABLE, BoxwoodError
from boxwood.progress import log, tracked_by

DEBUG = "BOXWOOD_DEBUG"


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        _say(prefix + record.getMessage())


def _say(message: str) -> None:
    # Work is not given up because a note cannot be written.
    try:
        print(message.translate(PRINTABLE), file=sys.stderr, flush=True)
    except OSError:
        streams.silence(sys.stderr)


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """Whatever goes wrong gives one line. The status is 2 where the user can mend it, and otherwise 1."""
    debug = bool(os.environ.get(DEBUG))
    streams.take_over(debug)
    # Unwinding removes half-written files, which the default for this signal would leave behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            yield
        finally:
            _flush_results()
    except SystemExit:
        raise
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    except BrokenPipeError:
        raise SystemExit(1) from None
    # A panic in Rust is no `Exception`.
    except BaseException as error:
        if debug:
            raise
        if message := _explained(error):
            _say(f"Error: {message}")
            raise SystemExit(2) from None
        cause = " ".join(str(error).split())[:300].rstrip(".")
        _say(
            f"Error: Boxwood failed ({type(error).__name__}: {cause}). Set {DEBUG}=1 for the details to report."
        )
        raise SystemExit(1) from None


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and print the exception.
        streams.silence(sys.stdout)
        raise


def _explained(error: BaseException | None) -> str | None:
    """The cause and the remedy, if they are known. A library may have wrapped the cause in its own error."""
    if error is None:
        return None
    if isinstance(error, BoxwoodError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use fewer --threads or fewer texts."
    # Polars and Arrow keep only the words of a system's error.
    for number in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)):
        if os.strerror(number) in str(error):
            return f"Cannot write: {os.strerror(number)}. Make room, or use another disk."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return _explained(error.__cause__)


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
            stack.enter_context(tracked_by(partial(_progress_bar, sys.stderr)))
        yield


def _progress_bar(screen: TextIO, steps: Iterable[Any], doing: str, total: int | None) -> Iterator[Any]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(file=screen), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps, total=total, description=escape(doing.translate(PRINTABLE)))
