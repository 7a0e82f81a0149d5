"""Boxwood beside its peers in one run: time from raw text to a label for every row, and quality.

python benchmarks/peers_compared.py CORPORA [--corpora 20news,arxiv29] [--peers NMF,CorEx] [--runs 3]

Needs the dependency group `benchmarks` and the extra `encoders`. Boxwood's time is that of two whole commands,
start-up included, and the median of some runs. A peer's starts once the texts are in memory and it is imported.
"""

import argparse
import os
import tempfile
import warnings
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import peers
import polars as pl
from harness import boxwood, row, table
from peers import Result
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, f1_score, normalized_mutual_info_score

from boxwood import TopicModel, load
from boxwood.model import Model, Scorer, Sphere, Tally
from boxwood.taxonomy import Taxonomy, Topic, read_tree
from boxwood.text import TextSettings, learn_tokenizer

DISCOVERERS = {
    "TF-IDF with NMF": peers.nmf,
    "tomotopy PAModel": peers.tomotopy_pa,
    "topica PA": peers.topica_pa,
    "BERTopic with MiniLM": peers.bertopic,
    "BERTopic with MiniLM and k-means": partial(peers.bertopic, kmeans=True),
}
MINERS = {
    "Anchored CorEx": peers.anchored_corex,
    "topica SeededLDA": peers.seeded_lda,
    "MiniLM, nearest name": peers.nearest_name,
}


def term_figures(terms: dict[str, list[str]], texts: pl.DataFrame, labelled: bool = False) -> dict:
    """`boxwood evaluate` on any tool's terms: they are put in a model that files nothing."""
    tokenizer, _ = learn_tokenizer(
        texts["text"], TextSettings(), sorted({t for ts in terms.values() for t in ts})
    )
    known, ids = tokenizer.vocabulary.terms, {path: id for id, path in enumerate(terms, 1)}

    def spelled(term: str) -> str:
        found = tokenizer.lookup(term)
        return known[found[-1]] if len(found) else term

    tree = Taxonomy(
        Topic(id, ids.get(path.rpartition("/")[0]), path.rpartition("/")[2], tuple(map(spelled, terms[path])))
        for path, id in ids.items()
    )
    zeros = np.zeros((len(known), 1), np.float32)
    scorer = Scorer.on_terms(np.array([1]), zeros[:, 0] + 1, zeros, zeros[0])
    tally, geometry = Tally(np.zeros(1, int), csr_array(zeros.T)), Sphere(np.array(tree.ids), zeros, zeros)
    shell = TopicModel(Model("josh", tokenizer, tree, scorer, tally, geometry))
    return shell.evaluate(texts, "label" if labelled else None, text_column="text")


def tops(paths: pl.Series) -> pl.Series:
    return paths.str.split("/").list.first()


def discovery_scores(result: Result, corpus: pl.DataFrame) -> list[float]:
    test = corpus.with_columns(path=pl.Series(result.paths)).filter(split="test")
    figures, gold, found = term_figures(result.terms, test), test["label"], test["path"]
    return [
        figures["coherence_x_diversity"],
        figures["hierarchical_coherence"],
        normalized_mutual_info_score(gold, found),
        adjusted_rand_score(gold, found),
        normalized_mutual_info_score(tops(gold), tops(found)),
    ]


def mining_scores(leaves: list[str], result: Result, corpus: pl.DataFrame) -> list[object]:
    filed = corpus.with_columns(path=pl.Series(result.paths))
    at_leaf = filed.filter(pl.col("label").is_in(leaves))
    return [
        (at_leaf["label"] == at_leaf["path"]).mean(),
        f1_score(at_leaf["label"], at_leaf["path"], labels=leaves, average="macro"),
        (tops(filed["label"]) == tops(filed["path"])).mean(),
        term_figures(result.terms, corpus, labelled=True)["term_accuracy"] if result.terms else "",
    ]


def ours(work: Path, runs: int, *fit: object) -> tuple[Result, float, float]:
    costs = []
    for _ in range(runs):
        fitting = boxwood(*fit, "-o", work / "model")
        filing = boxwood("classify", work / "model", work / "all.parquet", "-o", work / "labels.csv")
        costs.append((fitting[0] + filing[0], max(fitting[1], filing[1])))
    terms = {topic.path: list(topic.terms[:15]) for topic in load(work / "model").taxonomy_}
    paths = pl.read_csv(work / "labels.csv", infer_schema=False)["path"].fill_null("").to_list()
    return Result(terms, paths), *sorted(costs)[runs // 2]


def compare(run, others: dict, given: tuple, scores, wanted: list[str]) -> None:
    times = []
    for name, options in {"Boxwood": (), "Boxwood, no encoder": ("--encoder", "none")}.items():
        result, seconds, megabytes = run(*options)
        times.append(seconds)
        row(f"**{name}** ({megabytes:.0f} MB)", *scores(result), f"{seconds:.1f}", "")
    for name, peer in others.items():
        if any(part in name for part in wanted):
            job, began = peer(*given), perf_counter()
            result = job()
            seconds = perf_counter() - began + result.borrowed_seconds
            row(name, *scores(result), f"{seconds:.1f}", ", ".join(f"{seconds / own:.1f}" for own in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpora", default="20news,arxiv29")
    parser.add_argument("--peers", default="", help="parts of their names; by default all")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    os.environ.pop("BOXWOOD_CACHE", None)
    warnings.simplefilter("ignore")
    for name in options.corpora.split(","):
        corpus, outline = (
            pl.read_parquet(options.folder / f"{name}.parquet"),
            options.folder / f"{name}.tree.txt",
        )
        texts, train = corpus["text"].to_list(), np.flatnonzero(corpus["split"] == "train")
        leaves, wanted = [leaf.path for leaf in read_tree(outline).leaves], options.peers.split(",")
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch)
            corpus.select("text").write_parquet(work / "all.parquet")
            corpus.select("text")[train].write_parquet(work / "train.parquet")

            table(
                f"Discovering: {name}",
                ["Tool", "C×D", "HC", "Leaf NMI", "Leaf ARI", "Top NMI", "Seconds", "Ratios"],
            )
            run = partial(
                ours,
                work,
                options.runs,
                "discover",
                work / "train.parquet",
                "--leaves",
                peers.LEAVES,
                "--depth",
                3,
            )
            compare(run, DISCOVERERS, (texts, train), partial(discovery_scores, corpus=corpus), wanted)

            table(
                f"Mining: {name}",
                ["Tool", "Leaf micro F1", "Leaf macro F1", "Top F1", "Term accuracy", "Seconds", "Ratios"],
            )
            run = partial(ours, work, options.runs, "mine", work / "all.parquet", "--tree", outline)
            compare(run, MINERS, (texts, leaves), partial(mining_scores, leaves, corpus=corpus), wanted)


if __name__ == "__main__":
    main()
