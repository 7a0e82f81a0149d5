from dataclasses import replace

import numpy as np
import pytest

from boxwood import JoSH, demo_survey, revision
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.learning import Trainer
from boxwood.model import Labels
from boxwood.model.subjects import subjects_of

ALL = ("cats", "dogs", "fruit", "bread", "birds")


def test_add_gathers_more_than_the_texts_that_use_the_name(model, texts, filed, caplog):
    added = revision.add(model, texts(ALL), "Our birds", seeds=["parrot", "canarry"], parent=1)
    new, (ids, subjects) = added.taxonomy[model.taxonomy.next_id], filed(added, texts(ALL))
    assert ((ids == new.id) == (subjects == "birds")).all()
    assert (new.name, new.parent, new.named_by_user) == ("Our birds", 1, True)
    assert "Did you mean 'canary'" in caplog.text
    with pytest.raises(BoxwoodError, match="No text uses 'volcano'"):
        revision.add(model, texts(), "volcano")


def test_an_encoder_finds_no_texts_for_a_subject_that_none_has(default_encoder):
    answers = demo_survey(300)["answer"]
    model = JoSH(["room", "food", "staff"], encoder=default_encoder.name).fit(answers)
    with pytest.raises(BoxwoodError, match="No text uses 'astronomy'"):
        model.add("astronomy", answers)
    assert model.add("online connection", answers).predict(["The wifi was slow"]) == ["online connection"]


def test_split_undoes_a_merge(mined, texts, filed):
    merged = revision.merge(mined, ["cats", "fruit"])
    ids, subjects = filed(split := revision.split(merged, texts(), "cats", into=2), texts())
    parts = split.taxonomy.children(split.taxonomy["pets/cats"].id)
    assert sorted(list(set(subjects[ids == part.id])) for part in parts) == [["cats"], ["fruit"]]
    assert [part.size for part in parts] == [60, 60]
    for topic, corpus, message in [("pets", texts(), "has children"), ("dogs", texts(each=2), "too few")]:
        with pytest.raises(BoxwoodError, match=message):
            revision.split(mined, corpus, topic)


def test_splitting_on_a_part_of_the_texts_shares_out_all(mined, texts):
    split = revision.split(mined, texts(each=20), "cats", into=2)
    assert split.taxonomy["pets/cats"].size == pytest.approx(60, abs=2)
    assert split.tally.total == 240


def test_a_first_child_leaves_its_parent_the_rest(mined, texts, filed):
    merged = revision.merge(mined, ["cats", "dogs"], name="cats")
    ids, subjects = filed(added := revision.add(merged, texts(), "dogs", parent="cats"), texts())
    assert set(added.paths[ids[subjects == "cats"]]) == {"pets/cats"}
    assert set(added.paths[ids[subjects == "dogs"]]) == {"pets/cats/dogs"}


def test_new_seeds_draw_their_texts_and_no_others(model, texts, filed):
    (before, subjects), corpus = filed(model, texts(ALL)), texts(ALL)
    home = int(before[subjects == "bread"][0])
    seeded = revision.reseed(model, corpus, home, ["parrot", "canary", "finch", "-yeast"])
    after, _ = filed(seeded, corpus)
    assert (seeded.taxonomy[home].seeds, seeded.taxonomy[home].excluded) == (
        ("parrot", "canary", "finch"),
        ("yeast",),
    )
    assert (after[subjects == "birds"] == home).mean() > 0.7
    assert (after == before)[np.isin(subjects, ["cats", "dogs", "fruit"])].all()
    assert seeded.taxonomy[home].size == (after == home).sum()


def test_the_same_seeds_move_no_text(model, texts, filed):
    for topic in (model.taxonomy.leaves[0], model.taxonomy.children()[0]):
        again = revision.reseed(model, texts(), topic.id, topic.seeds)
        assert (filed(again, texts())[0] == filed(model, texts())[0]).all()


CHANGES = {
    "add": lambda model, texts: revision.add(model, texts, "birds", parent="pets"),
    "grow": revision.grow,
    "split": lambda model, texts: revision.split(model, texts, "fruit", into=2),
    "reseed": lambda model, texts: revision.reseed(model, texts, "dogs", ["parrot", "finch"]),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_trainer_stands_for_its_corpus_without_reading_it(mined, texts, filed, change, monkeypatch):
    start = revision.update(mined, texts(ALL)).model
    start = revision.recount(start, texts(ALL))
    expected, trainer = change(start, texts(ALL)), Trainer.of(start, texts(ALL))
    with monkeypatch.context() as patch:
        patch.setattr(Corpus, "run", None)
        changed = change(start, trainer)
    assert changed.scorer.space is start.scorer.space
    assert changed.taxonomy == expected.taxonomy


@pytest.fixture(scope="module")
def taught(mined, texts):
    """A trainer whose labels give a cat two topics, and call a bird bread."""
    trainer = Trainer.of(revision.update(mined, texts(ALL)).model, texts(ALL))
    subjects, tree = trainer.sample.rows["subject"].to_list(), mined.taxonomy
    topics = {
        key: (tree[name].id,)
        for key, name in zip(trainer.keys[:40], subjects, strict=False)
        if name != "birds"
    }
    topics[trainer.keys[subjects.index("birds")]] = (tree["bread"].id,)
    topics[trainer.keys[subjects.index("cats")]] = (tree["cats"].id, tree["dogs"].id)
    return trainer.with_model(trainer.fit(Labels(topics)))


@pytest.mark.parametrize("name", [*CHANGES, "update"])
def test_labelled_texts_keep_their_labels(taught, texts, name):
    model = taught.model
    changed = CHANGES[name](model, taught) if name in CHANGES else revision.update(model, texts(seed=5)).model
    features = taught.with_model(changed).features
    assert changed.labels == model.labels
    for key, id in zip(features.keys, changed.file(features)[0].tolist(), strict=True):
        assert key not in model.labels.topics or {t.id for t in changed.taxonomy.lineage(id)} & {
            *model.labels.topics[key]
        }


def test_sizes_are_estimates_if_an_ignored_topic_leaves_a_text_another_label(taught):
    assert all(topic.estimated for topic in revision.ignore(taught.model, ["cats"]).taxonomy)
    assert not any(topic.estimated for topic in revision.ignore(taught.model, ["bread"]).taxonomy)


@pytest.mark.parametrize("name", ["add", "grow"])
def test_a_new_topic_is_a_subject_and_outlasts_the_next_fit(taught, name):
    grown, new = CHANGES[name](taught.model, taught), taught.model.taxonomy.next_id
    trainer, birds = taught.with_model(grown), taught.sample.rows["subject"].to_numpy() == "birds"
    untaught = replace(grown, scorer=replace(grown.scorer, coefficients=grown.scorer.prior))
    for model in (grown, untaught, trainer.fit(grown.labels)):
        assert ((model.file(trainer.features)[0] == new) == birds).mean() > 0.97
    assert ((subjects_of(grown, trainer.features).ids == new).any(axis=1) == birds).mean() > 0.97
