"""`boxwood mine`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.tree import print_tree
from boxwood.files import check_output


@shared.runs_anywhere
def mine(
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    tree: Annotated[
        str | None,
        Option(
            "--tree",
            metavar="FILE",
            help="Your categories: an outline, JSON, YAML or a codebook. Or else those of --examples.",
        ),
    ] = None,
    start: Annotated[
        str | None,
        Option("--from", metavar="MODEL", help="The model whose tree you edited. What you left alone stays."),
    ] = None,
    examples: Annotated[
        list[str] | None,
        Option(metavar="COLUMN|FILE", help="Learn from your labels: a column, or a corrected review file."),
    ] = None,
    recipe: Annotated[str, Option(metavar="default|paper", help="paper is JoSH as published.")] = "default",
    epochs: Annotated[int | None, Option(help="Passes over the texts. 0 keeps the warm start.")] = None,
    word_vectors: Annotated[
        str | None, Option(metavar="FILE", help="Start from these vectors, in word2vec's text format.")
    ] = None,
    language: shared.Language = None,
    stop_words: shared.StopWords = None,
    tokenized: shared.Tokenized = False,
    encoder: shared.EncoderName = "auto",
    seed: shared.Seed = 0,
    device: shared.Device = "cpu",
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Find the terms and the texts of your own categories, from their names and any labels."""
    from boxwood.api import fitting

    check_output(output, corpus, tree, start, word_vectors, *(examples or ()), *shared.word_files(stop_words))
    model = fitting.mine(
        corpus,
        reading,
        tree=tree,
        start=start,
        examples=examples or None,
        recipe=recipe,
        epochs=epochs,
        word_vectors=word_vectors,
        language=language,
        stop_words=shared.words_in(stop_words),
        tokenized=tokenized,
        encoder=encoder,
        device=device,
        random_state=seed,
    )
    model.save(output)
    print_tree(model.taxonomy_, json)
