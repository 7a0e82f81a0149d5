"""Every command and method on small and large corpora; start-up; one text; and a busy core.

python benchmarks/commands.py CORPORA [--sizes 100,10000,240000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import polars as pl
from harness import boxwood, row, run, table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from boxwood import BoxTM, JoSH, load


def seconds(job: Callable[[], object], repeat: int = 1, number: int = 1) -> float:
    return min(timeit.repeat(job, repeat=repeat, number=number)) / number


def every_job(corpus: pl.DataFrame, tree: Path) -> dict[str, str]:
    """Each job's seconds as a command, and as a call on a loaded model and a data frame."""
    corpus.write_parquet(texts := "texts.parquet")
    fitted = {
        "discover": boxwood("discover", texts, "-o", "model"),
        "mine": boxwood("mine", texts, "--tree", tree, "-o", "out"),
    }
    model, out = load("model"), ("-o", "out")
    leaf = max(model.taxonomy_.leaves, key=lambda topic: topic.size).id
    jobs = {
        "discover": (None, lambda: BoxTM().fit(corpus)),
        "mine": (None, lambda: JoSH(tree).fit(corpus)),
        "classify": (["classify", texts, "-o", "out.csv"], lambda: model.classify(corpus)),
        "classify --multi --explain": (
            ["classify", texts, "-o", "out.csv", "--multi", "--explain"],
            lambda: model.classify(corpus, multi=True, explain=True),
        ),
        "count --every year": (
            ["count", texts, "--every", "year"],
            lambda: model.count(corpus, every="year"),
        ),
        "show TOPIC CORPUS": (["show", leaf, texts], lambda: model.excerpts(leaf, corpus)),
        "report CORPUS": (["report", texts, "-o", "out.html"], lambda: model.report(corpus)),
        "evaluate": (["evaluate", texts], lambda: model.evaluate(corpus)),
        "grow": (["grow", texts, *out], lambda: model.grow(corpus)),
        "update": (["update", texts, *out], lambda: model.update(corpus)),
        "edit split": (["edit", "split", leaf, "--corpus", texts, *out], lambda: model.split(leaf, corpus)),
        "edit remove": (["edit", "remove", leaf, *out], lambda: model.remove(leaf)),
        "export": (["export"], lambda: model.export("out.json")),
    }
    return {
        name: f"{(boxwood(words[0], 'model', *words[1:]) if words else fitted[name])[0]:.1f} / {seconds(call):.2f}"
        for name, (words, call) in jobs.items()
    }


def small_jobs(corpus: pl.DataFrame) -> None:
    corpus.select("text").write_parquet("texts.parquet")
    corpus.select("text").head(1).write_csv("one.csv")
    table("Start-up, best of five", ["Command", "Seconds"])
    boxwood("discover", "texts.parquet", "-o", "model")
    for words in ["show", "model"], ["export", "model"], ["classify", "model", "one.csv"]:
        row(f"`boxwood {' '.join(words)}`", f"{min(boxwood(*words)[0] for _ in range(5)):.2f}")
    imports = "import sklearn.cluster, polars"
    row(f'`python -c "{imports}"`', f"{min(run(sys.executable, '-c', imports)[0] for _ in range(5)):.2f}")

    table("`predict` of one text", ["Model", "ms"])
    texts, labels = corpus["text"].to_list(), corpus["label"].to_list()
    peer = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(texts[:2000], labels[:2000])
    for name, model in {"Boxwood": load("model"), "TF-IDF with logistic regression": peer}.items():
        row(
            name,
            f"{1000 * seconds(lambda m=model: [m.predict([text]) for text in texts[:200]], 3) / 200:.2f}",
        )

    table("`discover`, best of three", ["Conditions", "Seconds"])
    discover = "discover", "texts.parquet", "-o", "model"
    row("every core", f"{min(boxwood(*discover)[0] for _ in range(3)):.1f}")
    row("one thread", f"{min(boxwood(*discover, '--threads', 1)[0] for _ in range(3)):.1f}")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        row("every core, one of them busy", f"{min(boxwood(*discover)[0] for _ in range(3)):.1f}")
        busy.kill()
    row("first run, compiling", f"{run('env', 'NUMBA_CACHE_DIR=cache', 'boxwood', *discover, '-q')[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--sizes", default="100,10000,240000")
    options = parser.parse_args()
    sizes, arxiv = list(map(int, options.sizes.split(","))), pl.read_parquet(options.folder / "arxiv.parquet")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        small_jobs(pl.read_parquet(options.folder / "20news.parquet"))
        timed = [
            every_job(arxiv.select("text", "date").head(size), options.folder / "arxiv.tree.txt")
            for size in sizes
        ]
    table("Seconds as a command / from Python", ["Job", *(f"{size:,} texts" for size in sizes)])
    for job in timed[0]:
        row(f"`{job}`", *(column[job] for column in timed))


if __name__ == "__main__":
    main()
