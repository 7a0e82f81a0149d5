"""Starting the server, and sending the browser to it."""

import hashlib
import html
import json
import logging
import os
import re
import secrets
import shutil
import socket
import sys
import webbrowser
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import Any, Unpack

from waitress import create_server
from waitress.server import BaseWSGIServer

from boxwood import files
from boxwood.api.reading import Reading, opened
from boxwood.corpus import UnclearColumn
from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.model import load_model
from boxwood.progress import log
from boxwood.workbench.jobs import Notes
from boxwood.workbench.opening import GivenModel, Opening
from boxwood.workbench.routes import LARGEST_REQUEST, application
from boxwood.workbench.store import InUse, Store
from boxwood.workbench.work import Work

MOST_CACHED = 50_000
"""The vectors of up to this many rows are kept with the work, at about 2 kB each."""
SWITCH_INTERVAL = 0.0005
"""Seconds. At Python's own 0.005, a key would wait that long for the learner each time that it needs the GIL."""


def serve(
    corpus: Location,
    model: Location | None = None,
    *,
    work: Location | None = None,
    port: int = 0,
    browser: bool = True,
    language: str | None = None,
    stop_words: Iterable[str] = (),
    encoder: str | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    **reading: Unpack[Reading],
) -> None:
    """Read, edit, label and check in the browser, until interrupted. The same call carries on where it was.

    corpus: The path of the texts.
    model: The path of a model to start from. Without one, the page discovers a tree or takes yours.
    work: The folder to save the work in. By default it is beside the corpus.
    port: By default, any that is free.
    browser: Whether to open the page. Its address is printed either way.
    language, stop_words, encoder, random_state, n_jobs: As for `BoxTM` and `JoSH`.
    **reading: Which texts to take, such as `text_column` and `where`.

    >>> from boxwood.workbench import serve
    >>> survey.write_csv("survey.csv")
    >>> serve("survey.csv", "survey.boxwood")
    http://127.0.0.1:...
    """
    folder = files.local(work).resolve() if work else default_folder(corpus, model, reading)
    given = {"language": language, "stop_words": tuple(stop_words), "encoder": encoder}
    fitting = {name: value for name, value in given.items() if value}
    try:
        with listening(corpus, model, folder, port, fitting, random_state, n_jobs, reading) as (server, _):
            log.info(f"Your work is saved in {folder}. Ctrl+C stops the server.")
            _show(folder, browser)
            server.run()
    except InUse:
        log.warning("This work is open already. Here is its address.")
        _show(folder, browser)


def default_folder(corpus: Location, model: Location | None, reading: Mapping[str, Any]) -> Path:
    """Beside the corpus, or else in the current folder. Other texts or another model's name get another."""
    path = files.local(corpus)
    is_local = not files.is_url(corpus) and path.exists()
    chosen = {name: reading[name] for name in ("text_column", "where", "sheet") if reading.get(name)}
    chosen |= {} if is_local else {"corpus": str(corpus)}
    parts = [
        path.resolve().name if is_local else re.sub(r"[^\w.]+", "", path.name.partition("?")[0]) or "texts"
    ]
    parts += [PurePath(model).stem] if model else []
    parts += [hashlib.sha256(json.dumps(chosen, default=str).encode()).hexdigest()[:6]] if chosen else []
    return (path.resolve().parent if is_local else Path.cwd()) / ".".join([*parts, "workbench"])


@contextmanager
def listening(
    source: Location,
    model: Location | None,
    folder: Path,
    port: int = 0,
    fitting: Mapping[str, Any] | None = None,
    seed: int = 0,
    threads: int | None = None,
    reading: Reading | None = None,
) -> Iterator[tuple[BaseWSGIServer, Work]]:
    """A server that is ready to run. Its address is in the folder, where only this user can read it."""
    with ExitStack() as stack:
        reading, likely = reading or {}, []
        try:
            corpus = stack.enter_context(opened(source, reading, threads))
        except UnclearColumn as unclear:
            likely = unclear.candidates
            corpus = stack.enter_context(opened(source, {**reading, "text_column": likely[0]}, threads))
        opening = Opening(_given(model) if model else None, likely, fitting or {})
        if files.absolute(source) in map(files.absolute, (folder, *folder.parents)):
            raise BoxwoodError(f"{folder} is inside the corpus. Choose another folder with --work.")
        work = Work(PurePath(str(source).partition("?")[0]).name or "Texts", corpus, Store(folder), seed)
        stack.callback(work.close)
        shutil.rmtree(work.store.scratch, ignore_errors=True)
        stack.callback(shutil.rmtree, work.store.scratch, ignore_errors=True)

        # Starting, opening again, and every pass for a count would otherwise encode the same texts.
        if (
            "BOXWOOD_CACHE" not in os.environ
            and sum(part.height for part in corpus.partitions) <= MOST_CACHED
        ):
            os.environ["BOXWOOD_CACHE"] = str(folder / ".vectors")
            stack.callback(os.environ.pop, "BOXWOOD_CACHE")

        token, listener = secrets.token_urlsafe(24), stack.enter_context(_listener(port))
        app = application(work, opening, token)
        # Larger bodies are cut off before they are read. Those a little too large get the application's message.
        server = create_server(app, sockets=[listener], threads=8, max_request_body_size=2 * LARGEST_REQUEST)
        stack.callback(server.close)
        _leave_address(work.store.scratch, f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/")

        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        log.addHandler(handler := Notes())
        stack.callback(log.removeHandler, handler)
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_INTERVAL)
        opening.begin(work)
        yield server, work


def address(folder: Path) -> str:
    with files.failing("read", folder):
        return (folder / ".scratch" / "address").read_text()


def _given(location: Location) -> GivenModel:
    model = load_model(location)
    with files.reading(location) as file:
        return GivenModel(model, PurePath(location).name, hashlib.sha256(file.read()).hexdigest())


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BoxwoodError(
            f"The port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another, or leave out --port."
        ) from error


def _leave_address(scratch: Path, url: str) -> None:
    """Other users can read a command line, so the browser is given a private file that leads to the address."""
    page = (
        f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(url)}"><title>Boxwood</title>'
    )
    with files.failing("write", scratch):
        scratch.mkdir(0o700)
        (scratch / "address").write_text(url)
        (scratch / "open.html").write_text(page)


def _show(folder: Path, browser: bool) -> None:
    print(address(folder), flush=True)
    if browser and not webbrowser.open((folder / ".scratch" / "open.html").as_uri()):
        log.info("Open that address in a browser.")
