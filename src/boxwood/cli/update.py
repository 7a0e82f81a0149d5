"""`boxwood update`."""

from typing import Any

from boxwood.cli import options as shared
from boxwood.cli.grow import print_outcome
from boxwood.cli.terminal import running


@shared.reads_corpus
def update(
    model: shared.ModelPath,
    corpus: shared.CorpusPath,
    output: shared.ModelOutput,
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    cluster: shared.Cluster = None,
    quiet: shared.Quiet = False,
    json: shared.Json = False,
    **reading: Any,
) -> None:
    """Learn from a batch of new texts, without the old ones."""
    with running(threads, quiet, cluster):
        from boxwood import revision
        from boxwood.corpus import open_corpus
        from boxwood.files import check_output
        from boxwood.model import load_model, save_model

        check_output(output, model, corpus)
        done = revision.update(load_model(model), open_corpus(corpus, **reading), seed)
        save_model(done.model, output)
    facts = {"rows": done.rows, "repeated": done.repeated, "new_terms": done.new_terms}
    advice = "more than usual: `boxwood grow` may find new topics" if done.should_grow else "which is usual"
    repeated = f"Left out {done.repeated:,} rows that the model had counted already.\n" * bool(done.repeated)
    learned = (
        f"Learned from {done.rows:,} rows, with {done.new_terms:,} new terms.\n"
        f"{done.poorly_fitted:.0%} of the texts fitted poorly, {advice}."
    )
    summary = repeated + (learned if done.rows else "None is new, so the model is saved as it was.")
    print_outcome(done.model.taxonomy, summary, facts | {"poorly_fitted": round(done.poorly_fitted, 4)}, json)
