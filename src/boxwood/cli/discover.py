"""`boxwood discover`."""

from typing import Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.cli.tree import print_tree
from boxwood.errors import BoxwoodError


@shared.reads_corpus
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
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    device: shared.Device = "cpu",
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Find a tree of topics in a corpus."""
    with running(threads, quiet, cluster):
        from boxwood import boxtm
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import save_model

        check_output(output, corpus)
        settings = boxtm.Settings(
            leaves=leaves,
            depth=depth,
            levels=_sizes(levels),
            ignore_by=ignore_by,
            recipe=recipe,
            steps=steps,
            seed=seed,
            device=device,
        )
        texts = open_corpus(corpus, **reading)
        model = boxtm.discover(
            texts, settings, shared.text_settings(language, stop_words, tokenized), encoder
        )
        save_model(model, output)
    print_tree(model.taxonomy, json)


def _sizes(levels: str | None) -> tuple[int, ...] | None:
    try:
        return None if levels is None else tuple(int(size) for size in levels.split(","))
    except ValueError:
        raise BoxwoodError(
            f"--levels takes numbers from the top level down, as in 7,18,50, not {levels!r}."
        ) from None
