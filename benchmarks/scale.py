"""Time and peak memory of whole commands: against NMF, as the corpus grows tenfold, and on Dask workers.

python benchmarks/scale.py CORPORA [--sizes 24000,240000,2400000] [--cluster-size 720000]

Texts beyond arXiv's own are made by recombining its sentences within a category. Needs the extra `dask`,
and Linux or macOS.
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from distributed import LocalCluster
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from boxwood.corpus import write_table

TOPICS = 50

# A child's peak memory starts at its parent's, so each command is started by a small process of its own.
LAUNCHER = """
import os, sys, time
began = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp("boxwood", sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def boxwood(*arguments: object) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    command = [sys.executable, "-c", LAUNCHER, "boxwood", *map(str, arguments), "--quiet"]
    seconds, megabytes = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), float(megabytes)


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
    print("\n| Command | Texts | Seconds | Times the size before | Peak MB |\n|---|---:|---:|---:|---:|")
    before: dict[str, float] = {}
    for size in sizes:
        write_table(corpus(abstracts, size), texts)
        for name, arguments in commands.items():
            seconds, megabytes = boxwood(name, *arguments)
            ratio = f"{seconds / before[name]:.1f}" if name in before else ""
            print(f"| {name} | {size:,} | {seconds:.1f} | {ratio} | {megabytes:,.0f} |", flush=True)
            before[name] = seconds


def nmf_seconds(source: Path, output: Path) -> float:
    """From a file to a file of labels, with a model that is already fitted, imported and loaded."""
    vectorizer = TfidfVectorizer(
        stop_words="english", min_df=5, max_df=0.5, max_features=10_000, sublinear_tf=True
    )
    some = pl.read_parquet(source, n_rows=5_000)["text"]
    nmf = NMF(TOPICS, init="nndsvd", random_state=0).fit(vectorizer.fit_transform(some))
    began = time.perf_counter()
    table = pl.read_parquet(source)
    labels = nmf.transform(vectorizer.transform(table["text"])).argmax(axis=1)
    table.with_columns(topic=labels).write_parquet(output)
    return time.perf_counter() - began


def comparisons(corpora: Path, model: Path, folder: Path) -> None:
    """It leaves the model of `arxiv29`, with which every corpus is then classified."""
    part, labels = corpora / "arxiv29.parquet", folder / "labels.parquet"
    small, _ = boxwood("discover", part, "-o", folder / "other.boxwood")
    large, _ = boxwood("discover", corpora / "arxiv.parquet", "-o", folder / "other.boxwood")
    boxwood("discover", part, "--leaves", TOPICS, "-o", model)
    ours, theirs = boxwood("classify", model, part, "-o", labels)[0], nmf_seconds(part, labels)
    print("| Job | Seconds | Against | Seconds | Ratio |\n|---|---:|---|---:|---:|")
    print(f"| discover, arxiv | {large:.1f} | discover, arxiv29 | {small:.1f} | {large / small:.1f} |")
    print(
        f"| TF-IDF and NMF.transform | {theirs:.1f} | classify, arxiv29 | {ours:.1f} | {theirs / ours:.1f} |"
    )


def workers(abstracts: pl.DataFrame, size: int, model: Path, folder: Path) -> None:
    texts, few, alone, shared = (
        folder / name for name in ("texts.parquet", "few.parquet", "alone", "shared")
    )
    write_table(corpus(abstracts, size), texts)
    boxwood("classify", model, texts, "-o", f"{alone}/")
    print(f"\n| classify, {size:,} texts | Seconds | Times one worker | Same files as one process |")
    print("|---|---:|---:|---|")
    # Polars would otherwise give each worker a thread for every core.
    os.environ["POLARS_MAX_THREADS"] = "1"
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
            print(
                f"| {count} of one thread | {times[-1]:.1f} | {times[0] / times[-1]:.2f} | {same} |",
                flush=True,
            )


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
