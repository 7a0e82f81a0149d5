"""JSON and Parquet come back as they were."""

import json

import pandas as pd
import polars as pl
import pytest

from boxwood.corpus import open_corpus, partition, write_batches
from boxwood.errors import BoxwoodError

TEXTS = ["my parcel came far too late", "the lid came off at once"]
RECORDS = [{"text": text} for text in TEXTS]


@pytest.mark.parametrize("rows_in_a_partition", [1, 100])
@pytest.mark.parametrize(
    "values",
    [
        [{"a": {"x": 1}}, {"a": "word"}],
        [{"a": 1}, {"b": 2}, {}, None],
        [1234567890123456789, 1.5],
        [10**30, 1],
        [5, "5", True, None, [5]],
        [[1, "a"], [], [[2]]],
        [[], ["a"]],
        [{"a": True}, {"a": 1}],
    ],
)
def test_json_values_come_back_unchanged(save, tmp_path, monkeypatch, values, rows_in_a_partition):
    monkeypatch.setattr(partition, "PARTITION_ROWS", rows_in_a_partition)
    rows = [{"text": "late", "extra": value} for value in values]
    corpus = open_corpus(save("in.jsonl", "\n".join(map(json.dumps, rows))))
    for name in ("out.json", "out.parquet", "out.xlsx"):
        write_batches(corpus, lambda batch: batch.rows, tmp_path / name, "")
    assert json.dumps(json.loads((tmp_path / "out.json").read_text())) == json.dumps(rows)


def test_the_texts_can_be_in_objects_whose_keys_differ(save):
    rows = [{"id": text[0], "fields": {text: 1, "note": {"body": text}}} for text in TEXTS]
    corpus = open_corpus(save("in.json", json.dumps(rows)))
    assert corpus.text_columns == ("fields.note.body",)
    assert set(corpus.sample(9, 0).texts) == set(TEXTS)


@pytest.mark.parametrize(
    "document",
    [
        {"texts": TEXTS, "authors": [{"name": "Ann Lee"}]},
        {"tags": ["a", "b"], "reviews": RECORDS},
        {"users": [{"name": "Ann Lee"}] * 9, "result": {"page": 1, "items": RECORDS}},
        {"data": {"items": RECORDS}, "meta": {"status": "ok", "links": ["next"]}},
        {"count": 2, "id": [1, 2], "text": TEXTS},
        {"train": RECORDS[:1], "test": RECORDS[1:]},
        {"a1": {"text": TEXTS[0], "tags": ["x"]}, "b2": {"text": TEXTS[1], "tags": []}},
        {"values": [["id", "text"], *enumerate(TEXTS)]},
        *(
            json.loads(pd.DataFrame({"text": TEXTS, "n": 1}, index=["a", "b"]).to_json(orient=orient))
            for orient in ("split", "index", "columns", "table")
        ),
    ],
)
def test_the_list_that_is_read_is_the_one_with_the_texts(save, document):
    corpus = open_corpus(save("export.json", json.dumps(document)))
    assert pl.concat(corpus.map(lambda batch: batch.texts, "")).to_list() == TEXTS


def test_two_lists_of_texts_are_asked_about(save, read):
    file = save("export.json", json.dumps({"posts": RECORDS, "replies": [{"body": text} for text in TEXTS]}))
    with pytest.raises(BoxwoodError, match=r"'posts' or 'replies'.*--sheet"):
        open_corpus(file)
    assert read(file, sheet="replies").columns == ["body"]


def test_a_partitioned_folder_keeps_its_columns_and_not_its_scraps(save, read, tmp_path):
    table = pl.DataFrame({"text": TEXTS, "year": [2023, 2024], "town": ["São/Paulo", None], "zip": "007"})
    table.to_pandas().to_parquet(tmp_path, partition_cols=["year", "town", "zip"])
    for scrap in ("_temporary/0/part-0.parquet", "_spark_metadata/0.json", "_SUCCESS", ".part-0.parquet.crc"):
        save(scrap, "")
    assert read(tmp_path).rows() == read(tmp_path / "**" / "*.parquet").rows() == table.rows()


def test_a_time_zone_half_an_hour_off(read, tmp_path):
    table = pd.DataFrame({"text": TEXTS, "at": pd.to_datetime(["2024-05-01T00:10+05:30"] * 2)})
    table.to_parquet(tmp_path / "india.parquet")
    for source in (table, tmp_path / "india.parquet"):
        assert read(source)["at"][0].startswith("2024-05-01 00:10:00")
