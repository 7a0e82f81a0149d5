"""Starting a tree and editing it, by the functions that `discover`, `mine`, `edit` and `grow` call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from boxwood import revision
from boxwood.api.fitting import discover, mine
from boxwood.errors import BoxwoodError
from boxwood.model import UNFILED, Labels, Model
from boxwood.taxonomy import Taxonomy
from boxwood.workbench.filing import Filing
from boxwood.workbench.rows import Rows
from boxwood.workbench.work import Work

SLOW = {
    "add": "Adding the topic",
    "split": "Splitting",
    "grow": "Looking for missing topics",
    "keywords": "Learning",
}
"""The edits that learn from the texts, and so are jobs."""


@dataclass(frozen=True)
class Edit:
    """As the page asks for it. Each action reads only its own fields."""

    action: str
    version: int
    topic: int = UNFILED
    name: str = ""
    parent: int | None = None
    others: Sequence[int] = ()
    seeds: Sequence[str] = ()
    count: int | None = None


def start(
    work: Work,
    version: int | None,
    columns: Sequence[str],
    source: Model | Taxonomy | None,
    title: str,
    fitting: Mapping[str, Any],
    **settings: Any,
) -> dict[str, Any]:
    """Begin with a model, or mine a tree, or with neither discover one. Earlier labels follow their paths."""
    work.check_version(version)
    if version:
        rows, before = work.filing.rows, list(work.filing.model.taxonomy)
    elif columns:
        chosen = tuple(map(work.corpus.column_or_field, columns))
        rows, before = Rows(replace(work.corpus, text_columns=chosen)), []
    else:
        raise BoxwoodError("Tick the column that holds the texts.")
    if isinstance(source, Model):
        model = source
    else:
        options = {**fitting, "random_state": work.seed}
        if source is None:
            model = discover(rows.corpus, {}, **options).model_
        else:
            model = mine(rows.corpus, {}, tree=source, **options).model_
    ids = {topic.id: model.taxonomy[topic.path].id for topic in before if topic.path in model.taxonomy}
    held = set(work.held)
    taught = replace(
        model.labels, topics={key: ids for key, ids in model.labels.topics.items() if key not in held}
    )
    filing = Filing.of(model, rows, work.seed)
    work.change(version, title, filing, ids, taught, columns=rows.corpus.text_columns, **settings)
    return {"version": work.history.current}


def apply(work: Work, edit: Edit) -> dict[str, Any]:
    """Make the edit, and tell the page its title, the new version and the topic to show."""
    with work.lock:
        work.check_version(edit.version)
        filing = work.filing
    if edit.action in SLOW:
        filing = work.learned()
    before = filing.model.taxonomy
    model, title = _edited(filing, edit, work.seed)
    added = [topic for topic in model.taxonomy if topic.id not in before]
    if edit.action == "grow":
        title = f"Added {_names([topic.name for topic in added])}" if added else "No topic is clearly missing"
    if model is not filing.model:
        work.change(
            edit.version, title, filing.edited(model), _new_ids(before, model.taxonomy, edit), Labels()
        )
    return {"version": work.history.current, "title": title, "topic": added[0].id if added else edit.topic}


def _edited(filing: Filing, edit: Edit, seed: int) -> tuple[Model, str]:
    model, trainer, topic = filing.model, filing.trainer, edit.topic
    name = _names([model.taxonomy[topic].name]) if topic else ""
    match edit.action:
        case "rename":
            return revision.rename(model, topic, edit.name), f"Renamed {name} to {_names([edit.name])}"
        case "move":
            place = (
                f"under {_names([model.taxonomy[edit.parent].name])}" if edit.parent else "to the top level"
            )
            return revision.move(model, topic, edit.parent), f"Moved {name} {place}"
        case "merge":
            others = _names([model.taxonomy[id].name for id in edit.others])
            return revision.merge(model, [topic, *edit.others]), f"Merged {others} into {name}"
        case "remove":
            return revision.remove(model, [topic]), f"Removed {name}"
        case "ignore":
            return revision.ignore(model, [topic]), f"Ignored {name}"
        case "add":
            added = revision.add(model, trainer, edit.name, edit.seeds, topic or None, seed)
            return added, f"Added {_names([edit.name])}"
        case "split":
            return revision.split(model, trainer, topic, edit.count, seed), f"Split {name}"
        case "grow":
            return revision.grow(model, trainer, edit.count, seed), ""
        case "keywords":
            return revision.reseed(model, trainer, topic, edit.seeds, seed), f"Changed the keywords of {name}"
    raise BoxwoodError(f"There is no edit called {edit.action!r}.")


def _new_ids(before: Taxonomy, after: Taxonomy, edit: Edit) -> dict[int, int]:
    """Where each topic's labels go. Those of a removed topic go nowhere."""
    new_ids = {id: id for id in before.ids if id in after}
    for topic in before:
        if topic.id in new_ids:
            continue
        if edit.action == "ignore":
            new_ids[topic.id] = UNFILED
        elif topic.id in edit.others:
            new_ids[topic.id] = edit.topic
        elif edit.action == "merge" and topic.parent:
            # It has merged with a child of the same name.
            new_ids[topic.id] = next(
                t.id for t in after.children(new_ids[topic.parent]) if t.name == topic.name
            )
    return new_ids


def _names(names: Sequence[str]) -> str:
    return " and ".join(f"“{name.strip()}”" for name in names) if len(names) < 3 else f"{len(names)} topics"
