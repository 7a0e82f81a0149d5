"""What `boxwood open` promises: quick keys and edits, labels that pay, and a million texts. Linux only.

    python benchmarks/workbench.py CORPORA [keys] [labels] [million] [--quick] [--encoder none]

CORPORA is a folder with clinc150 and banking77, each as NAME.parquet (text, label, split) and NAME.tree.txt.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import polars as pl
from harness import boxwood, row, table
from playwright.sync_api import Page, sync_playwright
from served import serving
from sklearn.metrics import f1_score

from boxwood import load

# From the next key until the frame after the element's content has changed.
TIMER = """(selector) => {
  const read = () => document.querySelector(selector)?.textContent;
  const before = read();
  window.timed = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
    const end = () => done(performance.now() - timeStamp);
    const look = () => (read() === before ? requestAnimationFrame(look) : setTimeout(end));
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""


def mined(texts: pl.DataFrame, tree: Path, folder: Path, options: argparse.Namespace) -> tuple[Path, Path]:
    corpus, model = folder / "texts.parquet", folder / "model.boxwood"
    texts.select("text").write_parquet(corpus)
    encoder = ["--encoder", options.encoder] if options.encoder else []
    boxwood("mine", corpus, "--tree", tree, "-o", model, "--seed", options.seed, *encoder)
    return corpus, model


def timed(page: Page, key: str, selector: str) -> float:
    page.evaluate(TIMER, selector)
    page.keyboard.press(key)
    return page.evaluate("timed")


def keys(folder: Path, options: argparse.Namespace) -> None:
    """In Chromium, at a label every half second, so that the model is learning all the while."""
    size, presses, edits = (2_000, 10, 2) if options.quick else (20_000, 100, 10)
    texts = (
        pl.read_parquet(options.corpora / "clinc150.parquet").unique("text", maintain_order=True).head(size)
    )
    found: dict[str, list[float]] = {}
    with (
        serving(*mined(texts, options.corpora / "clinc150.tree.txt", folder, options)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 800})
        page.goto(f"{server.url}#label")
        page.wait_for_selector(".deck blockquote")
        for _ in range(presses):
            found.setdefault("The next text", []).append(timed(page, "1", ".deck blockquote"))
            page.wait_for_timeout(500)
        server.wait(lambda: not server.status["learning"])
        page.get_by_role("link", name="Read and edit").click()
        page.get_by_role("button", name="Expand all").click()
        for n in range(edits):
            for edit, key in {
                "Rename": "Enter",
                "Merge": "1",
                "Move": "0",
                "Remove": "Enter",
                "Ignore": "Enter",
            }.items():
                page.locator("[aria-level='3']").nth(n).click()
                page.get_by_role("button", name=edit, exact=True).click()
                page.keyboard.type(f"topic {n}" * (edit == "Rename"))
                page.wait_for_timeout(500)
                found.setdefault(edit, []).append(timed(page, key, "#outline"))
                page.wait_for_selector("dialog", state="detached")
            found.setdefault("Undo", []).append(timed(page, "Control+z", "#outline"))
        table(
            f"From a key to the screen, with {size:,} texts",
            ["Milliseconds", "Median", "95th percentile", "Most"],
        )
        for name, times in found.items():
            row(name, *np.percentile(times, [50, 95, 100]).round().astype(int))


def labels(folder: Path, options: argparse.Namespace) -> None:
    """The queue's training texts get their true labels, and its test texts are skipped."""
    rows = pl.read_parquet(options.corpora / "banking77.parquet").head(2_000 if options.quick else 10**6)
    test, known = rows.filter(split="test"), dict(rows.filter(split="train").select("text", "label").rows())
    corpus, model = mined(rows, options.corpora / "banking77.tree.txt", folder, options)
    tree = load(model).taxonomy_
    table(
        "Labels through the queue, on banking77",
        ["Labels", "Micro F1", "Macro F1", "Estimate on screen", "True topic on a number key"],
    )
    with serving(corpus, model) as server:
        offered = []
        for target in (0, 30) if options.quick else (0, 100, 200, 300):
            while server.status["labelled"] < target:
                text = server.call("queue")[0]
                if path := known.get("".join(piece for piece, _ in text["pieces"])):
                    offered.append(tree[path].id in dict(text["likely"]))
                    server.label(text, tree[path].id)
                    # A person is slower than the learner, and this loop is faster.
                    server.wait(lambda: len(offered) % 5 or not server.status["learning"])
                else:
                    server.call("skip", key=text["key"])
            made = server.job("export", what="model", format="boxwood", asked={})
            with build_opener(ProxyHandler({})).open(
                f"{server.url}download/{made['folder']}/{made['name']}"
            ) as file:
                (folder / "taught.boxwood").write_bytes(file.read())
            paths = load(folder / "taught.boxwood").predict(test["text"])
            scores = [
                f1_score(test["label"], paths, average=kind, labels=test["label"].unique())
                for kind in ("micro", "macro")
            ]
            estimate = server.status["curve"][-1]["accuracy"] if server.status["curve"] else ""
            row(target, *map(float, scores), estimate, float(np.mean(offered)) if offered else "")


def million(folder: Path, options: argparse.Namespace) -> None:
    """Distinct texts, each two of clinc150's joined, under a model of clinc150."""
    size, rng = 100_000 if options.quick else 1_000_000, np.random.default_rng(0)
    texts = pl.read_parquet(options.corpora / "clinc150.parquet").head(2_000 if options.quick else 10**6)
    _, model = mined(texts, options.corpora / "clinc150.tree.txt", folder, options)
    first, second = (texts["text"][rng.integers(len(texts), size=size)] for _ in range(2))
    pl.DataFrame({"text": first + ". " + second, "rating": rng.integers(1, 6, size)}).write_csv(
        folder / "many.csv"
    )
    table(f"{size:,} texts", ["Step", "Seconds", "Peak megabytes so far"])
    began = time.perf_counter()
    with serving(folder / "many.csv", model) as server:
        steps = {
            "Open": lambda: server.call("tree"),
            "List a topic": lambda: server.call("texts", topic=1),
            "Search and filter": lambda: server.call("texts", search="card", filters=["rating<=2"]),
            "Label ten, and learn": server.label_ten,
            "Draw an audit": lambda: server.job("draw", n=300),
            "File every text": lambda: server.job("file-all"),
            "List a topic of all": lambda: (server.call("tree"), server.call("texts", topic=1)),
            "Download the table": lambda: server.job("export", what="labelled", format="csv", asked={}),
        }
        for name, step in steps.items():
            step()
            row(name, f"{time.perf_counter() - began:.1f}", server.peak_megabytes)
            began = time.perf_counter()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (keys, labels, million)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--encoder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), options)
