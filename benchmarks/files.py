"""Time every reader and writer on a small and a large file, made from arXiv's abstracts.

python benchmarks/files.py CORPORA [--rows 1000,100000] [--documents 20,500]

A time is the best of three, or that of one run if it is over a second. It leaves out imports. Needs the extra
`documents`.
"""

import argparse
import html
import json
import tempfile
import textwrap
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import docx
import polars as pl
from harness import row, table

from boxwood.corpus import open_corpus, write_table, write_workbook
from boxwood.parallel import threads

FORMATS = ["csv", "tsv", "csv.gz", "xlsx", "jsonl", "json", "parquet"]


def best(job: Callable[[], object]) -> float:
    first = timeit.timeit(job, number=1)
    return first if first > 1 else min(first, *timeit.repeat(job, number=1, repeat=2))


def read(path: Path, rows: int) -> None:
    """Open the corpus, and pass over it once."""
    assert sum(open_corpus(path).map(lambda batch: len(batch.texts), "")) == rows


def report(kind: str, path: Path, rows: int, write: float | None = None) -> None:
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    written = "" if write is None else f"{write:.3f}"
    row(kind, f"{rows:,}", f"{size / 1e6:.1f}", f"{best(partial(read, path, rows)):.3f}", written)


def tables(frame: pl.DataFrame, folder: Path) -> None:
    for extension in FORMATS:
        path = folder / f"table.{extension}"
        report(
            f".{extension}", path, frame.height, best(partial(write_table, [*frame.iter_slices(4_000)], path))
        )
    lines = frame["text"].str.replace_all(r"\s+", " ")
    accented = frame.with_columns(pl.col("text") + " Café")
    for kind, name, content in [
        (".csv, Windows-1252", "windows.csv", accented.write_csv(separator=";").encode("cp1252", "replace")),
        (".txt, UTF-16 table", "unicode.txt", frame.write_csv(separator="\t").encode("utf-16")),
        (".txt, a text a line", "lines.txt", "\n".join(lines).encode()),
    ]:
        (folder / name).write_bytes(content)
        report(kind, folder / name, frame.height)


def awkward(frame: pl.DataFrame, folder: Path) -> None:
    """Many small files, JSON whose nested keys never repeat, and a workbook with a format that pads."""
    some = frame.head(10_000)
    (folder / "small").mkdir()
    for number, part in enumerate(some.iter_slices(20)):
        part.write_csv(folder / "small" / f"{number}.csv")
    report("folder of .csv, 20 rows each", folder / "small", some.height)
    records = ({"text": text, "meta": {f"key {row}": row}} for row, text in enumerate(frame["text"]))
    (folder / "keys.jsonl").write_text("\n".join(map(json.dumps, records)))
    report(".jsonl, a new nested key in each row", folder / "keys.jsonl", frame.height)
    write_workbook({"Data": frame.with_row_index("zip")}, folder / "padded.xlsx", {"Data": {"zip": "00000"}})
    report(".xlsx, with padded numbers", folder / "padded.xlsx", frame.height)


def save_pdf(text: str, path: Path) -> None:
    shown = " ".join(f"<{line.encode('ascii', 'replace').hex()}> '" for line in textwrap.wrap(text, 100))
    page = f"BT /F 9 Tf 12 TL 40 800 Td {shown} ET"
    path.write_text(
        "%PDF-1.1\n1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj\n"
        "3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R\n"
        "/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj\n"
        f"4 0 obj <</Length {len(page)}>> stream\n{page}\nendstream endobj\ntrailer <</Root 1 0 R>>"
    )


def save_docx(text: str, path: Path) -> None:
    document = docx.Document()
    document.add_paragraph(text)
    document.save(str(path))


def documents(texts: pl.Series, folder: Path) -> None:
    for extension, save in {
        "txt": lambda text, path: path.write_bytes(text.encode()),
        "html": lambda text, path: path.write_bytes(f"<p>{html.escape(text)}</p>".encode()),
        "pdf": save_pdf,
        "docx": save_docx,
    }.items():
        (folder / extension).mkdir()
        for number, text in enumerate(texts):
            save(text, folder / extension / f"{number}.{extension}")
        report(f"folder of .{extension}", folder / extension, len(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--rows", default="1000,100000")
    parser.add_argument("--documents", default="20,500")
    arguments = parser.parse_args()
    abstracts = pl.read_parquet(arguments.corpora / "arxiv.parquet")
    table("Reading and writing", ["File", "Texts", "MB", "Read, s", "Write, s"])
    with threads():
        for job, source, sizes in [
            (tables, abstracts, arguments.rows),
            (awkward, abstracts, arguments.rows),
            (documents, abstracts["text"], arguments.documents),
        ]:
            for size in sizes.split(","):
                with tempfile.TemporaryDirectory() as folder:
                    job(source.head(int(size)), Path(folder))


if __name__ == "__main__":
    main()
