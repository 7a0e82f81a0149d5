"""The one error that users are meant to see, and help in wording messages."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType

PRINTABLE = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")
"""For `str.translate`, so that a user's text cannot steer a terminal."""


class BoxwoodError(ValueError):
    """A mistake of the user's. The message names the cause and the remedy.

    >>> try:
    ...     boxwood.load("missing.boxwood")
    ... except boxwood.BoxwoodError as error:
    ...     print(error)
    Cannot read missing.boxwood: there is no such file or folder. Check the path.
    """


def did_you_mean(wanted: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence to append that lists the near matches, or nothing where there are none."""
    by_folded = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(wanted.casefold(), by_folded, n=3, cutoff=likeness)
    return f" Did you mean {' or '.join(repr(by_folded[name]) for name in near)}?" if near else ""


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module that comes with one of the package's extras."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise BoxwoodError(
            f"{purpose} needs the extra '{extra}'. In Boxwood's folder, run: pip install \".[{extra}]\""
        ) from error
