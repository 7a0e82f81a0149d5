import csv

import openpyxl
import polars as pl
import pytest

from boxwood.corpus import open_corpus


@pytest.fixture
def save(tmp_path):
    """Save bytes, text, rows, or a workbook's rows by the titles of its sheets."""

    def saved(name, content, formats=()):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in (content if isinstance(content, dict) else {"Data": content}).items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            for cell, number_format in dict(formats).items():
                book.active[cell].number_format = number_format
            book.save(path)
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(content)
        return path

    return saved


@pytest.fixture
def read():
    return lambda source, **options: pl.concat(
        open_corpus(source, **options).map(lambda batch: batch.rows, "")
    )
