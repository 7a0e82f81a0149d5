"""Where the words lie before training: at random, by latent semantic analysis, or as the user's file says."""

import numpy as np
from scipy.sparse import csr_array

from boxwood.arrays import Floats, unit
from boxwood.corpus.decoding import decoded, lines
from boxwood.errors import BoxwoodError
from boxwood.files import reading
from boxwood.josh.settings import BOUNDS, Settings
from boxwood.josh.space import placed
from boxwood.numeric.lsa import lsa
from boxwood.numeric.sparse import transposed_product
from boxwood.progress import log

ANALYSED = 20_000
"""Documents enough to find the main axes."""
JITTER = 0.003
"""It gives a place on the sphere to a word that has none."""


def starting_words(
    weighted: csr_array, terms: list[str], size: int, settings: Settings, rng: np.random.Generator
) -> Floats:
    """A unit vector for each term, of at most `size` dimensions unless they come from a file."""
    if settings.word_vectors:
        words = unit(_read_word2vec(settings.word_vectors, terms))
        missing = ~words.any(axis=1)
        log.info(f"{settings.word_vectors} has {(~missing).sum():,} of the {len(terms):,} terms.")
        words[missing] = unit(transposed_product(weighted, placed(weighted, words))[missing])
    elif settings.as_published:
        words = np.zeros((len(terms), size), np.float32)
    else:
        axes, values = lsa(weighted[:ANALYSED], size, rng, rounds=2)
        words = np.pad(unit(axes * np.sqrt(values)), ((0, 0), (0, max(2 - len(values), 0))))
    return unit(words + np.float32(JITTER) * rng.standard_normal(words.shape, np.float32))


def _read_word2vec(location: str, terms: list[str]) -> Floats:
    """Each term's vector, or zeros. A phrase is written with `_`, and the first of a word's spellings counts."""
    wanted = {term.replace(" ", "_").casefold(): id for id, term in enumerate(terms)}
    found: dict[int, list[float]] = {}
    with reading(location) as file, decoded(file, location) as text:
        for number, line in enumerate(lines(text, location), 1):
            word, *numbers = line.split(None, 1) or [""]
            is_header = number == 1 and len(line.split()) == 2
            if not is_header and (id := wanted.pop(word.casefold(), None)) is not None:
                size = len(next(iter(found.values()), ()))
                found[id] = _vector("".join(numbers), size, f"{location}, line {number}")
    if not found:
        raise BoxwoodError(
            f"{location} has none of the corpus's terms. Give vectors for its language, in word2vec's text format."
        )
    words = np.zeros((len(terms), len(next(iter(found.values())))), np.float32)
    words[list(found)] = list(found.values())
    return words


def _vector(numbers: str, size: int, place: str) -> list[float]:
    least, most = (size, size) if size else BOUNDS["dimensions"]
    try:
        vector = [float(number) for number in numbers.split()]
    except ValueError:
        vector = []
    if not least <= len(vector) <= most or not all(abs(number) < 1e15 for number in vector):
        raise BoxwoodError(
            f"{place}: a word must be followed by {size or f'{least} to {most:,}'} numbers. "
            "Give a file in word2vec's text format, not its binary one."
        )
    return vector
