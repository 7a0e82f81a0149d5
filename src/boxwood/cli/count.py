"""`boxwood count`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running

DateColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The column of dates, if there are several.")
]
DateOrder = Annotated[
    str | None, Option(metavar="dmy|mdy|ymd", help="How to read 01/02/03, if the column leaves it open.")
]


@shared.reads_corpus
def count(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.TableOutput = "-",
    by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Count for each value. Repeat it to cross columns.")
    ] = None,
    every: Annotated[
        str | None, Option(metavar="PERIOD", help="Count for each day, week, month, quarter or year.")
    ] = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    weight: Annotated[str | None, Option(metavar="COLUMN", help="What each row counts for.")] = None,
    mean: Annotated[
        str | None, Option(metavar="COLUMN", help="A number to average, such as a rating.")
    ] = None,
    decimal: Annotated[
        str | None, Option(metavar="point|comma", help="How to read 1,234, if the column leaves it open.")
    ] = None,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Count the texts in each topic: in all, by a column, or over time."""
    with running(threads, quiet, cluster):
        from boxwood import analysis
        from boxwood.corpus import open_corpus, write_table
        from boxwood.files import check_output
        from boxwood.model import load_model

        check_output(output, model, corpus)
        breakdown = analysis.Breakdown(tuple(by or ()), every, date_column, date_order, weight, mean, decimal)
        table = analysis.count(load_model(model), open_corpus(corpus, **reading), breakdown)
        if output != "-" or not json:
            write_table([table], output)
    if json:
        print(table.write_json())
