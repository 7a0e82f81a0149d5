"""How well `mine` files texts from names alone and with labels, through the command line.

python benchmarks/labels.py CORPORA [--corpora banking77,airline] [--labels 0,100,review,1000] [--seeds 0,1,2]

The model is fitted on all the texts, and scored on the test rows. A number is that many labels of random train rows;
`review` is three rounds of 100 that Boxwood chooses among them. `patients+` has the keywords of NAME.seeded.txt.
A corpus with several labels a text is filed with --multi. Each figure is the median over the seeds.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median_low

import numpy as np
import polars as pl
from harness import boxwood, row, table
from sklearn.metrics import f1_score

from boxwood import load

CORPORA = "banking77,clinc150,airline,cfpb,agnews,intents-ru,20news,patients,patients+,restaurants"


def measure(folder: Path, name: str, labels: str, seed: int, work: Path) -> list[float]:
    corpus = pl.read_parquet(folder / f"{name.rstrip('+')}.parquet")
    tree = folder / f"{name.rstrip('+')}.{'seeded' if name.endswith('+') else 'tree'}.txt"
    answers, train = corpus["label"].replace("", "(none)"), corpus["split"] == "train"
    multi, model = ["--multi"] * answers.str.contains("; ").any(), work / "model"
    count = 0 if labels == "review" else int(labels)
    chosen = np.random.default_rng(seed).permutation(train.arg_true().to_numpy())[:count]
    shown = corpus.select("text", given=pl.when(pl.int_range(pl.len()).is_in(chosen)).then(answers))
    shown.write_parquet(work / "all.parquet")
    shown.filter(train).write_parquet(work / "train.parquet")
    mine = [
        "mine",
        work / "all.parquet",
        "--text-column",
        "text",
        "--tree",
        tree,
        "-o",
        model,
        "--seed",
        seed,
    ]
    mine += ["--examples", "given"] * bool(count)
    boxwood(*mine)
    known = dict(zip(corpus["text"].filter(train), answers.filter(train), strict=True))
    for review in (work / f"{round}.parquet" for round in range(3 * (labels == "review"))):
        boxwood("classify", model, work / "train.parquet", "--review", 100, "-o", review, *multi)
        asked = pl.read_parquet(review)
        asked.with_columns(correct_path=asked["text"].replace_strict(known)).write_parquet(review)
        boxwood(*(mine := [*mine, "--examples", review]))

    fitted, test = load(model), corpus.filter(~train)
    leaves, found = (
        [leaf.path for leaf in fitted.taxonomy_.leaves],
        fitted.classify(test["text"], multi=bool(multi)),
    )
    true, said = (
        np.array([np.isin(leaves, cell.split("; ")) for cell in cells.fill_null("")])
        for cells in (test["label"], found["paths" if multi else "path"])
    )
    scored = true.any(axis=1) | (test["label"] == "").to_numpy()
    true, said, present = true[scored], said[scored], true.any(axis=0)
    return [
        f1_score(true, said, average="micro"),
        f1_score(true[:, present], said[:, present], average="macro"),
        float(np.abs(said.sum(axis=0) - true.sum(axis=0)).sum() / true.sum()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    for option, default in {"--corpora": CORPORA, "--labels": "0,100,review,1000", "--seeds": "0"}.items():
        parser.add_argument(option, default=default, type=lambda given: given.split(","))
    options = parser.parse_args()
    table("Filing texts", ["Corpus", "Labels", "Micro F1", "Macro F1", "Count error"])
    for name in options.corpora:
        for labels in options.labels:
            with tempfile.TemporaryDirectory() as work:
                runs = [
                    measure(options.folder, name, labels, int(seed), Path(work)) for seed in options.seeds
                ]
            row(name, labels, *map(median_low, zip(*runs, strict=True)))


if __name__ == "__main__":
    main()
