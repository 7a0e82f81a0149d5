"""Which column holds the texts."""

import json
import re
from collections import Counter
from collections.abc import Collection

import polars as pl

from boxwood.arrays import Bools
from boxwood.corpus.cells import MIXED, as_column, plainly_named, text_of
from boxwood.errors import BoxwoodError, did_you_mean

_TEXT_NAME = re.compile(
    r"(text|body|content|comment|review|message|description|abstract|answer|response|feedback|verbatim|tweet"
    r"|sentence|query|utterance|document|texte|texto|testo|tekst|antwort|kommentar|commentaire|réponse"
    r"|comentario|respuesta|текст|文本|内容)s?"
)
_LABEL_NAME = re.compile(r"(.*)topic_id")
_CLEAR_LEAD = 2
"""How many times as many words a column needs as the next, to be the text without a doubt."""
SENTENCE = 4
"""The words that make a cell a text, and not a name or a category."""
_EXAMINED, _FIELDS = 2_000, 100
"""The most rows, and fields of a nested object, that are looked at."""
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Thai}{1,5}|\w+"


class UnclearColumn(BoxwoodError):
    """Several columns could hold the texts."""

    def __init__(self, candidates: list[str]) -> None:
        super().__init__(candidates)
        self.candidates = candidates

    def __str__(self) -> str:
        return (
            f"The texts could be in {' or '.join(map(repr, self.candidates))}. "
            "Choose with --text-column, which can be repeated to join columns."
        )


def folded(name: str) -> str:
    """A name as it is compared. A header that wraps in its cell holds a line break, which nobody can type."""
    return " ".join(name.split()).casefold()


def unused(name: str, taken: Collection[str]) -> str:
    """The name, with a number after it if it is taken."""
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def column_named(name: str, columns: Collection[str]) -> str:
    """The real name of a column that is given in any letter case."""
    if name in columns:
        return name
    for column in columns:
        if folded(column) == folded(name):
            return column
    near = did_you_mean(name, columns) or f" The columns are: {', '.join(columns)}."
    raise BoxwoodError(f"There is no column {name!r}.{near}")


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(folded(name)))


def mentions_text(name: str) -> bool:
    return any(map(is_text_name, re.split(r"[\W_]+", name)))


def as_strings(column: pl.Series) -> pl.Series:
    """Strings as they are, and lists of tokens joined with spaces."""
    return column.list.join(" ") if column.dtype == pl.List else column


def is_blank(texts: pl.Series) -> Bools:
    """Which texts are missing, or hold nothing but space."""
    return (~as_strings(texts).str.contains(r"\S")).fill_null(True).to_numpy()


def as_texts(column: pl.Series) -> pl.Series:
    column = plainly_named(column)
    if column.dtype == MIXED:
        return text_of(column)
    try:
        return column.cast(pl.List(pl.String) if column.dtype in (pl.List, pl.Array) else pl.String)
    except pl.exceptions.PolarsError as error:
        raise BoxwoodError(f"The column {column.name!r} does not hold texts. Choose another.") from error


def cells_of(rows: pl.DataFrame, name: str) -> pl.Series:
    """A column, or a field of a nested object by a name such as "fields.body"."""
    columns = rows.get_columns()
    for column in columns:
        if column.name == name:
            return plainly_named(column)
        if name.startswith(f"{column.name}."):
            columns += _fields(column, name)
    return pl.Series(name, [None] * rows.height, pl.String)


def examined(rows: pl.DataFrame) -> list[pl.Series]:
    """Some of the rows, with a column such as "fields.body" for each common field of a nested object."""
    columns = rows.gather_every(1 + rows.height // _EXAMINED).get_columns()
    for column in columns:
        if len(columns) < _FIELDS**2:
            columns += _fields(column)
    return columns


def _fields(column: pl.Series, towards: str | None = None) -> list[pl.Series]:
    """The fields of a column of objects: those on the way to one name, or else the commonest."""
    if column.dtype != MIXED:
        fields = column.struct.unnest().get_columns() if column.dtype == pl.Struct else []
        return [field.alias(f"{column.name}.{field.name}") for field in fields]
    objects: list[dict] = [
        json.loads(cell) if cell and cell[0] == "{" else {} for cell in plainly_named(column).struct[1]
    ]
    counted = Counter(key for fields in objects for key in fields)
    if towards:
        keys = [key for key in counted if f"{towards}.".startswith(f"{column.name}.{key}.")]
    else:
        keys = [key for key, count in counted.most_common(_FIELDS) if count * _FIELDS >= len(objects)]
    return [as_column([fields.get(key) for fields in objects]).alias(f"{column.name}.{key}") for key in keys]


def text_column(rows: pl.DataFrame) -> str | None:
    """The column called "text", or else the one with clearly the most words. None if none has a word."""
    counts = word_counts(rows)
    words = {name: int(lengths.sum()) for name, lengths in counts.items()}
    most = max(words.values(), default=0)
    # Where the column of comments is blank, one of names or categories is no stand-in for it.
    is_unfilled = any(is_text_name(cells.name) and cells.null_count() == len(cells) for cells in rows)
    if not most or (is_unfilled and not any((lengths >= SENTENCE).any() for lengths in counts.values())):
        return None
    called_text = [name for name in words if folded(name) == "text" and words[name]]
    leading = called_text or [name for name in words if words[name] * _CLEAR_LEAD > most]
    named = list(filter(mentions_text, leading))
    if len(leading) > 1 and len(named) != 1:
        raise UnclearColumn(leading)
    return (named or leading)[0]


def word_counts(rows: pl.DataFrame) -> dict[str, pl.Series]:
    """The words in each distinct value of each column that could hold texts. Codes and dates have none."""
    kinds = (pl.String, pl.Categorical, pl.Enum, pl.List(pl.String), MIXED)
    ours = _label_columns(rows.columns)
    columns = [column for column in examined(rows) if column.dtype in kinds and column.name not in ours]
    if not columns:
        return {}
    prose = pl.all().unique().str.head(1_000).str.replace_all(r"[!-~]*[/\\@_0-9][!-~]*", " ")
    strings = pl.DataFrame({str(place): _prose(column) for place, column in enumerate(columns)})
    counts = strings.select(prose.str.count_matches(_WORD).implode())
    return {column.name: found[0] for column, found in zip(columns, counts, strict=True)}


def _prose(column: pl.Series) -> pl.Series:
    strings = as_strings(as_texts(column))
    if column.dtype != MIXED:
        return strings
    is_no_string = plainly_named(column).struct[1].str.contains('^[^"]')
    return strings.set(is_no_string, None)


def _label_columns(names: list[str]) -> set[str]:
    """The columns that an earlier run of `classify` added."""
    prefixes = [re.escape(found[1]) for name in names if (found := _LABEL_NAME.fullmatch(name))]
    ours = rf"({'|'.join(prefixes)})(\w*paths?|level_\d+|code|text_key|passages|deciding_terms)"
    return {name for name in names if prefixes and re.fullmatch(ours, name)}
