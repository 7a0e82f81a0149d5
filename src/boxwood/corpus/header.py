"""Which row of a sheet or a CSV file names its columns.

A row is judged by the columns below it. A word above numbers is a name, and a number above numbers is a
value. Where the signs disagree, or there are none and a text could be lost, the user is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high

from boxwood.corpus.cells import MISSING
from boxwood.corpus.columns import folded, is_text_name, mentions_text, unused
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width
from boxwood.errors import BoxwoodError
from boxwood.progress import log

Record = Sequence[str]

HEAD_ROWS = 200
"""The rows that are looked at."""
TITLE_ROWS = 20
"""The most rows that may stand above a header that is not given."""
_COMPARED = 40
"""The rows that a row is compared with."""
_NAME_WORDS = 3

_USUAL_NAME = re.compile(
    r"(.*[ _-])?(id|name|date|time|label|category|topic|type|title|subject|rating|score|details|notes|remarks)"
)
_QUESTION = re.compile(
    r"^q\d|^(please )?(tell us|describe|explain|share)\b|^(?!.*\b(i|me|my)\b).*\byour?\b.*[?:]$"
)
_SURVEY_ROW = re.compile(r'\{"importid":.*|open-ended response')
"""What Qualtrics and SurveyMonkey put in the further rows of a header."""


@dataclass(frozen=True)
class Header:
    cells: list[str]
    """The row of names, as it stands. Blank if the table has none."""
    body: int
    """The first row that holds data, counting from 0."""

    def names(self, positions: Sequence[int], columns: Sequence[int] | None = None) -> list[str]:
        """A distinct name for the column at each position. `columns` gives the positions' places in a sheet."""
        given = [self.cells[position] if position < len(self.cells) else "" for position in positions]
        if given == [""] and not any(self.cells):
            return ["text"]
        names: dict[str, None] = {}
        for position, name in zip(positions, given, strict=True):
            if not name or name in names:
                number = (columns[position] if columns else position) + 1
                name = unused(f"{name or 'column'}_{number}", {*names, *self.cells})
            names[name] = None
        return list(names)


@dataclass(frozen=True)
class Signs:
    """How many of a row's cells look like names, and how many like the values below them."""

    names: int
    values: int
    repeats: int
    """Cells that stand again in their column, as a category does, though a name may too."""

    @classmethod
    def of(cls, row: Record, below: Sequence[Record]) -> "Signs":
        numbers = list(map(str, range(len(row))))
        if len(row) > 1 and list(row) in (numbers, ["", *numbers[:-1]]):
            # pandas names its columns so.
            return cls(len(row), 0, 0)
        others = [other for other in below[:_COMPARED] if other != row]
        columns = zip_longest(row, *others, fillvalue="")
        signs = [_sign(cell, list(filter(None, column))) for cell, *column in columns if cell]
        return cls(signs.count("name"), signs.count("value"), signs.count("repeat"))

    @property
    def is_header(self) -> bool:
        return self.names > self.values + self.repeats // 2

    @property
    def is_data(self) -> bool:
        return not self.names and self.values > 0


def _sign(cell: str, column: list[str]) -> str | None:
    plain = folded(cell)
    if plain in MISSING:
        return None
    shapes = list(map(_shape, column))
    if 2 * sum(map(bool, shapes)) > len(column):
        own = _shape(cell)
        return "value" if own and own in shapes else None if own and cell[0].isdigit() else "name"
    if cell in column and (_is_long(cell) or not is_text_name(cell) or column.count(cell) > 1):
        return "value" if _is_long(cell) else "repeat"
    is_question = _QUESTION.search(plain) and 4 * sum("?" in other for other in column) <= len(column)
    is_usual = is_text_name(cell) or (not _is_long(cell) and _USUAL_NAME.fullmatch(plain))
    return "name" if is_question or is_usual else None


def _shape(cell: str) -> str | None:
    """What numbers, dates, codes or addresses of one kind have in common. Words have no shape."""
    if len(cell) > 200 or not re.search(r"\d|\S@\w+\.|://", cell) or cell.count(" ") > 4:
        return None
    if " " not in cell and (address := re.search("@|://", cell)):
        return address[0]
    if re.fullmatch(r"(?=(?:\D*\d){2})[A-Za-z\d_-]{12,}", cell):
        return f"a code of {len(cell)}"
    if re.fullmatch(r"\W{0,2}\d[\d.,]*\W{0,2}", cell):
        return "year" if re.fullmatch(r"20[0-3]\d", cell) else "number"
    shape = re.sub(
        r"\d+", "9", re.sub(r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|[ap]m", "", cell)
    )
    return shape if len(re.findall(r"[^\W\d]+", shape)) < 3 else None


def _is_long(cell: str) -> bool:
    return len(cell) > 60 or len(cell.split()) > _NAME_WORDS or len(re.findall("[\u0e00-\u9fff]", cell)) > 8


def stripped(records: Sequence[Record]) -> list[list[str]]:
    return [[cell.strip() for cell in record] for record in records]


def find_header(head: Sequence[Record], name: str, layout: Layout) -> Header:
    """`head` is the first rows of a table, blank ones too."""
    rows = stripped(head)
    filled = [number for number, row in enumerate(rows) if any(row)]
    if layout.header and layout.header - 1 not in filled and filled:
        raise BoxwoodError(
            f"Row {layout.header} of {name} is empty. Give --header the row of the columns' names."
        )
    if not filled:
        return Header([], 0)
    table = _Head([rows[number] for number in filled], filled, name, layout.asks)
    if layout.header is None:
        start, is_named = table.start()
    else:
        start, is_named = filled.index(layout.header - 1) if layout.header else 0, layout.header > 0
    if layout.header is None and start:
        above = " ".join(cell for row in table.rows[:start] for cell in row if cell)
        log.info("Skipped what stands above the header of %s: %.60r.", name, above)
    cells, end = table.rows[start], start + 1
    check_width(sum(map(bool, cells)), name)
    if not is_named:
        if layout.header is None:
            log.info("The first row of %s is like the rest, so the table has no header.", name)
        return Header([""] * len(cells), filled[start])
    while end < len(filled) and table.continues_header(end):
        # A question with several options stands only above the first.
        cells = [upper or lower for upper, lower in zip_longest(cells, table.rows[end], fillvalue="")]
        end += 1
    if layout.header is None:
        table.check_body(end)
    return Header(cells, filled[end - 1] + 1)


@dataclass(frozen=True)
class _Head:
    rows: list[list[str]]
    """Without the blank ones."""
    numbers: list[int]
    name: str
    asks: bool

    def signs(self, row: int) -> Signs:
        return Signs.of(self.rows[row], self.rows[row + 1 :])

    def start(self) -> tuple[int, bool]:
        """The table's first row, and whether it holds names."""
        widths = [sum(map(bool, row)) for row in self.rows]
        usual, near = median_high(widths), range(min(TITLE_ROWS, len(widths) - 1))
        # Notes can be as wide as the table, but then a gap or a comment's mark sets them off.
        for row in near[1:]:
            if self._is_set_off(row):
                if any(self._is_like_body(above, row + 1) for above in range(row)):
                    break
                if widths[row] >= usual and self._is_plainly_header(row):
                    return row, True
        wide = next((row for row in near if widths[row] > max(1, usual / 2)), 0)
        if not wide:
            return 0, self._holds_names(0)
        # The first row is narrow. It is a title, a header with blank names, or data with blank cells.
        is_named = self.signs(0).is_header
        if not any(self._is_like_body(above, wide + 1) for above in range(wide)):
            if self.signs(wide).is_header:
                return wide, True
            if self._could_be_names(wide) and (usual > 1 or widths[wide] > 2 or self._is_set_off(wide)):
                # Nothing but their place says that these are names, so nothing may speak against it.
                is_plain = self.rows[0][0] and wide < 4 and (not is_named or self._is_set_off(wide))
                if is_plain or (self.rows[0][0] and self._unclear(wide)):
                    return wide, True
        if usual == 1:
            return 0, self._holds_names(0)
        is_index = wide == 1 and not self.rows[0][0] and all(row[0] for row in self.rows[1:])
        return 0, is_named or (is_index and self._could_be_names(0)) or self._unclear(0)

    def _is_set_off(self, row: int) -> bool:
        return self.numbers[row] > self.numbers[row - 1] + 1 or self.rows[row - 1][0].startswith("#")

    def _is_like_body(self, row: int, body: int) -> bool:
        """Whether a row above a supposed header is one of the data. A note such as "Date: 1 May" is not."""
        cells = self.rows[row]
        is_note = cells[0].endswith(":") or (cells[0].startswith("#") and not _shape(cells[0].split(" ")[0]))
        if is_note:
            return False
        signs = Signs.of(cells, self.rows[body:])
        is_text = row > 0 and all(len(other) == 1 for other in self.rows) and _is_long(cells[0])
        return is_text or signs.values + signs.repeats > signs.names

    def _is_plainly_header(self, row: int) -> bool:
        signs, cells = self.signs(row), list(filter(None, self.rows[row]))
        # In a single column, "Feedback" after a blank answer is one more answer.
        is_alone = len(cells) == 1 and (not is_text_name(cells[0]) or is_text_name(self.rows[0][0]))
        return signs.is_header and not signs.values and not is_alone and 2 * signs.names >= len(cells)

    def _could_be_names(self, row: int) -> bool:
        signs = self.signs(row)
        return not signs.values and not signs.repeats and not any(map(_is_long, self.rows[row]))

    def _holds_names(self, row: int) -> bool:
        signs, cells = self.signs(row), list(filter(None, self.rows[row]))
        if signs.is_header or signs.is_data:
            return signs.is_header
        if len(cells) > 1:
            if signs.repeats and not signs.names and any(map(_is_long, cells)):
                return False
            return self._could_be_names(row) or self._unclear(row)
        # A lone cell is a name or a text. It is plainly a text if it is a sentence that asks nothing.
        (cell,), others = cells, ["".join(other) for other in self.rows[row + 1 :]]
        if _is_long(cell) and not (mentions_text(cell) or re.search(r"[?？:]$", cell)):
            return False
        is_word = len(cell.split()) == 1 and cell[-1] not in ".!" and folded(cell) not in MISSING
        stands_out = (
            is_word and not signs.repeats and all(_is_long(other) or " " in other for other in others)
        )
        return stands_out or (mentions_text(cell) and not _is_long(cell)) or self._unclear(row)

    def continues_header(self, row: int) -> bool:
        """Whether this is a further row of a survey's header: its questions, or the program's own ids."""
        cells, above = self.rows[row], self.rows[row - 1]
        following = self.rows[row + 1] if row + 1 < len(self.rows) else []
        if any(_SURVEY_ROW.fullmatch(folded(cell)) for cell in cells):
            return True
        if any(cell.startswith('{"ImportId":') for cell in following):
            return True
        signs = self.signs(row)
        # Qualtrics puts "Start Date" below "StartDate", and a question below its code.
        pairs = list(zip(above, cells, strict=False))
        echoes = any(
            " " in lower and folded(upper) == folded(lower).replace(" ", "") for upper, lower in pairs
        )
        asked = [lower for upper, lower in pairs if re.match(r"Q\d", upper)]
        asks = bool(asked) and all(_is_long(lower) or lower.endswith("?") for lower in asked)
        return (echoes or asks) and not signs.values and not signs.repeats and signs.names > 1

    def check_body(self, start: int) -> None:
        """Ask if one of the rows before the first plain row of data looks like a header too."""
        for row in range(start, min(start + TITLE_ROWS, len(self.rows) - 1)):
            signs = self.signs(row)
            if signs.values or signs.repeats:
                return
            if signs.names > 1 and self.rows[row] != self.rows[start - 1]:
                self._unclear(row)

    def _unclear(self, row: int) -> bool:
        if not self.asks:
            return True
        number, cells = self.numbers[row] + 1, ", ".join(filter(None, self.rows[row]))
        raise BoxwoodError(
            f"It is unclear whether row {number} of {self.name} names the columns: {cells[:80]!r}. "
            f"Give --header {number} if it does, the right row's number if another does, or --header none."
        )
