"""The default encoders' own arithmetic, against that of the library that they were published with."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from tokenizers import Tokenizer

from boxwood import parallel
from boxwood.arrays import unit
from boxwood.encoders import Encoder, minilm
from boxwood.encoders.weights import Weights
from boxwood.errors import BoxwoodError

GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_the_default_encoder_knows_synonyms(default_encoder):
    vectors = default_encoder.embed(
        pl.Series(["My card has not come", "Still waiting for the new card", "Cold soup"])
    )
    assert vectors[0] @ vectors[1] > 0.5 > 0.2 > vectors[0] @ vectors[2]


@pytest.fixture(scope="module")
def texts():
    """Of many lengths, some shared by more texts than a batch holds, and one too long to be read whole."""
    rng, words = (
        np.random.default_rng(0),
        ["my", "card", "was", "declined", "at", "the", "Café", "酒店", "again!"],
    )
    return pl.Series([" ".join(rng.choice(words, count)) for count in [*range(1, 12), *[40] * 20, 300]])


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(default_encoder, texts):
    alone = np.vstack([default_encoder.embed(pl.Series([text])) for text in texts])
    with parallel.threads(3):
        assert np.array_equal(default_encoder.embed(texts), alone)


@pytest.mark.parametrize(
    ("device", "least"), [("cpu", 0.98), ("cpu:0", 0.99999), pytest.param("cuda", 0.99999, marks=GPU)]
)
def test_the_default_encoder_is_berts_forward_pass(default_encoder, texts, device, least):
    transformers, files = pytest.importorskip("transformers"), pytest.importorskip("safetensors.torch")
    weights, vocabulary = map(str, minilm.paths(minilm.ENGLISH))
    shape = transformers.BertConfig(hidden_size=384, num_hidden_layers=6, intermediate_size=1536)
    model = transformers.BertModel(shape).eval()
    assert not model.load_state_dict(files.load_file(weights), strict=False).missing_keys
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    some = texts[[0, 5, 11, 12, -1]]
    with torch.no_grad():
        expected = [model(torch.tensor([tokenizer.encode(text).ids]))[0][0].mean(0).numpy() for text in some]
    found = replace(default_encoder, device=device).embed(some)
    assert (found * unit(np.array(expected))).sum(axis=1).min() > least


def test_weights_are_read_in_part_and_refused_if_cut_short(tmp_path):
    table, path = torch.arange(12.0).reshape(4, 3), tmp_path / "model.safetensors"
    pytest.importorskip("safetensors.torch").save_file({"ids": torch.arange(3), "table": table}, path)
    assert list(Weights(path)) == ["table"]
    assert np.array_equal(Weights(path).rows("table", np.array([3, 1])), table[[3, 1]])
    for damaged in (path.read_bytes()[:-1], b"", b"<html>Please sign in</html>"):
        path.write_bytes(damaged)
        with pytest.raises(ValueError):
            Weights(path)


def test_wrong_arithmetic_is_noticed(default_encoder, monkeypatch):
    monkeypatch.setattr("boxwood.encoders.quantised.LARGEST_WEIGHT", 1000)
    with pytest.raises(BoxwoodError, match="wrong vectors"):
        minilm.MiniLM(minilm.ENGLISH, 128, "cpu").encode(["lion"])


def test_a_model_of_version_1_is_told_to_fetch_what_it_used(monkeypatch, tmp_path):
    pytest.importorskip("sentence_transformers")
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    with pytest.raises(BoxwoodError, match=f"boxwood fetch {minilm.ENGLISH} --revision main"):
        Encoder(minilm.ENGLISH, tokens=None).embed(pl.Series(["lion"]))
