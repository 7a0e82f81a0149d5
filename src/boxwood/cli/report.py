"""`boxwood report`."""

from pathlib import PurePath
from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.count import DateColumn, DateOrder
from boxwood.cli.terminal import running


@shared.reads_corpus
def report(
    model: shared.ModelPath,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="Where to save the page (.html).")],
    corpus: shared.OptionalCorpusPath = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Split each topic by this column. It may be repeated."),
    ] = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    every: Annotated[
        str | None,
        Option(metavar="PERIOD", help="day, week, month, quarter or year. By default the dates decide."),
    ] = None,
    texts: Annotated[int, Option(min=0, max=20, help="Typical texts to show for each topic.")] = 3,
    title: Annotated[str | None, Option(help="The page's heading. By default, the model's name.")] = None,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    **reading: Any,
) -> None:
    """Make one web page to explore and edit the tree. A corpus adds typical texts, trends and splits."""
    with running(threads, quiet, cluster):
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import load_model
        from boxwood.progress import log
        from boxwood.report import report

        check_output(output, model, corpus)
        page = report(
            load_model(model),
            None if corpus is None else open_corpus(corpus, **reading),
            by,
            date_column,
            every=every,
            date_order=date_order,
            texts=texts,
            title=title or PurePath(model).stem,
        )
        page.save(output)
        log.info(f"Open {output} in a browser.")
