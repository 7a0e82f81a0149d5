"""Learning a tokenizer from a corpus."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from boxwood.progress import log
from boxwood.text import languages
from boxwood.text.boilerplate import Boilerplate
from boxwood.text.cleaning import as_written
from boxwood.text.content import NOT, content_of, roles_of
from boxwood.text.detection import detect
from boxwood.text.documents import Documents
from boxwood.text.english import FILLER
from boxwood.text.phrases import pack, unpack
from boxwood.text.reading import as_words, read
from boxwood.text.selection import Bounds, choose_phrases, choose_words
from boxwood.text.settings import TextSettings
from boxwood.text.signatures import Signatures, bylines
from boxwood.text.stems import Stems
from boxwood.text.tokenizer import Tokenizer, token_spellings
from boxwood.text.vocabulary import Vocabulary
from boxwood.text.words import Words


def learn_tokenizer(
    texts: pl.Series, settings: TextSettings, keep: Sequence[str] = (), language: str | None = None
) -> tuple[Tokenizer, Documents]:
    """A tokenizer for these texts, and the texts as it encodes them.

    The words and phrases in `keep` become terms if the texts have them, however rare or stop-listed.
    `language` is their main one, if that has been found already.
    """
    if texts.dtype == pl.List:
        settings = replace(settings, tokenized=True)
    nothing = Vocabulary([], [], np.zeros(0, np.int64), 0)
    blank = Tokenizer(settings, nothing, Stems(language, {}), {}, Boilerplate(np.zeros(0, np.uint64)))
    return extend(blank, texts, keep)


def extend(old: Tokenizer, texts: pl.Series, keep: Sequence[str]) -> tuple[Tokenizer, Documents]:
    """The tokenizer with the new terms of these texts, and the texts as it encodes them. Old ids stay."""
    settings, tokenized = old.settings, old.settings.tokenized
    blocks = read(texts, tokenized, old.longest)
    bounds = Bounds.of(np.concatenate([np.diff(block.offsets) for block in blocks]), settings)
    names = as_words(
        [token_spellings(name) + name.split() for name in keep] if tokenized else keep, tokenized
    )

    stems = old.stems if tokenized else _stems(old, blocks, names, bounds.short)
    stemmed = stems.of(blocks[0].forms)
    roles = roles_of(blocks[0], stemmed)
    boilerplate, signing = old.boilerplate, set()
    if not tokenized:
        signatures = Signatures.find(blocks, roles)
        boilerplate = boilerplate.extended(blocks, roles, signatures.heavy)
        signing = bylines(blocks, roles, signatures, boilerplate) - {*names.forms}
    content = content_of(blocks, stemmed, roles, boilerplate, stems.negators)
    del blocks  # the largest arrays, with every stop word

    kept = replace(old, stems=stems).content([names])
    banned = stems.of(as_words(settings.stop_words, tokenized).forms)
    words = choose_words(content, bounds, kept.stems, set(banned))
    terms, parts, word_ids = list(old.vocabulary.terms), list(old.vocabulary.parts), dict(old.word_ids)
    for stem, form in words.items():
        if word_ids.setdefault(stem, len(terms)) == len(terms):
            parts.append((len(terms),))
            terms.append(form if tokenized else as_written(form))

    runs = list(content.runs(word_ids))
    named = next(kept.runs(word_ids)).keys
    known = {pack(phrase) for phrase in old.vocabulary.parts}
    for key, wording in choose_phrases(runs, content.forms, bounds, len(words), named).items():
        if key not in known:
            parts.append(unpack(key))
            terms.append(as_written(wording))

    frequency = np.pad(old.vocabulary.frequency, (0, len(terms) - len(old.vocabulary)))
    writers = {word_ids[stem] for stem, form in words.items() if form in signing}
    vocabulary = Vocabulary(
        terms, parts, frequency, old.vocabulary.documents + len(texts), old.vocabulary.bylines | writers
    )
    stems = stems.reduced_to({stem.removeprefix(NOT) for stem in word_ids})
    tokenizer = Tokenizer(settings, vocabulary, stems, word_ids, boilerplate, old.longest)
    documents = tokenizer.documents(runs)
    frequency += documents.frequency()
    return tokenizer, documents


def _stems(old: Tokenizer, blocks: Sequence[Words], names: Words, short: bool) -> Stems:
    if old.settings.language:
        spoken = languages.codes(old.settings.language)
    else:
        shares = detect(blocks)
        spoken = list(dict.fromkeys([old.stems.language or next(iter(shares)), *shares]))
        if not old.stems.language:
            main = [languages.NAMES[language] for language in spoken if shares[language] >= 0.02]
            log.info("Language: %s.", ", ".join(main))
    stems = Stems.for_corpus(blocks, spoken, short).under(old.stems, old.word_ids)

    # In "history of art" the user means history and art, but in "IT" they mean the word.
    meant = set()
    for start, stop in pairwise(names.offsets):
        name = {names.forms[code] for code in names.codes[start:stop]}
        meant |= {form for form in name if form in FILLER or stems.exceptions.get(form) != ""} or name
    return stems.counting(meant)
