"""Which column holds the texts."""

import re

import polars as pl

from boxwood.errors import BoxwoodError

_TEXT_NAME = re.compile(
    r"(text|body|content|comment|review|message|description|abstract|answer|response|feedback|verbatim|tweet"
    r"|sentence|query|utterance|document|texte|texto|testo|tekst|antwort|kommentar|commentaire|réponse"
    r"|comentario|respuesta|текст|文本|内容)s?"
)
_LABEL_NAME = re.compile(r"(.*)topic_id")
_CLEAR_LEAD = 2
"""How many times as many words a column needs as the next, to be the text without a doubt."""


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(name.strip().casefold()))


def as_strings(column: pl.Series) -> pl.Series:
    """Strings as they are, and lists of tokens joined with spaces."""
    return column.list.join(" ") if column.dtype == pl.List else column


def as_texts(column: pl.Series) -> pl.Series:
    try:
        return column.cast(pl.List(pl.String) if column.dtype == pl.List else pl.String)
    except pl.exceptions.PolarsError as error:
        raise BoxwoodError(f"The column {column.name!r} does not hold texts. Choose another.") from error


def with_fields(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows, with a column such as "fields.body" for each field of a nested object."""
    for name, kind in rows.schema.items():
        if kind == pl.Struct:
            fields = with_fields(rows[name].struct.unnest())
            named = [field.alias(f"{name}.{field.name}") for field in fields]
            rows = rows.hstack([field for field in named if field.name not in rows])
    return rows


def text_column(rows: pl.DataFrame) -> str | None:
    """The column called "text", or else the one with clearly the most words. None if none has a word."""
    kinds = (pl.String, pl.Categorical, pl.Enum, pl.List(pl.String))
    ours = _label_columns(rows.columns)
    some = rows.gather_every(1 + rows.height // 2_000)
    words = _words([column for column in some if column.dtype in kinds and column.name not in ours])
    most = max(words.values(), default=0)
    if not most:
        return None
    called_text = [name for name in words if name.strip().casefold() == "text" and words[name]]
    leading = called_text or [name for name in words if words[name] * _CLEAR_LEAD > most]
    named = [name for name in leading if any(map(is_text_name, re.split(r"[\W_]+", name)))]
    if len(leading) > 1 and len(named) != 1:
        raise BoxwoodError(
            f"The texts could be in {' or '.join(map(repr, leading))}. "
            "Choose with --text-column, which can be repeated to join columns."
        )
    return (named or leading)[0]


def _words(columns: list[pl.Series]) -> dict[str, int]:
    """The words in each one's distinct values. Addresses, codes and dates have none, and categories few."""
    prose = pl.all().unique().str.head(1_000).str.replace_all(r"[!-~]*[/\\@_0-9][!-~]*", " ")
    words = prose.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Thai}{1,5}|\w+").sum()
    strings = pl.DataFrame([as_strings(as_texts(column)) for column in columns])
    return strings.select(words).row(0, named=True) if columns else {}


def _label_columns(names: list[str]) -> set[str]:
    """The columns that an earlier run of `classify` added."""
    prefixes = [re.escape(found[1]) for name in names if (found := _LABEL_NAME.fullmatch(name))]
    ours = rf"({'|'.join(prefixes)})(\w*paths?|level_\d+|code|text_key)"
    return {name for name in names if prefixes and re.fullmatch(ours, name)}
