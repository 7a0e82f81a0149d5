"""What a user may say about how a file is laid out."""

from dataclasses import dataclass

from boxwood.errors import BoxwoodError


@dataclass(frozen=True)
class Layout:
    sheet: str | None = None
    header: int | None = None
    """The row of the names, counting from 1. 0 if there is none, and None if it is to be found."""
    encoding: str | None = None
    text_columns: tuple[str, ...] = ()
    asks: bool = True
    """Whether an unclear file is refused. A tree or a review file has no options that could settle it."""


def header_row(given: int | str | None) -> int | None:
    if given is None:
        return None
    written = str(given).strip().lower()
    if written in ("none", "false"):
        return 0
    if not written.isdecimal() or not int(written):
        raise BoxwoodError(f"--header takes a row's number, counting from 1, or none; not {given!r}.")
    return int(written)
