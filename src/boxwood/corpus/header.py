"""Where a table starts, in a sheet or a CSV file that may have titles above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from boxwood.corpus.columns import is_text_name
from boxwood.corpus.limits import check_width
from boxwood.progress import log

Record = Sequence[str]

HEAD_ROWS = 200
"""The rows that are looked at."""
TITLE_ROWS = 20
"""The most rows that may stand above a header."""


@dataclass(frozen=True)
class Header:
    names: dict[int, str]
    """By position, without the margins that have neither a name nor a value."""
    body: int
    """The first row that holds data."""


def find_header(head: Sequence[Record], name: str) -> Header:
    rows = [[cell.strip() for cell in row] for row in head]
    start = _after_titles(rows)
    if above := [cell for row in rows[:start] for cell in row if cell]:
        log.info("Skipped what stands above the header of %s: %.60r.", name, " ".join(above))
    first, *below = rows[start:] or [[]]
    used = sorted(
        {position for row in [first, *below] for position, cell in enumerate(row[: len(first)]) if cell}
    )
    check_width(len(used), name)
    if _is_data(first, below):
        log.info("The first row of %s reads as data, so the table is taken to have no header.", name)
        return Header(
            {position: "text" if len(used) == 1 else f"column_{position + 1}" for position in used}, start
        )
    names: dict[str, int] = {}
    for position in used:
        taken = first[position] in names
        names[f"{first[position] or 'column'}_{position + 1}" if taken else first[position]] = position
    return Header({position: column for column, position in names.items()}, start + 1)


def _after_titles(rows: list[list[str]]) -> int:
    filled = {number: count for number, row in enumerate(rows) if (count := sum(map(bool, row)))}
    near = list(filled)[:TITLE_ROWS]
    if not near:
        return 0
    widest, usual = max(filled.values()), median_high(filled.values())

    def is_named(number: int) -> bool:
        return any(map(is_text_name, rows[number]))

    def is_title(number: int) -> bool:
        row, count = rows[number], filled[number]
        # A data frame's index is saved under a blank name.
        if is_named(number) or (count == widest - 1 and not row[0] and rows[near[-1]][0]):
            return False
        return count < widest and (count == 1 or 2 * count <= usual or number + 1 not in filled)

    start = next((number for number in near if not is_title(number)), near[0])
    # Notes such as "Exported, 1 May" are as wide as a narrow table. A known name after a gap or
    # a comment gives them away.
    for number in near:
        if is_named(number):
            is_set_off = number - 1 not in filled or rows[number - 1][0].startswith("#")
            return number if is_set_off or rows[number] == ["text"] else start
    return start


def _is_data(first: Record, below: Sequence[Record]) -> bool:
    """Whether a row that has a sentence in it is like the rows below. A survey's header is a question."""
    if any(map(is_text_name, first)) or not any(len(cell.split()) > 3 for cell in first):
        return False
    for position, cell in enumerate(first):
        column = [row[position] for row in below if position < len(row) and row[position]]
        if cell and (column.count(cell) > 1 or re.fullmatch(r"[-+]?\d[\d.,:/ -]*", cell)):
            return True
    asking = [any(cell.endswith(("?", ":")) for cell in row) for row in below]
    is_question = any(re.search(r"\?|:$|^Q\d", cell) for cell in first) and 4 * sum(asking) <= len(asking)
    return sum(map(bool, first)) == 1 and not is_question
