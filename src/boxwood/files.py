"""Files are read from a path or a URL, and written whole or not at all. `-` is standard input or output."""

import errno
import glob
import os
import re
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, Any

from boxwood.errors import BoxwoodError

type Location = str | os.PathLike[str]

_WILDCARD = r"[*?[]"
_LITTER = re.compile(r"(^|/)(\.[^/.]|~\$|_[\w-]+$|(_temporary|__MACOSX)/)")
"""Hidden files, Office's ~$name beside an open document, and what Spark and macOS leave behind."""
_SPARK_LITTER = re.compile(rf"{_LITTER.pattern}|(^|/)_[^=/]*/")
"""Beside Parquet files, any folder whose name starts with `_` holds their writer's own notes."""


def is_url(location: Location) -> bool:
    return bool(re.match(r"\w[\w+.:-]+://", str(location)))


def local(location: Location) -> Path:
    """The path with `~` written out. `Path.expanduser` fails on a name such as `~old.csv`."""
    return Path(os.path.expanduser(location))  # noqa: PTH111


def filesystem(location: Location) -> tuple[Any, str]:
    """The fsspec file system of a location, and its path there."""
    import fsspec

    return fsspec.url_to_fs(str(location))


@contextmanager
def failing(action: str, location: Location) -> Iterator[None]:
    """Turn the failures of a disk or a store into messages."""
    try:
        yield
    except BoxwoodError, BrokenPipeError:
        raise
    except Exception as error:
        # Each store's client has its own kinds of error.
        if not is_url(location) and not isinstance(error, OSError):
            raise
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        if isinstance(error, FileNotFoundError):
            cause = "there is no such file or folder"
        remedy = "Check the address and your credentials." if is_url(location) else "Check the path."
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EFBIG):
            remedy = "Make room, or use another disk."
        if isinstance(error, ImportError):
            remedy = 'In Boxwood\'s folder, run: pip install ".[dask]"'
        raise BoxwoodError(f"Cannot {action} {location}: {cause}. {remedy}") from error


@contextmanager
def reading(location: Location) -> Iterator[IO[bytes]]:
    """A file in which one can seek. A pipe, which can be read only once, is copied first."""
    with failing("read", location), _opened(location) as file:
        if file.seekable() and str(location) != "-":
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


@contextmanager
def _opened(location: Location) -> Iterator[IO[bytes]]:
    if str(location) == "-":
        yield sys.stdin.buffer
    elif is_url(location):
        store, path = filesystem(location)
        with store.open(path, "rb") as file:
            yield file
    else:
        with local(location).open("rb") as file:
            yield file


@contextmanager
def writing(location: Location) -> Iterator[IO[bytes]]:
    """A file that takes the place of `location` only once the block has ended without error."""
    if str(location) in ("-", "/dev/stdout"):
        with failing("write", "to standard output"):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif is_url(location):
        with tempfile.TemporaryDirectory() as folder:
            with writing(Path(folder, "draft")) as file:
                yield file
            with failing("write", location):
                store, path = filesystem(location)
                store.put_file(str(Path(folder, "draft")), path)
    else:
        with failing("write", location), _replacing(local(location)) as file:
            yield file


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    if target.is_char_device() or target.is_fifo():
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(draft_name())
    try:
        with draft.open("wb") as file:
            # A file that its owner had made private stays so.
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def draft_name() -> str:
    return f".boxwood-{secrets.token_hex(4)}.part"


def members(location: Location) -> list[str] | None:
    """The files of a folder or a glob, in natural order and without hidden ones. None for a single file."""
    name = str(location)
    with failing("read", location):
        listed = None if name == "-" else _remote_members(name) if is_url(name) else _local_members(name)
    if listed is None:
        return None
    litter = _SPARK_LITTER if any(file.endswith(".parquet") for file in listed) else _LITTER
    shown = [file for file, within in listed.items() if not litter.search(within.replace(os.sep, "/"))]
    return sorted(shown, key=lambda file: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), file), file))


def _local_members(name: str) -> dict[str, str] | None:
    """Each file, and its path below the part of the name that has no wildcard."""
    path = local(name)
    if path.is_dir():
        pattern, root = f"{glob.escape(str(path))}/**", len(str(path))
    elif not path.exists() and re.search(_WILDCARD, name):
        pattern, root = str(path), _fixed(path.as_posix())
    else:
        return None
    found = glob.glob(pattern, recursive=True)  # noqa: PTH207
    return {file: file[root:] for file in found if Path(file).is_file()}


def _remote_members(name: str) -> dict[str, str] | None:
    store, path = filesystem(name)
    store.invalidate_cache()
    if name.startswith("http") or (store.isfile(path) and store.size(path)):
        return None
    root = _fixed(path.rstrip("/"))
    return {store.unstrip_protocol(file): file[root:] for file in stored_files(store, path)} or None


def _fixed(pattern: str) -> int:
    return len(re.sub(rf"/?[^/]*{_WILDCARD}.*", "", pattern))


def stored_files(store: Any, path: str) -> list[str]:
    """The files below a path or a pattern, without the empty objects by which S3's tools mark folders."""
    is_pattern = re.search(_WILDCARD, path) and not store.exists(path)
    found = store.glob(path, detail=True) if is_pattern else store.find(path, detail=True)
    folders = {parent.as_posix() for file in found for parent in PurePosixPath(file).parents}
    return [
        file
        for file, about in found.items()
        if about["type"] == "file" and not file.endswith(("/", "_$folder$")) and file not in folders
    ]


def is_folder(location: Location) -> bool:
    """Whether an output is meant to be a folder."""
    return str(location).endswith(("/", os.sep)) or (not is_url(location) and local(location).is_dir())


def check_output(output: Location, *inputs: Location | None, folder: bool = False) -> None:
    """Refuse, before any work is done, an output that has no place to go or would replace an input."""
    if str(output) == "-":
        return
    if is_folder(output) and not folder:
        raise BoxwoodError(f"{output} is a folder. Give the name of a file to write.")
    target = absolute(output)
    if not is_url(output) and not Path(target).parent.is_dir():
        raise BoxwoodError(f"Cannot write {output}: its folder does not exist. Make it, or choose another.")
    for source in filter(None, inputs):
        if any(_replaces(target, absolute(file)) for file in [source, *(members(source) or [])]):
            raise BoxwoodError(f"{output} is also an input. Choose another name for the output.")


def _replaces(target: str, file: str) -> bool:
    # Windows and macOS take names that differ in letter case for one file.
    with suppress(OSError):
        if Path(file).samefile(target):
            return True
    return f"{file}/".startswith(f"{target}/")


def absolute(location: Location) -> str:
    """A name that means the same in any process."""
    name = str(location).removeprefix("file://")
    return name.rstrip("/") if is_url(name) else local(name).resolve().as_posix()
