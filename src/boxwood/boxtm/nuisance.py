"""What says whose text it is, or whom it addresses, and not what it is about.

Each such thing marks a group of texts. The words that follow a group become stop words, and the direction that sets
its mean vector apart is projected out, after which no linear score differs between the groups on average.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from boxwood.arrays import Bools, Floats, Ints
from boxwood.corpus import Batch
from boxwood.corpus.columns import as_strings
from boxwood.model.features import Inputs, inverse_frequency, tf_idf
from boxwood.progress import log
from boxwood.text import Vocabulary
from boxwood.text.headings import capitalised

EXAMINED, CHARACTERS = 6000, 500
"""How many of the sample's texts are searched, and how much of each."""
SHARE, STOCK, FEWEST = 0.01, 0.04, 15
"""A group holds at least this share of those texts, or the second if a stock phrase marks it, and this many."""
USED, LEAD = 1 / 3, 10
"""A word follows a group if this share of its texts use it, and that is so many times the share elsewhere."""
ORDINARY = 0.85
"""A name or a phrase is no subject if the other words of its texts have this cosine with the other texts'."""
BEYOND_CHANCE = 4
"""A direction goes only if the groups differ along it by so many times the variance of a mean. Those in which they
differ by chance are mostly the subjects' own."""

HANDLE = r"\B@\w+"
OPENING, CLOSING = r"^\W*(?:\w+\W+){3}\w+", r"(?:\w+\W+){3}\w+\W*$"


@dataclass(frozen=True)
class Nuisance:
    groups: Bools
    """Groups × the sample's first texts."""
    words: tuple[str, ...]

    @classmethod
    def find(cls, sample: Batch, counts: csr_array, vocabulary: Vocabulary, column: str | None) -> Nuisance:
        """A group for each handle and value of the column, and for names and stock phrases that are no subject."""
        texts, counts = as_strings(sample.texts.head(EXAMINED)), counts[:EXAMINED]
        heads, tails = texts.str.head(CHARACTERS), texts.str.tail(CHARACTERS // 5).str.to_lowercase()
        folded, holds = heads.str.to_lowercase(), (counts > 0).astype(np.float32)
        handles = _groups(folded.str.extract_all(HANDLE))
        sure = list(handles.values())
        if column is not None:
            values = sample.rows[column].head(EXAMINED).to_list()
            by_value = _groups(pl.Series([[str(value).strip().casefold()] for value in values])).values()
            sure += by_value
            if not any((~group).sum() >= FEWEST for group in by_value):
                log.warning(
                    f"There is nothing to ignore in {column!r}, as no value sets many of the texts apart."
                )
        doubtful: list[Bools] = []
        # In a long text a name or a set phrase counts for little.
        if (texts.str.len_chars() <= CHARACTERS).sum() > len(texts) / 2:
            for phrases in (folded.str.extract_all(OPENING), tails.str.extract_all(CLOSING)):
                doubtful += _groups(phrases, STOCK).values()
            doubtful += list(holds[:, _proper_names(heads, vocabulary)].T.toarray() > 0)

        groups = np.array(sure + doubtful, bool).reshape(-1, len(texts))
        sizes = groups.sum(axis=1, keepdims=True)
        inside = groups @ holds
        outside = (holds.sum(axis=0) - inside + 1) / (len(texts) - sizes + 1)
        follows = inside >= sizes * np.maximum(USED, LEAD * outside)
        idf = inverse_frequency(vocabulary.frequency, vocabulary.documents)
        cosines = _likeness_to_rest(groups, tf_idf(counts, idf * ~follows.any(axis=0)))
        kept = (np.arange(len(groups)) < len(sure)) | (cosines >= ORDINARY)
        kept &= (sizes[:, 0] >= FEWEST) & (sizes[:, 0] <= len(texts) - FEWEST)
        terms = [vocabulary.terms[term] for term in np.flatnonzero(follows[kept].any(axis=0))]
        words = [handle[1:] for handle in handles if "_" not in handle] + [
            term for term in terms if " " not in term
        ]
        return cls(groups[kept], tuple(dict.fromkeys(words)))

    def removed(self, inputs: Inputs, rows: Ints) -> Inputs:
        """The inputs of these rows of the sample, without the directions that set the groups apart.

        Coefficients that are fitted to them have no part along those directions, so other texts need no such step.
        """
        if not len(self.groups):
            return inputs
        vectors, groups = inputs.vectors, self.groups[:, rows[rows < self.groups.shape[1]]]
        first = vectors[: groups.shape[1]]
        offsets = (
            groups
            @ (first - first.mean(axis=0))
            / np.sqrt(groups.sum(axis=1, keepdims=True) + 1, dtype=np.float32)
        )
        _, lengths, axes = np.linalg.svd(offsets, full_matrices=False)
        axes = axes[lengths**2 > BEYOND_CHANCE * first.var(axis=0).sum()][: vectors.shape[1] // 2]
        return Inputs(inputs.terms, vectors - vectors @ axes.T @ axes)


def _likeness_to_rest(groups: Bools, weighted: csr_array) -> Floats:
    """The cosine between each group's sum of unit rows and the others', without each row's product with itself."""
    own = groups @ weighted
    others, lengths = weighted.sum(axis=0) - own, weighted.power(2).sum(axis=1)
    squares = ((own**2).sum(axis=1) - groups @ lengths) * ((others**2).sum(axis=1) - ~groups @ lengths)
    return (own * others).sum(axis=1) / np.sqrt(np.maximum(squares, 1))


def _groups(marks: pl.Series, share: float = SHARE) -> dict[str, Bools]:
    """For each common value in these lists, which of them hold it."""
    counted = marks.list.unique().explode().drop_nulls().rename("mark").value_counts()
    common = counted.filter(pl.col("count") >= max(FEWEST, share * len(marks)))["mark"].sort()
    return {mark: marks.list.contains(mark).to_numpy() for mark in common}


def _proper_names(texts: pl.Series, vocabulary: Vocabulary) -> list[int]:
    """The common terms that are mostly written with a capital."""
    common = np.flatnonzero(vocabulary.frequency >= SHARE * vocabulary.documents).tolist()
    names = capitalised(texts)
    return [term for term in common if vocabulary.terms[term] in names]
