"""What becomes a term of English texts."""

import random

import polars as pl
import pytest

from boxwood.errors import BoxwoodError
from boxwood.text import TextSettings, learn_tokenizer
from boxwood.text.learning import extend

NOUNS = [a + b + c for a in ("ba", "ko", "mi", "tu") for b in ("lar", "nor", "vat", "zim") for c in "kmptx"]


def amid_others(*sentences, times=6):
    """Each sentence in several texts, among words that never form a phrase."""
    draw = random.Random(0)
    return [f"{', '.join(draw.sample(NOUNS, 5))}. {sentence}" for sentence in sentences * times]


def test_stop_words_and_numbers_go_and_content_words_stay(learn):
    tokenizer = learn(["I think the computer system doesn't need 42 or 3.14, but research does"])
    assert set(tokenizer.vocabulary.terms) == {"computer", "system", "research"}


def test_inflections_merge_under_their_commonest_form(learn, terms):
    tokenizer = learn(["batteries, batteries", "battery", "children and a child, children"])
    assert sorted(tokenizer.vocabulary.terms) == ["batteries", "children"]
    assert terms(learn(["launch"]), "Launching") == ["launch"]


@pytest.mark.parametrize(
    "pair",
    ["university, universe", "organ, organic", "general, generate", "customers, custom", "animal, animation"],
)
def test_unrelated_words_stay_apart(learn, pair):
    assert len(learn([pair]).vocabulary) == 2


def test_words_with_signs_survive(learn, terms):
    text = "C++, C#, COVID-19, 5G, x-ray, the firm's-own"
    assert terms(learn([text]), text) == ["c++", "c#", "covid-19", "5g", "x-ray", "firm"]


def test_phrases_follow_their_words_and_never_cross_punctuation(learn, terms):
    tokenizer = learn(amid_others("The space shuttle.", "A partial differential equation.", "Red; wine."))
    assert terms(tokenizer, "space  shuttles") == ["space", "shuttle", "space shuttle"]
    assert (
        terms(tokenizer, "space\r\nshuttle")[-1] == terms(tokenizer, "space-shuttle")[-1] == "space shuttle"
    )
    assert (
        terms(tokenizer, "space, shuttle") == terms(tokenizer, "space of a shuttle") == ["space", "shuttle"]
    )
    assert terms(tokenizer, "partial differential equations")[-1] == "partial differential equation"
    assert {"red wine", "partial differential"}.isdisjoint(tokenizer.vocabulary.terms)
    *words, phrase = tokenizer.lookup("space shuttle")
    assert tokenizer.vocabulary.parts[phrase] == tuple(words)


def test_a_negated_word_is_another_term(learn, terms):
    tokenizer = learn(
        ["not working", "It is not working", "working", "staff were not at all helpful", "fast"]
    )
    assert terms(tokenizer, "it doesn’t work") == terms(tokenizer, "no longer works") == ["not working"]
    assert terms(tokenizer, "No, it works") == ["working"]
    assert terms(tokenizer, "wasn't very helpful") == ["not helpful"]
    assert terms(tokenizer, "not only working") == terms(tokenizer, "I do not know what works") == ["working"]
    assert terms(tokenizer, "not fast") == ["fast"]


@pytest.mark.parametrize(
    "text", [None, "", " ", "-", "N/A", "na.", "No comment!", "none", "keine Angabe", "the"]
)
def test_a_non_answer_has_no_terms(learn, terms, text):
    assert terms(learn(["a comment on na ions", "eine Angabe"]), text) == []


def test_bounds_grow_with_the_corpus(learn):
    assert "zebra" in learn(["zebra", "lion", "tiger", "puma"]).vocabulary.terms
    large = learn([*amid_others("everywhere, ubiquitous", times=200), "zebra"])
    assert {"zebra", "ubiquitous"}.isdisjoint(large.vocabulary.terms)
    assert len(learn(amid_others("space shuttle", times=50), max_terms=20).vocabulary) <= 20


def test_kept_words_are_terms_however_rare_or_stop_listed(learn, terms):
    texts = [*amid_others("The history of it.", times=40), "A zebra crossing, form 1099, R, the Who"]
    keep = ["Zebra crossing", "1099", "R", "IT", "history of art", "unicorn"]
    tokenizer = learn(texts, keep, stop_words=("zebra",))
    assert terms(tokenizer, "zebra crossing, 1099, r, it, of") == [
        "zebra",
        "crossing",
        "zebra crossing",
        "1099",
        "r",
        "it",
    ]
    assert tokenizer.lookup("unicorn") == []


def test_the_users_stop_words_go_in_every_form(learn):
    assert learn(
        ["Acme tickets", "a ticket, not ticketed, printer"], stop_words=("ACME", "ticket")
    ).vocabulary.terms == ["printer"]


def test_tokens_are_taken_as_they_are(learn, terms):
    lists = [["The", "Drives", "new york", "42"], ["drive", "machine_learning", None], None]
    tokenizer = learn(lists)
    assert tokenizer.settings.tokenized
    assert terms(tokenizer, lists[0]) == lists[0]
    assert [len(tokenizer.lookup(name)) for name in ("new york", "Machine Learning", "drives")] == [1, 1, 0]
    assert terms(learn(["The C.I.A. the"], tokenized=True, stop_words=("the",)), "the C.I.A. The") == [
        "C.I.A.",
        "The",
    ]


def test_extending_keeps_old_ids(learn, terms):
    old = learn(amid_others("The space shuttle. It."), keep=["it"])
    new, _ = extend(
        old,
        pl.Series(
            amid_others("The space shuttle.", "A quantum computer.", "Das ist nicht der Hund und die Katze.")
        ),
        (),
    )
    assert new.vocabulary.terms[: len(old.vocabulary)] == old.vocabulary.terms
    assert len(set(new.vocabulary.terms)) == len(new.vocabulary)
    assert new.lookup("it, space shuttle") == old.lookup("it, space shuttle")
    assert terms(new, "quantum computers")[-1] == "quantum computer"
    assert "und" not in new.vocabulary.terms
    assert new.vocabulary.frequency[new.lookup("shuttle")[0]] == 12


def test_spans_point_at_the_text_as_it_came(learn):
    tokenizer = learn(amid_others("The space shuttle.", "A café, not working, final."))
    text = "ﬁnal http://x.org/space <b>Aerospace SPACE shuttles</b> isn't working, Cafe\u0301"
    shown = [text[start:end] for start, end, _ in tokenizer.spans(text)]
    assert shown == ["ﬁnal", "SPACE", "shuttles", "SPACE shuttles", "working", "Cafe\u0301"]


def test_a_corpus_without_words_has_no_terms():
    for texts in ([], [None], ["", "?!"]):
        tokenizer, documents = learn_tokenizer(pl.Series(texts, dtype=pl.String), TextSettings())
        assert documents.counts().shape == (len(texts), 0)
        assert tokenizer.lookup("anything") == []


def test_no_room_for_terms_is_refused():
    with pytest.raises(BoxwoodError, match="1 or more"):
        TextSettings(max_terms=0)


def test_short_texts_keep_the_filler_that_tells_them_apart(learn):
    short = learn(["how much oil", "when is the oil due"]).vocabulary
    assert {term for term, vague in zip(short.terms, short.vague, strict=True) if vague} == {
        "how",
        "much",
        "when",
    }
    assert not learn([f"how much oil, {' '.join(NOUNS)}"]).vocabulary.vague.any()
