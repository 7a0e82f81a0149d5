"""From texts and the estimators' parameters to a fitted model.

`BoxTM.fit` and `JoSH.fit`, the commands and the workbench all call these two functions. The last two go without the
estimators, because importing scikit-learn takes as long as a small fit.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from boxwood.api.reading import opened
from boxwood.api.topic_model import TopicModel, load
from boxwood.encoders import AUTO
from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.taxonomy import read_tree
from boxwood.text import TextSettings


def discover(
    texts: Any,
    reading: Mapping[str, Any],
    *,
    encoder: str | None = AUTO,
    n_jobs: int | None = None,
    **parameters: Any,
) -> TopicModel:
    """Find a tree of topics. `reading` has the keywords that go with texts, and the rest are those of `BoxTM`."""
    from boxwood import boxtm

    if isinstance(levels := parameters.get("levels"), str):
        parameters["levels"] = _level_sizes(levels)
    text, others = _settings(parameters)
    settings = boxtm.Settings(**others)
    with opened(texts, reading, n_jobs) as corpus:
        return TopicModel(boxtm.discover(corpus, settings, text, _plain(encoder)), n_jobs)


def mine(
    texts: Any,
    reading: Mapping[str, Any],
    *,
    tree: Any = None,
    start: TopicModel | Location | None = None,
    examples: Any = None,
    encoder: str | None = AUTO,
    n_jobs: int | None = None,
    **parameters: Any,
) -> TopicModel:
    """File texts in the user's own tree. The keywords are the parameters of `JoSH`."""
    from boxwood import josh

    text, others = _settings(parameters)
    settings = josh.Settings(**others)
    taxonomy = None if tree is None else read_tree(tree)
    if isinstance(start, str | os.PathLike):
        start = load(start)
    earlier = None if start is None else start._model
    with opened(texts, reading, n_jobs) as corpus:
        model = josh.mine(corpus, taxonomy, settings, text, _plain(encoder), examples, earlier)
    return TopicModel(model, n_jobs)


def _settings(parameters: dict[str, Any]) -> tuple[TextSettings, dict[str, Any]]:
    """The settings of the tokenizer, and the keywords that are left for the engine's."""
    given = dict(parameters)
    given["seed"] = _seed(given.pop("random_state", 0))
    given["stop_words"] = _stop_words(given.get("stop_words"))
    given = {name: _plain(value) for name, value in given.items()}
    text = {field.name: given.pop(field.name) for field in fields(TextSettings) if field.name in given}
    return TextSettings(**text), given


def _seed(random_state: Any) -> Any:
    """As in scikit-learn, a seed is a number, or is drawn from a `RandomState` or from NumPy's global one."""
    if isinstance(random_state, int | np.integer):
        return random_state
    from sklearn.utils import check_random_state

    return check_random_state(random_state).randint(2**31)


def _stop_words(given: Iterable[str] | str | None) -> Iterable[str]:
    if isinstance(given, str):
        # For scikit-learn "english" is the language's own list, which is always left out here.
        return () if given == "english" else given.replace(",", " ").split()
    return () if given is None else given


def _level_sizes(levels: str) -> list[int]:
    try:
        return [int(size) for size in levels.split(",")]
    except ValueError:
        raise BoxwoodError(
            f"--levels takes numbers from the top level down, as in 7,18,50, not {levels!r}."
        ) from None


def _plain(value: Any) -> Any:
    """A value as a model file can hold it. A grid search passes NumPy's numbers, and users any collection."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(_plain, value))
    return value
