"""Time the tokenizer against scikit-learn's CountVectorizer, which neither cleans, stems nor finds phrases.

python benchmarks/tokenising.py CORPORA [NAME ...] [--threads N] [--segment]

In Chinese it takes a whole clause for a word. With `--segment` it is given ICU's words, as Boxwood is.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
from harness import row, table
from icu4py.breakers import WordBreaker
from sklearn.feature_extraction.text import CountVectorizer

from boxwood import parallel
from boxwood.text import TextSettings, Tokenizer, learn_tokenizer


def best(job: Callable[[], object], runs: int) -> tuple[float, float]:
    """The least wall time and the least processor time of some runs, in seconds."""
    times = []
    for _ in range(runs):
        wall, processor = time.perf_counter(), time.process_time()
        job()
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    return min(wall for wall, _ in times), min(processor for _, processor in times)


def compare(texts: pl.Series, runs: int, segment: bool) -> None:
    peer_of = partial(CountVectorizer, analyzer=partial(WordBreaker, locale="und") if segment else "word")
    strings, one = texts.to_list(), texts[:1]
    tokenizer, _ = learn_tokenizer(texts, TextSettings())
    saved, vectorizer = json.dumps(tokenizer.to_json()), peer_of().fit(strings)
    jobs = {
        "learn and count": (
            lambda: learn_tokenizer(texts, TextSettings())[1].counts(),
            lambda: peer_of().fit_transform(strings),
            runs,
        ),
        "encode and count": (
            lambda: tokenizer.encode(texts).counts(),
            lambda: vectorizer.transform(strings),
            runs,
        ),
        "encode one text": (lambda: tokenizer.encode(one), lambda: vectorizer.transform(strings[:1]), 200),
    }
    for name, (ours, theirs, repeats) in jobs.items():
        (wall, processor), (peer, peers) = best(ours, repeats), best(theirs, repeats)
        times = (f"{1000 * seconds:.2f}" for seconds in (wall, processor, peer))
        row(name, *times, f"{peer / wall:.1f}×", f"{peers / processor:.1f}×")
    wall, processor = best(lambda: Tokenizer.from_json(json.loads(saved)).encode(one), runs)
    row("load, and encode one text", f"{1000 * wall:.2f}", f"{1000 * processor:.2f}", "", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files with a column called text")
    parser.add_argument("names", nargs="*", default=["20news", "arxiv29"])
    parser.add_argument("--threads", type=int)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--segment", action="store_true")
    arguments = parser.parse_args()
    with parallel.threads(arguments.threads):
        for name in arguments.names:
            table(
                name, ["Job", "Boxwood, ms", "of processor", "CountVectorizer, ms", "Speed", "by processor"]
            )
            texts = pl.read_parquet(arguments.corpora / f"{name}.parquet")["text"]
            compare(texts, arguments.runs, arguments.segment)


if __name__ == "__main__":
    main()
