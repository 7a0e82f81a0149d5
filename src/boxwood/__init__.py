"""Turn a pile of texts into a tree of topics, and file each text in it.

Names are imported when first used, so that the command line starts without any numerical library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boxwood.api.demo import demo_texts
    from boxwood.api.demo_survey import demo_survey
    from boxwood.api.estimators import BoxTM, JoSH
    from boxwood.api.topic_model import TopicModel, load
    from boxwood.errors import BoxwoodError
    from boxwood.taxonomy import Taxonomy, Topic

__all__ = [
    "BoxTM",
    "BoxwoodError",
    "JoSH",
    "Taxonomy",
    "Topic",
    "TopicModel",
    "demo_survey",
    "demo_texts",
    "load",
]
_HOMES = {
    "api.demo": ("demo_texts",),
    "api.demo_survey": ("demo_survey",),
    "api.estimators": ("BoxTM", "JoSH"),
    "api.topic_model": ("TopicModel", "load"),
    "errors": ("BoxwoodError",),
    "taxonomy": ("Taxonomy", "Topic"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"boxwood.{home}"), name)
    raise AttributeError(f"module 'boxwood' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
