"""`boxwood discover`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.tree import print_tree
from boxwood.files import check_output


@shared.runs_anywhere
def discover(
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    leaves: Annotated[
        int | None, Option(help="At most this many leaves. By default the corpus decides.")
    ] = None,
    depth: Annotated[int | None, Option(help="Levels. By default, until one has at most 10 topics.")] = None,
    levels: Annotated[str | None, Option(metavar="7,18,50", help="Each level's size, from the top.")] = None,
    ignore_by: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="Form no topics from what merely follows this column, such as the company."
        ),
    ] = None,
    recipe: Annotated[str, Option(metavar="default|paper", help="paper is BoxTM as published.")] = "default",
    steps: Annotated[int | None, Option(help="Steps of training for the boxes.")] = None,
    language: shared.Language = None,
    stop_words: shared.StopWords = None,
    tokenized: shared.Tokenized = False,
    encoder: shared.EncoderName = "auto",
    seed: shared.Seed = 0,
    device: shared.Device = "cpu",
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Find a tree of topics in a corpus."""
    from boxwood.api import fitting

    check_output(output, corpus, *shared.word_files(stop_words))
    model = fitting.discover(
        corpus,
        reading,
        leaves=leaves,
        depth=depth,
        levels=levels,
        ignore_by=ignore_by,
        recipe=recipe,
        steps=steps,
        language=language,
        stop_words=shared.words_in(stop_words),
        tokenized=tokenized,
        encoder=encoder,
        device=device,
        random_state=seed,
    )
    model.save(output)
    print_tree(model.taxonomy_, json)
