"""JoSH's tables beside the published figures, and what each of our additions earns.

python benchmarks/josh_tables.py CORPORA [paper] [sphere] [additions] [skew] [uses]

CORPORA holds NAME.parquet, with `text`, `label` and `split`, and NAME.tree.txt. A fit sees no label, but for
the examples in `uses`, which are left out of that score. No fit has an encoder. Seconds are the fit's, from raw text.
"""

import argparse
import logging
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
from harness import row, table

from boxwood import josh
from boxwood.analysis import Labeller
from boxwood.corpus import open_corpus
from boxwood.evaluation import evaluate
from boxwood.josh.classifiers import vmf_scorer
from boxwood.josh.embedding import train
from boxwood.josh.start import ANALYSED
from boxwood.learning.generative import UNENCODED
from boxwood.model import Model
from boxwood.numeric.lsa import lsa
from boxwood.parallel import threads
from boxwood.taxonomy import read_tree
from boxwood.text import TextSettings

CORPORA = ("20news", "arxiv29", "clinc150", "csl-zh")
FIGURES = {
    "leaf_micro_f1": "Micro F1",
    "leaf_macro_f1": "Macro F1",
    "term_accuracy": "Term accuracy",
    "term_reach": "Term reach",
    "term_coherence": "Term coherence",
}
PUBLISHED = {
    "NYT, published: JoSE, without the tree": ("", "", 0.6818, "", 0.0140, 300),
    "NYT, published: JoSH": (0.600, 0.429, 0.9091, "", 0.0166, 360),
    "NYT, published: WeSHClass + JoSH": (0.703, 0.582, "", "", "", ""),
    "arXiv, published: JoSE, without the tree": ("", "", 0.7412, "", 0.0051, ""),
    "arXiv, published: JoSH": (0.610, 0.367, 0.8324, "", 0.0074, ""),
    "arXiv, published: WeSHClass + JoSH": (0.673, 0.412, "", "", "", ""),
}
"""Tables 2 to 4 of the authors' slides: other corpora, 20 cores, and term figures that are defined otherwise."""


def plain_lsa(weighted: Any, _terms: Any, size: int, _settings: Any, rng: np.random.Generator) -> Any:
    return lsa(weighted[:ANALYSED], size, rng, rounds=2)[0]


class VonMisesFisher:
    """The slides' classifier in place of ours. It needs the categories' places, so it keeps those from training."""

    def train(self, *given: Any) -> Any:
        self.embedding = train(*given)
        return self.embedding

    def scorer(self, data: Any, categories: Any, *_: Any) -> Any:
        return vmf_scorer(data, categories, self.embedding.categories)


VMF = VonMisesFisher()
VARIANTS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Default": ({}, {}),
    "Paper's recipe": ({"recipe": "paper"}, {}),
    "Paper's recipe, without the tree": ({"recipe": "paper", "tree_weight": 0}, {}),
    "With the tree objective": ({"tree_weight": 1}, {}),
    "Warm start alone": ({"epochs": 0}, {}),
    "LSA": (
        {"epochs": 0},
        {
            "josh.mining.starting_words": plain_lsa,
            "josh.space.projection": lambda _, axes: axes,
            "josh.mining.projection": lambda _, axes: axes,
        },
    ),
    "vMF classifier": ({}, {"josh.mining.train": VMF.train, "josh.mining.self_trained_scorer": VMF.scorer}),
    "Random start": (
        {},
        {
            "josh.start.lsa": lambda texts, size, *_, **__: (
                np.zeros((texts.shape[1], size), "f"),
                np.ones(size, "f"),
            )
        },
    ),
    "One round": ({"rounds": 1}, {}),
    "No naive Bayes": (
        {},
        {"learning.generative.UNENCODED": replace(UNENCODED, terms=1e-9, vectors=UNENCODED.early_vectors)},
    ),
    "No weight for telling terms": ({}, {"learning.generative.UNENCODED": replace(UNENCODED, telling=0)}),
    "No context for names": ({}, {"learning.names.FAMILY_WEIGHT": 0}),
}
"""Each one's settings, and what it replaces in the engine."""


@dataclass(frozen=True)
class Task:
    folder: Path
    name: str
    skew: int | None = None
    """The seed that orders the leaves, from one kept whole to one cut to a thirtieth."""

    @cache  # noqa: B019
    def rows(self) -> pl.DataFrame:
        rows = pl.read_parquet(self.folder / f"{self.name}.parquet")
        if self.skew is None:
            return rows
        leaves = np.random.default_rng(self.skew).permutation([leaf.path for leaf in self.tree().leaves])
        groups = [rows.filter(label=str(leaf)) for leaf in leaves]
        sizes = min(map(len, groups)) * np.geomspace(1, 1 / 30, len(groups))
        return pl.concat(group.head(round(size)) for group, size in zip(groups, sizes, strict=True))

    def tree(self) -> Any:
        return read_tree(self.folder / f"{self.name}.tree.txt")

    def mine(self, examples: pl.Series | None = None, **settings: Any) -> Model:
        texts = open_corpus(self.rows()["text"])
        return josh.mine(texts, self.tree(), josh.Settings(**settings), TextSettings(), None, examples)


@cache
def fitted(task: Task, variant: str = "Default") -> tuple[Model, float]:
    settings, replaced = VARIANTS[variant]
    with ExitStack() as stack:
        for name, value in replaced.items():
            stack.enter_context(patch(f"boxwood.{name}", value))
        began = time.perf_counter()
        return task.mine(**settings), time.perf_counter() - began


@cache
def figures(task: Task, variant: str = "Default") -> list[float]:
    found = evaluate(fitted(task, variant)[0], open_corpus(task.rows(), text_column="text"), "label")
    return [found[key] for key in FIGURES]


def labels(model: Model, texts: pl.Series) -> pl.DataFrame:
    return pl.concat(open_corpus(texts).map(Labeller(model), "Classifying"))


def paper(tasks: list[Task]) -> None:
    table("JoSH with and without the tree objective", ["Model", *FIGURES.values(), "Seconds"])
    for task in tasks[:2]:
        for variant in ("Paper's recipe, without the tree", "Paper's recipe", "Default"):
            row(f"{task.name}: {variant}", *figures(task, variant), f"{fitted(task, variant)[1]:.1f}")
    for name, published in PUBLISHED.items():
        row(name, *published)


def compare(title: str, tasks: list[Task], variants: list[str]) -> None:
    table(
        title,
        ["Model", *(f"F1, {task.name}" for task in tasks), *(f"{n}, mean" for n in FIGURES.values())],
    )
    for variant in variants:
        found = np.array([figures(task, variant) for task in tasks])
        row(variant, *found[:, 0].tolist(), *found.mean(axis=0).tolist())


def sphere(tasks: list[Task]) -> None:
    variants = ["Default", "With the tree objective", "Warm start alone", "LSA", "vMF classifier"]
    compare("What the sphere earns", tasks, variants)


def additions(tasks: list[Task]) -> None:
    variants = ["Default", *list(VARIANTS)[list(VARIANTS).index("Random start") :]]
    compare("Our additions, each switched off", [task for task in tasks if task.name != "arxiv29"], variants)


def skew(tasks: list[Task]) -> None:
    table(
        "Macro F1 when the largest leaf is 30 times the smallest",
        ["Corpus", "Balanced", *"123", "Mean", "vMF, mean"],
    )
    for task in tasks[:2]:
        skewed = [replace(task, skew=seed) for seed in range(3)]
        ours, theirs = (
            [figures(one, variant)[1] for one in skewed] for variant in ("Default", "vMF classifier")
        )
        row(task.name, figures(task)[1], *ours, fmean(ours), fmean(theirs))


def uses(tasks: list[Task]) -> None:
    table("Seeds and examples", ["Corpus", "Labels that two seeds share", "F1", "F1 with 5 examples a leaf"])
    for task in tasks:
        rows, at_leaf = task.rows(), pl.col("label").is_in([leaf.path for leaf in task.tree().leaves])
        given = rows.select(pl.when(at_leaf & (pl.int_range(pl.len()).over("label") < 5)).then("label"))[
            "label"
        ]
        models = fitted(task)[0], task.mine(seed=1), task.mine(given)
        first, second, taught = (labels(model, rows["text"])["path"] for model in models)
        scored = rows.select(at_leaf)["label"] & given.is_null()
        right = [paths.eq_missing(rows["label"]).filter(scored).mean() for paths in (first, taught)]
        row(task.name, first.eq_missing(second).mean(), *right)

    table(
        "Accuracy by tenth of confidence", ["Corpus", *map(str, range(1, 11)), "Mean confidence", "Accuracy"]
    )
    for task in tasks:
        found = labels(fitted(task)[0], task.rows()["text"])
        found = found.select("confidence", right=pl.col("path") == task.rows()["label"]).drop_nulls()
        right = found.sort("confidence")["right"].to_numpy()
        row(
            task.name,
            *(fmean(tenth) for tenth in np.array_split(right, 10)),
            found["confidence"].mean(),
            fmean(right),
        )


def main() -> None:
    parts = {part.__name__: part for part in (paper, sphere, additions, skew, uses)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    arguments = parser.parse_args()
    logging.getLogger("boxwood").setLevel(logging.ERROR)
    with threads():
        for name in arguments.parts or parts:
            parts[name]([Task(arguments.corpora, corpus) for corpus in CORPORA])


if __name__ == "__main__":
    main()
