"""A tree as nested dicts and lists, from Python, JSON or YAML; and as JSON for other programs."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from boxwood.taxonomy.draft import TERMS_AS_SEEDS, Draft, Fields, seeds_and_excluded, split_ids, split_words
from boxwood.taxonomy.tree import Taxonomy, Topic

_SEEDS = ("seeds", "keywords")
_EXCLUDED = ("exclude", "excluded", "excludes")
_CHILDREN = re.compile(r"children|sub[-_ ]?(categories|topics|themes|codes)", re.IGNORECASE)
_WHOLE = re.compile(r"categories|topics|themes|codes|taxonomy|tree", re.IGNORECASE)
_TEXTS = ("code", "description")


def to_json(taxonomy: Taxonomy) -> str:
    """`{"nodes": [...]}`, a node to a line."""
    nodes = ",\n".join(json.dumps(to_node(topic), ensure_ascii=False) for topic in taxonomy)
    return f'{{"nodes": [\n{nodes}\n]}}'


def to_node(topic: Topic) -> dict[str, Any]:
    """A topic's fields, without the optional ones that are empty."""
    node = {key: getattr(topic, key) for key in ("id", "parent", "path", "name", "terms", "size")}
    for key in ("estimated", "code", "description", "excluded"):
        if value := getattr(topic, key):
            node[key] = value
    if topic.stability is not None:
        node["stability"] = round(topic.stability, 3)
    return node


def read_json(text: str, draft: Draft) -> None:
    try:
        tree = json.loads(text, object_pairs_hook=lambda pairs: _unique(pairs, draft))
    except json.JSONDecodeError as error:
        draft.place = f"line {error.lineno}"
        draft.refuse(f"this is not valid JSON ({error.msg}).")
    read_nested(tree, draft)


def read_yaml(text: str, draft: Draft) -> None:
    import yaml

    # The base loader makes only strings, lists and dicts: a topic called "no" or coded 007 stays as typed.
    class Loader(yaml.BaseLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            draft.place = f"the list that starts on line {node.start_mark.line + 1}"
            _unique([(str(key.value), None) for key, _ in node.value], draft)
            return super().construct_mapping(node, deep)

        def construct_scalar(self, node: Any) -> Any:
            return None if not node.style and node.value in ("", "~", "null") else node.value

    try:
        tree = yaml.load(text, Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        draft.place = f"line {mark.line + 1}" if mark else ""
        draft.refuse(f"this is not valid YAML ({getattr(error, 'problem', error)}).")
    draft.place = ""
    read_nested(tree, draft)


def _unique(pairs: list[tuple[str, Any]], draft: Draft) -> dict[str, Any]:
    """Both parsers would keep the last of two equal keys, and lose a branch in silence."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            draft.refuse(f"{name!r} stands twice under one parent. Merge the two, or rename one.")
    return dict(pairs)


def read_nested(tree: Any, draft: Draft) -> None:
    nodes = tree.get("nodes") if isinstance(tree, Mapping) else tree
    if isinstance(nodes, list) and nodes and all(_is_record(node) and "parent" in node for node in nodes):
        draft.add_linked(_linked(number, node, draft) for number, node in enumerate(nodes, 1))
    elif _is_record(tree):
        # A single record at the top is the root, which is no topic.
        _add_below(tree, None, draft)
    elif isinstance(tree, Mapping) and len(tree) == 1 and _WHOLE.fullmatch(str(next(iter(tree)))):
        read_nested(next(iter(tree.values())), draft)
    else:
        _add_children(tree, None, draft)


def _linked(number: int, node: Mapping[str, Any], draft: Draft) -> tuple[str, str, str, Fields]:
    """A node that names its parent, as `Draft.add_linked` takes it."""
    key = _text(node.get("id", node["name"]))
    return f"node {number}", key, _text(node["parent"]), _fields(node["name"], node, draft)


def _add_children(children: Any, parent: int | None, draft: Draft) -> None:
    if _is_record(children):
        fields = _fields(children["name"], children, draft)
        _add_below(children, draft.add(parent, fields), draft)
    elif isinstance(children, Mapping):
        for name, value in children.items():
            draft.place = f"at {name!r}"
            own, below = _split(value)
            id = draft.add(parent, _fields(name, own, draft))
            _add_below(own, id, draft)
            _add_children(below, id, draft)
    elif _is_scalar(children):
        draft.add(parent, Fields(_text(children)))
    elif isinstance(children, Iterable):
        for child in sorted(children, key=str) if isinstance(children, set | frozenset) else children:
            if not _is_scalar(child) and not isinstance(child, Mapping):
                draft.refuse("a list holds names or dicts. Write a parent as {name: [children]}.")
            _add_children(child, parent, draft)
    elif children is not None:
        draft.refuse(f"a tree is made of dicts, lists and names, not of a {type(children).__name__}.")


def _add_below(record: Mapping[Any, Any], id: int | None, draft: Draft) -> None:
    """Add what a record holds under a key such as "children"."""
    for key, children in record.items():
        if _CHILDREN.fullmatch(str(key)) or _WHOLE.fullmatch(str(key)):
            _add_children(children, id, draft)


def _split(value: Any) -> tuple[dict[str, Any], Any]:
    """What follows a name, as the topic's own fields and its children."""
    if isinstance(value, str):
        return {"seeds": value}, None
    if not isinstance(value, Mapping):
        return {}, value
    own = {
        key: item
        for key, item in value.items()
        if key in _SEEDS + _EXCLUDED or _CHILDREN.fullmatch(str(key)) or (key in _TEXTS and _is_scalar(item))
    }
    return own, {key: item for key, item in value.items() if key not in own}


def _fields(name: Any, own: Mapping[str, Any], draft: Draft) -> Fields:
    def words_under(*keys: str) -> list[str]:
        return _words(next(filter(None, map(own.get, keys)), None), draft)

    seeds, excluded = seeds_and_excluded(words_under(*_SEEDS), words_under(*_EXCLUDED))
    seeds = seeds or words_under("terms")[:TERMS_AS_SEEDS]
    # Only an exported node's id is a model's. Other files number their topics as they like.
    ids = split_ids(str(own.get("id"))) if {"path", "size"} <= own.keys() else []
    return Fields(_text(name), seeds, _text(own.get("code")), _text(own.get("description")), excluded, ids)


def _words(value: Any, draft: Draft) -> list[str]:
    if value is None or _is_scalar(value):
        return split_words(_text(value))
    if not isinstance(value, Iterable) or not all(map(_is_scalar, value)):
        draft.refuse("seeds and excluded words are a list of words.")
    return [_text(word) for word in value]


def _is_record(value: Any) -> bool:
    """Whether a dict describes one topic, rather than having topics as its keys."""
    return isinstance(value, Mapping) and isinstance(value.get("name"), str)


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _text(value: Any) -> str:
    return str(value) if _is_scalar(value) else ""
