import docx
import polars as pl
import pytest

from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError

PDF = b"""%PDF-1.1
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 50] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 39>> stream
BT /F 9 Tf 9 20 Td (printed page) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


def rows(source):
    return pl.concat(open_corpus(source).map(lambda batch: batch.rows, ""))


def test_each_document_is_one_text(tmp_path, caplog):
    (tmp_path / "deep").mkdir()
    (tmp_path / "1.txt").write_bytes("first line\r\nsecond líne".encode("utf-16"))
    (tmp_path / "2.MD").write_text("# Notes")
    (tmp_path / "3.html").write_text("<script>run()</script><p>fish &amp; <b>ch</b>ips</p><p>peas</p>")
    (tmp_path / "10.pdf").write_bytes(PDF)
    (tmp_path / "11.pdf").write_bytes(b"not a page")
    word = docx.Document()
    word.add_paragraph("typed words")
    word.add_table(1, 1).cell(0, 0).text = "in a table"
    word.save(tmp_path / "deep" / "12.docx")
    for litter in (".DS_Store", "~$12.docx", "photo.jpg"):
        (tmp_path / litter).write_bytes(b"\0")
    assert rows(tmp_path)["text"].to_list() == [
        "first line\nsecond líne",
        "# Notes",
        "fish & chips\npeas",
        "printed page",
        None,
        "typed words\nin a table",
    ]
    assert "11.pdf is damaged" in caplog.text
    assert "photo.jpg" in caplog.text
    assert rows(tmp_path / "10.pdf").rows() == [(str(tmp_path / "10.pdf"), "printed page")]


def test_tables_are_joined_in_natural_order_whatever_their_formats(tmp_path):
    (tmp_path / "part 2.csv").write_text("id;text\n007;late\n")
    pl.DataFrame({"text": ["broke"], "id": [8], "stars": [1]}).write_parquet(tmp_path / "part 10.parquet")
    (tmp_path / "README.md").write_text("About these files")
    assert rows(tmp_path).rows() == [("007", "late", None), ("8", "broke", 1)]
    assert rows(tmp_path / "*.csv").rows() == [("007", "late")]


def test_a_name_that_looks_like_a_pattern_is_a_file(tmp_path):
    pl.DataFrame({"text": ["late"]}).write_parquet(tmp_path / "export [1].parquet")
    assert rows(tmp_path / "export [1].parquet").rows() == rows(tmp_path).rows() == [("late",)]


def test_unclear_folders_get_a_message(tmp_path):
    with pytest.raises(BoxwoodError, match="Found no table or document"):
        open_corpus(tmp_path)
    with pytest.raises(BoxwoodError, match="no such file"):
        open_corpus(tmp_path / "missing.csv")
    (tmp_path / "index.csv").write_text("text\nlate\n")
    (tmp_path / "letter.txt").write_text("Dear all")
    with pytest.raises(BoxwoodError, match="both tables"):
        open_corpus(tmp_path)
