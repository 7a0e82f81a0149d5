"""What holds for any texts."""

import json
import pickle
import re
import unicodedata
from collections import Counter
from unittest.mock import patch

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood import parallel
from boxwood.text import Documents, TextSettings, Tokenizer, learn_tokenizer, ragged, reading
from boxwood.text.words import find_words

PIECES = [
    *["space shuttle", "Drives", "drive", "not", "isn't", "the", "c++", "covid-19", "42", "café", "电池质量"],
    *["das ist nicht der Hund und", "Hunde", "a@b.org", "<p>", "$x$", "\n", ",", ":", "regards", "n/a"],
    "one long line that many of these texts repeat word for word",
]
pieces = st.sampled_from(PIECES) | st.text(max_size=5)
corpora = st.lists(st.none() | st.lists(pieces, max_size=12).map(" ".join), max_size=40)
seeded = settings(derandomize=True, max_examples=40, deadline=None)


def column(texts):
    return pl.Series(texts, dtype=pl.String)


def as_lists(documents):
    return [documents.take([row]).terms.tolist() for row in range(len(documents))]


def documents_of(lists):
    lengths = np.array([len(terms) for terms in lists], int)
    return Documents(
        np.array([term for terms in lists for term in terms], np.int32), ragged.offsets_of(lengths), 20
    )


@seeded
@given(corpora)
def test_a_text_has_the_same_terms_learned_alone_in_a_batch_and_after_saving(texts):
    tokenizer, learned = learn_tokenizer(column(texts), TextSettings())
    loaded = Tokenizer.from_json(json.loads(json.dumps(tokenizer.to_json())))
    assert as_lists(pickle.loads(pickle.dumps(tokenizer)).encode(column(texts))) == as_lists(learned)
    assert [loaded.encode(column([text])).terms.tolist() for text in texts] == as_lists(learned)
    assert tokenizer.vocabulary.frequency.tolist() == (learned.counts() > 0).sum(axis=0).tolist()
    assert tokenizer.vocabulary.frequency.all()


@seeded
@given(corpora)
def test_blocks_threads_and_unicode_form_change_nothing(texts):
    tokenizer, documents = learn_tokenizer(column(texts), TextSettings())
    decomposed = [text and unicodedata.normalize("NFD", text).replace("\n", "\r\n") for text in texts]
    with patch.object(reading, "BLOCK", 150), parallel.threads(3):
        other, other_documents = learn_tokenizer(column(decomposed), TextSettings())
    assert other.vocabulary.terms == tokenizer.vocabulary.terms
    assert as_lists(other_documents) == as_lists(documents)


@seeded
@given(corpora)
def test_spans_lie_in_the_text_and_name_its_terms(texts):
    tokenizer, _ = learn_tokenizer(column(texts), TextSettings())
    for text in filter(None, texts[:5]):
        for start, end, term in tokenizer.spans(text):
            assert 0 <= start < end <= len(text)
            assert term in tokenizer.lookup(text)


@seeded
@given(st.lists(st.text("abé1 .\n\0", max_size=30) | st.text("ab", min_size=7, max_size=40), max_size=20))
def test_words_are_those_that_a_regular_expression_finds(texts):
    words = find_words([text.encode() for text in texts])
    assert [words.forms[code] for code in words.codes] == [
        w for text in texts for w in re.findall(r"\w+", text)
    ]
    assert np.diff(words.offsets).tolist() == [len(re.findall(r"\w+", text)) for text in texts]


@seeded
@given(st.lists(st.integers(0, 300), max_size=200), st.sets(st.integers(0, 300)))
def test_hash_tables_agree_with_lists(keys, known):
    known = list(known)
    assert ragged.first_seen(np.array(keys, np.int64)).tolist() == [keys.index(key) for key in keys]
    at, which = ragged.Lookup(np.array(known, np.int64)).find(np.array(keys, np.int64))
    assert list(zip(at, which, strict=True)) == [
        (i, known.index(key)) for i, key in enumerate(keys) if key in known
    ]


@seeded
@given(st.lists(st.lists(st.integers(0, 19), max_size=30), max_size=10))
def test_counts_count(lists):
    counts = documents_of(lists).counts()
    counts.check_format()
    assert (counts.dtype, counts.indices.dtype) == (np.float32, np.int32)
    assert counts.toarray().tolist() == [[Counter(terms)[term] for term in range(20)] for terms in lists]


def test_a_repeated_passage_stays_in_its_first_documents():
    passage = list(range(9))
    documents = documents_of([[10, *passage], [*passage, 11], passage[:5], passage[5:], [12, *passage, 13]])
    assert as_lists(documents.without_repeats()) == [[10, *passage], [11], passage[:5], passage[5:], [12, 13]]
