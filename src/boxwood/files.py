"""Files are read from a path or a URL, and written whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from boxwood.errors import BoxwoodError

Location = str | os.PathLike[str]


@contextmanager
def reading(location: Location) -> Iterator[BinaryIO]:
    try:
        with Path(location).open("rb") as file:
            yield file
    except OSError as error:
        raise BoxwoodError(f"Cannot read {location}: {error.strerror}. Check the path.") from error


@contextmanager
def writing(location: Location) -> Iterator[BinaryIO]:
    """A file that takes the place of `location` only once the block has ended without error."""
    target = Path(location)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        raise BoxwoodError(f"Cannot write {location}: {error.strerror}. Check the path.") from error
    finally:
        draft.unlink(missing_ok=True)


def check_output(output: Location, *inputs: Location | None) -> None:
    """Refuse, before any work is done, an output that would replace an input."""
    for source in inputs:
        if source and Path(source).resolve() == Path(output).resolve():
            raise BoxwoodError(f"{output} is also an input. Choose another name for the output.")
