"""Time and peak memory of whole commands: against NMF, as the corpus grows tenfold, and on Dask workers.

python benchmarks/scale.py CORPORA [--sizes 24000,240000,2400000] [--cluster-size 720000]

Texts beyond arXiv's own are made by recombining its sentences within a category. Needs the extra `dask`,
and Linux or macOS.
"""

import argparse
import filecmp
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from distributed import LocalCluster
from harness import boxwood, row, table
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from boxwood.corpus import write_table

TOPICS = 50


def corpus(abstracts: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
    """The abstracts, then as many rounds as it takes of their sentences dealt anew within each category."""
    yield from abstracts.head(size).iter_slices(20_000)
    sentences = abstracts.with_row_index().with_columns(pl.col("text").str.split(". ")).explode("text")
    for seed, made in enumerate(range(abstracts.height, size, abstracts.height)):
        draws = pl.Series(np.random.default_rng(seed).random(sentences.height))
        dealt = sentences.with_columns(draw=draws).with_columns(pl.col("text").sort_by("draw").over("label"))
        texts = dealt.group_by("index", maintain_order=True).agg(
            pl.col("text").str.join(". "), pl.first("label")
        )
        yield from texts.drop("index").head(size - made).iter_slices(20_000)


def growth(abstracts: pl.DataFrame, sizes: list[int], tree: Path, model: Path, folder: Path) -> None:
    texts, other = folder / "texts.parquet", folder / "other.boxwood"
    commands = {
        "discover": [texts, "-o", other],
        "mine": [texts, "--tree", tree, "-o", other],
        "classify": [model, texts, "-o", folder / "labels.parquet"],
    }
    table("As the corpus grows", ["Command", "Texts", "Seconds", "Times the size before", "Peak MB"])
    before: dict[str, float] = {}
    for size in sizes:
        write_table(corpus(abstracts, size), texts)
        for name, arguments in commands.items():
            seconds, megabytes = boxwood(name, *arguments)
            ratio = f"{seconds / before[name]:.1f}" if name in before else ""
            row(name, f"{size:,}", f"{seconds:.1f}", ratio, f"{megabytes:,.0f}")
            before[name] = seconds


def nmf_seconds(source: Path, output: Path) -> float:
    """From a file to a file of labels, with a model that is already fitted, imported and loaded."""
    vectorizer = TfidfVectorizer(
        stop_words="english", min_df=5, max_df=0.5, max_features=10_000, sublinear_tf=True
    )
    some = pl.read_parquet(source, n_rows=5_000)["text"]
    nmf = NMF(TOPICS, init="nndsvd", random_state=0).fit(vectorizer.fit_transform(some))
    began = time.perf_counter()
    rows = pl.read_parquet(source)
    labels = nmf.transform(vectorizer.transform(rows["text"])).argmax(axis=1)
    rows.with_columns(topic=labels).write_parquet(output)
    return time.perf_counter() - began


def comparisons(corpora: Path, model: Path, folder: Path) -> None:
    """It leaves the model of `arxiv29`, with which every corpus is then classified."""
    part, labels = corpora / "arxiv29.parquet", folder / "labels.parquet"
    small, _ = boxwood("discover", part, "-o", folder / "other.boxwood")
    large, _ = boxwood("discover", corpora / "arxiv.parquet", "-o", folder / "other.boxwood")
    boxwood("discover", part, "--leaves", TOPICS, "-o", model)
    ours, theirs = boxwood("classify", model, part, "-o", labels)[0], nmf_seconds(part, labels)
    table("One job against another", ["Jobs", "First, s", "Second, s", "Ratio"])
    for jobs, first, second in [
        ("discover on arxiv, and on arxiv29", large, small),
        ("TF-IDF with NMF.transform, and classify, on arxiv29", theirs, ours),
    ]:
        row(jobs, *(f"{figure:.1f}" for figure in (first, second, first / second)))


def workers(abstracts: pl.DataFrame, size: int, model: Path, folder: Path) -> None:
    texts, few, alone, shared = (
        folder / name for name in ("texts.parquet", "few.parquet", "alone", "shared")
    )
    write_table(corpus(abstracts, size), texts)
    boxwood("classify", model, texts, "-o", f"{alone}/")
    table(
        f"classify, {size:,} texts", ["Workers", "Seconds", "Times one worker", "Same files as one process"]
    )
    # Polars would otherwise give each worker a thread for every core.
    os.environ["POLARS_MAX_THREADS"] = "1"
    # As docs/scale.md starts its workers.
    os.environ |= {"MALLOC_TRIM_THRESHOLD_": "250000000", "MALLOC_MMAP_THRESHOLD_": "30000000"}
    times = []
    with LocalCluster(1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        output = ["-o", f"{shared}/", "--cluster", cluster.scheduler_address]
        for count in (1, 2):
            cluster.scale(count)
            cluster.wait_for_workers(count)
            # A running cluster has already imported what it needs.
            boxwood("classify", model, few, *output)
            times.append(boxwood("classify", model, texts, *output)[0])
            same = all(filecmp.cmp(part, shared / part.name, shallow=False) for part in alone.iterdir())
            row(f"{count} of one thread", f"{times[-1]:.1f}", f"{times[0] / times[-1]:.2f}", same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sizes", default="24000,240000,2400000")
    parser.add_argument("--cluster-size", type=int, default=720_000)
    arguments = parser.parse_args()
    abstracts = pl.read_parquet(arguments.corpora / "arxiv.parquet", columns=["text", "label"])
    tree = arguments.corpora / "arxiv.tree.txt"
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), Path(name, "model.boxwood")
        write_table(corpus(abstracts, 12_000), folder / "few.parquet")
        # These runs fill the cache of compiled kernels.
        boxwood("discover", folder / "few.parquet", "-o", model)
        boxwood("mine", folder / "few.parquet", "--tree", tree, "-o", model)
        comparisons(arguments.corpora, model, folder)
        growth(abstracts, [int(size) for size in arguments.sizes.split(",")], tree, model, folder)
        workers(abstracts, arguments.cluster_size, model, folder)


if __name__ == "__main__":
    main()
