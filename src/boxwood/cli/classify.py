"""`boxwood classify`."""

from typing import Annotated, Any

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.errors import BoxwoodError
from boxwood.files import check_output


@shared.runs_anywhere
def classify(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.TableOutput = "-",
    min_confidence: Annotated[
        float, Option(metavar="0..1", help="Give a text no topic whose confidence is lower.")
    ] = 0,
    multi: shared.Multi = False,
    wide: Annotated[bool, Option("--wide", help="Add a 0/1 column for each topic.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Add the deciding terms and, with --multi, each topic's passage.")
    ] = False,
    examples: shared.Examples = None,
    review: Annotated[
        int | None, Option(min=1, metavar="N", help="Write only the N texts that are most worth a label.")
    ] = None,
    audit: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Write only N random rows, for you to check the model with."),
    ] = None,
    prefix: Annotated[str, Option(help="Put this before the names of the added columns.")] = "",
    seed: shared.Seed = 0,
    **reading: Any,
) -> None:
    """File each text in a model's tree, or choose texts for you to label."""
    if review and audit:
        raise BoxwoodError("A review teaches the model, and an audit checks it. Give --review or --audit.")
    if (review or audit) and (min_confidence or wide or explain):
        option = "--review" if review else "--audit"
        raise BoxwoodError(f"{option} goes without --min-confidence, --wide and --explain. Omit them.")

    check_output(output, model, folder=True)
    fitted = boxwood.load(model)
    if audit:
        fitted.audit(corpus, audit, output, examples=examples, random_state=seed, **reading)
    elif review:
        fitted.review(corpus, review, output, multi=multi, examples=examples, prefix=prefix, **reading)
    else:
        fitted.classify(
            corpus,
            output,
            min_confidence=min_confidence,
            multi=multi,
            wide=wide,
            explain=explain,
            examples=examples,
            prefix=prefix,
            **reading,
        )
