"""`boxwood mine`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.cli.tree import print_tree


@shared.reads_corpus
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
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    device: shared.Device = "cpu",
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Find the terms and the texts of your own categories, from their names and any labels."""
    with running(threads, quiet, cluster):
        from boxwood import josh
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import load_model, save_model
        from boxwood.taxonomy import read_tree

        check_output(output, corpus, tree, start, word_vectors, *(examples or ()))
        settings = josh.Settings(
            recipe=recipe, epochs=epochs, word_vectors=word_vectors, seed=seed, device=device
        )
        categories = read_tree(tree) if tree else None
        model = josh.mine(
            open_corpus(corpus, **reading),
            categories,
            settings,
            shared.text_settings(language, stop_words, tokenized),
            encoder,
            examples or None,
            load_model(start) if start else None,
        )
        save_model(model, output)
    print_tree(model.taxonomy, json)
