"""Which of a corpus's words and phrases become terms."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from boxwood.arrays import Ints
from boxwood.parallel import imap
from boxwood.text import ragged
from boxwood.text.content import NOT, Content
from boxwood.text.documents import Documents
from boxwood.text.phrases import Runs, collocations, spellings
from boxwood.text.settings import TextSettings
from boxwood.text.words import SHORT, Words

NO_WORD = re.compile(
    r"""[\d-]+$                                             # a number
    | [^\u3400-\u9fff\uac00-\ud7af]$                        # a letter that is no word by itself
    | [\u3040-\u309f]{2}$                                   # a Japanese ending
    | .*(?: \d{5} | \d\D+\d+\D+\d | (\D)\1\1\1 ) | .{41}    # a phone number, a code, a held-down key
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Bounds:
    """What it takes to be a term of one corpus."""

    words: int
    short: bool
    least: int
    most: float
    """`least` and `most` count the documents that hold a word."""
    settings: TextSettings

    @classmethod
    def of(cls, lengths: Ints, settings: TextSettings) -> Bounds:
        documents, words = np.count_nonzero(lengths), int(lengths.sum())
        short = np.count_nonzero(lengths > SHORT) <= documents / 2
        least = 1 if settings.tokenized or documents < 30 else int(np.clip(np.sqrt(words) / 250, 2, 5))
        most = documents * (1 if settings.tokenized or documents < 100 else 0.8)
        return cls(words, bool(short), least, float(most), settings)


def choose_words(
    content: Content, bounds: Bounds, kept: Collection[str], banned: Collection[str]
) -> dict[str, str]:
    """The commonest form of each stem that is to be a term, the most widespread first."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    groups = np.fromiter(map(numbers.__getitem__, content.stems), np.int32, len(content.stems))
    stems = list(numbers)

    def held(words: Words) -> Ints:
        return Documents(groups.take(words.codes), words.offsets, len(stems)).tally()[0]

    frequency = ragged.bincount(imap(held, content.blocks), len(stems))
    uses = ragged.bincount((words.codes for words in content.blocks), len(groups))
    used = np.flatnonzero(uses)
    rarest_first = used[np.argsort(-uses[used], kind="stable")[::-1]]
    commonest = np.zeros(len(stems), np.int64)
    commonest[groups[rarest_first]] = rarest_first

    def is_term(group: int) -> bool:
        if bounds.settings.tokenized:
            return stems[group] not in banned
        stem = stems[group].removeprefix(NOT)
        plain = numbers[stem]
        # In a long text a negation is seldom the point, unless the word usually comes with one.
        if plain != group and not bounds.short and 4 * frequency[group] < frequency[plain]:
            return False
        return stem not in banned and not any(map(NO_WORD.match, content.forms[commonest[group]].split(" ")))

    ranked = np.flatnonzero((frequency >= bounds.least) & (frequency <= bounds.most))
    ranked = ranked[np.argsort(-frequency[ranked], kind="stable")]
    for_phrases = 0 if bounds.settings.tokenized else bounds.settings.max_terms // 5
    chosen = list(islice(filter(is_term, ranked.tolist()), bounds.settings.max_terms - for_phrases))
    chosen += [numbers[stem] for stem in kept if stem in numbers and frequency[numbers[stem]]]
    return {stems[group]: content.forms[commonest[group]] for group in chosen}


def choose_phrases(
    blocks: Sequence[Runs], forms: Sequence[str], bounds: Bounds, n_words: int, kept: Ints
) -> dict[int, str]:
    """The commonest wording of each phrase that is to be a term, by its key."""
    keys = collocations(blocks, max(3, 2 * bounds.least), bounds.words + 1)
    keys = keys[: max(bounds.settings.max_terms - n_words, 0)]
    return spellings(np.concatenate([keys, np.setdiff1d(kept, keys)]), blocks, forms)
