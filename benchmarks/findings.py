"""How often the findings claim a change or a difference that is not there, and how often they see one that is.

python benchmarks/findings.py CORPORA [--trials 200]

CORPORA holds patients.parquet and cfpb.parquet, with their trees. `--trials 20` is quick.
"""

import argparse
import logging
from pathlib import Path

import numpy as np
import polars as pl
from harness import row, table

import boxwood

GROUPS = {"patients": ["trust", "rating"], "cfpb": ["company"]}
GROWTH = {
    "At the middle": lambda time: time > 1 / 2,
    "Steadily": lambda time: time,
    "In the last three months": lambda time: time > 639 / 731,
    "In the last month": lambda time: time > 700 / 731,
}
TEXTS, SHARE = 10_000, 0.03


def days(offsets: np.ndarray) -> np.ndarray:
    return np.datetime64("2023-01-01") + offsets


def claims_by_chance(model: boxwood.TopicModel, rows: pl.DataFrame, by: list[str], seed: int) -> list[bool]:
    """Whether a report on shuffled dates and groups has a change or a difference, and whether it has a driver."""
    rng = np.random.default_rng(seed)
    if "date" not in rows:
        rows = rows.with_columns(date=days(rng.integers(0, 731, len(rows))))
    shuffled = rows.select("text").hstack(rows["date", *by][rng.permutation(len(rows))])
    mean = "rating" if "rating" in by else None
    found = model.findings(shuffled, by=by, mean=mean, passages=0)
    tables = (found.changes, found.differences, found.drivers)
    change, difference, driver = (table is not None and table["finding"].count() > 0 for table in tables)
    return [change or difference, driver]


def finds_doubling(model: boxwood.TopicModel, filed: pl.DataFrame, growth: str, seed: int) -> bool:
    """Draws real texts, so that those which the model files in its fifth topic go from 3% to 6%."""
    rng = np.random.default_rng(seed)
    path = filed["path"].value_counts(sort=True)["path"][4]
    planted, others = (filed.filter((pl.col("path") == path) == wanted)["text"] for wanted in (True, False))
    offsets = rng.integers(0, 731, TEXTS)
    is_planted = rng.random(TEXTS) < SHARE * (1 + GROWTH[growth](offsets / 731))
    texts = np.where(is_planted, rng.choice(planted, TEXTS), rng.choice(others, TEXTS))
    changes = model.findings(pl.DataFrame({"text": texts, "date": days(offsets)}), passages=0).changes
    return not changes.filter(path=path, finding="rising").is_empty()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--trials", type=int, default=200)
    given = parser.parse_args()
    logging.disable()
    corpora = {name: pl.read_parquet(given.corpora / f"{name}.parquet") for name in GROUPS}
    models = {
        name: boxwood.JoSH(given.corpora / f"{name}.tree.txt", encoder="none").fit(
            rows["text"], rows["label"]
        )
        for name, rows in corpora.items()
    }
    seeds = range(given.trials)
    table(f"Of {given.trials} shuffled reports", ["Corpus", "With a change or a difference", "With a driver"])
    for name, by in GROUPS.items():
        claims = np.sum([claims_by_chance(models[name], corpora[name], by, seed) for seed in seeds], axis=0)
        row(name, str(claims[0]), str(claims[1]) if "rating" in by else "–")
    model, texts = models["patients"], corpora["patients"].select("text")
    filed = texts.with_columns(path=model.predict(texts).astype(str)).filter(pl.col("path") != "")
    table(
        f"A doubling from 3% among {TEXTS:,} texts of two years", ["It doubles", f"Found, of {given.trials}"]
    )
    for growth in GROWTH:
        row(growth, str(sum(finds_doubling(model, filed, growth, seed) for seed in seeds)))


if __name__ == "__main__":
    main()
