"""`boxwood classify`."""

from functools import partial
from typing import Annotated

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running


def classify(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.TableOutput = "-",
    prefix: Annotated[str, Option(help="Put this before the names of the added columns.")] = "",
    text_column: shared.TextColumn = None,
    where: shared.Where = None,
    sheet: shared.Sheet = None,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
) -> None:
    """File each text in a model's tree."""
    with running(threads, quiet, cluster):
        from boxwood.analysis.classify import labelled
        from boxwood.corpus import write_batches
        from boxwood.files import check_output
        from boxwood.model import load_model

        check_output(output, model, corpus)
        label = partial(labelled, load_model(model), prefix=prefix)
        write_batches(shared.read_corpus(corpus, text_column, where, sheet), label, output, "Classifying")
