"""`boxwood grow`."""

from typing import Annotated, Any

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.tree import print_outcome
from boxwood.files import check_output
from boxwood.taxonomy.tree import written_size


@shared.runs_anywhere
def grow(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    topics: Annotated[
        int | None, Option(min=1, metavar="N", help="Add the N best candidates, even if they are weak.")
    ] = None,
    seed: shared.Seed = 0,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Find the topics that a tree misses, and add them."""
    check_output(output, model, corpus)
    before = boxwood.load(model)
    after = before.grow(corpus, topics=topics, random_state=seed, **reading)
    after.save(output)

    added = [topic for topic in after.taxonomy_ if topic.id not in before.taxonomy_]
    if added:
        lines = [f"  {t.path} #{t.id} ({written_size(t)})  {', '.join(t.terms[:6])}" for t in added]
        summary = "\n".join(["Added:", *lines])
    else:
        hint = "" if topics else " --topics 1 adds the best candidate."
        summary = f"Nothing is missing, so the model is saved as it was.{hint}"
    print_outcome(after.taxonomy_, summary, {"added": [topic.id for topic in added]}, json)
