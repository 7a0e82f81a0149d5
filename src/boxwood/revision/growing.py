"""Adding the topics that a tree misses."""

from boxwood.arrays import Bools
from boxwood.corpus import Corpus
from boxwood.model import Model
from boxwood.revision.gaps import missing_groups
from boxwood.revision.planting import planted
from boxwood.revision.study import Study
from boxwood.taxonomy import Topic


def grow(model: Model, corpus: Corpus, topics: int | None = None, seed: int = 0) -> Model:
    """The model with a new leaf for each subject that it misses, or the same model if it misses none.

    Given a number of `topics`, it adds that many of the best candidates, however weak.
    """
    study = Study.of(model, corpus, seed)
    groups = missing_groups(study, topics)
    new = [
        Topic(id, _parent(study, group), f"topic {id}")
        for id, group in enumerate(groups.T, model.taxonomy.next_id)
    ]
    return planted(study, new, groups) if new else model


def _parent(study: Study, group: Bools) -> int | None:
    """The lowest topic with children that most of the group's texts were filed under."""
    tree = study.model.taxonomy
    shares = study.model.proportions(study.features[group]).mean(axis=0)
    holders = [topic for topic, share in zip(tree, shares, strict=True) if share > 0.5]
    return next((topic.id for topic in reversed(holders) if tree.children(topic.id)), None)
