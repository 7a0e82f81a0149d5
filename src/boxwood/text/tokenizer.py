"""A tokenizer: what was learned from one corpus about turning any text into terms."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from boxwood import parallel
from boxwood.arrays import Ints
from boxwood.text import english, phrases, ragged
from boxwood.text.cleaning import clean, fold
from boxwood.text.documents import Documents
from boxwood.text.settings import TextSettings
from boxwood.text.stems import Stems
from boxwood.text.vocabulary import Vocabulary
from boxwood.text.words import Words, find_words

BLOCK = 2_000_000


def _blocks(texts: pl.Series, tokenized: bool) -> list[list[Any]]:
    values = [text or "" for text in texts.to_list()]
    values = [text if isinstance(text, str) else [w for w in text if w] for text in values]
    if not tokenized:
        values = [text if isinstance(text, str) else " ".join(text) for text in values]
    ends = np.cumsum([len(text) + 1 for text in values]) // BLOCK
    cuts = [0, *np.flatnonzero(np.diff(ends)) + 1, len(values)]
    return [values[a:b] for a, b in zip(cuts, cuts[1:], strict=False)]


def _words(block: list[Any], tokenized: bool) -> Words:
    if tokenized:
        return Words.given([text.split() if isinstance(text, str) else text for text in block])
    return find_words(clean(block))


@dataclass(frozen=True, eq=False)
class Tokenizer:
    settings: TextSettings
    vocabulary: Vocabulary
    stems: Stems
    word_ids: dict[str, int]

    def encode(self, texts: pl.Series) -> Documents:
        def encode_block(block: list[Any]) -> Documents:
            words = _words(block, self.settings.tokenized)
            return self._documents(words, self._ids(words))

        blocks = _blocks(texts, self.settings.tokenized)
        return Documents.joined(parallel.each(lambda at: encode_block(blocks[at.start]), len(blocks), 1))

    def lookup(self, phrase: str) -> list[int]:
        return self.encode(pl.Series([phrase])).terms.tolist()

    def spans(self, text: str) -> list[tuple[int, int, int]]:
        found = re.finditer(r"\w+", text)
        return [(m.start(), m.end(), term) for m in found for term in self.lookup(m.group())]

    def _ids(self, words: Words) -> Ints:
        ids = [self.word_ids.get(stem, -1) for stem in self.stems.of(words.forms)]
        return np.array(ids, np.int32).take(words.codes)

    @cached_property
    def _phrases(self) -> tuple[phrases.Lookup, Ints]:
        ids = [term for term, parts in enumerate(self.vocabulary.parts) if len(parts) > 1]
        keys = [phrases.pack(self.vocabulary.parts[term]) for term in ids]
        return phrases.Lookup(np.array(keys, np.int64)), np.array(ids, np.int32)

    def _documents(self, words: Words, ids: Ints) -> Documents:
        lookup, phrase_ids = self._phrases
        slots = np.full((len(ids), 3), -1, np.int32)
        slots[:, 0] = ids
        for column, runs in enumerate(phrases.runs(ids, words.attached), 1):
            at, which = lookup.find(runs.keys)
            slots[runs.ends[at], column] = phrase_ids[which]
        return Documents(slots.ravel(), words.offsets * 3, len(self.vocabulary)).only(slots.ravel() >= 0)

    def extended(self, texts: pl.Series, keep: Sequence[str] = ()) -> "Tokenizer":
        return self._learn(texts, keep)[0]

    def _learn(self, texts: pl.Series, keep: Sequence[str]) -> tuple["Tokenizer", Documents]:
        tokenized, old = self.settings.tokenized, self.vocabulary
        words = Words.joined(list(parallel.imap(lambda b: _words(b, tokenized), _blocks(texts, tokenized))))
        names = _words(list(keep), tokenized)
        name_forms = [[names.forms[c] for c in names.codes[a:b]] for a, b in zip(names.offsets, names.offsets[1:], strict=False)]
        kept = {w for name in name_forms for w in [w for w in name if w not in english.GRAMMAR] or name}
        stems = replace(self.stems, kept=self.stems.kept | kept)

        numbers = {"": -1}
        groups = np.array([numbers.setdefault(s, len(numbers) - 1) for s in stems.of(words.forms)], np.int32)
        spelled = list(numbers)[1:]
        stream = groups.take(words.codes)
        frequency = Documents(stream, words.offsets, len(spelled)).only(stream >= 0).frequency()
        least = 1 if tokenized or len(words) < 30 else int(np.clip(np.sqrt(frequency.sum()) / 200, 2, 5))
        most = len(words) * (1 if tokenized or len(words) < 100 else 0.8)
        ranked = np.argsort(-frequency, kind="stable")
        ranked = ranked[(frequency[ranked] >= least) & (frequency[ranked] <= most)]
        room = self.settings.max_terms
        chosen = ranked[: room if tokenized else room - room // 5].tolist()
        chosen += [numbers[stem] for stem in stems.of(sorted(kept)) if stem in numbers]
        commonest = np.zeros(len(spelled) + 1, np.int64)
        order = np.argsort(np.bincount(words.codes, minlength=len(groups)), kind="stable")
        commonest[groups[order]] = order
        terms, parts, word_ids = list(old.terms), list(old.parts), dict(self.word_ids)
        for group in chosen:
            if spelled[group] not in word_ids:
                word_ids[spelled[group]] = len(terms)
                parts.append((len(terms),))
                terms.append(words.forms[commonest[group]])
        ids = np.array([*(word_ids.get(stem, -1) for stem in spelled), -1], np.int32)[stream]

        keys = phrases.collocations(ids, words.attached, words.offsets, max(3, 2 * least)).tolist()
        keys = keys[: max(room - len(chosen), 0)]
        for name in name_forms:
            name_ids = [word_ids.get(stem, -1) for stem in stems.of(name)]
            if 2 <= len(name) <= 3 and min(name_ids) >= 0:
                keys.append(phrases.pack(name_ids))
        known = {phrases.pack(p) for p in old.parts}
        keys = [key for key in dict.fromkeys(keys) if key not in known]
        lookup = phrases.Lookup(np.array(keys, np.int64))
        for size, runs in enumerate(phrases.runs(ids, words.attached), 2):
            at, which = lookup.find(runs.keys)
            ends = runs.ends[at]
            spelling = sum(words.codes[ends - back].astype(np.int64) << 21 * back for back in range(size))
            distinct, codes = ragged.factorize(spelling)
            order = distinct[np.argsort(np.bincount(codes), kind="stable")]
            for phrase, end in sorted(dict(zip(which[order].tolist(), ends[order].tolist(), strict=True)).items()):
                terms.append(" ".join(words.forms[c] for c in words.codes[end - size + 1 : end + 1]))
                parts.append(phrases.unpack(keys[phrase]))

        counted = np.pad(old.frequency, (0, len(terms) - len(old)))
        tokenizer = Tokenizer(self.settings, Vocabulary(terms, parts, counted, old.documents + len(words)), stems, word_ids)
        documents = tokenizer._documents(words, ids)
        counted += documents.frequency()
        return tokenizer, documents

    def to_json(self) -> dict[str, Any]:
        v, s = self.vocabulary, self.stems
        return {
            "settings": asdict(self.settings),
            "vocabulary": [v.terms, v.parts, v.frequency.tolist(), v.documents],
            "stems": [s.languages, sorted(s.stop_words), sorted(s.kept)],
            "word_ids": self.word_ids,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Tokenizer":
        settings = TextSettings(**saved["settings"] | {"stop_words": tuple(saved["settings"]["stop_words"])})
        terms, parts, frequency, documents = saved["vocabulary"]
        languages, stop_words, kept = saved["stems"]
        vocabulary = Vocabulary(terms, list(map(tuple, parts)), np.array(frequency, np.int64), documents)
        stems = Stems(tuple(languages), frozenset(stop_words), frozenset(kept))
        return cls(settings, vocabulary, stems, saved["word_ids"])


def learn_tokenizer(
    texts: pl.Series, settings: TextSettings, keep: Sequence[str] = ()
) -> tuple[Tokenizer, Documents]:
    if isinstance(texts.dtype, pl.List):
        settings = replace(settings, tokenized=True)
    if settings.tokenized:
        stems = Stems((), frozenset(settings.stop_words))
    else:
        stems = Stems(("en",), english.GRAMMAR | english.FILLER | set(map(fold, settings.stop_words)))
    return Tokenizer(settings, Vocabulary([], [], np.zeros(0, np.int64), 0), stems, {})._learn(texts, keep)
