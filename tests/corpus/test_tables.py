"""A table as people save it gives the rows of a clean one, or a message that names the cause."""

import csv
import gzip
import io
import json
import sys
import zipfile

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood.corpus import limits, open_corpus
from boxwood.errors import BoxwoodError

ROWS = [
    ("007", "Die Lieferung kam zu spät, viel zu spät"),
    ("008", 'Größe passt nicht; "XL" ist zu klein'),
    ("009", "Schöne Farbe\nund gute Qualität für 5 €"),
    ("010", None),
]
CLEAN = pl.DataFrame(ROWS, ["Nr", "Meinung"], orient="row")


def as_csv(separator=",", rows=(CLEAN.columns, *ROWS), **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def as_xlsx(sheets, top=0, left=0):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(top + number, left, row)
    return file.getvalue()


def as_parquet():
    file = io.BytesIO()
    CLEAN.write_parquet(file)
    return file.getvalue()


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def texts(source, **options):
    return pl.concat(open_corpus(source, **options).map(lambda batch: batch.texts, "")).to_list()


FILES = {
    "plain.csv": as_csv(),
    "UPPER.CSV": as_csv(),
    "semicolons.csv": as_csv(";"),
    "pipes.csv": as_csv("|"),
    "tabs.tsv": as_csv("\t"),
    "all-quoted.csv": as_csv(quoting=csv.QUOTE_ALL),
    "mark.csv": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv(";").encode("cp1252"),
    "utf-16.csv": as_csv().encode("utf-16"),
    "unicode-text.txt": as_csv("\t").encode("utf-16"),
    "sep-line.csv": "sep=;\r\n" + as_csv(";"),
    "title.csv": "Umfrage, Mai 2024\n\n" + as_csv(";"),
    "padded-title.csv": "Umfrage;\n;\n" + as_csv(";"),
    "empty-rows.csv": as_csv(rows=[CLEAN.columns, [], ROWS[0], ["", ""], *ROWS[1:], [" ", ""]]),
    "margins.csv": as_csv(rows=[["", *row, "", ""] for row in [CLEAN.columns, *ROWS]]),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "plain.xlsx": as_xlsx({"Daten": [CLEAN.columns, *ROWS]}),
    "title.xlsx": as_xlsx({"Daten": [["Umfrage"], [], CLEAN.columns, ROWS[0], [], *ROWS[1:]]}, top=2, left=1),
    "cover.xlsx": as_xlsx({"Titel": [["Umfrage"]], "Daten": [CLEAN.columns, *ROWS]}),
    "plain.parquet": as_parquet(),
    "lines.jsonl": CLEAN.write_ndjson(),
    "lines.json": CLEAN.write_ndjson(),
    "lines.jsonl.gz": gzip.compress(CLEAN.write_ndjson().encode()),
    "records.json": json.dumps(CLEAN.to_dicts(), indent=1),
    "records.jsonl": json.dumps(CLEAN.to_dicts()),
    "wrapped.json": json.dumps({"count": 4, "data": CLEAN.to_dicts()}),
    "columns.json": json.dumps(CLEAN.to_dict(as_series=False)),
    "pandas.json": CLEAN.to_pandas().to_json(),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_clean_table(tmp_path, name):
    corpus = open_corpus(saved(tmp_path, name, FILES[name]))
    (batch,) = corpus.map(lambda batch: batch, "")
    assert batch.rows.equals(CLEAN)
    assert batch.texts.to_list() == CLEAN["Meinung"].to_list()


@pytest.mark.parametrize(
    "name", ["plain.csv", "tabs.tsv", "lines.jsonl", "plain.parquet", "packed.csv.gz", "plain.xlsx"]
)
def test_standard_input_is_told_by_its_content_and_can_be_read_twice(tmp_path, monkeypatch, name):
    with saved(tmp_path, name, FILES[name]).open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        corpus = open_corpus("-")
    assert texts(corpus) == texts(corpus) == CLEAN["Meinung"].to_list()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("lines.txt", 'one, two\r\n\r\n"three" four\r\n', ["one, two", "", '"three" four']),
        ("commas.txt", "red, green\nup, down\n" * 4, ["red, green", "up, down"] * 4),
        ("one-column.csv", 'text\nhello, world\n\n"a\nb"\n', ["hello, world", None, "a\nb"]),
        (
            "question.csv",
            "What would you change?\nless noise, more light\nnothing\n",
            ["less noise, more light", "nothing"],
        ),
        ("headless.csv", "the parcel came too late\nit broke\n", ["the parcel came too late", "it broke"]),
        (
            "numbered.csv",
            "1,the parcel came too late\n2,it broke\n",
            ["the parcel came too late", "it broke"],
        ),
        ("index.csv", ",opinion\n0,too late\n1,it broke\n", ["too late", "it broke"]),
        ("notes.csv", "Exported,today\n\nid,comment\n1,too late\n", ["too late"]),
        ("remarks.csv", "# Exported: today\n# Source: shop\ncomment\ntoo late\n", ["too late"]),
        ("spaced.csv", 'id, text\n1, "late, again"\n', ["late, again"]),
        ("inches.csv", 'id,text\n1,a 5" disk\n2,a 3" disk\n', ['a 5" disk', 'a 3" disk']),
        ("unquoted.tsv", 'id\ttext\n1\t"Great" value\n2\t"so so\n', ['"Great" value', '"so so']),
        ("paired.tsv", 'id\ttext\n1\t"so so\n2\tlate\n3\ta 27"\n', ['"so so', "late", 'a 27"']),
        ("stray.tsv", 'id\ttext\n1\t"a\nb ""c"""\n2\t"so so\n3\t"d\te"\n', ['a\nb "c"', '"so so', "d\te"]),
        ("stray.csv", 'id,text\n1,"late\n2,"a, b"\n', ['"late', "a, b"]),
        ("price.csv", 'id,text\n1,"Hello\nit cost 1,000"\n', ["Hello\nit cost 1,000"]),
        ("quoted.csv", 'text,"a;b"\n"late;lost",1\n"so;so",2\n', ["late;lost", "so;so"]),
        ("old-mac.csv", "id,text\r1,late\r2,broke\r", ["late", "broke"]),
        ("null-words.csv", "id,text\n1,NA\n2,null\n", ["NA", "null"]),
        ("strings.json", '["late", null]', ["late", None]),
        ("odd.jsonl", '{"text": "cut \\ud83d"}\n\n{"text": NaN}\n{"text": 5}\n', ["cut \ufffd", None, "5"]),
    ],
)
def test_no_row_is_lost_or_garbled(tmp_path, name, content, expected):
    assert texts(saved(tmp_path, name, content)) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("long-row.csv", "id,text\n1,fine\n2,late, again\n", "line 3: this row has more cells"),
        ("open-quote.csv", 'id,text\n1,"late\nand broken\n', "line 2: a cell opens with a double quote"),
        (
            "two-quotes.csv",
            'id,text\n1,"late\n2,so so\n3,a 27"\n',
            "line 2: a cell opens with a double quote",
        ),
        ("later.csv", 'id,text\n1,"a\nb"\n2,late, again\n', "line 4: this row has more cells"),
        ("bad.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("wide.csv", "text," * 5_001 + "\n" + "a," * 5_001, "over 5,000 columns"),
        ("wide.jsonl", json.dumps(dict.fromkeys(range(5_001), "a")), "over 5,000 columns"),
        ("empty.csv", "", "is empty"),
        ("header.csv", "id,text\n", "is empty"),
        ("unanswered.csv", "team,comment\nbilling,\nlogin,\n", "No column holds texts"),
        ("numbers.csv", "id,score\n1,2\n", "No column holds texts"),
        ("cut.parquet", as_parquet()[:-9], "is damaged"),
        ("cut.xlsx", FILES["plain.xlsx"][:-99], "is damaged"),
        ("cut.csv.gz", FILES["packed.csv.gz"][:-20], "is damaged"),
        ("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, message):
    with pytest.raises(BoxwoodError, match=message):
        open_corpus(saved(tmp_path, name, content))


def test_an_archive_that_expands_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANY_EXPANSION", 100_000)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 5_000_000)
    for path in (tmp_path / "bomb.xlsx", saved(tmp_path, "bomb.csv.gz", gzip.compress(b"\n" * 5_000_000))):
        with pytest.raises(BoxwoodError, match="unpacks to over 100 times"):
            open_corpus(path)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(BoxwoodError, match="over 50,000,000 characters"):
        texts(["a" * (limits.MAX_TEXT + 1)])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('ab é,;|"\t\n\r', min_size=1), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_texts_survive_a_csv_file(tmp_path_factory, cells, separator):
    content = as_csv(separator, [("id", "text"), *enumerate(cells)]).encode("utf-8-sig")
    assert texts(saved(tmp_path_factory.mktemp("csv"), "any.csv", content)) == cells


def test_a_name_that_wraps_in_its_cell_is_given_on_one_line(save):
    file = save("form.csv", [["What could\nwe do better?", "id"], ["more buses at night", "1"]])
    corpus = open_corpus(file, text_column="What could we do better?")
    assert corpus.text_columns == ("What could\nwe do better?",)


def test_a_file_whose_name_starts_with_a_tilde(save, read, tmp_path, monkeypatch):
    save("~old.csv", "text\nmore buses at night\n")
    monkeypatch.chdir(tmp_path)
    assert read("~old.csv")["text"].to_list() == ["more buses at night"]
