"""Time and peak memory of whole commands on long texts: as the corpus grows tenfold, and on Dask workers.

python benchmarks/scale.py CORPORA [--sizes 100000,1000000] [--cluster-size 700000] [--encoder none]

The texts are made from `arxiv29`. `--cluster-size` needs the extra `dask`.
"""

import argparse
import filecmp
import os
import tempfile
from pathlib import Path

from harness import boxwood, row, table
from made import write_corpus


def growth(source: Path, sizes: list[int], encoder: str, model: Path) -> None:
    texts, fitting = model.with_name("texts.parquet"), ["-o", model.with_name("other"), "--encoder", encoder]
    commands = {
        "discover": [texts, *fitting],
        "mine": [texts, "--tree", source.with_suffix(".tree.txt"), *fitting],
        "classify": [model, texts, "-o", model.with_name("labels.parquet")],
    }
    table("As the corpus grows", ["Command", "Texts", "Seconds", "Times the size before", "Peak MB"])
    before: dict[str, float] = {}
    for size in sizes:
        write_corpus(source, size, texts)
        for name, arguments in commands.items():
            seconds, megabytes = boxwood(name, *arguments)
            ratio = f"{seconds / before[name]:.1f}" if name in before else ""
            row(name, f"{size:,}", f"{seconds:.1f}", ratio, f"{megabytes:,.0f}")
            before[name] = seconds


def workers(source: Path, size: int, model: Path) -> None:
    from distributed import LocalCluster

    texts = write_corpus(source, size, model.with_name("texts.parquet"))
    few = write_corpus(source, min(size, 12_000), model.with_name("few.parquet"))
    alone, shared = model.with_name("alone"), model.with_name("shared")
    boxwood("classify", model, texts, "-o", f"{alone}/")
    headings = ["Workers", "Seconds", "Times one worker", "Same files as one process"]
    table(f"classify, {size:,} texts", headings)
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
    parser.add_argument("--sizes", default="100000,1000000")
    parser.add_argument("--cluster-size", type=int)
    parser.add_argument("--encoder", default="none")
    given = parser.parse_args()
    source = given.corpora / "arxiv29.parquet"
    with tempfile.TemporaryDirectory() as folder:
        model, few = Path(folder, "model"), write_corpus(source, 12_000, Path(folder, "few.parquet"))
        boxwood("discover", few, "--leaves", 50, "-o", model, "--encoder", given.encoder)
        growth(source, [int(size) for size in given.sizes.split(",")], given.encoder, model)
        if given.cluster_size:
            workers(source, given.cluster_size, model)


if __name__ == "__main__":
    main()
