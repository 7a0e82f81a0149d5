"""What labels do, beyond raising the accuracy."""

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

import boxwood
from boxwood.corpus import open_corpus
from boxwood.learning import Trainer, distillation
from boxwood.learning.lbfgs import minimise
from boxwood.learning.logistic import Targets
from boxwood.learning.propagation import Propagation
from boxwood.model import Inputs, Labels
from boxwood.model.labels import text_keys

TREE = {
    "pets": "cat",
    "farm": "cow",
    "football": "goal",
    "tennis": "racket",
    "baking": "flour",
    "fruit": "apple",
}
CHATTER = [
    f"{a} {b} {c}"
    for a in ("monday", "friday", "june")
    for b in ("rain", "snow", "fog")
    for c in ("again", "outside", "forecast", "cloud")
]


@pytest.fixture(scope="module")
def texts(planted):
    return planted[0]


@pytest.fixture(scope="module")
def mined(texts):
    return boxwood.JoSH(TREE).fit(texts)


def taught(texts, labels, tree=TREE):
    return boxwood.JoSH(tree, examples=[labels.get(text) for text in texts]).fit(texts)


@pytest.mark.parametrize("label", ["(none)", "fruit"])
def test_one_wrong_label_holds_for_its_text_and_moves_few_others(texts, label):
    model = taught(texts, {texts[3]: label})
    assert model.predict(texts[3:4])[0] == label.replace("(none)", "")
    assert min(topic.size for topic in model.taxonomy_) >= 75


def test_none_teaches_what_fits_no_topic(texts):
    model = taught([*texts, *CHATTER], dict.fromkeys(CHATTER[::2], "(none)"))
    assert set(model.predict(CHATTER[1::2])) == {""}
    assert all(model.predict(texts))


def test_identical_texts_take_the_label_of_the_majority(texts):
    rows = pl.DataFrame(
        {"text": [*texts, *["cat racket"] * 3], "mine": [*[None] * len(texts), "farm", "fruit", "fruit"]}
    )
    assert (
        boxwood.JoSH(TREE, examples="mine").fit(rows, text_column="text").predict(["cat racket"])[0]
        == "fruit"
    )


def test_labels_are_kept_by_hash_through_a_file_an_edit_and_mining_again(texts, tmp_path):
    taught(texts, {texts[0]: "fruit"}).save(tmp_path / "model")
    assert texts[0].encode() not in (tmp_path / "model").read_bytes()
    merged = boxwood.load(tmp_path / "model").merge("baking", "fruit")
    for model in (merged, merged.update(texts[:50]), boxwood.JoSH(start=merged).fit(texts)):
        assert model.predict(texts[:1])[0] == "baking"


def test_ignored_texts_stay_ignored_when_the_model_is_mined_again(texts, mined):
    ignoring = mined.ignore("tennis")
    before, after = ignoring.predict(texts), boxwood.JoSH(start=ignoring).fit(texts).predict(texts)
    assert (before == "").sum() > 70
    assert (before == after).mean() > 0.98


def test_a_discovered_parent_holds_the_texts_that_were_labelled_with_it(texts):
    found = boxwood.BoxTM(leaves=6, depth=2).fit(texts)
    leaf = next(leaf for leaf in found.taxonomy_.leaves if leaf.parent)
    keys = text_keys(pl.Series(texts[:2]))
    labels = Labels({keys[0]: (leaf.id,), keys[1]: (leaf.parent,)})
    model = Trainer.of(found.model_, open_corpus(texts)).fit(labels)
    assert leaf.parent in model.scorer.targets


def test_a_non_answer_has_no_topic_unless_a_label_or_a_name_gives_it_one(texts, mined):
    blanks = ["None", "nothing at all.", "Did not answer", "Don't know"]
    assert list(mined.predict(blanks)) == [""] * 4
    model = taught([*texts, "Nothing"], {"Nothing": "pets"}, TREE | {"don't know": []})
    assert list(model.predict(blanks)) == ["pets", "pets", "", "don't know"]
    assert model.classify(blanks, multi=True)["paths"].to_list() == ["pets", "pets", None, "don't know"]


def test_each_clause_gets_its_topic_and_a_long_text_is_read_to_its_end(texts, mined):
    clauses = "The cat chased a puppy, the racket missed the volley and we need more flour"
    long = ". ".join([*texts[0::6] * 16, *texts[3::6]])
    found = mined.classify([clauses, long], multi=True)["paths"].str.split("; ").list.sort()
    assert len(long) > 100_000
    assert found.to_list() == [["baking", "pets", "tennis"], ["pets", "tennis"]]


def test_a_seed_counts_however_long_the_text(texts):
    model = boxwood.JoSH(TREE).fit(texts)
    long = ". ".join([*texts[0::6], "we need more flour", *texts[0::6]])
    assert model.classify([long], multi=True)["paths"].to_list() == ["pets; baking"]


def test_the_queue_favours_topics_with_few_labels(texts, mined):
    trainer = Trainer.of(mined.model_, open_corpus(texts))
    animals = {
        key: (mined.taxonomy_[name].id,)
        for name, own in [("pets", texts[0:180:6]), ("farm", texts[1:180:6])]
        for key in text_keys(pl.Series(own))
    }
    trainer = trainer.with_model(trainer.fit(Labels(animals)))
    assert {"pets", "farm"}.isdisjoint(mined.predict(trainer.queue(10).texts))


def test_propagation_gives_a_misfiled_text_its_neighbours_topic():
    rng, truth = np.random.default_rng(0), np.arange(600) % 2
    vectors = rng.normal(0, 0.1, (600, 8)).astype(np.float32)
    vectors[:, 0] += truth - 0.5
    inputs = Inputs(csr_array((600, 0), dtype=np.float32), vectors)
    tilted = np.zeros((9, 2), np.float32)
    tilted[:2, 1] = 4, 16
    before, after = (
        np.mean((inputs @ coefficients).argmax(axis=1) == truth)
        for coefficients in (tilted, Propagation(inputs).corrected(tilted, 0))
    )
    assert before < 0.9 < 0.93 < after


def test_labels_teach_several_topics_whose_names_say_nothing(planted):
    rng, (texts, paths) = np.random.default_rng(0), planted
    codes = {path: f"Q{n}" for n, path in enumerate(dict.fromkeys(paths))}
    picks = [rng.choice(len(texts), rng.integers(1, 3)) for _ in range(500)]
    mixed = [". ".join(texts[at] for at in pick) for pick in picks]
    sets = ["; ".join(sorted({codes[paths[at]] for at in pick})) for pick in picks]
    model = boxwood.JoSH(examples="codes").fit(
        pl.DataFrame({"text": mixed, "codes": sets[:250] + [None] * 250})
    )
    found = model.classify(mixed[250:], multi=True)["paths"].str.split("; ").list.sort().list.join("; ")
    assert (found == pl.Series(sets[250:])).sum() > 225


def test_an_excluded_word_rules_its_topic_out(texts, tmp_path):
    (tree := tmp_path / "tree.txt").write_text("pets: cat, -hamster\nfarm: cow\ntennis\n")
    model = boxwood.JoSH(tree).fit(texts)
    for multi in (False, True):
        assert model.classify(["cat dog", "cat dog hamster"], multi=multi)["path"].eq_missing(
            "pets"
        ).to_list() == [True, False]


def test_a_trainer_forgets_a_withdrawn_label_and_asks_for_no_labelled_text(texts, mined):
    trainer = Trainer.of(mined.model_, open_corpus(texts))
    labels = Labels(dict.fromkeys(text_keys(trainer.queue(20).texts), (1,)))
    trainer = trainer.with_model(trainer.fit(labels))
    assert trainer.model.taxonomy[1].size > mined.taxonomy_[1].size
    assert labels.topics.keys().isdisjoint(text_keys(trainer.queue(400).texts))
    assert np.array_equal(trainer.fit(Labels()).scorer.coefficients, mined.model_.scorer.coefficients)


def test_what_other_texts_taught_survives_a_new_label(texts):
    model = taught([*texts, *CHATTER], dict.fromkeys(CHATTER[::2], "farm")).model_
    trainer = Trainer.of(model, open_corpus(texts))
    again = boxwood.TopicModel(trainer.fit(model.labels | Labels({trainer.keys[0]: (1,)})))
    assert set(again.predict([f"{text} today" for text in CHATTER[::2]])) == {"farm"}


def test_only_close_calls_are_encoded_and_a_label_does_not_depend_on_its_batch(
    texts, default_encoder, monkeypatch
):
    monkeypatch.setattr(distillation, "HELD_OUT", 100)
    model, new = (
        boxwood.JoSH(TREE, encoder=default_encoder.name).fit(texts),
        [text[:-1] for text in texts[:60]],
    )
    encoded, encode = [], default_encoder.loaded().encode
    monkeypatch.setattr(default_encoder.loaded(), "encode", lambda some: encoded.extend(some) or encode(some))
    together = model.predict([*new, "Wayne Rooney scored twice"])
    assert "Wayne Rooney scored twice" in encoded and len(encoded) < 20
    assert together[-1] == "football"
    assert [model.predict([text])[0] for text in new[:12]] == list(together[:12])


@pytest.mark.parametrize("exclusive", [True, False])
def test_the_gradient_is_that_of_the_loss(exclusive):
    rng = np.random.default_rng(0)
    targets = Targets(
        np.eye(4, dtype=bool)[rng.integers(4, size=9)] | (rng.random((9, 4)) < 0.2), rng.random(9), exclusive
    )
    scores, step = rng.normal(size=(9, 4)), 1e-5 * rng.normal(size=(9, 4))
    change = targets.loss(scores + step, 0.1)[0] - targets.loss(scores - step, 0.1)[0]
    assert change == pytest.approx(2 * np.vdot(targets.loss(scores, 0.1)[1], step), rel=1e-3)


def test_lbfgs_finds_the_minimum_of_a_narrow_bowl():
    scales = np.geomspace(1, 100, 20, dtype=np.float32)
    found = minimise(lambda x: (float(scales @ (x - 1) ** 2), 2 * scales * (x - 1)), np.zeros(20, np.float32))
    assert found == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("multi", [False, True])
def test_labels_say_nothing_of_a_topic_that_came_after_them(planted, multi):
    texts, paths = planted
    given = [path.split("/")[1].replace("fruit", "baking") for path in paths[:120]]
    labels = dict(zip(texts, given, strict=False)) | {texts[0]: "pets; farm"}
    model = taught(texts, labels, {name: seed for name, seed in TREE.items() if name != "fruit"})
    added = model.add("orchard", texts, seeds=["apple", "banana", "mango"]).model_
    again = boxwood.TopicModel(Trainer.of(added, open_corpus(texts)).fit(added.labels))
    found = again.classify(texts[125::6], multi=multi)["paths" if multi else "path"]
    assert found.str.contains("orchard").mean() > 0.8
