import numpy as np
import polars as pl
import pytest

from boxwood import josh
from boxwood.corpus import open_corpus
from boxwood.taxonomy import read_tree
from boxwood.text import TextSettings

SUBJECTS = {
    "animals/pets": "pets cat dog hamster kitten puppy leash collar kennel",
    "animals/farm": "farm cow sheep goat barn tractor pasture hay shepherd",
    "sport/football": "football goal striker penalty referee offside midfield corner keeper",
    "sport/tennis": "tennis racket serve volley deuce backhand wimbledon umpire baseline",
    "food/baking": "baking flour yeast oven dough butter pastry crust sugar",
    "food/fruit": "fruit apple banana mango cherry orchard peach plum grape",
}
SHARED = {
    "animals": "animals fur veterinarian breed paw",
    "sport": "sport match player tournament coach",
    "food": "food tasty recipe kitchen sweet",
}
NOISE = ["monday", "river", "window", "yellow", "mountain", "paper", "winter", "garden", "bridge", "candle"]
TREE = {"animals": ["pets", "farm"], "sport": ["football", "tennis"], "food": ["baking", "fruit"]}


class World:
    """Texts drawn from a known tree, about half of which use their category's name."""

    tree = TREE
    subjects = SUBJECTS

    def draw(self, sizes=100, seed=0):
        rng, rows = np.random.default_rng(seed), []
        for path, size in (sizes if isinstance(sizes, dict) else dict.fromkeys(SUBJECTS, sizes)).items():
            shared = SHARED[path.partition("/")[0]].split()
            own = SUBJECTS[path].split() if path in SUBJECTS else shared
            for _ in range(size):
                words = [*rng.choice(own, 6), *rng.choice(shared, 3), *rng.choice(NOISE, 3)]
                rows.append({"text": " ".join(rng.permutation(words)), "label": path})
        return pl.DataFrame(rows)

    def mine(self, rows, tree=TREE, examples=None, start=None, embeddings=None, **settings):
        corpus = open_corpus(rows, text_column="text", embeddings=embeddings)
        settings = josh.Settings(**{"epochs": 2} | settings)
        return josh.mine(corpus, read_tree(tree), settings, TextSettings(), None, examples, start)

    def file(self, model, rows, embeddings=None):
        """Each row's path and confidence."""
        corpus = open_corpus(rows, text_column="text", embeddings=embeddings)
        ids, confidence = zip(*corpus.map(lambda batch: model.file(model.features(batch)), ""), strict=True)
        return model.paths[np.concatenate(ids)], np.concatenate(confidence)

    def accuracy(self, model, rows):
        return (self.file(model, rows)[0] == rows["label"].to_numpy()).mean()


@pytest.fixture(scope="session")
def world():
    return World()


@pytest.fixture(scope="session")
def rows(world):
    return world.draw()


@pytest.fixture(scope="session")
def mined(world, rows):
    return world.mine(rows)
