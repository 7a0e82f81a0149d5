"""`boxwood grow`."""

from json import dumps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from boxwood.cli import options as shared
from boxwood.cli.terminal import PRINTABLE, running
from boxwood.cli.tree import print_tree

if TYPE_CHECKING:
    from boxwood.taxonomy import Taxonomy


@shared.reads_corpus
def grow(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    topics: Annotated[
        int | None, Option(min=1, metavar="N", help="Add the N best candidates, even if they are weak.")
    ] = None,
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Find the topics that a tree misses, and add them."""
    with running(threads, quiet, cluster):
        from boxwood import revision
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import load_model, save_model

        check_output(output, model, corpus)
        before = load_model(model)
        after = revision.grow(before, open_corpus(corpus, **reading), topics, seed)
        save_model(after, output)
    added = [topic for topic in after.taxonomy if topic.id not in before.taxonomy]
    lines = [
        f"  {topic.path} #{topic.id} ({'~' * topic.estimated}{topic.size:,})  {', '.join(topic.terms[:6])}"
        for topic in added
    ]
    hint = "" if topics else " --topics 1 adds the best candidate."
    nothing = f"Nothing is missing, so the model is saved as it was.{hint}"
    summary = "\n".join(["Added:", *lines]) if added else nothing
    print_outcome(after.taxonomy, summary, {"added": [topic.id for topic in added]}, json)


def print_outcome(taxonomy: "Taxonomy", summary: str, facts: dict[str, Any], as_json: bool) -> None:
    """The tree and then what has happened to it, or both in one JSON object."""
    from boxwood.taxonomy.nested import to_node

    if as_json:
        print(dumps(facts | {"nodes": [to_node(topic) for topic in taxonomy]}, ensure_ascii=False))
    else:
        print_tree(taxonomy)
        print(f"\n{summary.translate(PRINTABLE)}")
