"""The files that WeSHClass and word2vec's readers take. Neither can quote, so a space becomes `_`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from boxwood.errors import BoxwoodError
from boxwood.files import Location, failing, is_url, local, writing
from boxwood.taxonomy import Taxonomy

if TYPE_CHECKING:
    from boxwood.model import Model

KEYWORDS = 10


def _token(text: str) -> str:
    return "_".join(text.split())


def write_weshclass(taxonomy: Taxonomy, folder: Location) -> None:
    """`label_hier.txt` has a line for each parent and its children, and `keywords.txt` one for each leaf."""
    if folder == "-" or is_url(folder):
        raise BoxwoodError("WeSHClass reads two files. Name a folder on this computer for them with -o.")
    names = _distinct_names(taxonomy)
    hierarchy = (
        "\t".join([name, *(names[child.id] for child in children)])
        for id, name in names.items()
        if (children := taxonomy.children(id))
    )
    keywords = (
        f"{names[leaf.id]}\t{' '.join(map(_token, leaf.seeds or leaf.terms[:KEYWORDS] or [leaf.name]))}"
        for leaf in taxonomy.leaves
    )
    with failing("make the folder", folder):
        local(folder).mkdir(exist_ok=True)
    with writing(Path(folder, "label_hier.txt")) as first, writing(Path(folder, "keywords.txt")) as second:
        first.write(_lines(hierarchy).encode())
        second.write(_lines(keywords).encode())


def _distinct_names(taxonomy: Taxonomy) -> dict[int | None, str]:
    """A name for each id, and for the root. A name that several topics have gets each one's id after it."""
    uses = Counter(["ROOT", *(_token(topic.name) for topic in taxonomy)])
    names: dict[int | None, str] = {None: "ROOT"}
    for topic in taxonomy:
        name = _token(topic.name)
        if uses[name] > 1:
            while name in uses:
                name += f"_{topic.id}"
        names[topic.id] = name
    return names


def to_word2vec(model: Model) -> str:
    """A unit vector for each term, then for each topic, whose key is `/` and its path."""
    geometry = model.geometry
    keys = [*model.tokenizer.vocabulary.terms, *(f"/{topic.path}" for topic in model.taxonomy)]
    points = [*geometry.points(geometry.terms), *geometry.points(geometry.of(model.taxonomy.ids))]
    row = " %.5f" * len(points[0])
    vectors = {_token(key): row % tuple(point.tolist()) for key, point in zip(keys, points, strict=True)}
    return _lines([f"{len(vectors)} {len(points[0])}", *(key + vector for key, vector in vectors.items())])


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
