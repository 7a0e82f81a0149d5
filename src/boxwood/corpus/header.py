"""Which row of a sheet or a CSV file names its columns.

Where the signs disagree, or there are none and a text could be lost, the user is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from statistics import median_high

from boxwood.corpus.cells import MISSING
from boxwood.corpus.columns import folded, is_text_name, mentions_text, unused
from boxwood.corpus.layout import Layout
from boxwood.corpus.limits import check_width
from boxwood.corpus.signs import Record, Signs, is_long
from boxwood.errors import BoxwoodError
from boxwood.progress import log

HEAD_ROWS = 200
"""The rows that are looked at."""
TITLE_ROWS = 20
"""The most rows that may stand above a header that is not given."""
_PHRASE = re.compile(r"[a-z]+ .*|.* .*[.!]")
"""Such as "card refused" or "Too late.", which are short enough for names but not written as they are."""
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


def _is_note(row: Record) -> bool:
    """Such as "Date:, 1 May" or "# Exported today", but not a ticket's "#12"."""
    first, *others = filter(None, row)
    is_label = first.endswith(":") and not "".join(others[:1]).endswith(":")
    return is_label or bool(re.match(r"#(?!\d|[A-Z/]+\d?[!?]?$)", first))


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
        log.info("Skipped what stands above the header of %s: %r.", name, above[:60])
    cells, end = table.rows[start], start + 1
    check_width(sum(map(bool, cells)), name)
    if not is_named:
        if layout.header is None:
            log.info("The first row of %s is like the rest, so the table has no header.", name)
        return Header([""] * max(len(cells), median_high(map(len, table.rows))), filled[start])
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
        if row := self._below_notes():
            return row, True
        wide = next((row for row in self._near if self.widths[row] > max(1, self._usual / 2)), 0)
        if not wide:
            return 0, self._holds_names()
        # The first row is narrow. It is a title, a header with blank names, or data with blank cells.
        if self._follows_titles(wide):
            return wide, True
        is_indented = self._is_indented(wide)
        if self._usual == 1 and (wide > 1 or is_indented):
            return 0, self._holds_names()
        is_named = self.signs(0).is_header and (is_indented or self.signs(wide).values > 0)
        is_index = wide == 1 and is_indented and all(row[0] for row in self.rows[1:])
        return 0, is_named or (is_index and self._could_be_names(0)) or self._unclear(0)

    @cached_property
    def widths(self) -> list[int]:
        return [sum(map(bool, row)) for row in self.rows]

    @cached_property
    def _usual(self) -> int:
        return median_high(self.widths)

    @property
    def _near(self) -> range:
        return range(min(TITLE_ROWS, len(self.rows) - 1))

    def _below_notes(self) -> int:
        """The header's row, if a gap or a comment's mark sets it off from what is above. Else 0."""
        for row in self._near[1:]:
            if not self._is_set_off(row) or self.widths[row] < self._usual or _is_note(self.rows[row]):
                continue
            above = [other for other in range(row) if not _is_note(self.rows[other])]
            if not above and (self.signs(row).is_header or self._unclear(row)):
                return row
            if not self._is_plainly_header(row):
                continue
            if any(self._is_like_body(other, row + 1) for other in above):
                break
            # A header can have a gap below it too, and then a row with a word where numbers belong.
            wide = [self.rows[other] for other in above if self.widths[other] > 1]
            rival = max((Signs.of(cells, self.rows[row + 1 :]).names for cells in wide), default=-1)
            names = self.signs(row).names
            if not wide or self.widths[row] == names > rival:
                return row
            if names < rival or any(map(is_long, self.rows[row])) or self._unclear(above[0]):
                break
        return 0

    def _follows_titles(self, row: int) -> bool:
        """Whether the first wide row is the header."""
        if any(self._is_like_body(above, row + 1) for above in range(row)):
            return False
        signs, has_rival = self.signs(row), self.signs(0).is_header
        if self._is_indented(row):
            return signs.is_header and (signs.names > 1 or not has_rival)
        if signs.is_header:
            return True
        if not self._could_be_names(row) or (
            self._usual == 1 and self.widths[row] == 2 and not self._is_set_off(row)
        ):
            return False
        # Nothing but their place says that these are names, so nothing may speak against it.
        return (row < 4 and (not has_rival or self._is_set_off(row))) or self._unclear(row)

    def _is_indented(self, wide: int) -> bool:
        """Whether the first row starts further to the right than the table does, as a title seldom does."""
        first, later = ([*map(bool, self.rows[row])].index(True) for row in (0, wide))
        return first > later

    def _is_set_off(self, row: int) -> bool:
        return self.numbers[row] > self.numbers[row - 1] + 1 or self.rows[row - 1][0].startswith("# ")

    def _is_like_body(self, row: int, body: int) -> bool:
        """Whether a row above a supposed header is one of the data."""
        cells = self.rows[row]
        if _is_note(cells):
            return False
        signs = Signs.of(cells, self.rows[body:])
        is_text = row > 0 and max(self.widths) == 1
        return is_text or signs.values + signs.repeats * (self.widths[row] > 1) > signs.names

    def _is_plainly_header(self, row: int) -> bool:
        signs, cells = self.signs(row), list(filter(None, self.rows[row]))
        # In a single column, "Feedback" after a blank answer is one more answer.
        is_alone = len(cells) == 1 and (not is_text_name(cells[0]) or is_text_name(self.rows[0][0]))
        return signs.is_header and not signs.values and not is_alone and 2 * signs.names >= len(cells)

    def _could_be_names(self, row: int) -> bool:
        signs = self.signs(row)
        is_prose = any(is_long(cell) or _PHRASE.fullmatch(cell) for cell in self.rows[row])
        return not signs.values and not signs.repeats and not is_prose

    def _holds_names(self) -> bool:
        """Whether the first row is the header."""
        signs, cells = self.signs(0), list(filter(None, self.rows[0]))
        if signs.is_header or signs.is_data:
            return signs.is_header
        if len(cells) > 1:
            if signs.repeats and not signs.names and any(map(is_long, cells)):
                return False
            return self._could_be_names(0) or self._unclear(0)
        # A lone cell is a name or a text. It is plainly a text if it is a sentence that asks nothing.
        (cell,), others = cells, ["".join(other) for other in self.rows[1:]]
        if others and is_text_name(others[0]) and not mentions_text(cell):
            return self._unclear(1)
        if is_long(cell) and not (mentions_text(cell) or re.search(r"[?？:]$", cell)):
            return False
        is_word = len(cell.split()) == 1 and cell[-1] not in ".!" and folded(cell) not in MISSING
        stands_out = is_word and not signs.repeats and all(is_long(other) or " " in other for other in others)
        return stands_out or (mentions_text(cell) and not is_long(cell)) or self._unclear(0)

    def continues_header(self, row: int) -> bool:
        """Whether this is a further row of a survey's header: its questions, or the program's own ids."""
        cells, above = self.rows[row], self.rows[row - 1]
        following = self.rows[row + 1] if row + 1 < len(self.rows) else []
        if any(_SURVEY_ROW.fullmatch(folded(cell)) for cell in cells):
            return True
        if any(cell.startswith('{"ImportId":') for cell in following):
            return True
        # Qualtrics puts "Start Date" below "StartDate", and a question below its code.
        pairs = zip(above, cells, strict=False)
        echoes = any(
            upper != lower and folded(upper) == folded(lower).replace(" ", "") for upper, lower in pairs
        )
        if not echoes and self._questions(row) < 2:
            return False
        signs = self.signs(row)
        return signs.names > (0 if echoes else 1) and not signs.values and not signs.repeats

    def _questions(self, row: int) -> int:
        """How many of a row's cells are questions that stand below a code such as Q1."""
        pairs = zip(self.rows[row - 1], self.rows[row], strict=False)
        return sum(bool(re.match(r"Q\d", upper)) and lower.endswith("?") for upper, lower in pairs)

    def check_body(self, start: int) -> None:
        """Ask if one of the rows before the first plain row of data looks like a header too."""
        for row in range(start, min(start + TITLE_ROWS, len(self.rows) - 1)):
            signs = self.signs(row)
            if signs.values or signs.repeats:
                return
            if signs.names + self._questions(row) > 1 and self.rows[row] != self.rows[start - 1]:
                self._unclear(row)

    def _unclear(self, row: int) -> bool:
        if not self.asks:
            return True
        number, cells = self.numbers[row] + 1, ", ".join(filter(None, self.rows[row]))
        raise BoxwoodError(
            f"It is unclear whether row {number} of {self.name} names the columns: {cells[:80]!r}. "
            f"Give --header {number} if it does, the right row's number if another does, or --header none."
        )
