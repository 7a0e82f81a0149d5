"""`boxwood count`."""

from typing import Annotated, Any, Literal

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.errors import BoxwoodError
from boxwood.files import check_output
from boxwood.progress import log


@shared.runs_anywhere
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
    date_column: shared.DateColumn = None,
    weight: Annotated[str | None, Option(metavar="COLUMN", help="What each row counts for.")] = None,
    mean: shared.Mean = None,
    multi: shared.Multi = False,
    examples: shared.Examples = None,
    audit: shared.AuditFile = None,
    findings: Annotated[
        Literal["common", "changes", "drivers", "differences", "periods", "base"] | None,
        Option(metavar="TABLE", help="Give one of `report`'s tables instead: common, changes, drivers, ..."),
    ] = None,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Count the texts in each topic: in all, by a column, or over time."""
    from boxwood.corpus import write_table

    if findings and weight:
        raise BoxwoodError("The findings' tests count each row once. Give --findings or --weight.")
    check_output(output, model, corpus, audit, *(examples or ()))
    fitted = boxwood.load(model)
    asked: dict[str, Any] = {
        "by": by or (),
        "every": every,
        "date_column": date_column,
        "mean": mean,
        "multi": multi,
        "examples": examples,
        "audit": audit,
    }
    if findings:
        found = fitted.findings(corpus, **asked, **reading)
        table = found.table(findings)
        for name in dict.fromkeys(["base", findings]):
            if name in found.notes:
                log.info(" ".join(found.notes[name]))
    else:
        table = fitted.count(corpus, weight=weight, **asked, **reading)
    if output != "-" or not json:
        write_table([table], output)
    if json:
        print(table.write_json())
