"""A random table, saved in any format, comes back from `classify` with every row and cell as it was."""

import csv
import gzip
import json
import random

import polars as pl
import pytest
import xlsxwriter

from boxwood.errors import BoxwoodError

AWKWARD = [
    *(
        "007",
        "1e5",
        "NULL",
        "n/a",
        "#N/A",
        "TRUE",
        "12345678901234567890",
        "24-03-07",
        " padded ",
        "Feedback",
    ),
    *("text", "id", 'a 27"', '"quoted', '"a", "b"', "a,b", "a;b", "a\tb", "a|b", "two\nlines", "one\r\ntwo"),
    *("café", "itâ€™s", "日本語", "😀", "a\x7fb", "<b>&amp;", "_x0041_", "{}", "\\", "sep=;", None, None),
]
TITLES = [[], [], [["Feedback"]], [["Survey, May 2024"], []], [["From:", "2024-01-01"], ["By:", "Ann"], []]]
SEPARATORS = {"csv": ",", "csv.gz": ";", "tsv": "\t"}


def random_table(rng, texts):
    height = rng.choice([2, 5, 30])
    columns = {rng.choice(["text", "Comment", "Q2", "What did you think?"]): rng.sample(texts, height)}
    makers = {
        "id": lambda row: f"{row + 1}",
        "Ticket": lambda row: f"#{100 + row}",
        "Kind": lambda row: rng.choice(["Bug", "Feedback", "Comment", None]),
        "when": lambda row: f"2024-05-{1 + row:02}",
        "^odd$": lambda row: rng.choice(AWKWARD),
        "Größe, cm": lambda row: rng.choice(AWKWARD),
    }
    for name in rng.sample(list(makers), rng.randint(1, 4)):
        columns[name] = [makers[name](row) for row in range(height)]
    names = rng.sample(list(columns), len(columns))
    return names, [list(row) for row in zip(*map(columns.get, names), strict=True)], next(iter(columns))


def save_table(rng, names, rows, path, kind):
    if kind == "parquet":
        return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row").write_parquet(path)
    if kind.startswith("json"):
        records = [dict(zip(names, row, strict=True)) for row in rows]
        return path.write_text(
            json.dumps(records) if kind == "json" else "\n\n".join(map(json.dumps, records))
        )
    lines = [*rng.choice(TITLES), names]
    for row in rows:
        lines += [[]] * (rng.random() < 0.15) + [row]
    if kind == "xlsx":
        with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
            sheet, top = book.add_worksheet(), rng.randint(0, 2)
            for number, line in enumerate(lines):
                sheet.write_row(top + number, top, line)
        return None
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
    with (gzip.open if kind.endswith("gz") else open)(path, "wt", encoding=encoding, newline="") as file:
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        return csv.writer(file, delimiter=SEPARATORS[kind], quoting=quoting).writerows(lines)


@pytest.mark.parametrize("kind", [*SEPARATORS, "xlsx", "json", "jsonl", "parquet"])
def test_every_row_and_cell_comes_back(tmp_path, planted, planted_model, kind):
    refused, source, output = 0, tmp_path / f"in.{kind}", tmp_path / "out.jsonl"
    for seed in range(20):
        rng = random.Random(f"{kind} {seed}")
        names, rows, text_column = random_table(rng, planted[0])
        save_table(rng, names, rows, source, kind)
        try:
            planted_model.classify(source, output=output, text_column=text_column)
        except BoxwoodError as error:
            assert "--header" in str(error), seed
            refused += 1
            continue
        filed = [json.loads(line) for line in output.read_bytes().splitlines()]
        assert [[row[name] for name in names] for row in filed] == rows, seed
        assert all(row["path"] for row in filed), seed
    assert refused <= 2
