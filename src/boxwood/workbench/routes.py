"""The web application: who may ask, and what each request does."""

import mimetypes
import secrets
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

from flask import Blueprint, Flask, Response, abort, g, render_template, request, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.utils import secure_filename

from boxwood.errors import BoxwoodError
from boxwood.report import ASSETS, STYLES
from boxwood.taxonomy import Taxonomy, read_tree
from boxwood.workbench import edits, reading, results
from boxwood.workbench.jobs import explained, heard
from boxwood.workbench.opening import Opening
from boxwood.workbench.work import Conflict, Work

PAGE = Path(__file__).with_name("page")
LARGEST_UPLOAD = 5_000_000
LARGEST_REQUEST = LARGEST_UPLOAD + 100_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data: blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def application(work: Work, opening: Opening, token: str) -> Flask:
    """Every address starts with the token. A cookie would also be sent to this computer's other ports."""
    app = Flask(__name__, static_folder=None, template_folder=PAGE)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    # The registry of Windows may call scripts plain text, which a browser would not run.
    mimetypes.add_type("text/javascript", ".js")

    @app.before_request
    def guard() -> None:
        host = request.headers.get("Host", "")
        # The port is not checked, so that a tunnel can bring the page to another.
        is_local = host.rpartition(":")[0] in ("127.0.0.1", "localhost")
        is_own = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (is_local and is_own and has_token):
            abort(Response("Use the address that `boxwood open` printed.\n", 403, mimetype="text/plain"))

    @app.after_request
    def secured(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    pages = Blueprint("pages", __name__, url_prefix=f"/{token}")

    @pages.get("/")
    def index() -> str:
        styles = [*(f"report/{name}" for name in STYLES), "page/frame.css", "page/screens.css"]
        return render_template("index.html", name=work.name, styles=styles)

    @pages.get("/<any(page, report):folder>/<name>")
    def asset(folder: str, name: str) -> Response:
        return send_from_directory(PAGE if folder == "page" else ASSETS, name)

    @pages.get("/download/<path:name>")
    def download(name: str) -> Response:
        return send_from_directory(results.downloads(work), name, as_attachment=True)

    calls = _calls(work, opening)

    @pages.post("/api/<name>")
    def call(name: str) -> tuple[dict[str, Any], int]:
        g.warnings = []
        heard.set(g.warnings)
        try:
            answer, code = {"result": calls[name](**request.json if request.is_json else {})}, 200
        except HTTPException as error:
            answer, code = (
                {"error": _TOO_LARGE if error.code == 413 else error.description},
                error.code or 400,
            )
        except Exception as error:
            code = 409 if isinstance(error, Conflict) else 400 if isinstance(error, BoxwoodError) else 500
            answer = {"error": explained(error)}
        return answer | {"warnings": g.warnings, "status": work.status()}, code

    app.register_blueprint(pages)
    return app


_TOO_LARGE = f"A tree's file can have {LARGEST_UPLOAD // 10**6} MB, and this one has more."


def _calls(work: Work, opening: Opening) -> dict[str, Callable[..., Any]]:
    """What the page can ask for. Those that take a while give a job's id."""

    def preview() -> dict[str, Any]:
        columns = reading.preview(work.corpus, opening.likely_columns)
        return {"columns": columns, "hasModel": opening.model is not None, "largestUpload": LARGEST_UPLOAD}

    def start() -> int:
        form = request.form
        tree = _uploaded_tree(work) if form.get("source") == "own" else None
        return opening.start(work, form.get("version", type=int), form.getlist("column"), tree)

    def edit(**given: Any) -> Any:
        asked = edits.Edit(**given)
        if asked.action in edits.SLOW:
            return work.run(edits.SLOW[asked.action], lambda: edits.apply(work, asked))
        work.check_idle()
        return edits.apply(work, asked)

    def remember(screen: str, topic: int, theme: str) -> None:
        with work.lock:
            work.history.set(page={"screen": screen, "topic": topic, "theme": theme})

    def file_all() -> None:
        work.learned().file_all(work.multi)

    def answer(kind: str, **given: Any) -> dict[str, Any]:
        with work.lock:
            wanted: Any = "audit" if kind == "audit" else "label"
            is_saved = work.answer(wanted, **given)
            return {"isConflict": not is_saved, "topics": work.history.said(wanted, given["key"])[0]}

    def wait(job: int) -> dict[str, Any]:
        for found in work.jobs:
            if found.id == job:
                found.thread.join(0.2)
                if (state := found.state) != "running":
                    g.warnings += found.warnings
                if state == "failed":
                    raise BoxwoodError(found.error)
                return {"state": state, "result": found.result}
        return {"state": "replaced"}

    def cancel(job: int) -> None:
        for found in work.jobs:
            if found.id == job:
                found.cancel()

    def text(key: str, blind: bool = False) -> dict[str, Any]:
        if not (found := reading.texts(work, [key], blind)):
            raise BoxwoodError("The corpus has no such text.")
        return found[0]

    return {
        "status": lambda: None,
        "wait": wait,
        "cancel": cancel,
        "preview": preview,
        "start": start,
        "resume": lambda: opening.resume(work),
        "tree": lambda: reading.tree(work),
        "edit": edit,
        "go": lambda version, to: work.run("Going through the history", lambda: work.go(version, to)),
        "texts": lambda **query: reading.listing(work, reading.Query(**query)),
        "text": text,
        "values": lambda column: work.filing.rows.values(column),
        "file-all": lambda: work.run("Filing every text", file_all),
        "multi": lambda multi: work.set(multi=bool(multi)),
        "remember": remember,
        "queue": lambda: reading.texts(work, work.queue()),
        "answer": answer,
        "skip": lambda key: work.skip([key]),
        "unskip": lambda: work.skip(None),
        "audit": lambda: results.audit_state(work),
        "draw": lambda n: work.run("Drawing the audit", lambda: results.draw(work, n)),
        "check": lambda: work.run("Checking the model", lambda: results.check(work), gives_way=True),
        "findings": lambda asked: work.run("Counting", lambda: results.findings(work, asked), gives_way=True),
        "export": lambda **asked: work.run("Making the download", lambda: results.export(work, **asked)),
    }


def _uploaded_tree(work: Work) -> Taxonomy:
    """The tree that was uploaded or pasted, read as `mine --tree` reads a file. No name from the page is a path."""
    upload = request.files.get("file")
    shown = upload.filename if upload and upload.filename else "Your list"
    with work.store.temporary() as folder:
        file = folder / secure_filename(f"tree{PurePath(shown).suffix or '.txt'}")
        file.write_bytes(upload.read() if upload else request.form.get("outline", "").encode())
        if not file.stat().st_size:
            raise BoxwoodError("Type or paste some topics, or choose a file that has them.")
        try:
            return read_tree(file)
        except BoxwoodError as error:
            raise BoxwoodError(str(error).replace(str(file), shown)) from error
        finally:
            g.warnings[:] = [warning.replace(str(file), shown) for warning in g.warnings]
