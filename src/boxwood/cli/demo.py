"""`boxwood demo`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import boxwood
from boxwood.cli import options as shared
from boxwood.cli.evaluate import accuracy_lines
from boxwood.cli.tree import print_tree
from boxwood.files import check_output

if TYPE_CHECKING:
    import polars as pl

QUERIES = (
    "Solve a sparse system of linear equations",
    "Wait until the other thread releases the lock",
    "Is the difference between these two samples significant?",
)
REVIEWED, AUDITED = 200, 300


@shared.runs_here
def demo(
    output: Annotated[
        str | None, Option("--output", "-o", metavar="MODEL", help="Also save the discovered model.")
    ] = None,
    texts: Annotated[
        str | None, Option("--texts", metavar="FILE", help="Also save the texts, to try other commands on.")
    ] = None,
    survey: Annotated[
        str | None, Option(metavar="FILE", help="Only save the tutorial's made-up survey of hotel guests.")
    ] = None,
    seed: shared.Seed = 0,
) -> None:
    """Discover, mine, label, audit and count the docstrings of Python, SciPy and scikit-learn."""
    from boxwood.api.demo import TREE, labelled_texts
    from boxwood.corpus import write_table

    for location in filter(None, (output, texts, survey)):
        check_output(location)
    if survey:
        write_table([boxwood.demo_survey()], survey)
        return
    table = labelled_texts()
    if texts:
        write_table([table.select("text")], texts)

    print(f"1. boxwood discover: the topics of {table.height:,} docstrings\n", flush=True)
    discovered = boxwood.BoxTM(random_state=seed).fit(table["text"])
    print_tree(discovered.taxonomy_)
    if output:
        discovered.save(output)

    table = table.drop_nulls()
    print(f"\n2. boxwood mine: {table.height:,} of them, in a tree of our own names\n", flush=True)
    mined = boxwood.JoSH(TREE, random_state=seed).fit(table["text"])
    print_tree(mined.taxonomy_)

    print("\n3. boxwood classify: new texts, in each tree\n")
    for query in QUERIES:
        print(query)
        print(f"  discovered  {discovered.predict([query])[0]}")
        print(f"  mined       {mined.predict([query])[0]}")
    _label_and_audit(mined, table, seed)
    print("\nNow try your own: boxwood discover texts.csv -o topics.boxwood")


def _label_and_audit(mined: boxwood.TopicModel, table: pl.DataFrame, seed: int) -> None:
    from boxwood.api.demo import TREE

    texts, labels = table["text"], dict(table.rows())

    def filled(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(correct_path=rows["text"].replace_strict(labels))

    print("\n4. boxwood classify --review, then --audit: a text's module stands in for you\n", flush=True)
    review = filled(mined.review(texts, REVIEWED))
    taught = boxwood.JoSH(TREE, examples=review, random_state=seed).fit(texts)
    audit = filled(taught.audit(texts, AUDITED, random_state=seed))
    for title, model in {"From the names": mined, f"With {REVIEWED} labels": taught}.items():
        print(f"{title:<16} {accuracy_lines(model.evaluate(texts, audit=audit), multi=False)[0]}")

    print("\n5. boxwood count --audit: the largest topics' shares, with the model's errors taken out\n")
    print(f"{'':<37}{'Model':>7}{'Corrected':>11}{'95% interval':>16}{'True':>7}")
    counts = taught.count(texts, audit=audit).filter(level=2).sort("texts", "path", descending=True).head(8)
    for path, share, corrected, low, high in counts["path", "share", "corrected_share", "low", "high"].rows():
        true, interval = (table["label"] == path).sum() / len(table), f"{low:.1%} to {high:.1%}"
        print(f"{path:<37}{share:>7.1%}{corrected:>11.1%}{interval:>16}{true:>7.1%}")
