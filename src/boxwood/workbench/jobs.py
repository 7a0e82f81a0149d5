"""Long work, on a thread of its own. It tells of its progress, and can be cancelled."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import Context, ContextVar
from typing import Any

from boxwood.errors import BoxwoodError
from boxwood.progress import log, tracked_by

_running: ContextVar[Job | None] = ContextVar("job", default=None)
heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)
"""Takes the library's warnings, for the page."""


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it must pass through whatever handles errors."""


class Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (warnings := heard.get()) is not None and record.levelno == logging.WARNING:
            warnings += [record.getMessage()] * (record.getMessage() not in warnings)
        elif (job := _running.get()) and record.levelno == logging.INFO:
            job.note = record.getMessage()


def explained(error: Exception) -> str:
    """What to say on screen. A fault of ours also leaves its traceback in the terminal."""
    if isinstance(error, BoxwoodError):
        return str(error)
    log.exception("Something went wrong.", exc_info=error)
    return f"Something went wrong in Boxwood ({error!r}). What was saved is safe."


def commit() -> None:
    """Call before changing anything: a cancelled job stops here, and one that passes can no longer be cancelled."""
    if job := _running.get():
        with job.lock:
            job.check()
            job.committed = True


class Job:
    def __init__(
        self, id: int, title: str, work: Callable[[], Any], context: Context, gives_way: bool
    ) -> None:
        self.id, self.title, self.lock = id, title, threading.Lock()
        self.gives_way = gives_way
        """Whether it only looks at the work, so that whatever the user does next may take its place."""
        self.state, self.committed = "running", False
        self.progress: dict[str, Any] | None = None
        self.warnings: list[str] = []
        self.note = ""
        """The last thing that the library has said, such as that it is fetching an encoder."""
        self.result: Any = None
        self.error: str | None = None
        self.thread = threading.Thread(target=context.run, args=(self._run, work), daemon=True)
        self.thread.start()

    def cancel(self, state: str = "cancelled") -> None:
        """It counts as over at once, though its thread runs on to the end of the step that it is in."""
        with self.lock:
            if self.state == "running" and not self.committed:
                self.state = state

    def check(self) -> None:
        if self.state != "running":
            raise Cancelled

    def summary(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "title", "state", "progress", "note")}

    def _run(self, work: Callable[[], Any]) -> None:
        _running.set(self)
        heard.set(self.warnings)
        try:
            with tracked_by(self._track):
                self.result = work()
        except Cancelled:
            return
        except Exception as error:
            self.error = explained(error)
        with self.lock:
            if self.state == "running":
                self.state = "failed" if self.error else "done"

    def _track(self, steps: Iterable[Any], doing: str, total: int | None) -> Iterator[Any]:
        self.progress = {"doing": doing, "done": 0, "total": total}
        for done, step in enumerate(steps):
            if not self.committed:
                self.check()
            self.progress = {"doing": doing, "done": done, "total": total}
            yield step
        self.progress = None
