"""Runs of two or three words that act as one term."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from boxwood import parallel
from boxwood.arrays import Ints
from boxwood.text import ragged
from boxwood.text.words import ATTACHED, Words

BITS = 21
"""Three word ids fit in one integer, which is a run's key."""
LEAST_NPMI = 0.4


def pack(words: Sequence[int]) -> int:
    key = 0
    for word in words:
        key = key << BITS | word + 1
    return key


def unpack(key: int) -> tuple[int, ...]:
    return (*unpack(key >> BITS), (key & (1 << BITS) - 1) - 1) if key else ()


@dataclass(frozen=True, eq=False)
class Runs:
    """The words of some texts that are terms, with every pair of attached ones, then every triple."""

    words: Words
    ids: Ints
    ends: Ints
    keys: Ints

    @classmethod
    def of(cls, form_ids: Ints, words: Words) -> Runs:
        words = words.only(form_ids.take(words.codes) >= 0)
        ids, ends = form_ids.take(words.codes), words.have(ATTACHED).nonzero()[0]
        last = ids.take(ends) + np.int64(1)
        pairs = ids.take(ends - 1) + np.int64(1) << BITS | last
        chained = (ends[1:] - ends[:-1] == 1).nonzero()[0]
        triples = pairs.take(chained) << BITS | last.take(chained + 1)
        ends = np.concatenate([ends, ends.take(chained + 1)], dtype=np.int32)
        return cls(words, ids, ends, np.concatenate([pairs, triples]))

    def rows(self) -> Ints:
        return ragged.owners(self.words.offsets).take(self.ends)


def collocations(blocks: Sequence[Runs], least: int, total: int) -> Ints:
    """The keys of the runs that are far commoner than chance among `total` words, commonest first."""
    keys, counts, holders = ragged.frequent([(runs.keys, runs.rows()) for runs in blocks], least)
    n_pairs = keys.searchsorted(1 << 2 * BITS)
    pairs, triples = keys[:n_pairs], keys[n_pairs:]
    pair_counts, last_id = counts[:n_pairs], max(runs.ids.max(initial=0) for runs in blocks)
    word_counts = ragged.bincount((runs.ids + 1 for runs in blocks), last_id + 2)
    chance = word_counts[pairs >> BITS] / total * word_counts[pairs & (1 << BITS) - 1]
    bound = np.log(pair_counts / chance) >= LEAST_NPMI * np.log(total / pair_counts)

    # A triple is a phrase where it is the usual setting of one of its pairs. A pair that is seldom seen
    # without it, such as "partial differential", is a fragment.
    halves = pairs.searchsorted([triples >> BITS, triples & (1 << 2 * BITS) - 1])
    share = counts[n_pairs:] / pair_counts[halves]
    whole = bound[halves].all(axis=0) & (share.max(axis=0) >= 0.5)
    bound[halves[whole & (share >= 0.7)]] = False

    chosen = np.concatenate([bound, whole])
    return keys[chosen][np.argsort(-holders[chosen], kind="stable")]


def spellings(keys: Ints, blocks: Sequence[Runs], forms: Sequence[str]) -> dict[int, str]:
    """The commonest wording of each of these runs that the texts have."""
    lookup = ragged.Lookup(keys)

    def uses(runs: Runs) -> Ints:
        """A row for each use: which run it is, and its three forms. A pair's first is -1."""
        at, which = lookup.find(runs.keys)
        codes = runs.words.codes[runs.ends[at, None] + np.arange(-2, 1)]
        codes[runs.keys[at] >> 2 * BITS == 0, 0] = -1
        return np.column_stack([which, codes])

    found = np.concatenate(list(parallel.imap(uses, blocks)))
    wordings = reduce(lambda left, right: ragged.mixed(left) + right, found[:, 1:].T.astype(np.uint64))
    return {
        int(keys[phrase]): " ".join(forms[code] for code in found[use, 1:].tolist() if code >= 0)
        for phrase, use in sorted(ragged.commonest(found[:, 0], wordings).items())
    }
