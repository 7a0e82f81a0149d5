"""Opening a model file, and reading its tree alone, which needs no numerical library."""

import json
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from boxwood.errors import BoxwoodError
from boxwood.files import Location, reading
from boxwood.taxonomy.tree import Taxonomy, Topic

FORMAT_VERSION = 2
MAX_EXPANSION = 20
"""Members are stored as they are, so a file much smaller than its contents is not one of ours."""
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(LookupError, TypeError, ValueError, AttributeError),
)
"""What a broken archive raises, and then what a whole one with the wrong contents does."""


def load_taxonomy(location: Location) -> Taxonomy:
    return read_archive(location, lambda archive, _: taxonomy_in(archive))


def taxonomy_in(archive: zipfile.ZipFile) -> Taxonomy:
    tree = json.loads(archive.read("taxonomy.json"))
    return Taxonomy(map(_topic, tree["topics"]), tree["next_id"])


def _topic(fields: dict[str, Any]) -> Topic:
    tuples: dict[str, Any] = {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
    return Topic(**fields | tuples)


def read_archive[T](location: Location, read: Callable[[zipfile.ZipFile, dict[str, Any]], T]) -> T:
    """What `read` makes of a model file's members and header."""
    with reading(location) as file:
        try:
            size = file.seek(0, 2)
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_EXPANSION * size:
                    raise ValueError(f"it expands to over {MAX_EXPANSION} times its size")
                header = json.loads(archive.read("model.json"))
                if header["version"] <= FORMAT_VERSION:
                    return read(archive, header)
        except _DAMAGE as error:
            raise BoxwoodError(
                f"{location} is damaged, or is not a Boxwood model ({error}). "
                "Give a file that `boxwood discover` or `boxwood mine` wrote, or copy it again."
            ) from error
    raise BoxwoodError(
        f"{location} was saved by a newer Boxwood (format {header['version']}; this one reads up to "
        f"{FORMAT_VERSION}). Upgrade Boxwood to open it."
    )
