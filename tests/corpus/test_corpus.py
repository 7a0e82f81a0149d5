import logging
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood.corpus import open_corpus, parquet, partition, sample
from boxwood.errors import BoxwoodError
from boxwood.parallel import threads

TICKETS = pl.DataFrame(
    {
        "Link": [f"https://example.org/help/desk/tickets/open/by/number/{number}" for number in range(3)],
        "Team": ["Sales", "sales ", "Support"],
        "Subject": ["Late", None, "Broken"],
        "Details": ["my parcel is three weeks late", "where is my refund", "the lid came off at once"],
    }
)


def texts(source, **options):
    return pl.concat(open_corpus(source, **options).map(lambda batch: batch.texts, "")).to_list()


@pytest.mark.parametrize(
    "source",
    [
        ["a b", None],
        ("a b", float("nan")),
        iter(["a b", None]),
        ["a b", pd.NA],
        [np.str_("a b"), np.float32("nan")],
        [{"text": "a b"}, {"text": pd.NaT}],
        {"id": [1, 2], "text": ["a b", None]},
        pd.Index(["a b", None]),
        pd.Series(["a b", None], dtype="string[pyarrow]").array,
        pd.DataFrame([[1, "a b"], [2, None]], columns=["same", "same"]),
        pa.chunked_array([["a b"], [None]]),
        pa.table({"text": ["a b", None]}),
        pl.Series(["a b", None], dtype=pl.Categorical),
        pl.Series(["a b", None], dtype=pl.Object),
        np.array([["a b"], [None]], dtype=object),
        pd.Series(["a b", None]),
        pd.Series(["a b", None], dtype="category"),
        pd.DataFrame({0: [1.5, 2], 1: ["a b", pd.NA]}),
        pl.Series(["a b", None]),
        pl.LazyFrame({"words": ["a b", None]}),
    ],
)
def test_python_objects(source):
    assert texts(source) == ["a b", None]


@pytest.mark.parametrize("kind", [list, tuple, np.array, pl.Series])
@pytest.mark.parametrize("holder", [list, pd.Series, lambda cells: pd.Series(cells).to_frame("tokens")])
def test_tokens_come_in_any_kind_of_list(kind, holder):
    assert texts(holder([np.nan, kind(["a", "b"]), kind(["c"])])) == [None, ["a", "b"], ["c"]]


def test_half_an_emoji_is_replaced():
    assert texts(["cut \ud83d"]) == texts(pd.Series(["cut \ud83d"], dtype=object)) == ["cut \ufffd"]


def test_a_pandas_frame_keeps_its_values():
    day = pd.Timestamp("2024-05-01 10:00", tz="Europe/Paris")
    columns = {
        "text": ["late", 5],
        "id": pd.array([2**60 + 1, None]),
        "at": [day, pd.NaT],
        "tags": [["a"], np.nan],
    }
    (batch,) = open_corpus(pd.DataFrame(columns)).map(lambda batch: batch, "")
    assert batch.rows.rows() == [("late", 2**60 + 1, day, ["a"]), ("5", None, None, None)]


@pytest.mark.parametrize("count", [-1, -2, -1_000])
def test_threads_can_be_counted_back_from_the_cores(count):
    with threads(count):
        assert texts(["a b"]) == ["a b"]


def test_tokens_and_counts():
    counts = scipy.sparse.csr_array([[1, 2], [0, 0]])
    assert texts(counts, vocabulary=["a", "b"]) == texts([["a", "b", "b"], []]) == [["a", "b", "b"], []]
    for vocabulary in ({"b": 1, "a": 0}, {1: "b", 0: "a"}, np.array(["a", "b"]), pd.Index(["a", "b"])):
        for matrix in (counts, counts.toarray()):
            assert texts(matrix, vocabulary=vocabulary) == [["a", "b", "b"], []]
    for vocabulary in (None, {"a", "b"}, {"a": 7, "b": 9}, "ab"):
        with pytest.raises(BoxwoodError, match="needs a vocabulary"):
            open_corpus(counts, vocabulary=vocabulary)
    with pytest.raises(BoxwoodError, match="not weights"):
        open_corpus(counts / 3, vocabulary=["a", "b"])


@pytest.mark.parametrize("source", [5, {"a": "b"}, [1, 2], ["a", ["b"]], np.zeros((2, 2))])
def test_what_is_not_texts_is_refused(source):
    with pytest.raises(BoxwoodError):
        open_corpus(source)


def test_the_text_column_is_found_and_named(caplog):
    with caplog.at_level(logging.INFO, "boxwood"):
        assert open_corpus(TICKETS).text_columns == ("Details",)
    assert "'Details'" in caplog.text


def test_our_own_labels_are_never_taken_for_the_text():
    path = [
        "late or lost parcels/tracking and other questions",
        "money back/cards and transfers of all kinds",
    ]
    labelled = pl.DataFrame({"said": ["late", "refund"], "topic_id": [1, 2], "path": path, "level_1": path})
    assert open_corpus(labelled).text_columns == ("said",)


def test_a_toss_up_lists_the_candidates():
    with pytest.raises(BoxwoodError, match="'liked' or 'disliked'"):
        open_corpus(pl.DataFrame({"liked": ["the warm room"], "disliked": ["the cold soup"]}))


def test_columns_are_joined_and_rows_picked_in_any_letter_case():
    assert texts(TICKETS, text_column=["subject", "DETAILS"], where={"team": "sales"}) == [
        "Late\n\nmy parcel is three weeks late",
        "where is my refund",
    ]
    with pytest.raises(BoxwoodError, match="Did you mean 'Details'"):
        open_corpus(TICKETS, text_column="detail")
    with pytest.raises(BoxwoodError, match=r"No row has Team=Legal.*Support"):
        open_corpus(TICKETS, where={"team": "Legal"})


def test_embeddings_stay_with_their_rows(monkeypatch):
    monkeypatch.setattr(partition, "PARTITION_ROWS", 7)
    frame = pl.DataFrame({"text": map(str, range(40)), "odd": [number % 2 for number in range(40)]})
    drawn = open_corpus(frame, where={"odd": "1"}, embeddings=3 * np.eye(40)).sample(9, seed=0)
    assert np.array_equal(drawn.embeddings, np.eye(40)[drawn.texts.cast(int).to_numpy()])
    with pytest.raises(BoxwoodError, match="a row for each of 40 texts"):
        open_corpus(frame, embeddings=np.eye(3))


@pytest.mark.parametrize(("name", "largest_group"), [("a.parquet", 10**9), ("a.parquet", 10), ("a.csv", 0)])
def test_partitions_cover_the_file_and_can_be_sent(tmp_path, monkeypatch, name, largest_group):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", largest_group)
    frame = pl.DataFrame({"text": [f"text {number}" for number in range(40_000)]})
    (frame.write_csv if name == "a.csv" else frame.write_parquet)(tmp_path / name)
    corpus = pickle.loads(pickle.dumps(open_corpus(tmp_path / name)))
    assert len(corpus.partitions) > 2
    with threads(2):
        assert texts(corpus) == frame["text"].to_list()


@pytest.mark.parametrize("rows_in_a_group", [100, 9_000, 40_000])
def test_a_large_parquet_file_is_cut_along_its_row_groups(tmp_path, monkeypatch, rows_in_a_group):
    monkeypatch.setattr(parquet, "_SMALL_BYTES", 100_000)
    frame = pl.DataFrame({"text": [f"text {number}" for number in range(40_000)]})
    frame.write_parquet(tmp_path / "a.parquet", row_group_size=rows_in_a_group, compression="uncompressed")
    assert 2 < len(open_corpus(tmp_path / "a.parquet").partitions) < 12
    assert texts(tmp_path / "a.parquet") == frame["text"].to_list()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.none() | st.text("abc ", max_size=3), max_size=40), st.integers(1, 12), st.integers(1, 9))
def test_a_sample_depends_on_neither_order_nor_split(given_texts, size, rows):
    given_texts.append("some")
    whole = open_corpus(given_texts).sample(size, seed=3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partition, "PARTITION_ROWS", rows)
        split = open_corpus(given_texts[::-1]).sample(size, seed=3)
    distinct = {text for text in given_texts if text and text.strip()}
    assert split.texts.equals(whole.texts)
    assert len(set(split.texts) & distinct) == len(split.texts) == min(size, len(distinct))
    assert split.copies.tolist() == [given_texts.count(text) for text in split.texts]
    assert (split.total, split.complete) == (len(given_texts), len(distinct) <= size)


def test_a_sample_is_bounded_in_bytes_and_keeps_its_columns(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_BYTES", 100)
    frame = pl.DataFrame({"text": [f"text {number:05}" for number in range(500)], "number": range(500)})
    drawn = open_corpus(frame).sample(400, seed=0)
    assert len(drawn.texts) == 10
    assert drawn.texts.equals(frame["text"][drawn.rows["number"]])
    assert not drawn.texts.equals(open_corpus(frame).sample(400, seed=1).texts)


@pytest.mark.parametrize("source", [[], [None, " "]])
def test_nothing_to_sample(source):
    with pytest.raises(BoxwoodError, match="empty"):
        open_corpus(source).sample(5, seed=0)


def test_the_texts_can_be_a_field_of_a_nested_object():
    table = pl.DataFrame({"id": [1], "fields": [{"title": "ink", "body": "the printer is out of ink"}]})
    assert open_corpus(table).sample(9, 0).texts.to_list() == ["the printer is out of ink"]
    drawn = open_corpus(table, text_column="Fields.title").sample(9, 0)
    assert drawn.texts.to_list() == ["ink"]
    assert drawn.rows.equals(table)


@pytest.mark.parametrize("size", [1, 30, 1000])
def test_a_sample_and_the_others_are_every_row_once(size):
    texts = [None, " ", *(f"text {number % 70}" for number in range(100))]
    corpus = open_corpus(texts)
    sample = corpus.sample(size, 3).head(50)
    (others,) = corpus.map(sample.others(), "")
    assert Counter(others.texts) + Counter(dict(zip(sample.texts, sample.copies, strict=True))) == Counter(
        texts
    )
