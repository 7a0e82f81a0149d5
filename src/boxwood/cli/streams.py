"""The process's standard streams, made fit for any text on any system."""

import io
import os
import re
import sys
from typing import Any, TextIO

_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|\xc2[\x80-\x9f]")
"""In UTF-8, the characters that a terminal obeys, but for tabs and the ends of lines."""


class _Harmless(io.RawIOBase):
    """Passes bytes on to a terminal, with a space for each control character."""

    def __init__(self, terminal: TextIO) -> None:
        self.terminal = terminal

    def write(self, data: Any) -> int:
        self.terminal.write(_CONTROL.sub(b" ", data).decode(errors="replace").replace("\r\n", "\n"))
        self.terminal.flush()
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.terminal.fileno()


class _Screen(io.TextIOWrapper):
    """A terminal that nothing printed can steer, be it text or the bytes of a file."""

    def __init__(self, terminal: TextIO) -> None:
        super().__init__(_Harmless(terminal), "utf-8", "backslashreplace", "\n", write_through=True)  # type: ignore[arg-type]
        self.rich_proxied_file = terminal
        """Rich writes its colours here. What it is given must be `PRINTABLE`."""


def take_over(debug: bool) -> None:
    """Set the streams up for the rest of the process. Those of a program that embeds Boxwood are left alone."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _prepared(sys.stdout or open(os.devnull, "w"))  # noqa: PTH123, SIM115
    if (original := sys.__stderr__) and sys.stderr is original:
        if not debug:
            # A library in Rust writes its panic straight to the descriptor, before Python hears of it.
            ours = open(os.dup(2), "w", buffering=1, encoding=original.encoding)  # noqa: PTH123, SIM115
            silence(original)
            sys.stderr = ours
            # A writer that met a full disk meets it again when it is collected.
            sys.unraisablehook = lambda _: None
        sys.stderr = _prepared(sys.stderr)


def _prepared(stream: Any) -> TextIO:
    # Windows gives a file or a pipe its local code page, which lacks most letters.
    stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    return _Screen(stream) if stream.isatty() else stream


def silence(stream: TextIO) -> None:
    """Discard whatever is written to a stream from now on, and what it has failed to write."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
