"""The audit, the findings and the downloads, by the functions that the commands call."""

import re
import secrets
import shutil
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

import polars as pl

from boxwood import analysis
from boxwood.analysis.findings import Questions
from boxwood.api.topic_model import TopicModel
from boxwood.corpus import write_table
from boxwood.errors import BoxwoodError
from boxwood.files import failing
from boxwood.model import Model
from boxwood.model.label_cells import cell_of
from boxwood.model.labels import KEY
from boxwood.model.review_file import ANSWER
from boxwood.progress import log
from boxwood.report import page_data, report
from boxwood.workbench import reading
from boxwood.workbench.jobs import commit
from boxwood.workbench.work import Work

LEAST_ANSWERS = 30
"""With fewer, an audit's intervals are too wide to say anything."""
MOST_ROWS = 5_000
FORMATS = {
    "labelled": ("xlsx", "csv", "parquet"),
    "counts": ("xlsx", "csv"),
    "report": ("html", "xlsx"),
    "model": ("boxwood", "txt"),
}


def draw(work: Work, n: int) -> None:
    """Draw the audit, or lengthen it. An answer stays with its text."""
    if n > MOST_ROWS:
        raise BoxwoodError(
            f"An audit here has up to {MOST_ROWS:,} rows. `boxwood classify --audit` draws more."
        )
    filing = work.learned()
    drawn = analysis.draw_audit(filing.model, work.corpus, n, work.seed)[KEY]
    with work.lock:
        commit()
        own = work.labels.topics.keys() - work.labels.by_model
        work.set(audit=[key for key in drawn if key not in own], audited=filing.rows.fingerprint)


def redraw_if_stale(work: Work) -> None:
    """An audit is a sample of the rows that there were, and says nothing of those added since."""
    if work.held and work.history.settings["audited"] != work.filing.rows.fingerprint:
        draw(work, len(work.held))
        log.warning("The file has changed, so the audit was drawn again. Answers stay with their texts.")


def audit_state(work: Work) -> dict[str, Any]:
    """The audit's distinct texts in order, each with its answer and whether that still counts."""
    with work.lock:
        answers = [(key, *work.history.said("audit", key)) for key in dict.fromkeys(work.held)]
        return {
            "texts": [{"key": key, "answer": topics, "isDone": is_done} for key, topics, is_done in answers],
            "drawn": len(work.held),
            "answered": len(_answered(work)),
            "least": min(LEAST_ANSWERS, len(work.held) or LEAST_ANSWERS),
        }


def _answered(work: Work) -> list[str]:
    """The rows before the first without an answer. They were drawn in random order, so these are a sample too."""
    return list(takewhile(lambda key: work.history.said("audit", key)[1], work.held))


def _model_and_audit(work: Work) -> tuple[Model, pl.DataFrame | None]:
    version, model = work.history.current, work.learned().model
    with work.lock:
        work.check_version(version)
        keys = _answered(work)
        answers = [
            cell_of([model.taxonomy[id].path for id in work.history.said("audit", key)[0] or ()])
            for key in keys
        ]
    if not keys or len(keys) < min(LEAST_ANSWERS, len(work.held)):
        return model, None
    texts = {
        card["key"]: "".join(piece for piece, _ in card["pieces"])
        for card in reading.texts(work, keys, blind=True)
    }
    return model, pl.DataFrame({"text": [texts[key] for key in keys], KEY: keys, ANSWER: answers})


def check(work: Work) -> dict[str, Any]:
    """The accuracy, and the corrected counts."""
    model, audit = _model_and_audit(work)
    if audit is None:
        raise BoxwoodError(f"Answer at least {LEAST_ANSWERS} rows of the audit first.")
    options: dict[str, Any] = {"audit": analysis.read_audit(audit, model, work.corpus), "multi": work.multi}
    counts = TopicModel(model).count(work.corpus, **options).fill_nan(None)
    return TopicModel(model).evaluate(work.corpus, **options) | {"counts": counts.to_dicts()}


def findings(work: Work, asked: Mapping[str, Any]) -> dict[str, Any]:
    model, audit = _model_and_audit(work)
    questions = Questions(**asked, multi=work.multi, audit=audit)
    return page_data(model, work.corpus, questions, search=False) | {"title": work.name}


def export(work: Work, what: str, format: str, asked: Mapping[str, Any]) -> dict[str, str]:
    """Write a file for the page to download. It takes the place of the last."""
    if format not in FORMATS.get(what, ()):
        raise BoxwoodError(f"There is no download of {what!r} as {format!r}.")
    (model, audit), corpus, multi = _model_and_audit(work), work.corpus, work.multi
    stem = re.sub(r"[^\w .-]", "", Path(work.name).stem) or "texts"
    name = f"{stem}-{'outline' if format == 'txt' else what}.{format}"
    file = downloads(work) / secrets.token_hex(4) / name
    with failing("write", work.store.folder):
        shutil.rmtree(downloads(work), ignore_errors=True)
        file.parent.mkdir(parents=True)
    fitted = TopicModel(model)
    if what == "labelled":
        fitted.classify(corpus, file, multi=multi, wide=multi, examples=audit)
    elif what == "counts":
        write_table([fitted.count(corpus, multi=multi, audit=audit)], file)
    elif what == "report":
        report(model, corpus, Questions(**asked, multi=multi, audit=audit), title=stem).save(file)
    elif format == "txt":
        fitted.export(file, "outline")
    else:
        is_exact = model.tally.total == len(work.filing.rows) and not any(t.estimated for t in model.taxonomy)
        (fitted if is_exact else fitted.recount(corpus)).save(file)
    return {"folder": file.parent.name, "name": file.name}


def downloads(work: Work) -> Path:
    return work.store.scratch / "downloads"
