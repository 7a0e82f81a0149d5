"""What `classify --multi` costs: whole commands, beside `classify` and sentence-transformers' embedding alone.

    python benchmarks/multi.py CORPORA [--names patients,cfpb] [--rows 100000] [--no-peer]

With `--rows`, a corpus is repeated to that size, and each copy of a text is made distinct.
`--names restaurants --no-peer` takes under a minute.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import polars as pl
from harness import boxwood, row, run, table

EMBED = """
import sys, polars as pl
from sentence_transformers import SentenceTransformer
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
encoder.encode(pl.read_parquet(sys.argv[1])["text"].to_list())
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--names", default="patients,restaurants,airline,cfpb")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--no-peer", action="store_true")
    args = parser.parse_args()
    # Kept vectors would hide the encoder's time.
    os.environ.pop("BOXWOOD_CACHE", None)
    table("Seconds", ["Corpus", "Rows", "Encoder", "classify", "--multi", "sentence-transformers"])
    for name in args.names.split(","):
        with tempfile.TemporaryDirectory() as folder:
            texts, model, labels = (
                Path(folder, file) for file in ("texts.parquet", "model", "labels.parquet")
            )
            source = args.corpora / f"{name}.parquet"
            rows = pl.read_parquet(source, columns=["text"])
            if args.rows:
                rows = rows.sample(args.rows, with_replacement=True, seed=0)
                rows = rows.select(pl.format("{} {}", "text", pl.int_range(pl.len())).alias("text"))
            rows.write_parquet(texts)
            for encoder in ("none", "auto"):
                tree = source.with_suffix(".tree.txt")
                boxwood(
                    "mine", source, "--text-column", "text", "--tree", tree, "-o", model, "--encoder", encoder
                )
                seconds = [
                    boxwood("classify", model, texts, "-o", labels, *more)[0] for more in ([], ["--multi"])
                ]
                peer = (
                    ""
                    if args.no_peer or encoder == "none"
                    else f"{run(sys.executable, '-c', EMBED, texts)[0]:.1f}"
                )
                row(name, f"{len(rows):,}", encoder, *(f"{time:.1f}" for time in seconds), peer)


if __name__ == "__main__":
    main()
