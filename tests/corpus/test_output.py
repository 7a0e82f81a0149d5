import datetime
import os
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from boxwood.corpus import (
    beside,
    open_corpus,
    partition,
    read_table,
    write_batches,
    write_table,
    write_workbook,
)
from boxwood.errors import BoxwoodError
from boxwood.files import check_output, writing

TABLE = pl.DataFrame({"id": ["007", "008", "009"], "text": ['a "b",\nc', None, "größer"]})
FORMATS = ["csv", "TSV", "csv.gz", "xlsx", "jsonl", "json", "parquet"]


@pytest.mark.parametrize("extension", FORMATS)
def test_a_table_comes_back_unchanged(tmp_path, extension):
    write_table([TABLE[:0], TABLE[:1], TABLE[1:]], tmp_path / f"out.{extension}")
    assert read_table(tmp_path / f"out.{extension}").equals(TABLE)


@pytest.mark.parametrize("extension", FORMATS)
def test_every_type_of_column_can_be_written(tmp_path, extension):
    moment = datetime.datetime(2024, 5, 1, 12, tzinfo=datetime.UTC)
    row = {
        "text": "a",
        "tags": ["x"],
        "meta": {"a": 1},
        "raw": b"\xff",
        "raws": [b"\xff"],
        "at": moment,
        "day": moment.date(),
    }
    row |= {"took": moment - moment, "id": 2**62 + 1, "score": float("nan"), "yes": True, "*": None}
    write_table([pl.DataFrame([row])], tmp_path / f"out.{extension}")
    written = read_table(tmp_path / f"out.{extension}")
    assert written.columns == list(row)
    assert int(written["id"][0]) == 2**62 + 1


def test_standard_output_gets_csv(capfd):
    write_table([TABLE], "-")
    assert capfd.readouterr().out == TABLE.write_csv()


def test_texts_never_become_formulas(tmp_path):
    formulas = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=A1", "- a point", "{=A1}"]
    harmless = ["-5", "-1,234.5", "+3%", "-", "a=b", "007"]
    frame = pl.DataFrame({"=name": formulas + harmless})
    write_table([frame], tmp_path / "out.csv")
    escaped = [f"'{text}" for text in formulas[:-1]] + formulas[-1:]
    assert pl.read_csv(tmp_path / "out.csv")["'=name"].to_list() == escaped + harmless
    write_table([frame], tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (text, "s") for text in ["=name", *formulas, *harmless]
    ]


def test_excel_cuts_nothing_in_silence(tmp_path):
    with pytest.raises(BoxwoodError, match="32,767 characters"):
        write_table([pl.DataFrame({"text": ["a" * 40_000]})], tmp_path / "out.xlsx")


def test_a_clash_overwrites_nothing():
    ours = pl.DataFrame({"ID": [1, 2, 3], "path": "a"})
    assert beside(TABLE, ours).columns == ["id", "text", "boxwood_ID", "boxwood_path"]
    assert beside(TABLE, ours, "my_").columns == ["id", "text", "my_ID", "my_path"]


@pytest.mark.parametrize("extension", FORMATS)
def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path, extension):
    def frames():
        yield TABLE
        raise KeyboardInterrupt

    path = tmp_path / f"out.{extension}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(frames(), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_folder_of_parquet_files_is_whole_or_absent(tmp_path, monkeypatch):
    monkeypatch.setattr(partition, "PARTITION_ROWS", 1)
    corpus, folder = open_corpus(TABLE), f"{tmp_path}/labels/"
    with pytest.raises(pl.exceptions.InvalidOperationError):
        write_batches(
            corpus, lambda batch: batch.rows.filter(batch.texts.is_null() | batch.texts.cast(int)), folder, ""
        )
    assert not list(tmp_path.iterdir())
    write_batches(corpus, lambda batch: batch.rows, folder, "")
    assert pl.read_parquet(folder).equals(TABLE)
    write_batches(open_corpus(TABLE[:1]), lambda batch: batch.rows, folder, "")
    assert open_corpus(folder).sample(9, seed=0).rows.equals(TABLE[:1])
    with pytest.raises(BoxwoodError, match="holds other files"):
        write_batches(corpus, lambda batch: batch.rows, tmp_path, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out").touch(0o600)
    with writing(tmp_path / "out") as file:
        file.write(b"new")
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_bad_outputs_are_refused_before_any_work(tmp_path):
    (tmp_path / "in.csv").touch()
    check_output(tmp_path / "out.csv", tmp_path, "-", None)
    for source in (tmp_path / "in.csv", tmp_path, tmp_path / "*.csv"):
        with pytest.raises(BoxwoodError, match="also an input"):
            check_output(tmp_path / "in.csv", source)
    with pytest.raises(BoxwoodError, match="is a folder"):
        check_output(tmp_path)
    with pytest.raises(BoxwoodError, match="folder does not exist"):
        check_output(tmp_path / "missing" / "out.csv")
    with pytest.raises(BoxwoodError, match="does not say what to write"):
        write_table([TABLE], tmp_path / "out.doc")


def test_excel_offers_hundreds_of_long_choices(tmp_path):
    paths = [f"=a long name, with a comma/and a longer one below it {number}" for number in range(700)]
    table = TABLE.with_columns(correct_path=pl.lit(None, pl.String))
    write_table([table], tmp_path / "audit.xlsx", choices={"correct_path": paths})
    book = openpyxl.load_workbook(tmp_path / "audit.xlsx")
    (offer,) = book.active.data_validations.dataValidation
    title, cells = offer.formula1.split("!")
    assert (str(offer.sqref), book[title].sheet_state) == ("C2:C4", "hidden")
    assert [(cell.value, cell.data_type) for (cell,) in book[title][cells]] == [(path, "s") for path in paths]
    assert read_table(tmp_path / "audit.xlsx").rows() == table.rows()


def test_a_workbook_has_a_sheet_for_each_table_and_a_type_for_each_cell(tmp_path):
    moment = datetime.datetime(2024, 5, 1, 12, 30, 15)
    row = [1, 1e-12, True, moment, moment.time(), " a < b & c\r\n", None]
    as_text = [2**62 + 1, float("inf"), datetime.date(1850, 1, 2)]
    figures = pl.DataFrame([row + as_text], orient="row")
    write_workbook(
        {"By a/b": figures, "by a:b": TABLE, "None": TABLE[:0]},
        tmp_path / "out.xlsx",
        {"By a/b": {"column_1": "0.0%"}},
    )
    book = openpyxl.load_workbook(tmp_path / "out.xlsx", read_only=True)
    assert book.sheetnames == ["By a b", "by a b 2", "None"]
    assert list(book.active.values)[1:] == [(*row, *map(str, as_text))]
    assert book.active["B2"].number_format == "0.0%"
    assert list(book["by a b 2"].values) == [("id", "text"), *TABLE.rows()]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_folder_stays_private(tmp_path):
    folder = tmp_path / "labels"
    folder.mkdir(0o700)

    def rows(batch):
        assert list(tmp_path.iterdir()) == [folder]
        return batch.rows

    write_batches(open_corpus(TABLE), rows, folder, "")
    assert folder.stat().st_mode & 0o777 == 0o700


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("extension", FORMATS)
def test_a_full_disk_gets_a_message(tmp_path, extension):
    (tmp_path / f"out.{extension}").symlink_to("/dev/full")
    with pytest.raises(BoxwoodError, match="Make room"):
        write_table(
            [pl.DataFrame({"text": [os.urandom(50).hex() for _ in range(500)]})],
            tmp_path / f"out.{extension}",
        )
