"""Short texts, with what spoils their topics: handles, companies, stock phrases, repeats and empty praise."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from boxwood import BoxTM, BoxwoodError

SUBJECTS = {
    "parcel was lost": "courier depot tracking doorstep van",
    "wrong exchange rate": "euros dollars conversion abroad currency",
    "forgot my PIN": "keypad digits reset blocked code",
}
VERBS, TIMES = ["saw", "said", "think", "know"], ["again", "now", "already"]


def feedback(n=450, seed=0):
    rng, phrases = np.random.default_rng(seed), list(SUBJECTS)
    subjects = rng.integers(3, size=n)
    others = [", ".join(rng.choice(SUBJECTS[phrases[s]].split(), 4)) for s in subjects]
    return [
        f"So I {rng.choice(VERBS)} the {phrases[s]} {rng.choice(TIMES)}. It is {words}."
        for s, words in zip(subjects, others, strict=True)
    ], subjects


def test_a_name_is_a_whole_phrase_spelt_as_the_texts_have_it():
    tree = BoxTM(3).fit(feedback()[0]).taxonomy_
    assert {topic.name for topic in tree} == set(SUBJECTS)


def test_a_name_is_a_noun_and_rather_a_plural():
    texts = [
        f"{who} {verb} {when}, and {thought} about the {noun}{ending}."
        for noun, verb in (("kitten", "purred"), ("train", "whistled"))
        for ending, who in (("", "It"), ("", "One"), ("s", "They"))
        for when in TIMES
        for thought in [*VERBS, "asked", "wrote"]
    ]
    assert {topic.name for topic in BoxTM(2).fit(texts).taxonomy_} == {"kittens", "trains"}


def test_one_quoted_line_gives_no_name():
    rng = np.random.default_rng(0)
    pets, trains = ["cat", "kitten", "vet", "fur", "paw"], ["train", "rail", "ticket", "station", "delay"]
    texts = [f"Purple monkey dishwasher\n\nThe {' or '.join(rng.choice(pets, 4))}" for _ in range(60)]
    texts += [f"The {' or '.join(rng.choice(trains, 4))}" for _ in range(60)]
    names = " ".join(topic.name for topic in BoxTM(2).fit(texts).taxonomy_).lower()
    assert set(names.split()) <= {*pets, *trains, "&"}


@pytest.mark.parametrize(
    "marks",
    [
        ("@acme @acmehelp @acmecare", "@globex @globexhelp @globexcare"),
        ("Dear Acme Rocket Works,", "Dear Globex Ocean Lines,"),
        ("the best thing about visiting today:", "one improvement worth suggesting here:"),
    ],
)
def test_whom_a_text_addresses_forms_no_topic(marks):
    texts, subjects = feedback()
    texts = [f"{marks[row % 2]} {text}" for row, text in enumerate(texts)]
    model = BoxTM(6).fit(texts)
    paths = model.predict(texts)
    assert abs(adjusted_rand_score(np.arange(len(texts)) % 2, paths)) < 0.05
    assert all(len(set(subjects[paths == path])) == 1 for path in set(paths))
    assert not {"acme", "globex", "visiting"} & {term for topic in model.taxonomy_ for term in topic.terms}


def test_what_follows_a_column_is_ignored():
    (texts, subjects), rng = feedback(), np.random.default_rng(1)
    shops = rng.integers(3, size=len(texts))
    embeddings = np.hstack([2 * np.eye(3)[shops], np.eye(13)[subjects]]) + rng.normal(
        0, 0.05, (len(texts), 16)
    )
    table = pl.DataFrame({"text": [f"{text} {row}" for row, text in enumerate(texts)], "Shop": shops})
    for column, expected in ((None, shops), ("shop", subjects)):
        found = BoxTM(3, ignore_by=column).fit_predict(table, embeddings=embeddings)
        assert adjusted_rand_score(expected, found) > 0.95
    with pytest.raises(BoxwoodError, match="Shop"):
        BoxTM(ignore_by="shops").fit(table)


def test_a_much_repeated_text_has_a_leaf_of_its_own():
    texts, repeated = feedback()[0], "Is the courier abroad"
    model = BoxTM().fit(texts + [repeated] * 1000)
    leaf = model.taxonomy_[model.predict([repeated])[0]]
    assert 1000 <= leaf.size < 1020 and leaf.name == repeated


def test_five_repeated_texts_give_five_topics():
    five = ["parcel arrived late", "invoice total wrong", "reset password", "app crashes", "friendly staff"]
    assert sorted(topic.name for topic in BoxTM().fit(five * 50).taxonomy_.leaves) == sorted(five)


def test_mere_praise_gathers_in_one_leaf():
    praise = [f"{word} {row}" for word in ("excellent", "amazing", "perfect") for row in range(60)]
    model = BoxTM(6).fit(feedback(180)[0] + praise)
    assert len(set(model.predict(praise))) == 1


def test_real_subjects_are_stable_and_noise_is_not():
    assert all(topic.stability > 0.9 for topic in BoxTM(3).fit(feedback()[0]).taxonomy_)
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("bcdfgklmnp"), 6)) for _ in range(200)]
    noise = [" ".join(rng.choice(words, 12)) for _ in range(600)]
    assert all(topic.shaky for topic in BoxTM(6).fit(noise).taxonomy_)
