"""A small model whose every label is known, and the command line run in this process."""

import sys

import numpy as np
import polars as pl
import pytest

from boxwood.cli import main
from boxwood.corpus import open_corpus
from boxwood.model import Model, Scorer, Sphere, Tally, save_model
from boxwood.model.terms import with_terms
from boxwood.taxonomy import Taxonomy, Topic
from boxwood.text import TextSettings, learn_tokenizer

TOPICS = [
    Topic(1, None, "pets"),
    Topic(2, 1, "cats", code="01"),
    Topic(3, 1, "dogs", code="02"),
    Topic(4, 1, "other"),
    Topic(5, None, "food"),
    Topic(6, 5, "fruit/veg", code="B1"),
    Topic(7, 5, "other"),
]
WORDS = {
    2: "kitten whisker purr tabby litter",
    3: "puppy leash bark kennel terrier",
    4: "hamster parrot goldfish gerbil cage",
    6: "apple banana carrot mango lettuce",
    7: "bread cheese pasta butter soup",
}


@pytest.fixture(scope="session")
def model():
    rng = np.random.default_rng(0)
    outputs = np.arange(200) % len(WORDS)
    texts = pl.Series([", ".join(rng.choice(list(WORDS.values())[k].split(), 3)) for k in outputs])
    tokenizer, documents = learn_tokenizer(texts, TextSettings(language="en"))
    tally, n_terms = Tally.of(documents.counts(), outputs, len(WORDS)), len(tokenizer.vocabulary)
    scorer = Scorer.on_terms(
        np.array(list(WORDS)), np.ones(n_terms, "f"), 2 * tally.log_lifts(0.5), np.zeros(5, "f")
    )
    geometry = Sphere(np.arange(1, 8), np.ones((7, 1), "f"), np.ones((n_terms, 1), "f"))
    fitted = Model("josh", tokenizer, Taxonomy(TOPICS), scorer, tally, geometry)
    return with_terms(fitted.with_tally(tally))


@pytest.fixture
def corpus():
    """Makes a corpus of a column of texts and any others."""
    return lambda text, **columns: open_corpus(pl.DataFrame({"text": text, **columns}), text_column="text")


@pytest.fixture
def boxwood(model, tmp_path, monkeypatch, capsys):
    """Runs a command beside `pets.boxwood`, and gives its status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    save_model(model, "pets.boxwood")

    def run(command, *arguments):
        monkeypatch.setattr(sys, "argv", ["boxwood", command, "pets.boxwood", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        return ended.value.code, printed.err if ended.value.code else printed.out

    return run
