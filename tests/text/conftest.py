import polars as pl
import pytest

from boxwood.text import TextSettings, learn_tokenizer


@pytest.fixture(scope="session")
def learn():
    def learn(texts, keep=(), **settings):
        return learn_tokenizer(pl.Series(texts), TextSettings(**settings), keep)[0]

    return learn


@pytest.fixture(scope="session")
def terms():
    """A text's terms, as they are shown."""

    def terms(tokenizer, text):
        return [tokenizer.vocabulary.terms[id] for id in tokenizer.encode(pl.Series([text])).terms]

    return terms
