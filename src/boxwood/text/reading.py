"""From a column of texts to blocks of words."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from boxwood import parallel
from boxwood.arrays import Ints
from boxwood.text.cleaning import clean, is_answer, repaired
from boxwood.text.words import Words, find_words, share_forms

BLOCK = 2_000_000
"""Characters to a block, so that its arrays stay in the processor's cache."""
STRETCHES = 20


def as_words(texts: Sequence[Any], tokenized: bool) -> Words:
    """The words of some strings, or of lists of tokens."""
    if tokenized:
        return Words.given(
            [text.split() if isinstance(text, str) else list(filter(None, text)) for text in texts]
        )
    return find_words(clean(texts))


def read(texts: pl.Series, tokenized: bool, longest: int | None = None) -> list[Words]:
    """The texts' words, in blocks that share their forms. `longest` is that of a version 1 `Tokenizer`."""
    if texts.dtype == pl.List and not tokenized:
        texts = texts.list.join(" ")
    elif texts.dtype not in (pl.List, pl.String):
        texts = texts.cast(pl.String)

    def read_block(rows: pl.Series) -> Words:
        block = [text or "" for text in rows.to_list()]
        if longest and not tokenized:
            block = [_abridged(text, longest) if is_answer(text, listed_only=True) else "" for text in block]
        elif not tokenized:
            block = [text if is_answer(text) else "" for text in map(repaired, block)]
        return as_words(block, tokenized)

    if len(texts) <= 1:
        return [read_block(texts)]
    # Once it has freed this much in one piece, glibc stops handing each block's arrays back to the system,
    # and faulting their pages in again took a sixth of the time.
    np.empty(32_000_000, np.uint8)
    cuts = np.flatnonzero(np.diff(lengths(texts).cumsum() // BLOCK)) + 1
    blocks = [texts[start:stop] for start, stop in pairwise([0, *cuts.tolist(), len(texts)])]
    return share_forms(list(parallel.imap(read_block, blocks)))


def lengths(texts: pl.Series) -> Ints:
    """Each text's length in characters, or in tokens if it is a list."""
    sizes = texts.list.len() if texts.dtype == pl.List else texts.cast(pl.String).str.len_chars()
    return sizes.fill_null(0).to_numpy().astype(np.int64)


def _abridged(text: str, longest: int) -> str:
    """Stretches from all through a text that is far longer than the others, which it would outweigh."""
    if len(text) <= longest:
        return text
    starts = np.linspace(0, len(text) - longest // STRETCHES, STRETCHES).astype(int).tolist()
    stretches = (text[start : start + longest // STRETCHES] for start in starts)
    # Cut at spaces, so that no half of a word or of an address is left.
    return " . ".join(part.partition(" ")[2].rpartition(" ")[0] or part for part in stretches)


def sample(blocks: Sequence[Words], size: int, longest: int = BLOCK) -> Words:
    """At most about `size` texts, evenly spaced."""
    step = -(-sum(map(len, blocks)) // size) or 1
    return Words.joined([block.take(np.arange(0, len(block), step), longest) for block in blocks])
