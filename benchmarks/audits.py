"""How often corrected shares' intervals hold the true share, and how wide they are, over simulated audits.

    python benchmarks/audits.py CORPORA [--audits 200] [--examples 300] [--models FOLDER]

Each model is mined from the tree's names and some random labels. Each audit is drawn as `classify --audit`
draws it, and filled in from the corpus's labels, in which copies of a text take their majority. Figures are
pooled over the topics that have 2% of the texts or more. Width is against Wilson's interval from the same audit
alone, which also counts the taught rows at their labels. Error is the mean absolute error of a share.
`--audits 10` takes under a minute once models are kept.
"""

import argparse
import logging
from pathlib import Path

import numpy as np
import polars as pl
from harness import row, table

import boxwood
from boxwood.analysis import Breakdown, Predictor, draw_audit, read_audit, wilson
from boxwood.analysis.correction import Correction
from boxwood.analysis.counts import TopicCounter
from boxwood.corpus import Batch, open_corpus
from boxwood.model import Model
from boxwood.model.examples import Examples
from boxwood.model.label_cells import NO_TOPIC
from boxwood.model.labels import KEY, text_keys
from boxwood.model.review_file import ANSWER

CASES = {"airline": ("date", False), "cfpb": ("split", False), "patients": ("trust", True)}
"""For each corpus a column to count by, and whether its texts have several topics."""
ROWS, LEAST_SHARE = 300, 0.02


def fitted(source: Path, rows: pl.DataFrame, examples: int, folder: Path | None) -> Model:
    kept = folder and folder / f"{source.stem}-{examples}.boxwood"
    if kept and kept.exists():
        return boxwood.load(kept).model_
    given = pl.when(pl.int_range(pl.len()).shuffle(0) < examples).then("label")
    estimator = boxwood.JoSH(source.with_suffix(".tree.txt"), examples="given" if examples else None)
    estimator.fit(rows.select("text", given=given))
    if kept:
        estimator.save(kept)
    return estimator.model_


def simulate(name: str, model: Model, rows: pl.DataFrame, audits: int) -> None:
    (column, multi), tree = CASES[name], model.taxonomy
    corpus = open_corpus(rows, text_column="text")
    answers = dict(rows["text", "label"].rows())
    batch = Batch.joined(list(corpus.map(lambda batch: batch, "Reading")))
    # The model's predictions are the same for every audit, so they are made once.
    predictions = Predictor(model, multi)(batch)
    true = Predictor(model, True, Examples.find("label", corpus, tree))(batch)

    breakdowns = {
        "all": Breakdown(),
        f"by {column}": Breakdown((column,)),
        "weighted": Breakdown(weight="weight"),
    }
    shares = {}
    for title, breakdown in breakdowns.items():
        counter = TopicCounter(tree, breakdown, corpus)
        shares[title] = counter.table(counter.gather(batch, true)).drop_nulls("path")["share"]
    common = shares["all"].to_numpy() >= LEAST_SHARE
    place = {key: position for position, key in enumerate(text_keys(batch.texts))}

    results: dict[str, list[pl.DataFrame]] = {title: [] for title in breakdowns}
    plain = []
    for seed in range(audits):
        drawn = draw_audit(model, corpus, ROWS, seed)
        drawn = drawn.with_columns(drawn["text"].replace_strict(answers).alias(ANSWER))
        correction = Correction(model, read_audit(drawn, model, corpus), multi)
        for title, breakdown in breakdowns.items():
            counter = TopicCounter(tree, breakdown, corpus, correction)
            found = counter.table(counter.gather(batch, predictions)).drop_nulls("path")
            results[title].append(
                found.with_columns(true=shares[title]).filter(np.resize(common, len(found)))
            )
        plain.append(true.members[[place[key] for key in drawn[KEY]]].mean(axis=0)[common])

    rest = predictions.unknown.mean()
    known = ((1.0 - predictions.unknown) @ true.members)[common] / len(rows)
    low, high = (known + rest * end for end in wilson(plain, ROWS))
    alone = float(np.abs(known + rest * np.array(plain) - shares["all"].to_numpy()[common]).mean())
    for title, parts in results.items():
        found = pl.concat(parts)
        errors = [(found[column] - found["true"]).abs().mean() for column in ("share", "corrected_share")]
        held = found["true"].is_between(found["low"], found["high"])
        worst = found.with_columns(held=held).group_by("path").agg(pl.mean("held"))["held"].min()
        width, is_all = (found["high"] - found["low"]).mean(), title == "all"
        against = [float(width / (high - low).mean()), alone] if is_all else ["", ""]
        row(name, title, common.sum(), held.mean(), worst, width, against[0], *errors, against[1])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--audits", type=int, default=200)
    parser.add_argument("--examples", type=int, default=300, help="how many labels each model is taught")
    parser.add_argument(
        "--models", type=Path, help="keep the models in this folder, and use those that are there"
    )
    args = parser.parse_args()
    logging.getLogger("boxwood").setLevel(logging.ERROR)
    headings = ["Corpus", "Shares", "Topics", "Coverage", "Worst topic's", "Width", "Over Wilson's"]
    table(f"{args.audits} audits of {ROWS} rows", [*headings, "Error, model", "Corrected", "Audit alone"])
    for name in CASES:
        rows = pl.read_parquet(source := args.corpora / f"{name}.parquet")
        # Survey weights are about log-normal.
        weights = np.random.default_rng(0).lognormal(0, 0.6, len(rows))
        majority = pl.col("label").replace("", NO_TOPIC).mode().min().over("text")
        rows = rows.with_columns(majority, weight=weights)
        simulate(name, fitted(source, rows, args.examples, args.models), rows, args.audits)


if __name__ == "__main__":
    main()
