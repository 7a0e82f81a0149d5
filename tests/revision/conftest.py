"""Made-up texts on known subjects, and a model of each engine that has met all but the last."""

from functools import cache

import numpy as np
import polars as pl
import pytest

from boxwood import boxtm, josh
from boxwood.corpus import open_corpus
from boxwood.taxonomy.read import read_tree
from boxwood.text import TextSettings

SUBJECTS = {
    "cats": "cats kitten whisker purr tabby litter siamese claw meow catnip",
    "dogs": "dogs puppy leash bark kennel terrier beagle fetch collar poodle",
    "fruit": "fruit apple banana mango cherry peach melon grape lemon plum",
    "bread": "bread loaf crust dough yeast bagel toast flour oven rye",
    "birds": "birds parrot feather beak canary perch finch wing nest budgie",
}
FIELDS = {"pets": "pets vet owner animal feed", "food": "food eat tasty meal kitchen"}
TREE = {"pets": ["cats", "dogs"], "food": ["fruit", "bread"]}


@cache
def _texts(subjects=("cats", "dogs", "fruit", "bread"), each=60, seed=0, embedded=False):
    rng = np.random.default_rng(seed)
    labels = list(subjects) * each
    fields = [FIELDS["food" if label in TREE["food"] else "pets"].split() for label in labels]
    texts = [
        ", ".join([*rng.choice(SUBJECTS[label].split(), 6), *rng.choice(field, 2)])
        for label, field in zip(labels, fields, strict=True)
    ]
    vectors = np.eye(8)[[list(SUBJECTS).index(label) for label in labels]] + rng.normal(
        0, 0.1, (len(labels), 8)
    )
    rows = pl.DataFrame({"text": texts, "subject": labels})
    return open_corpus(rows, text_column="text", embeddings=vectors if embedded else None)


@cache
def _fitted(engine, embedded=False):
    corpus, text = _texts(embedded=embedded), TextSettings(language="en")
    if engine == "josh":
        return josh.mine(corpus, read_tree(TREE), josh.Settings(), text)
    return boxtm.discover(corpus, boxtm.Settings(levels=(2, 4)), text)


def _filed(model, corpus):
    ids = np.concatenate(list(corpus.map(lambda batch: model.file(model.features(batch))[0], "")))
    return ids, pl.concat(corpus.map(lambda batch: batch.rows["subject"], "")).to_numpy()


@pytest.fixture(scope="session")
def texts():
    """Makes a corpus, by default the one that the models are fitted on."""
    return _texts


@pytest.fixture(scope="session")
def fitted():
    return _fitted


@pytest.fixture(scope="session")
def filed():
    """Gives each text's topic id under a model, and its true subject."""
    return _filed


@pytest.fixture(scope="session", params=["josh", "boxtm"])
def model(request):
    return _fitted(request.param)


@pytest.fixture(scope="session")
def mined():
    return _fitted("josh")
