"""Whether a row's cells look like names or like values, judged by the columns below them.

A word above numbers is a name, and a number above numbers is a value.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from boxwood.corpus.cells import MISSING
from boxwood.corpus.columns import folded, is_text_name

type Record = Sequence[str]

_COMPARED, _SHAPED = 40, 9
"""The rows that a row is compared with, and the cells of a column that show its shape."""
_NAME_WORDS = 3

_USUAL_NAME = re.compile(
    r"(.*[ _-])?(id|name|date|time|label|category|topic|type|title|subject|rating|score|details|notes|remarks)"
)
_QUESTION = re.compile(
    r"^q\d|^(please )?(tell us|describe|explain|share)\b|^(?!.*\b(i|me|my)\b).*\byour?\b.*[?:]$"
)


@dataclass(frozen=True)
class Signs:
    """How many of a row's cells look like names, and how many like the values below them."""

    names: int
    values: int
    repeats: int
    """Cells that stand again in their column, as a category does, though a name may too."""

    @classmethod
    def of(cls, row: Record, below: Sequence[Record]) -> Signs:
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
    shapes = list(map(_shape, column[:_SHAPED]))
    if 2 * sum(map(bool, shapes)) > len(shapes):
        own = _shape(cell)
        return "value" if own and own in shapes else None if own and cell[0].isdigit() else "name"
    if cell in column and (is_long(cell) or not is_text_name(cell) or column.count(cell) > 1):
        return "value" if is_long(cell) else "repeat"
    is_question = _QUESTION.search(plain) and 4 * sum("?" in other for other in column) <= len(column)
    is_usual = is_text_name(cell) or (not is_long(cell) and _USUAL_NAME.fullmatch(plain))
    return "name" if is_question or is_usual else None


@lru_cache(1_000)
def _shape(cell: str) -> str | None:
    """What numbers, dates, codes or addresses of one kind have in common. Words have no shape."""
    if cell.count(" ") > 4 or len(cell) > 200 or not re.search(r"\d|\S@\w+\.|://", cell):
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


def is_long(cell: str) -> bool:
    """Whether a cell is more like a sentence than a name."""
    return len(cell) > 60 or len(cell.split()) > _NAME_WORDS or len(re.findall("[\u0e00-\u9fff]", cell)) > 8
