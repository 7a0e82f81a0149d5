"""What `report` costs beside `classify`, how large its page is, and how soon that opens.

python benchmarks/explorer.py CORPORA [--corpus arxiv] [--leaves 150] [--model FILE] [--by COLUMN] [--mean COLUMN]

CORPORA holds NAME.parquet; `--corpus cfpb --leaves 30` is quick. Each time is the best of three, and a command's is
that of the whole process. It needs Playwright, and Chromium on the PATH.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from time import perf_counter

from harness import boxwood, row, table
from playwright.sync_api import sync_playwright

REPEATS = 3
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
"""The page is drawn before it has loaded, so the next frame shows it."""


def opening(page: Path) -> tuple[float, float]:
    """Seconds in a new tab until the first view is painted, and from asking for the map until it is drawn."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        trees, maps = [], []
        for _ in range(REPEATS):
            with browser.new_page(viewport={"width": 1440, "height": 900}) as tab:
                tab.goto(page.as_uri())
                trees.append(tab.evaluate(PAINTED) / 1000)
                tab.evaluate("location.hash = 'tab=explorer'")
                start = perf_counter()
                tab.get_by_role("button", name="Map", exact=True).click()
                tab.wait_for_function("() => document.querySelector('.dot')")
                maps.append(perf_counter() - start)
    return min(trees), min(maps)


def measure(model: Path, corpus: Path, folder: Path, questions: list[str]) -> None:
    pages = {"With the corpus": folder / "full.html", "Without": folder / "bare.html"}
    commands = {
        "`classify`, to CSV": ("classify", model, corpus, "-o", folder / "labels.csv"),
        "`report`, with the corpus": ("report", model, corpus, *questions, "-o", pages["With the corpus"]),
        "`report`, to Excel": ("report", model, corpus, *questions, "-o", folder / "findings.xlsx"),
        "`report`, without": ("report", model, "-o", pages["Without"]),
        "`export`, to JSON": ("export", model, "-o", folder / "tree.json"),
    }
    costs = {name: min(boxwood(*words) for _ in range(REPEATS)) for name, words in commands.items()}
    classifying, _ = next(iter(costs.values()))
    table(f"Making the report for `{corpus.stem}`", ["Command", "Seconds", "÷ `classify`", "Peak MB"])
    for name, (seconds, megabytes) in costs.items():
        row(name, f"{seconds:.2f}", f"{seconds / classifying:.2f}", f"{megabytes:,.0f}")
    table("Opening it", ["Page", "MB", "Seconds to open", "Seconds to draw the map"])
    for name, page in pages.items():
        row(name, *(f"{figure:.2f}" for figure in (page.stat().st_size / 1e6, *opening(page))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", default="arxiv")
    parser.add_argument("--leaves", type=int, default=150)
    parser.add_argument("--model", type=Path, help="A model of the corpus, to save discovering one.")
    parser.add_argument("--by", action="append", default=[])
    parser.add_argument("--mean")
    given = parser.parse_args()
    corpus = given.corpora / f"{given.corpus}.parquet"
    with tempfile.TemporaryDirectory() as folder:
        model = given.model or Path(folder, "model.boxwood")
        if not given.model:
            boxwood("discover", corpus, "--leaves", given.leaves, "-o", model)
        questions = [f"--by={column}" for column in given.by] + [f"--mean={given.mean}"] * bool(given.mean)
        measure(model, corpus, Path(folder), questions)


if __name__ == "__main__":
    main()
