"""`boxwood classify`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.errors import BoxwoodError
from boxwood.progress import log


@shared.reads_corpus
def classify(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.TableOutput = "-",
    min_confidence: Annotated[
        float, Option(metavar="0..1", help="Leave a text unfiled if its confidence is lower.")
    ] = 0,
    multi: Annotated[bool, Option("--multi", help="Also list every subject of each text.")] = False,
    explain: Annotated[bool, Option("--explain", help="Add the terms that decided each label.")] = False,
    examples: Annotated[
        list[str] | None,
        Option(metavar="COLUMN|FILE", help="Keep your labels: a column, or a corrected review file."),
    ] = None,
    review: Annotated[
        int | None, Option(min=1, metavar="N", help="Write only the N texts that are most worth a look.")
    ] = None,
    prefix: Annotated[str, Option(help="Put this before the names of the added columns.")] = "",
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    **reading: Any,
) -> None:
    """File each text in a model's tree."""
    with running(threads, quiet, cluster):
        from boxwood.analysis import Labeller, for_review
        from boxwood.corpus import open_corpus, write_batches, write_table
        from boxwood.files import check_output
        from boxwood.model import load_model
        from boxwood.model.examples import Examples

        if review and (min_confidence or multi or explain):
            raise BoxwoodError("--review goes without --min-confidence, --multi and --explain. Omit them.")
        check_output(output, model, corpus, *(examples or ()), folder=not review)
        fitted, texts = load_model(model), open_corpus(corpus, **reading)
        given = Examples.find(examples, texts, fitted.taxonomy) if examples else None
        if review:
            write_table([for_review(fitted, texts, review, given, prefix)], output)
            log.info(f"Write the right topics under {prefix}correct_path, then give the file to --examples.")
        else:
            label = Labeller(
                fitted,
                min_confidence=min_confidence,
                multi=multi,
                explain=explain,
                examples=given,
                prefix=prefix,
            )
            write_batches(texts, label, output, "Classifying")
