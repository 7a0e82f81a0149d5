"""From what the command was given, and what was saved last time, to a tree on screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from boxwood.model import Model
from boxwood.taxonomy import Taxonomy
from boxwood.workbench import edits, results
from boxwood.workbench.work import Work


@dataclass(frozen=True)
class GivenModel:
    model: Model
    name: str
    digest: str


@dataclass(frozen=True)
class Opening:
    model: GivenModel | None
    likely_columns: Sequence[str]
    """Those that could hold the texts, if it is not clear which."""
    fitting: Mapping[str, Any]
    """Parameters for `BoxTM` and `JoSH`."""

    def begin(self, work: Work) -> None:
        """Do whatever needs no answer from the user."""
        if work.history.current:
            self.resume(work)
        elif self.model and not self.likely_columns:
            self.start(work, None, work.corpus.text_columns, None)

    def start(self, work: Work, version: int | None, columns: Sequence[str], tree: Taxonomy | None) -> int:
        if (given := self.model) and not version:
            return work.run("Reading the texts", lambda: self._adopt(work, given, columns))
        doing, done = (
            ("Finding your topics", "Started from your own tree")
            if tree
            else ("Discovering topics", "Discovered a tree")
        )
        return work.run(doing, lambda: edits.start(work, version, columns, tree, done, self.fitting))

    def resume(self, work: Work) -> int:
        columns = tuple(map(work.corpus.column_or_field, work.history.settings["columns"]))
        work.corpus = replace(work.corpus, text_columns=columns)

        def carry_on() -> None:
            work.resume()
            # A model file that has changed is neither ignored nor allowed to wipe the work: it is a step to undo.
            if self.model and self.model.digest != work.history.settings.get("given"):
                self._adopt(work, self.model, columns)
            results.redraw_if_stale(work)

        return work.run("Opening your work", carry_on)

    def _adopt(self, work: Work, given: GivenModel, columns: Sequence[str]) -> dict[str, Any]:
        title = f"Opened {given.name}"
        return edits.start(work, work.history.current, columns, given.model, title, {}, given=given.digest)
