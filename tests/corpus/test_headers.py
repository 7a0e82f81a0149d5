"""No row of data is taken for a title or a header, and no header is counted as a text."""

import pytest

from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError

TEXTS = [f"my {thing} came far too late" for thing in ("parcel", "letter", "card", "bill", "sofa", "lamp")]
NUMBERED = [[str(number), text] for number, text in enumerate(TEXTS, 1)]
NAMED = [list(pair) for pair in zip(("Ann", "Bob", "Cy", "Di", "Ed", "Flo"), TEXTS, strict=True)]
ALONE = [[text] for text in TEXTS]
DATED = [[f"2024-01-0{number} 10:00:00", number, text] for number, text in NUMBERED]
TICKETS = [[f"#{number}", "Feedback" if number == "3" else "Bug", text] for number, text in NUMBERED]
QUALTRICS = [["StartDate", "Q1", "Q2"], ["Start Date", "Overall rating", "What went wrong?"]]
IDS = ['{"ImportId":"startDate"}', '{"ImportId":"QID1"}', '{"ImportId":"QID2_TEXT"}']

# What stands above the data, the data, and the columns' names.
TABLES = {
    "a category that is a usual name": ([["Ticket", "Kind", "Said"]], TICKETS, "Ticket Kind Said"),
    "an answer that is a usual name": ([["Nr", "Said"]], [*NUMBERED, ["7", "Feedback"]], "Nr Said"),
    "a header that is also a category": ([["id", "Bug", "text"]], TICKETS, "id Bug text"),
    "names that are years": ([["2023", "comment"]], NUMBERED, "2023 comment"),
    "names that are numbers": ([["0", "1"]], NUMBERED, "0 1"),
    "words above words": ([["Wer", "Meinung"]], NAMED, "Wer Meinung"),
    "one word above texts": ([["Meinung"]], ALONE, "Meinung"),
    "no header": ([], NUMBERED, "column_1 column_2"),
    "no header, and codes": ([], TICKETS, "column_1 column_2 column_3"),
    "no header, and a short first text": ([], [["9", "card refused"], *NUMBERED], "column_1 column_2"),
    "no header, and one column": ([], ALONE, "text"),
    "a title": ([["Feedback"], ["Nr", "Said"]], NUMBERED, "Nr Said"),
    "a title above words": ([["Our survey of 2024"], ["Wer", "Meinung"]], NAMED, "Wer Meinung"),
    "a title above one column": ([["Our survey of May this year"], [], ["comment"]], ALONE, "comment"),
    "notes and a gap": ([["Rows:", "6"], ["Date:", "2024-01-01"], [], ["Nr", "Said"]], NUMBERED, "Nr Said"),
    "Qualtrics": ([*QUALTRICS, IDS], DATED, "StartDate Q1 Q2"),
    "Qualtrics without ids": (QUALTRICS, DATED, "StartDate Q1 Q2"),
    "Qualtrics, one question": ([["ResponseId", "Q1"], ["Response ID", "Why?"]], NUMBERED, "ResponseId Q1"),
    "codes and questions": ([["Q1", "Q2"], ["How many stars?", "What did you think?"]], NUMBERED, "Q1 Q2"),
    "SurveyMonkey": ([["Start", "", "Why"], ["", "Other", "Open-Ended Response"]], DATED, "Start Other Why"),
    "an odd first row": ([["Day", "Q1", "Q2"]], [["n/a", "unsure", "nothing at all"], *DATED], "Day Q1 Q2"),
    "a gap, and an odd first row": (
        [["id", "comment"], []],
        [["unknown", TEXTS[0]], *NUMBERED],
        "id comment",
    ),
    "a blank name, and an odd first row": (
        [["", "comment"]],
        [["all", "late"], *NUMBERED],
        "column_1 comment",
    ),
    "blank names": ([["", "", "comment"]], DATED, "column_1 column_2 comment"),
    "a blank name above the texts": ([["id", ""]], NUMBERED, "id column_2"),
    "repeated names": ([["a", "a_3", "a"]], DATED, "a a_3 a_3_2"),
    "names in two cases": ([["A", "a", "text"]], DATED, "A a text"),
}


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize("case", TABLES)
def test_every_row_of_data_is_read_and_no_other(save, read, case, extension):
    above, data, names = TABLES[case]
    table = read(save(f"table.{extension}", above + data))
    assert (table.columns, table.rows()) == (names.split(), list(map(tuple, data)))


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("rows", "header", "height"),
    [
        ([["card refused"], *ALONE], "none", 7),
        ([["Great"], ["Fine"], *ALONE], "none", 8),
        ([["Where is my parcel?"], *ALONE], "none", 7),
        ([["Anything else to add to the above?"], *ALONE], 1, 6),
        (NAMED, "NONE", 6),
        ([["Gus", "card refused"], *NAMED], "none", 7),
        ([["Nr", "Q1"], ["Respondent", "What went wrong?"], *NUMBERED], 2, 6),
        ([["Our survey of May this year"], ["text"], *ALONE], 2, 6),
        ([["Feedback"], ["Wer", "Meinung"], *NAMED], 2, 6),
        ([QUALTRICS[0], ["today", "unsure", "Why do you ask?"], *DATED], 1, 7),
        ([["Export:", "Tickets"], ["Date:", "2024-01-01"], ["id", "Details"], *NUMBERED], "3", 6),
        ([["When", "Score", "Why"], ["day", "1 to 5 stars given", "free text"], *DATED], 2, 6),
    ],
)
def test_an_unclear_header_is_asked_for(save, read, rows, header, height, extension):
    file = save(f"table.{extension}", rows)
    with pytest.raises(BoxwoodError, match="--header"):
        open_corpus(file)
    assert read(file, header=header).height == height


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_header_counts_blank_rows_too(save, read, extension):
    file = save(f"table.{extension}", [[], [], *QUALTRICS, IDS, *DATED])
    assert read(file, header=4).columns == QUALTRICS[1]
    assert read(file, header=4).rows() == read(file, header=3).rows() == list(map(tuple, DATED))
    for header, message in [
        (2, "Row 2 .* is empty"),
        (99, "is empty"),
        (0, "counting from 1"),
        ("x", "none"),
    ]:
        with pytest.raises(BoxwoodError, match=message):
            open_corpus(file, header=header)


def test_a_header_that_comes_again_is_no_text(save, read):
    assert read(save("joined.csv", [["id", "text"], *NUMBERED] * 2)).rows() == list(map(tuple, NUMBERED * 2))


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_column_without_a_name_can_start_late(save, read, extension):
    table = read(save(f"late.{extension}", [["id", "text", ""], *NUMBERED * 40, ["7", "late", "note"]]))
    assert table.row(-1, named=True) == {"id": "7", "text": "late", "column_3": "note"}


def test_files_may_spell_a_column_differently(save, read, tmp_path):
    save("1.csv", [["id", "Comment"], ["1", "late"]])
    save("2.xlsx", [["comment ", "ID"], ["broke", "2"]])
    save("3.csv", [["COMMENT", "Comment"], ["other", "lost"]])
    assert read(tmp_path, text_column="comment").rows() == [
        ("1", "late", None),
        ("2", "broke", None),
        (None, "lost", "other"),
    ]


def test_a_file_that_lacks_the_texts_is_named(save, tmp_path):
    save("1.csv", [["id", "text"], *NUMBERED])
    save("2.csv", [["id", "comment"], *NUMBERED])
    with pytest.raises(BoxwoodError, match=r"2\.csv has no column 'text'"):
        open_corpus(tmp_path)
    assert open_corpus(tmp_path, text_column=["text", "comment"]).sample(9, 0).copies.tolist() == [2] * 6
