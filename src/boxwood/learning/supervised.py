"""Learning from labels. Each fit starts again from the scorer's prior, so no label counts twice.

1. Logistic regression corrects the prior's scores. Cross-validation weighs the two, which calibrates the
   confidence, and measures the accuracy.
2. The unlabelled texts then speak: one round of EM joins the prior, and the correction is fitted once more.
3. `propagation.py` smooths the result over similar texts or, if any label has several topics or none,
   `multilabel.py` learns to decide each topic on its own.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from boxwood.arrays import Floats, Ints
from boxwood.corpus.columns import as_strings
from boxwood.learning.generative import Mixture, tuning_for
from boxwood.learning.logistic import Prior, Targets, blend, correction, held_out
from boxwood.learning.multilabel import with_subjects
from boxwood.learning.propagation import Propagation
from boxwood.model import UNFILED, Features, Inputs, Labels, Model, Scorer, Space
from boxwood.model.labels import non_answer_key
from boxwood.taxonomy import Taxonomy

ENCODED_PRIOR, UNENCODED_PRIOR = Prior(terms=10, vectors=17), Prior(terms=40, vectors=3)
BALANCE, ADJUSTMENT = 0.6, 0.28
"""So that a small topic is not given up, a label counts by a negative power of its topic's labels, and a score
loses a multiple of the log of its topic's size (logit adjustment: Menon et al., 2021).
"""
TRUST_VARIANCE, BLEND_VARIANCE = 0.1, 0.015
"""Of the factor on the prior's scores, and of those in the blend. Each is expected to be 1."""
UNLABELLED_SHARE = 0.55
"""What the round of EM counts, beside the prior."""
FEW = 10
"""So many labels have half their say, so that one slip of a key does not move a whole topic."""
FEWEST_TO_VALIDATE = 20


class Unlabelled:
    """The sample's texts that have something to go on, and what learning from them keeps between fits."""

    def __init__(self, features: Features, space: Space) -> None:
        self.features = features[features.known]
        self.inputs = space.inputs(self.features)
        self.mixture = Mixture(self.inputs, tuning_for(space))
        self.propagation = Propagation(self.inputs)


def with_labels(model: Model, labels: Labels, examples: Features, sample: Unlabelled) -> Model:
    """The model with these labels in place of its own. Its tally is not brought up to date.

    `examples` are the labelled texts that are at hand.
    """
    scorer, kinds = model.scorer, _non_answers(model.taxonomy, labels, examples)
    if scorer.prior is None:
        kinds = model.non_answers | kinds
    else:
        scorer = replace(scorer, coefficients=scorer.prior, prior=None, subjects=None)
    labels = labels.dated(model.labels, model.taxonomy.next_id)
    model = replace(model, scorer=scorer, labels=labels, non_answers=kinds, accuracy=None)
    examples = examples[examples.known]
    sets = [labels.topics[key] for key in examples.keys]
    model = _with_outputs(model, Counter(id for ids in sets for id in ids or (UNFILED,)), sample.inputs)
    if not sets:
        return model

    # A text with several labels is a row for each, and the rows share its weight.
    texts = np.repeat(np.arange(len(sets)), [len(ids) or 1 for ids in sets])
    ids, scorer = np.array([id for own in sets for id in own or (UNFILED,)]), model.scorer
    later = scorer.targets >= np.array([[labels.horizons[key]] for key in examples.keys])
    unknown = later[texts] & ~model.allowed[ids]
    targets = Targets(
        model.allowed[ids], 1 / np.bincount(texts)[texts], unknown=unknown if unknown.any() else None
    )
    inputs = scorer.space.inputs(examples)[texts]
    coefficients, held, unseen = _corrected(scorer, inputs, targets, ids, texts, sample.mixture)
    is_single = all(len(own) == 1 for own in sets)
    if is_single:
        coefficients = sample.propagation.corrected(coefficients, len(sets))

    validated = np.unique(texts[held])
    hits = np.bincount(texts[held], targets.outputs[held, unseen.argmax(axis=1)])[validated] > 0
    accuracy = round(float(hits.mean()), 4) if len(hits) >= FEWEST_TO_VALIDATE else None
    scorer = replace(scorer, coefficients=coefficients, prior=scorer.coefficients)
    model = replace(model, scorer=scorer, accuracy=accuracy)
    if is_single:
        return model
    # Of the outputs that a label allows, such as the parts of a topic that was split, the likeliest is meant.
    wanted, unknown = np.zeros_like(later), later.copy()
    wanted[texts, np.where(targets.outputs, inputs @ coefficients, -np.inf).argmax(axis=1)] = True
    np.logical_or.at(unknown, texts, targets.outputs)
    wanted[:, scorer.targets == UNFILED] = False
    each = Targets(wanted, np.ones(len(sets)), exclusive=False, unknown=unknown & ~wanted)
    return with_subjects(model, examples, each, sample.features)


def _corrected(
    scorer: Scorer, inputs: Inputs, targets: Targets, ids: Ints, texts: Ints, mixture: Mixture
) -> tuple[Floats, Ints, Floats]:
    """The taught coefficients, and some rows with their scores from a fit that has not seen their texts."""
    count = targets.weights.sum()
    weights, say = targets.weights * (np.bincount(ids)[ids] + 2.0) ** -BALANCE, float(count / (count + FEW))
    balanced = replace(targets, weights=weights * count / weights.sum())
    variances = UNENCODED_PRIOR if scorer.space.centre is None else ENCODED_PRIOR
    variances = Prior(say * variances.terms, say * variances.vectors)

    # Names that say nothing, such as codes, must not have to be unlearned.
    trust = blend([inputs @ scorer.coefficients], targets, np.ones(1), TRUST_VARIANCE)[0].clip(0, 2)
    prior = trust * scorer.coefficients
    scores = inputs @ prior
    change = correction(inputs, balanced, scores, variances)
    folds = held_out(inputs, balanced, scores, variances, texts)
    held = np.concatenate([rows for rows, _ in folds])
    changes = np.concatenate([inputs[rows] @ fitted for rows, fitted in folds])
    kept, learned = blend([scores[held], changes], targets[held], np.ones(2), BLEND_VARIANCE).clip(0)

    beliefs = mixture.beliefs(kept * prior + learned * change)
    refitted = _refitted(mixture, beliefs, inputs, targets)
    # A fit to the model's own choices is no reason to be surer than the names were.
    few = mixture.inputs[:1000]
    refitted *= min(max(trust, 1) * _spread(few @ scorer.coefficients) / _spread(few @ refitted), 1)
    prior += say * UNLABELLED_SHARE * (refitted - prior)
    change = correction(inputs, balanced, inputs @ prior, variances, start=change)
    coefficients, sizes = kept * prior + learned * change, beliefs.sum(axis=0)
    coefficients[-1] -= ADJUSTMENT * np.log(sizes + sizes.mean() / 5)
    return coefficients, held, kept * scores[held] + learned * changes


def _spread(scores: Floats) -> float:
    """By how much the best output beats the median one, on average."""
    return float((scores.max(axis=1) - np.median(scores, axis=1)).mean()) + 1e-9


def _refitted(mixture: Mixture, beliefs: csr_array, labelled: Inputs, targets: Targets) -> Floats:
    """The coefficients of the mixture that fits the sample's beliefs and the labels."""
    given = csr_array(
        targets.outputs * (targets.weights / targets.outputs.sum(axis=1))[:, None], dtype=np.float32
    )
    beliefs = vstack([beliefs, given], format="csr")
    terms = vstack([mixture.inputs.terms, labelled.terms], format="csr")
    both = Mixture(Inputs(terms, np.vstack([mixture.inputs.vectors, labelled.vectors])), mixture.tuning)
    coefficients = both.fitted(beliefs)
    coefficients[-1] += np.log(beliefs.sum(axis=0) + 1e-9)
    return coefficients / np.float32(mixture.tuning.temperature)


def _with_outputs(model: Model, shown: Counter[int], sample: Inputs) -> Model:
    """The model with an output for each labelled topic that has none, as `UNFILED` may be among those `shown`."""
    scorer, labels = model.scorer, model.labels
    exact = {id for key, ids in labels.topics.items() if key not in model.coarse_labels for id in ids}
    homeless = {id for id in labels.ids | model.non_answers.ids if not model.allowed[id].any()}
    wanted = exact | homeless | (shown.keys() & {UNFILED})
    missing: Ints = np.array(sorted(wanted - set(scorer.targets.tolist())), int)
    if not len(missing):
        return model
    count = len(scorer.targets)
    scorer = scorer.with_outputs(missing, np.full((count, len(missing)), 1 / count))
    # Each starts as the average output, raised until it nearly wins the texts that fit worst.
    scores = sample[:2000] @ scorer.coefficients
    given = np.array([shown[id] for id in missing.tolist()])
    nearly = np.quantile(scores.max(axis=1) - scores[:, -1], 0.1 * given / (given + FEW)) - 1
    scorer.coefficients[-1, count:] += np.where(given, nearly, -10)
    if scorer.names is not None:
        scorer.names[:, count:] = 0
    return replace(model, scorer=scorer)


def _non_answers(tree: Taxonomy, labels: Labels, examples: Features) -> Labels:
    """Each kind of non-answer with its commonest label, or else with a topic that has it as its name or a seed."""
    named = {
        kind: (topic.id,)
        for topic in tree
        for words in (*topic.name.split("/"), topic.name, *topic.seeds)
        if topic.named_by_user and (kind := non_answer_key(words))
    }
    votes = defaultdict[str, Counter[tuple[int, ...]]](Counter)
    if examples.texts is not None:
        for row in np.flatnonzero(~examples.known).tolist():
            if kind := non_answer_key(as_strings(examples.texts)[row]):
                votes[kind][labels.topics[examples.keys[row]]] += 1
    return Labels(named | {kind: max(sorted(cast), key=cast.__getitem__) for kind, cast in votes.items()})
