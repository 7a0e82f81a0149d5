"""The work on disk: one SQLite file. Whatever a method has written when it returns outlasts a power cut."""

import hashlib
import json
import sqlite3
import tempfile
import threading
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from boxwood.errors import BoxwoodError
from boxwood.files import failing
from boxwood.model import Model, load_model, save_model

FORMAT = 1
_TABLES = f"""
    CREATE TABLE IF NOT EXISTS records (kind TEXT, key TEXT, value TEXT, PRIMARY KEY (kind, key));
    CREATE TABLE IF NOT EXISTS parts (digest TEXT PRIMARY KEY, content BLOB);
    PRAGMA user_version = {FORMAT};
"""

type Record = tuple[str, str, Any]
"""A kind, a key, and a value that JSON can hold."""


class InUse(BoxwoodError):
    """Another process has the work open."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.scratch, self._lock = folder, folder / ".scratch", threading.Lock()
        with failing("write", folder):
            folder.mkdir(0o700, exist_ok=True)
        with self._failing(), ExitStack() as unless_opened:
            self._file = sqlite3.connect(folder / "work.sqlite", timeout=0, check_same_thread=False)
            unless_opened.callback(self._file.close)
            # The lock is held until the process ends, however it ends, so that there is one writer.
            for setting in ("locking_mode=EXCLUSIVE", "journal_mode=WAL", "synchronous=FULL", "fullfsync=ON"):
                self._file.execute(f"PRAGMA {setting}")
            if self._file.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise BoxwoodError(f"A newer Boxwood wrote {folder}. Upgrade to carry on with it.")
            self._file.executescript(_TABLES)
            unless_opened.pop_all()

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def read(self, kind: str) -> dict[str, Any]:
        """The records of one kind, in the order in which they were last written."""
        with self._transaction() as file:
            rows = file.execute("SELECT key, value FROM records WHERE kind = ? ORDER BY rowid", [kind])
            return {key: json.loads(value) for key, value in rows}

    def write(self, records: Iterable[Record]) -> None:
        """Write all of the records, or none."""
        with self._transaction() as file:
            rows = ((kind, key, json.dumps(value)) for kind, key, value in records)
            file.executemany("REPLACE INTO records VALUES (?, ?, ?)", rows)

    def keep(self, model: Model) -> dict[str, str]:
        """Save a model, and give the digest of each member of its file. Models share their equal members."""
        digests = {}
        with self.temporary() as folder:
            save_model(model, folder / "model")
            with zipfile.ZipFile(folder / "model") as archive, self._transaction() as file:
                for name in archive.namelist():
                    content = archive.read(name)
                    digests[name] = hashlib.sha256(content).hexdigest()
                    file.execute("INSERT OR IGNORE INTO parts VALUES (?, ?)", [digests[name], content])
        return digests

    def model(self, digests: dict[str, str]) -> Model:
        with self.temporary() as folder:
            with zipfile.ZipFile(folder / "model", "w") as archive, self._transaction() as file:
                for name, digest in digests.items():
                    found = file.execute("SELECT content FROM parts WHERE digest = ?", [digest])
                    archive.writestr(name, found.fetchone()[0])
            return load_model(folder / "model")

    @contextmanager
    def temporary(self) -> Iterator[Path]:
        with failing("write", self.folder):
            self.scratch.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
                yield Path(folder)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._failing(), self._file:
            yield self._file

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            match getattr(error, "sqlite_errorname", ""):
                case "SQLITE_BUSY":
                    raise InUse(f"Another `boxwood open` is using {self.folder}.") from error
                case "SQLITE_FULL":
                    remedy = "The disk is full. Make room, and try again."
                case _:
                    remedy = f"{str(error).capitalize()}. Check that the disk has room and can be written."
            raise BoxwoodError(f"Nothing can be saved in {self.folder}. {remedy}") from error
