"""The learner's speeds: filing many distinct short texts, and learning again from new labels.

python benchmarks/learner.py CORPORA [--corpus clinc150] [--texts 1000000]

The model is mined on the train rows. The many texts are its test rows, each with a different number after it.
"""

import argparse
import os
import tempfile
from pathlib import Path
from time import perf_counter

import polars as pl
from harness import boxwood, row, table

from boxwood import load, parallel
from boxwood.corpus import open_corpus
from boxwood.learning import Trainer
from boxwood.model import Labels
from boxwood.model.labels import text_keys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", default="clinc150")
    parser.add_argument("--texts", type=int, default=1_000_000)
    options = parser.parse_args()
    corpus, tree = pl.read_parquet(options.folder / f"{options.corpus}.parquet"), f"{options.corpus}.tree.txt"
    train, test = corpus.filter(split="train"), corpus.filter(split="test")
    many = test.sample(options.texts, with_replacement=True, seed=0).with_columns(
        text=pl.format("{} #{}", "text", pl.int_range(pl.len()))
    )
    table(f"The learner on {options.corpus}", ["Job", "Figure"])
    with tempfile.TemporaryDirectory() as scratch, parallel.threads():
        work = Path(scratch)
        train.select("text").write_parquet(work / "train.parquet")
        many.select("text").write_parquet(work / "many.parquet")
        boxwood("mine", work / "train.parquet", "--tree", options.folder / tree, "-o", work / "model")
        model = load(work / "model").model_
        trainer = Trainer.of(model, open_corpus(corpus["text"].head(20_000)))
        ids = [(model.taxonomy[path].id,) for path in train["label"][:1000]]
        labels = Labels(dict(zip(text_keys(train["text"][:1000]), ids, strict=True)))
        trainer.fit(labels)
        began = perf_counter()
        trainer.fit(labels)
        row(
            f"Seconds to learn 1,000 labels, among {len(trainer.texts):,} texts",
            f"{perf_counter() - began:.2f}",
        )

        os.environ.pop("BOXWOOD_CACHE", None)
        some, began = open_corpus(many["text"][:5000]).sample(5000, 0), perf_counter()
        exact = model.features(some, exact=True)
        rate = len(exact) / (perf_counter() - began)
        true = some.texts.replace_strict(many["text"][:5000], many["label"][:5000]).to_numpy()
        row("The encoder's texts a second", f"{rate:.0f}")
        row("Accuracy with every text encoded", (model.paths[model.file(exact)[0]] == true).mean())
        row(
            "Accuracy with the close calls encoded",
            (model.paths[model.file(model.features(some))[0]] == true).mean(),
        )
        seconds, megabytes = boxwood(
            "classify", work / "model", work / "many.parquet", "-o", work / "filed.parquet"
        )
        row(
            f"`classify` of {len(many):,} texts, over that rate ({megabytes:.0f} MB)",
            f"{len(many) / seconds / rate:.1f}",
        )


if __name__ == "__main__":
    main()
