"""`teach`, with a stand-in for the language model that is right a set share of the time.

python benchmarks/teaching.py CORPORA [--corpus banking77] [--right 0.85,1] [--budget 300] [--seeds 0]

The model is mined from the tree's names, is taught on the train rows, and is scored on the test rows.
"""

import argparse
import json
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import polars as pl
from harness import row, table
from sklearn.metrics import f1_score

from boxwood import JoSH, TopicModel
from boxwood.teaching.prompt import MAX_TEXT
from boxwood.text.masking import mask


@contextmanager
def stand_in(train: pl.DataFrame, right: float, seed: int) -> Iterator[str]:
    """The address of a chat server that gives a text's true label, or else any other that it is offered."""
    truth = {mask(text)[:MAX_TEXT]: label for text, label in train.select("text", "label").rows()}
    rng = random.Random(seed)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            label = truth[json.loads(asked["messages"][1]["content"])["text"]]
            *offered, _ = asked["response_format"]["json_schema"]["schema"]["properties"]["topic"]["enum"]
            if rng.random() >= right:
                label = rng.choice([other for other in offered if other != label])
            self.send_response_only(200)
            self.end_headers()
            message = {"content": json.dumps({"topic": label})}
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def scores(model: TopicModel, test: pl.DataFrame) -> list[float]:
    found = model.predict(test["text"]).tolist()
    return [float(f1_score(test["label"].to_list(), found, average=mean)) for mean in ("micro", "macro")]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", default="banking77")
    parser.add_argument("--right", default="0.85,1")
    parser.add_argument("--budget", type=int, default=300)
    parser.add_argument("--seeds", default="0")
    args = parser.parse_args()
    corpus = pl.read_parquet(args.corpora / f"{args.corpus}.parquet")
    train, test = (corpus.filter(split=split) for split in ("train", "test"))
    table(args.corpus, ["Answers that are right", "Seed", "Micro F1", "Macro F1", "Seconds"])
    for seed in map(int, args.seeds.split(",")):
        model = JoSH(args.corpora / f"{args.corpus}.tree.txt", random_state=seed).fit(corpus["text"])
        row("Names alone", seed, *scores(model, test), "")
        for right in map(float, args.right.split(",")):
            with stand_in(train, right, seed) as url:
                began = time.perf_counter()
                taught = model.teach(train["text"], url, "stand-in", budget=args.budget)
                seconds = time.perf_counter() - began
            row(f"{right:.0%}", seed, *scores(taught, test), f"{seconds:.1f}")


if __name__ == "__main__":
    main()
