"""The cost of every command, method and action of `open`, on small and large corpora. Linux only.

python benchmarks/commands.py CORPORA [CASE ...] [--only classify,report] [--small]

A case is KIND:SIZE or KIND:SIZE:ENCODER, such as short:10000:auto. Short texts are made from `airline`, and long
ones from `arxiv29`. `--only` times the two fits and just these commands. `--small` times start-up, one text, and a
busy core instead.
"""

import argparse
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import polars as pl
from harness import boxwood, row, run, table
from made import write_corpus
from served import serving

from boxwood import BoxTM, JoSH, load

SOURCES = {"short": "airline", "long": "arxiv29"}
CASES = ["short:100", "short:100:auto", "short:10000", "long:100", "long:10000"]
MOST_FROM_PYTHON = 10_000
"""Beyond this size a method takes as long as its command."""
TEXTS, BATCH, MODEL, MINED = "texts.parquet", "batch.parquet", "model", "mined"


def seconds(job: Callable[[], object], repeat: int = 1) -> float:
    return min(timeit.repeat(job, repeat=repeat, number=1))


def largest_leaf() -> tuple[int, str]:
    """Its id, and a word of its texts."""
    leaf = max(load(MODEL).taxonomy_.leaves, key=lambda topic: topic.size)
    return leaf.id, next(term for term in leaf.terms if " " not in term)


def commands(tree: Path, encoder: str, only: list[str] | None) -> dict[str, str]:
    """It leaves the models that it fits."""
    costs = {
        "discover": boxwood("discover", TEXTS, "-o", MODEL, "--encoder", encoder),
        "mine": boxwood("mine", TEXTS, "--tree", tree, "-o", MINED, "--encoder", encoder),
    }
    (leaf, word), classify = largest_leaf(), f"classify {MODEL} {TEXTS} -o out.csv"
    lines = {
        "classify": classify,
        "classify --multi": f"{classify} --multi",
        "classify --explain": f"{classify} --explain",
        "classify --review": f"{classify} --review 100",
        "classify --audit": f"{classify} --audit 100",
        "count --every month": f"count {MODEL} {TEXTS} --every month",
        "show": f"show {MODEL}",
        "show TOPIC CORPUS": f"show {MODEL} {leaf} {TEXTS}",
        "report": f"report {MODEL} {TEXTS} -o out.html",
        "evaluate": f"evaluate {MINED} {TEXTS} --label-column label",
        "grow": f"grow {MINED} {TEXTS} -o out",
        "update, with a tenth more": f"update {MODEL} {BATCH} -o out",
        "edit split": f"edit {MODEL} split {leaf} --corpus {TEXTS} -o out",
        "edit add": f"edit {MINED} add another --seeds {word} --corpus {TEXTS} -o out",
        "edit remove": f"edit {MODEL} remove {leaf} -o out",
        "export": f"export {MODEL}",
    }
    costs |= {name: boxwood(*line.split()) for name, line in lines.items() if not only or name in only}
    return {name: f"{cost:.1f} ({megabytes:.0f})" for name, (cost, megabytes) in costs.items()}


def methods(tree: Path, encoder: str) -> dict[str, str]:
    rows, model, mined, (leaf, word) = pl.read_parquet(TEXTS), load(MODEL), load(MINED), largest_leaf()
    other = next(topic.id for topic in model.taxonomy_.leaves if topic.id != leaf)
    calls = {
        "BoxTM.fit": lambda: BoxTM(encoder=encoder).fit(rows),
        "JoSH.fit": lambda: JoSH(tree, encoder=encoder).fit(rows),
        "load": lambda: load(MODEL),
        "save": lambda: model.save("out"),
        "predict": lambda: model.predict(rows),
        "transform": lambda: model.transform(rows),
        "classify": lambda: model.classify(rows),
        "review": lambda: model.review(rows, 50),
        "audit": lambda: model.audit(rows, 50),
        "count": lambda: model.count(rows, every="month"),
        "find": lambda: model.find(word),
        "excerpts": lambda: model.excerpts(leaf, rows),
        "findings": lambda: model.findings(rows),
        "report": lambda: model.report(rows),
        "evaluate": lambda: mined.evaluate(rows, "label"),
        "grow": lambda: mined.grow(rows),
        "update": lambda: model.update(BATCH),
        "add": lambda: mined.add("another", rows, seeds=[word]),
        "reseed": lambda: model.reseed(leaf, [word], rows),
        "split": lambda: model.split(leaf, rows),
        "recount": lambda: model.recount(rows),
        "rename": lambda: model.rename(leaf, "another"),
        "move": lambda: model.move(leaf, other),
        "merge": lambda: model.merge(leaf, other),
        "remove": lambda: model.remove(leaf),
        "ignore": lambda: model.ignore(leaf),
        "export": lambda: model.export("out.json"),
    }
    return {name: f"{seconds(call):.2f}" for name, call in calls.items()}


def actions() -> dict[str, str]:
    """The server's part of each. `workbench.py` times the page too."""
    (leaf, word), began = largest_leaf(), time.perf_counter()
    with serving(Path(TEXTS), Path(MODEL)) as server:

        def edit(ask: Callable[..., object], action: str, **given: object) -> object:
            return ask("edit", action=action, version=server.status["version"], **given)

        costs = {"start": time.perf_counter() - began}
        calls = {
            "list a topic": lambda: server.call("texts", topic=leaf),
            "search": lambda: server.call("texts", search=word),
            "rename": lambda: edit(server.call, "rename", topic=leaf, name="another"),
            "remove": lambda: edit(server.call, "remove", topic=leaf),
            "undo": lambda: server.job("go", version=server.status["version"], to=1),
            "split": lambda: edit(server.job, "split", topic=leaf, count=2),
            "grow": lambda: edit(server.job, "grow"),
            "label ten, and learn": server.label_ten,
            "draw an audit": lambda: server.job("draw", n=50),
            "findings": lambda: server.job("findings", asked={}),
            "download the table": lambda: server.job("export", what="labelled", format="csv", asked={}),
        }
        costs |= {name: seconds(call) for name, call in calls.items()}
    shutil.rmtree(server.status["folder"])
    return {name: f"{cost:.2f}" for name, cost in costs.items()}


def show(title: str, columns: dict[str, dict[str, str]]) -> None:
    if columns:
        table(title, ["Job", *columns])
    for job in next(iter(columns.values()), ()):
        row(f"`{job}`", *(column[job] for column in columns.values()))


def every_job(corpora: Path, cases: list[str], only: list[str] | None) -> None:
    in_shell, in_python, in_browser = {}, {}, {}
    for case in cases:
        kind, size, encoder, *_ = *case.split(":"), "none"
        source = corpora / f"{SOURCES[kind]}.parquet"
        write_corpus(source, int(size), Path(TEXTS))
        write_corpus(source, int(size) // 10, Path(BATCH), seed=1)
        title = f"{int(size):,} {kind}" + ", encoder" * (encoder != "none")
        in_shell[title] = commands(source.with_suffix(".tree.txt"), encoder, only)
        if only:
            continue
        in_browser[title] = actions()
        if int(size) <= MOST_FROM_PYTHON:
            in_python[title] = methods(source.with_suffix(".tree.txt"), encoder)
    show("Commands: seconds (peak MB)", in_shell)
    show("Methods, on a loaded model and a data frame: seconds", in_python)
    show("Actions of `open`: seconds", in_browser)


def small_jobs(corpus: pl.DataFrame) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    corpus.select("text").write_parquet(TEXTS)
    corpus.select("text").head(1).write_csv("one.csv")
    discover = "discover", TEXTS, "-o", MODEL, "--encoder", "none"
    table("`discover`, best of three", ["Conditions", "Seconds"])
    row("every core", f"{min(boxwood(*discover)[0] for _ in range(3)):.1f}")
    row("one thread", f"{min(boxwood(*discover, '--threads', 1)[0] for _ in range(3)):.1f}")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            row("every core, one of them busy", f"{min(boxwood(*discover)[0] for _ in range(3)):.1f}")
        finally:
            busy.kill()
    row("first run, compiling", f"{run('env', 'NUMBA_CACHE_DIR=cache', 'boxwood', *discover, '-q')[0]:.1f}")

    table("Start-up, best of five", ["Command", "Seconds"])
    for words in ["show", MODEL], ["export", MODEL], ["classify", MODEL, "one.csv"]:
        row(f"`boxwood {' '.join(words)}`", f"{min(boxwood(*words)[0] for _ in range(5)):.2f}")
    imports = "import sklearn.cluster, polars"
    row(f'`python -c "{imports}"`', f"{min(run(sys.executable, '-c', imports)[0] for _ in range(5)):.2f}")

    table("`predict` of one text", ["Model", "ms"])
    texts, labels = corpus["text"].to_list(), corpus["label"].to_list()
    peer = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(texts[:2000], labels[:2000])
    for name, model in {"Boxwood": load(MODEL), "TF-IDF with logistic regression": peer}.items():
        cost = seconds(lambda model=model: [model.predict([text]) for text in texts[:200]], repeat=3)
        row(name, f"{1000 * cost / 200:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=lambda name: Path(name).resolve())
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--only", type=lambda names: names.split(","))
    parser.add_argument("--small", action="store_true")
    options = parser.parse_args()
    logging.getLogger("boxwood").setLevel(logging.ERROR)
    # Kept vectors would hide the encoder's time.
    os.environ.pop("BOXWOOD_CACHE", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.small:
            small_jobs(pl.read_parquet(options.corpora / "20news.parquet"))
        else:
            every_job(options.corpora, options.cases, options.only)


if __name__ == "__main__":
    main()
