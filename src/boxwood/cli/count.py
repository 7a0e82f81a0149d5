"""`boxwood count`."""

from typing import Annotated, Any, Literal

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.errors import BoxwoodError
from boxwood.progress import log

DateColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The column of dates, if there are several.")
]
Mean = Annotated[str | None, Option(metavar="COLUMN", help="A number to average, such as a rating.")]
Multi = Annotated[bool, Option("--multi", help="Give each text all of its topics, or none.")]
Examples = Annotated[
    list[str] | None,
    Option(metavar="COLUMN|FILE", help="Keep your labels: a column, or a filled review file."),
]
AuditFile = Annotated[
    str | None, Option(metavar="FILE", help="The rows of `classify --audit`, with your labels.")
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
    weight: Annotated[str | None, Option(metavar="COLUMN", help="What each row counts for.")] = None,
    mean: Mean = None,
    multi: Multi = False,
    examples: Examples = None,
    audit: AuditFile = None,
    findings: Annotated[
        Literal["common", "changes", "drivers", "differences", "periods", "base"] | None,
        Option(metavar="TABLE", help="Give one of `report`'s tables instead: common, changes, drivers, ..."),
    ] = None,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Count the texts in each topic: in all, by a column, or over time."""
    if findings and weight:
        raise BoxwoodError("The findings' tests count each row once. Give --findings or --weight.")
    with running(threads, quiet, cluster):
        from boxwood.corpus import write_table
        from boxwood.files import check_output

        check_output(output, model, corpus, audit, *(examples or ()))
        asked: dict[str, Any] = dict(reading, by=by or (), every=every, date_column=date_column, mean=mean)
        asked.update(multi=multi, examples=examples, audit=audit)
        fitted = boxwood.load(model)
        if findings:
            found = fitted.findings(corpus, **asked)
            table = found.table(findings)
            for name in dict.fromkeys(["base", findings]):
                log.info(" ".join(found.notes.get(name, [])))
        else:
            table = fitted.count(corpus, weight=weight, **asked)
        if output != "-" or not json:
            write_table([table], output)
    if json:
        print(table.write_json())
