"""The other tools, each from raw text to terms for its topics and a path for every text.

Each is a function that imports what it needs and returns the job to be timed.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from time import perf_counter

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

LEAVES, TOPS, CORES = 50, 7, os.cpu_count()
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass
class Result:
    terms: dict[str, list[str]]
    """By path, each parent before its children."""
    paths: list[str]
    borrowed_seconds: float = 0
    """The time of embeddings that were made once, for all the peers that use them."""


def vectorizer() -> CountVectorizer:
    return CountVectorizer(
        stop_words="english", token_pattern=r"(?u)\b[^\W\d_]{2,}\b", min_df=5, max_df=0.5, max_features=10_000
    )


def tokenised(texts: list[str], train: np.ndarray) -> list[list[str]]:
    analyse = vectorizer().build_analyzer()
    tokens = [analyse(text) for text in texts]
    known = vectorizer().set_params(analyzer=iter, stop_words=None, token_pattern=None)
    known = known.fit([tokens[row] for row in train]).vocabulary_
    return [[word for word in words if word in known] for words in tokens]


@cache
def embedded(texts: tuple[str, ...]) -> tuple[np.ndarray, float]:
    from sentence_transformers import SentenceTransformer

    encoder, began = SentenceTransformer(MINILM, device="cpu"), perf_counter()
    return encoder.encode(list(texts), normalize_embeddings=True), perf_counter() - began


def best(weights: np.ndarray, words: list[str]) -> list[str]:
    return [words[i] for i in np.argsort(-weights)[:15]]


def as_tree(phi: np.ndarray, words: list[str], labels: np.ndarray) -> Result:
    """Ward's method groups the topics, which scores better than PA's own super-topics. A label of -1 is no topic."""
    parents = fcluster(linkage(normalize(phi), "ward"), TOPS, "maxclust")
    weighted = normalize(phi, "l1") * np.bincount(labels[labels >= 0], minlength=len(phi))[:, None]
    terms = {f"{top}": best(weighted[parents == top].sum(axis=0), words) for top in np.unique(parents)}
    terms |= {f"{top}/{leaf}": best(phi[leaf], words) for leaf, top in enumerate(parents)}
    return Result(terms, [f"{parents[leaf]}/{leaf}" if leaf >= 0 else "" for leaf in labels])


def nmf(texts: list[str], train: np.ndarray) -> Callable[[], Result]:
    from sklearn.decomposition import NMF

    def job() -> Result:
        words, weigh, model = vectorizer(), TfidfTransformer(sublinear_tf=True), NMF(LEAVES, init="nndsvd")
        model.fit(weigh.fit_transform(words.fit_transform([texts[row] for row in train])))
        labels = model.transform(weigh.transform(words.transform(texts))).argmax(axis=1)
        return as_tree(model.components_, list(words.get_feature_names_out()), labels)

    return job


def tomotopy_pa(texts: list[str], train: np.ndarray) -> Callable[[], Result]:
    import tomotopy

    def job() -> Result:
        tokens, model = tokenised(texts, train), tomotopy.PAModel(k1=TOPS, k2=LEAVES, seed=0)
        for row in train:
            if tokens[row]:
                model.add_doc(tokens[row])
        model.train(200, workers=CORES)
        rows, labels = [row for row, words in enumerate(tokens) if words], np.full(len(texts), -1)
        inferred, _ = model.infer([model.make_doc(tokens[row]) for row in rows], 20, workers=CORES)
        labels[rows] = [np.argmax(leaves) for _, leaves in inferred]
        phi = np.array([model.get_topic_word_dist(leaf) for leaf in range(LEAVES)])
        return as_tree(phi, list(model.used_vocabs), labels)

    return job


def topica_pa(texts: list[str], train: np.ndarray) -> Callable[[], Result]:
    import topica

    def job() -> Result:
        tokens, model = tokenised(texts, train), topica.PA(TOPS, LEAVES, seed=0, num_threads=CORES)
        model.fit(
            [tokens[row] for row in train if tokens[row]], iters=200, keep_theta_draws=False, progress=False
        )
        labels = model.transform(tokens, iters=20).argmax(axis=1)
        return as_tree(model.topic_word, model.vocabulary, labels)

    return job


def bertopic(texts: list[str], train: np.ndarray, kmeans: bool = False) -> Callable[[], Result]:
    from bertopic import BERTopic
    from sklearn.cluster import KMeans

    vectors, seconds = embedded(tuple(texts))

    def job() -> Result:
        clustering = (
            {"hdbscan_model": KMeans(LEAVES, random_state=0)} if kmeans else {"nr_topics": LEAVES + 1}
        )
        model = BERTopic(vectorizer_model=vectorizer().set_params(min_df=1, max_df=1.0), **clustering)
        rest, labels = np.setdiff1d(np.arange(len(texts)), train), np.zeros(len(texts), int)
        labels[train], _ = model.fit_transform([texts[row] for row in train], vectors[train])
        labels[rest], _ = model.transform([texts[row] for row in rest], vectors[rest])
        phi = model.c_tf_idf_.toarray()[int(-1 in model.topics_) :]
        result = as_tree(phi, list(model.vectorizer_model.get_feature_names_out()), labels)
        return Result(result.terms, result.paths, seconds)

    return job


def seed_words(leaves: list[str]) -> list[list[str]]:
    return [leaf.rpartition("/")[2].lower().split() for leaf in leaves]


def as_mined(leaves: list[str], phi: np.ndarray, words: list[str], labels: np.ndarray) -> Result:
    """A parent's terms are those of its leaves together."""
    tops = np.array([leaf.partition("/")[0] for leaf in leaves])
    terms = {top: best(normalize(phi, "l1")[tops == top].sum(axis=0), words) for top in tops.tolist()}
    terms |= {leaf: best(weights, words) for leaf, weights in zip(leaves, phi, strict=True)}
    return Result(terms, [leaves[label] for label in labels])


def anchored_corex(texts: list[str], leaves: list[str]) -> Callable[[], Result]:
    from corextopic.corextopic import Corex

    def job() -> Result:
        words = vectorizer().set_params(binary=True)
        counts, known = words.fit_transform(texts), words.vocabulary_
        anchored = [[known[word] for word in seeds if word in known] for seeds in seed_words(leaves)]
        # CorEx gives its first topics to the anchors, and skips an empty list.
        order = sorted(range(len(leaves)), key=lambda leaf: not anchored[leaf])
        model = Corex(n_hidden=len(leaves), seed=0)
        model.fit(counts, anchors=[anchors for anchors in anchored if anchors], anchor_strength=4)
        # Many topics are near certain at once, and this choice among them gives CorEx its best accuracy.
        labels = (model.log_p_y_given_x + model.log_z).argmax(axis=1)
        phi = model.mis * (model.alpha >= 1) * (model.sign > 0)
        return as_mined([leaves[leaf] for leaf in order], phi, list(words.get_feature_names_out()), labels)

    return job


def seeded_lda(texts: list[str], leaves: list[str]) -> Callable[[], Result]:
    import topica

    def job() -> Result:
        tokens, labels = tokenised(texts, np.arange(len(texts))), np.zeros(len(texts), int)
        rows = [row for row, words in enumerate(tokens) if words]
        seeds = dict(zip(leaves, seed_words(leaves), strict=True))
        # This prior is far more accurate than the default one.
        model = topica.SeededLDA(seeds, seed_prior="uniform", seed=0, num_threads=CORES)
        model.fit([tokens[row] for row in rows], iters=500, keep_theta_draws=False, progress=False)
        labels[rows] = model.doc_topic.argmax(axis=1)
        return as_mined(leaves, model.topic_word, model.vocabulary, labels)

    return job


def nearest_name(texts: list[str], leaves: list[str]) -> Callable[[], Result]:
    vectors, seconds = embedded(tuple(texts))
    names, _ = embedded(tuple(map(" ".join, seed_words(leaves))))
    return lambda: Result({}, [leaves[label] for label in (vectors @ names.T).argmax(axis=1)], seconds)
