"""`boxwood demo`."""

from typing import Annotated

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import running
from boxwood.cli.tree import print_tree

QUERIES = (
    "Solve a sparse system of linear equations",
    "Wait until the other thread releases the lock",
    "Is the difference between these two samples significant?",
)


def demo(
    output: Annotated[
        str | None, Option("--output", "-o", metavar="MODEL", help="Also save the discovered model.")
    ] = None,
    texts: Annotated[
        str | None, Option("--texts", metavar="FILE", help="Also save the texts, to try other commands on.")
    ] = None,
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    quiet: shared.Quiet = False,
) -> None:
    """Try both engines on the docstrings of Python, SciPy and scikit-learn. Nothing is downloaded."""
    with running(threads, quiet):
        import polars as pl

        from boxwood import boxtm, josh
        from boxwood.api.demo import TREE, demo_texts
        from boxwood.api.topic_model import TopicModel
        from boxwood.corpus import open_corpus, write_table
        from boxwood.files import check_output
        from boxwood.taxonomy import read_tree
        from boxwood.text import TextSettings

        for location in filter(None, (output, texts)):
            check_output(location)
        table = pl.DataFrame({"text": demo_texts()})
        corpus = open_corpus(table)
        if texts:
            write_table([table], texts)

        print(f"1. boxwood discover: the topics of {table.height:,} docstrings\n", flush=True)
        discovered = TopicModel(boxtm.discover(corpus, boxtm.Settings(seed=seed), TextSettings()))
        print_tree(discovered.taxonomy_)
        if output:
            discovered.save(output)

        print("\n2. boxwood mine: the same texts, in a tree of our own names\n", flush=True)
        mined = TopicModel(josh.mine(corpus, read_tree(TREE), josh.Settings(seed=seed), TextSettings()))
        print_tree(mined.taxonomy_)

        print("\n3. boxwood classify: new texts, in each tree\n")
        for query, found, named in zip(
            QUERIES, discovered.predict(QUERIES), mined.predict(QUERIES), strict=True
        ):
            print(f"{query}\n  discovered  {found}\n  mined       {named}")
    print("\nNow try your own: boxwood discover texts.csv -o topics.boxwood")
