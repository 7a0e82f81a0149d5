"""`boxwood report`."""

from pathlib import PurePath
from typing import Annotated, Any

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.files import check_output
from boxwood.progress import log


@shared.runs_anywhere
def report(
    model: shared.ModelPath,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="A page (.html), or the findings' tables (.xlsx).")
    ],
    corpus: shared.OptionalCorpusPath = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Compare the groups in this column. It may be repeated."),
    ] = None,
    mean: shared.Mean = None,
    date_column: shared.DateColumn = None,
    every: Annotated[
        str | None,
        Option(metavar="PERIOD", help="day, week, month, quarter or year. By default the dates decide."),
    ] = None,
    multi: shared.Multi = False,
    examples: shared.Examples = None,
    audit: shared.AuditFile = None,
    texts: Annotated[int, Option(min=0, max=20, help="Typical texts to show for each topic.")] = 3,
    title: Annotated[str | None, Option(help="The page's heading. By default, the model's name.")] = None,
    **reading: Any,
) -> None:
    """Make a page of findings: what comes up most, what is growing, and what goes with low ratings."""
    from boxwood.report import is_workbook

    check_output(output, model, corpus, audit, *(examples or ()))
    opener = "Excel" if is_workbook(output) else "a browser"
    page = boxwood.load(model).report(
        corpus,
        by=by or (),
        every=every,
        date_column=date_column,
        mean=mean,
        multi=multi,
        examples=examples,
        audit=audit,
        passages=texts,
        title=title or PurePath(model).stem,
        **reading,
    )
    page.save(output)
    log.info(f"Open {output} in {opener}.")
