"""Numbers as people write them: 1,234.5 and 1.234,5, $12, (12) and 12%."""

import polars as pl

from boxwood.corpus.notation import Notation

_MARKS = {"point": (r"\.", ","), "comma": (",", r"\.")}
"""For each convention, the decimal mark and the mark between thousands."""
_CURRENCY = r"\p{Sc}|\b(USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR)\b"


def parse_numbers(cells: pl.Series, decimal: str) -> pl.Series:
    if cells.dtype.is_numeric():
        return cells.cast(pl.Float64)
    mark, between = _MARKS[decimal]
    between = rf"[{between} '’]"
    written = (
        pl.lit(cells.cast(pl.String))
        .str.normalize("NFKC")
        .str.replace_all(_CURRENCY, "")
        .str.strip_chars(" '")
        .str.replace(r"^\((.*)\)$|^[−–-](.*)$|^(.*)-$", "-$1$2$3")
        .str.replace(r"^([+-]) +", "$1")
        .str.replace(r"(?i)^(true|yes)$", "1")
        .str.replace(r"(?i)^(false|no)$", "0")
        .str.replace(r" ?%$", "e-2")
    )
    # Groups of two are India's lakhs and crores.
    whole = rf"(\d*|[1-9]\d{{0,2}}({between}\d{{2,3}})*{between}\d{{3}})"
    valid = written.str.contains(rf"^[+-]?{whole}({mark}\d*)?([eE][+-]?\d+)?$")
    number = written.str.replace_all(between, "").str.replace(mark, ".").cast(pl.Float64, strict=False)
    return pl.select(pl.when(valid).then(number)).to_series()


NUMBERS = Notation(parse_numbers, tuple(_MARKS), "a number", "decimal")
