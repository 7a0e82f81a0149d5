"""What revising a model costs, and how well `update`, `grow` and `classify --multi` do.

python benchmarks/revising.py CORPORA [costs] [updates] [growing] [subjects] [--seed 0]

CORPORA holds NAME.parquet, with `text`, `label`, `split` and for arXiv `date`, and NAME.tree.txt.
A cost is the best wall time of three whole commands. No fit sees a label.
"""

import argparse
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import polars as pl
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
    ("20news", ["cars", "encryption", "middle east"]),
    ("20news", []),
    ("arxiv29", ["plasma", "number theory", "databases"]),
    ("arxiv29", ["fluid dynamics", "game theory", "probability"]),
    ("arxiv29", []),
]
YEAR = pl.col("date").dt.year()


def fit(texts: pl.Series, seed: int, tree: Taxonomy | None = None, leaves: int = 50) -> Model:
    if tree:
        return josh.mine(open_corpus(texts), tree, josh.Settings(seed=seed), TextSettings())
    return boxtm.discover(open_corpus(texts), boxtm.Settings(leaves=leaves, seed=seed), TextSettings())


def paths(model: Model, texts: pl.Series, multi: bool = False) -> pl.Series:
    labelled = pl.concat(open_corpus(texts).map(Labeller(model, multi=multi), "Classifying"))
    return labelled["paths" if multi else "path"].fill_null("")


def costs(corpora: Path, seed: int) -> None:
    rows = pl.read_parquet(corpora / "arxiv29.parquet").select("text")
    with tempfile.TemporaryDirectory() as folder:

        def timed(label: str, *command: str) -> None:
            def run() -> None:
                subprocess.run(command, cwd=folder, check=True, capture_output=True)

            print(f"| {label} | {min(timeit.repeat(run, number=1, repeat=3)):.2f} |", flush=True)

        def boxwood(label: str, words: str) -> None:
            timed(label, sys.executable, "-c", "from boxwood.cli import main; main()", *words.split())

        for name, part in {"all": rows, "1000": rows.tail(1000), "8000": rows.tail(8000)}.items():
            part.write_parquet(Path(folder, f"{name}.parquet"))
        print(f"| On {rows.height:,} abstracts | Seconds |\n|---|---:|")
        boxwood("`discover`", f"discover all.parquet --leaves 50 --seed {seed} -o model")
        boxwood("`grow`, adding 3 topics", "grow model all.parquet --topics 3 -o out")
        copy = "from boxwood.model import *; save_model(load_model('model'), 'out')"
        timed("a load and a save", sys.executable, "-c", copy)
        for edit in ("rename 2 mine", "move 2 /", "merge 1 2", "remove 1", "ignore 1"):
            boxwood(f"`edit {edit.split()[0]}`", f"edit model -o out {edit}")
        for history in (10_000, 50_000):
            save_model(fit(rows["text"].head(history), seed), Path(folder, "history"))
            for batch in (1000, 8000):
                boxwood(f"`update`: {batch:,} after {history:,}", f"update history {batch}.parquet -o out")


def updates(corpora: Path, seed: int) -> None:
    rows = pl.read_parquet(corpora / "arxiv29.parquet")
    print(
        "| Model | Least kept | Never updated | Updated | Fresh fit | Poor fits |\n|---" + "|---:" * 5 + "|"
    )
    for tree in (read_tree(corpora / "arxiv29.tree.txt"), None):
        model = fit(rows.filter(YEAR <= 2014)["text"], seed, tree)
        first = labels = paths(model, rows["text"])
        kept, poor = [], []
        for year in range(2015, 2020):
            done = revision.update(model, open_corpus(rows.filter(year == YEAR)["text"]), seed)
            model, before, labels = done.model, labels, paths(done.model, rows["text"])
            kept.append((labels == before).filter(rows["date"].dt.year() < year).mean())
            poor.append(done.poorly_fitted)
        fresh = paths(fit(rows["text"], seed, tree), rows["text"])
        scores = [
            (found == rows["label"]).mean() if tree else normalized_mutual_info_score(rows["label"], found)
            for found in (first, labels, fresh)
        ]
        figures = " | ".join(f"{figure:.3f}" for figure in (min(kept), *scores))
        print(
            f"| {'mined (F1)' if tree else 'discovered (NMI)'} | {figures} | {min(poor):.1%} to {max(poor):.1%} |"
        )


def growing(corpora: Path, seed: int) -> None:
    print("| Corpus | Left out of the tree, and the F1 of its new topic | Topics added |\n|---|---|---:|")
    for name, hidden in HIDDEN:
        rows, whole = pl.read_parquet(corpora / f"{name}.parquet"), read_tree(corpora / f"{name}.tree.txt")
        model = fit(rows["text"], seed, Taxonomy(topic for topic in whole if topic.name not in hidden))
        grown = revision.grow(model, open_corpus(rows["text"]), seed=seed)
        found = paths(grown, rows["text"])
        added = [found == topic.path for topic in grown.taxonomy if topic.id not in model.taxonomy]
        f1 = np.zeros((len(hidden), len(added) + len(hidden)))
        for row, truth in enumerate(rows["label"] == whole[topic].path for topic in hidden):
            f1[row, : len(added)] = [2 * (truth & new).sum() / (truth.sum() + new.sum()) for new in added]
        best = f1[linear_sum_assignment(f1, maximize=True)]
        scores = ", ".join(f"{topic} {score:.2f}" for topic, score in zip(hidden, best, strict=True))
        print(f"| {name} | {scores or 'nothing'} | {len(added)} |", flush=True)


def subjects(corpora: Path, seed: int) -> None:
    """Pairs of unseen queries of different intents, joined by a space, "and" or a full stop."""
    rows = pl.read_parquet(corpora / "clinc150.parquet")
    train, test = rows.filter(split="train"), rows.filter(split="test")
    first, second = np.arange(test.height // 2), np.arange(test.height // 2) + test.height // 2
    differ = (test["label"][first] != test["label"][second]).to_numpy()
    first, second = first[differ], second[differ]
    joints = pl.Series([(" ", " and ", ". ")[n % 3] for n in range(len(first))])
    pairs = test["text"][first] + joints + test["text"][second]
    print("| Model | Precision | Recall | Both labels as when alone | Single queries given several |")
    print("|---" + "|---:" * 4 + "|")
    for tree in (read_tree(corpora / "clinc150.tree.txt"), None):
        model = fit(train["text"], seed, tree, leaves=150)
        found, alone = paths(model, pairs, multi=True).str.split("; "), paths(model, test["text"])
        both = (found.list.contains(alone[first]) & found.list.contains(alone[second])).mean()
        right = sum(found.list.contains(test["label"][part]).sum() for part in (first, second))
        truth = f"{right / found.list.len().sum():.2f} | {right / (2 * len(pairs)):.2f}" if tree else " | "
        false = paths(model, test["text"], multi=True).str.contains("; ").mean()
        print(f"| {'mined' if tree else 'discovered'} | {truth} | {both:.0%} | {false:.1%} |")


def main() -> None:
    parts = {part.__name__: part for part in (costs, updates, growing, subjects)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with threads():
        for name in arguments.parts:
            parts[name](arguments.corpora, arguments.seed)
            print()


if __name__ == "__main__":
    main()
