"""What revising a model costs, and how well `update`, `grow` and `classify --multi` do.

python benchmarks/revising.py CORPORA [costs] [updates] [growing] [batches] [subjects] [--seed 0] [--quick]

CORPORA holds NAME.parquet, with `text`, `label`, `split` and for arXiv `date`, and NAME.tree.txt.
A cost is the best of three whole commands. No fit sees a label. --quick grows two small corpora alone.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from harness import boxwood, row, run, table
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score

from boxwood import boxtm, josh, revision
from boxwood.analysis import Labeller
from boxwood.corpus import open_corpus
from boxwood.model import Model, save_model
from boxwood.parallel import threads
from boxwood.taxonomy import Taxonomy
from boxwood.taxonomy.read import read_tree
from boxwood.text import TextSettings

HIDDEN = [
    ("20news", ["hockey", "medicine", "motif"]),
    ("20news", ["cars", "encryption", "christianity"]),
    ("20news", []),
    ("arxiv29", ["plasma", "number theory", "databases"]),
    ("arxiv29", ["fluid dynamics", "game theory", "probability"]),
    ("arxiv29", []),
    ("banking77", ["age limit", "passcode forgotten", "apple pay or google pay"]),
    ("banking77", []),
    ("clinc150", ["where are you from", "restaurant reservation", "damaged card", "change accent"]),
    ("airline", []),
    ("agnews", ["world"]),
    ("agnews", []),
]


def fit(texts: pl.Series, seed: int, tree: Taxonomy | None = None, leaves: int | None = 50) -> Model:
    if tree:
        return josh.mine(open_corpus(texts), tree, josh.Settings(seed=seed), TextSettings())
    return boxtm.discover(open_corpus(texts), boxtm.Settings(leaves=leaves, seed=seed), TextSettings())


def paths(model: Model, texts: pl.Series, multi: bool = False) -> pl.Series:
    labelled = pl.concat(open_corpus(texts).map(Labeller(model, multi=multi), "Classifying"))
    return labelled["paths" if multi else "path"].fill_null("")


def costs(corpora: Path, seed: int) -> None:
    source = corpora / "arxiv29.parquet"
    rows = pl.read_parquet(source).select("text")
    table(f"What revising costs, on {rows.height:,} abstracts", ["Command", "Seconds", "Peak MB"])

    def cost(label: str, *words: object, runner: Callable[..., tuple[float, float]] = boxwood) -> None:
        seconds, megabytes = min(runner(*words) for _ in range(3))
        row(label, f"{seconds:.2f}", f"{megabytes:.0f}")

    with tempfile.TemporaryDirectory() as folder:
        model, mined, out = (Path(folder, name) for name in ("model", "mined", "out"))
        batches = {size: Path(folder, f"{size}.parquet") for size in (1000, 8000)}
        for size, path in batches.items():
            rows.tail(size).write_parquet(path)
        cost("`discover`", "discover", source, "--leaves", 50, "--seed", seed, "-o", model)
        cost("`grow`, adding 3 topics to that", "grow", model, source, "--topics", 3, "-o", out)
        save_model(fit(rows["text"], seed, without(corpora, *HIDDEN[3])), mined)
        cost("`grow`, on a mined tree", "grow", mined, source, "-o", out)
        copy = "import sys; from boxwood.model import *; save_model(load_model(sys.argv[1]), sys.argv[2])"
        cost("A load and a save", sys.executable, "-c", copy, model, out, runner=run)
        for edit in ("rename 2 mine", "move 2 /", "merge 1 2", "remove 1", "ignore 1"):
            cost(f"`edit {edit.split()[0]}`", "edit", model, "-o", out, *edit.split())
        for history in (10_000, 50_000):
            save_model(fit(rows["text"].head(history), seed), model)
            for size in (1000, 8000):
                cost(f"`update`: {size:,} after {history:,}", "update", model, batches[size], "-o", out)


def updates(corpora: Path, seed: int) -> None:
    rows = pl.read_parquet(corpora / "arxiv29.parquet")
    years = rows["date"].dt.year()
    headings = [
        "Model",
        "Labels kept, at least",
        "Never updated",
        "Updated",
        "Fresh fit",
        "Poor fits, at most",
    ]
    table("`arxiv29` up to 2014, then updated year by year", headings)
    for tree in (read_tree(corpora / "arxiv29.tree.txt"), None):
        model = fit(rows["text"].filter(years <= 2014), seed, tree)
        first = labels = paths(model, rows["text"])
        kept, poor = [], []
        for year in range(2015, 2020):
            done = revision.update(model, open_corpus(rows["text"].filter(years == year)), seed)
            model, before, labels = done.model, labels, paths(done.model, rows["text"])
            kept.append((labels == before).filter(years < year).mean())
            poor.append(done.poorly_fitted)
        fresh = paths(fit(rows["text"], seed, tree), rows["text"])
        scores = [
            (found == rows["label"]).mean() if tree else normalized_mutual_info_score(rows["label"], found)
            for found in (first, labels, fresh)
        ]
        row("Mined (accuracy)" if tree else "Discovered (NMI)", min(kept), *scores, max(poor))


def without(corpora: Path, name: str, hidden: list[str]) -> Taxonomy:
    return Taxonomy(topic for topic in read_tree(corpora / f"{name}.tree.txt") if topic.name not in hidden)


def recovered(model: Model, rows: pl.DataFrame, hidden: list[str], seed: int) -> tuple[str, int]:
    """Grow a model. Each hidden category's F1 with a new topic of its own, and how many topics are new."""
    grown = revision.grow(model, open_corpus(rows["text"]), seed=seed)
    found = paths(grown, rows["text"])
    added = [found == topic.path for topic in grown.taxonomy if topic.id not in model.taxonomy]
    f1 = np.zeros((len(hidden), len(added) + len(hidden)))
    for place, truth in enumerate(rows["label"].str.split("/").list.last() == name for name in hidden):
        f1[place, : len(added)] = [2 * (truth & new).sum() / (truth.sum() + new.sum()) for new in added]
    best = zip(hidden, f1[linear_sum_assignment(f1, maximize=True)], strict=True)
    return ", ".join(f"{name} {score:.2f}" for name, score in best) or "nothing", len(added)


def growing(corpora: Path, seed: int, cases: list[tuple[str, list[str]]] = HIDDEN) -> None:
    table("Growing a mined tree on its own corpus", ["Corpus", "Left out of the tree, and F1", "Added"])
    for name, hidden in cases:
        rows = pl.read_parquet(corpora / f"{name}.parquet")
        row(
            f"`{name}`",
            *recovered(fit(rows["text"], seed, without(corpora, name, hidden)), rows, hidden, seed),
        )


def batches(corpora: Path, seed: int) -> None:
    """The model is fitted on the train rows of the other categories, and grows on the test rows."""
    headings = [
        "Corpus",
        "Model",
        "New subjects, and F1",
        "Added",
        "Poor fits",
        "Added without them",
        "Poor fits",
    ]
    table("Growing on a batch that brings new subjects", headings)
    for name, hidden in (HIDDEN[0], HIDDEN[3]):
        rows = pl.read_parquet(corpora / f"{name}.parquet")
        familiar = rows.filter(~pl.col("label").str.split("/").list.last().is_in(hidden))
        new, old = rows.filter(split="test"), familiar.filter(split="test")
        for tree in (without(corpora, name, hidden), None):
            model = fit(familiar.filter(split="train")["text"], seed, tree, leaves=None)
            poor = [
                revision.update(model, open_corpus(batch["text"]), seed).poorly_fitted for batch in (new, old)
            ]
            found, (_, spurious) = recovered(model, new, hidden, seed), recovered(model, old, [], seed)
            row(f"`{name}`", "Mined" if tree else "Discovered", *found, poor[0], spurious, poor[1])


def subjects(corpora: Path, seed: int) -> None:
    """Pairs of unseen queries of different intents, joined by a space, "and" or a full stop."""
    rows = pl.read_parquet(corpora / "clinc150.parquet")
    train, test = rows.filter(split="train"), rows.filter(split="test")
    first, second = np.arange(test.height // 2), np.arange(test.height // 2) + test.height // 2
    differ = (test["label"][first] != test["label"][second]).to_numpy()
    first, second = first[differ], second[differ]
    joints = pl.Series([(" ", " and ", ". ")[n % 3] for n in range(len(first))])
    pairs = test["text"][first] + joints + test["text"][second]
    headings = ["Model", "Precision", "Recall", "Recall of `path` alone", "Single queries given several"]
    table(f"`--multi` on {len(pairs):,} pairs of `clinc150` queries", headings)
    for tree in (read_tree(corpora / "clinc150.tree.txt"), None):
        model = fit(train["text"], seed, tree, leaves=150)
        found = paths(model, pairs, multi=True).str.split("; ")
        several = paths(model, test["text"], multi=True).str.contains("; ").mean()
        truths = {
            f"{'Mined' if tree else 'Discovered'}, against each query's topic": paths(model, test["text"])
        }
        for label, truth in (
            truths | ({"Mined, against the true intents": test["label"]} if tree else {})
        ).items():
            wanted = pl.select(pl.concat_list(truth[first], truth[second]).list.unique()).to_series()
            right, total = found.list.set_intersection(wanted).list.len().sum(), wanted.list.len().sum()
            single = wanted.list.contains(found.list.first()).sum()
            row(label, right / found.list.len().sum(), right / total, single / total, several)


def main() -> None:
    parts = {part.__name__: part for part in (costs, updates, growing, batches, subjects)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    with threads():
        if arguments.quick:
            growing(arguments.corpora, arguments.seed, HIDDEN[-3:])
        for name in [] if arguments.quick else arguments.parts:
            parts[name](arguments.corpora, arguments.seed)


if __name__ == "__main__":
    main()
