"""Time and peak memory of whole commands as the corpus grows tenfold, and of one Dask worker against two.

python benchmarks/scale.py CORPORA [--sizes 24000,240000,2400000] [--cluster-size 2400000]

Texts beyond arXiv's own are made by recombining its sentences within a category. Needs the extra `dask`,
and Linux or macOS.
"""

import argparse
import filecmp
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from distributed import Client, LocalCluster

from boxwood.corpus import write_table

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


def growth(abstracts: pl.DataFrame, sizes: list[int], tree: Path, folder: Path) -> None:
    """Every size is classified by the first size's model, so that only the corpus differs."""
    texts, model, other = folder / "texts.parquet", folder / "model.boxwood", folder / "other.boxwood"
    commands = {
        "discover": [texts, "-o", other],
        "mine": [texts, "--tree", tree, "-o", other],
        "classify": [model, texts, "-o", folder / "labels.parquet"],
    }
    # These runs also fill the cache of compiled kernels.
    write_table(corpus(abstracts, sizes[0]), texts)
    boxwood("discover", texts, "-o", model)
    boxwood("mine", *commands["mine"])
    print("| Command | Texts | Seconds | Times the size before | Peak MB |\n|---|---:|---:|---:|---:|")
    before: dict[str, float] = {}
    for size in sizes:
        write_table(corpus(abstracts, size), texts)
        for name, arguments in commands.items():
            seconds, megabytes = boxwood(name, *arguments)
            ratio = f"{seconds / before[name]:.1f}" if name in before else ""
            print(f"| {name} | {size:,} | {seconds:.1f} | {ratio} | {megabytes:,.0f} |", flush=True)
            before[name] = seconds


def workers(abstracts: pl.DataFrame, size: int, folder: Path) -> None:
    texts, model, alone = folder / "texts.parquet", folder / "model.boxwood", folder / "alone"
    write_table(corpus(abstracts, size), texts)
    write_table(corpus(abstracts, 20_000), folder / "few.parquet")
    first, _ = boxwood("classify", model, texts, "-o", f"{alone}/", "--threads", 1)
    print(f"\n| classify, {size:,} texts | Seconds | Times one worker | Same files |\n|---|---:|---:|---|")
    print(f"| no cluster, one thread | {first:.1f} | | |")
    # Polars would otherwise give each worker a thread for every core.
    os.environ["POLARS_MAX_THREADS"] = "1"
    times = []
    for count in (1, 2):
        with (
            LocalCluster(
                n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
            ) as cluster,
            Client(cluster) as client,
        ):
            output = ["-o", f"{folder}/shared/", "--cluster", client.scheduler.address]
            # A running cluster has already imported what it needs.
            boxwood("classify", model, folder / "few.parquet", *output)
            times.append(boxwood("classify", model, texts, *output)[0])
        same = all(
            filecmp.cmp(part, folder / "shared" / part.name, shallow=False) for part in alone.iterdir()
        )
        print(
            f"| {count} of one thread | {times[-1]:.1f} | {times[0] / times[-1]:.2f} | {same} |", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sizes", default="24000,240000,2400000")
    parser.add_argument("--cluster-size", type=int, default=2_400_000)
    arguments = parser.parse_args()
    abstracts = pl.read_parquet(arguments.corpora / "arxiv.parquet", columns=["text", "label"])
    sizes = [int(size) for size in arguments.sizes.split(",")]
    with tempfile.TemporaryDirectory() as folder:
        growth(abstracts, sizes, arguments.corpora / "arxiv.tree.txt", Path(folder))
        workers(abstracts, arguments.cluster_size, Path(folder))


if __name__ == "__main__":
    main()
