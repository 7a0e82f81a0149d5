import random
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest

from boxwood.analysis.findings import Questions
from boxwood.corpus import open_corpus
from boxwood.model import Boxes, Model, Scorer, Tally
from boxwood.report import report
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import TextSettings, learn_tokenizer

# Each leaf's id, parent, name, words and number of texts.
LEAVES = [
    (2, 1, "space", "orbit rocket planet comet telescope", 60),
    (3, 1, "medicine", "doctor patient vaccine clinic nurse", 40),
    (5, 4, "hockey", "puck goalie rink skate penalty", 30),
    (6, 4, "tennis", "racket serve volley court umpire", 20),
    (7, None, "cooking", "oven recipe flour butter soufflé", 10),
]


@pytest.fixture(scope="session")
def rows():
    """Space has 10, 20 and 30 texts in three years. Every other leaf has all of its texts in the last."""
    rng = random.Random(0)
    records = [
        {
            "text": f"🙂 {' and '.join(rng.sample(words.split(), 4))} in note {id}{n}.",
            "day": date(2024 if id != 2 or n >= 30 else 2021 if n >= 10 else 2010, 5, 17),
            "region": "north" if n % 5 else "south",
        }
        for id, _, _, words, size in LEAVES
        for n in range(size)
    ]
    return pl.DataFrame([*records, {"text": "", "day": None, "region": None}])


@pytest.fixture(scope="session")
def model(rows):
    """A model built without training, so that every figure in its page is known."""
    words = [word for leaf in LEAVES for word in leaf[3].split()]
    tokenizer, _ = learn_tokenizer(rows["text"], TextSettings(language="en"), words)
    owns = np.zeros((len(tokenizer.vocabulary), len(LEAVES)), np.float32)
    topics = [Topic(1, None, "science"), Topic(4, None, "sport")]
    for output, (id, parent, name, terms, _) in enumerate(LEAVES):
        owns[[tokenizer.lookup(term)[0] for term in terms.split()], output] = 1
        topics.append(Topic(id, parent, name, tuple(terms.split()), (0.9, 0.8, 0.7, 0.6, 0.5)))
    # A box reaches twice as far in the dimension of each leaf that it holds.
    reach = np.array([[1, 1, 0, 0, 0], [0, 0, 1, 1, 0], *np.eye(5), *owns], np.float32)
    boxes = np.hstack([0 * reach, (1 + reach) / 2])
    geometry = Boxes(np.array([topic.id for topic in topics]), boxes[:7], boxes[7:])
    targets = np.array([leaf[0] for leaf in LEAVES])
    scorer = Scorer.on_terms(targets, np.ones(len(owns), np.float32), 9 * owns, np.zeros(5, np.float32))
    empty = Tally.of(tokenizer.encode(pl.Series([""])).counts(), np.array([-1]), 5)
    return Model("boxtm", tokenizer, Taxonomy(topics), scorer, empty, geometry).counted(open_corpus(rows))


@pytest.fixture(scope="session")
def texts_of():
    """Gives a text for each of some leaves' names, or of "blank", "non-answer" and "unfiled"."""
    wording = {name: "The {} and the {} and the {}".format(*words.split()) for _, _, name, words, _ in LEAVES}
    wording |= {"blank": " ", "non-answer": "n/a", "unfiled": "Zebras graze"}
    return lambda names: pl.Series("text", [wording[name] for name in names])


@pytest.fixture(scope="session")
def survey(texts_of):
    """Ratings pile up at 5 and are low for medicine. Cooking is the north's, and hockey doubles in July."""
    rng, size = np.random.default_rng(0), 6000
    day = np.datetime64("2024-01-01") + rng.integers(0, 366, size)
    trust = rng.choice(["north", "south"], size, p=[0.7, 0.3])
    names = rng.choice(["space", "medicine", "tennis", "blank", "non-answer", "unfiled"], size,
                       p=[0.4, 0.2, 0.1, 0.1, 0.15, 0.05])  # fmt: skip
    names[rng.random(size) < np.where(day >= np.datetime64("2024-07-01"), 0.12, 0.06)] = "hockey"
    names[(rng.random(size) < 0.08) & (trust == "north")] = "cooking"
    rating = np.where(names == "medicine", rng.integers(1, 6, size), 5 - rng.binomial(4, 0.1, size))
    rows = pl.DataFrame(
        {"text": texts_of(names), "name": names, "day": day, "trust": trust, "rating": rating}
    )
    return rows.with_columns(rows["rating"].set(pl.Series(rng.random(size) < 0.05), None))


@pytest.fixture
def changed(model):
    return lambda changes: replace(model, taxonomy=model.taxonomy.changed(changes))


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page(reduced_motion="reduce", has_touch=True)
    page.set_default_timeout(10_000)
    return page


@pytest.fixture
def visit(tab, tmp_path):
    """Opens some HTML from a file. The test fails if the page logs an error or asks for anything."""
    faults = []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(error.message),
        "request": lambda request: request.url.endswith("/page.html") or faults.append(request.url),
    }

    def opened(html, width=1400, at=""):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto("about:blank")
        tab.goto(path.as_uri() + at)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture(scope="session")
def full_report(model, rows):
    return report(model, open_corpus(rows), Questions("region"))


@pytest.fixture
def page(visit, full_report):
    return visit(full_report.html, at="#tab=explorer")


@pytest.fixture
def download(tab):
    """The text of the file that a button gives."""

    def pressed(name):
        with tab.expect_download() as pending:
            tab.get_by_role("button", name=name, exact=True).click()
        return pending.value.path().read_bytes().decode()

    return pressed
