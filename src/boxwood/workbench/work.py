"""The state of the work on one corpus, and each way in which it changes."""

import threading
from collections.abc import Callable, Iterable, Mapping
from contextvars import copy_context
from itertools import count
from typing import Any

from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.model import Labels
from boxwood.taxonomy import Taxonomy
from boxwood.workbench.filing import Filing
from boxwood.workbench.history import History, Kind
from boxwood.workbench.jobs import Job, commit, explained
from boxwood.workbench.learning_curve import LearningCurve
from boxwood.workbench.rows import Rows
from boxwood.workbench.store import Store

ROUND, LOW = 100, 6
"""The queue gets this many texts when it has this few left. Smaller rounds are less varied, and teach less."""
REMEMBERED = 3
"""Undo gets back to this many versions without learning their labels again."""


class Conflict(BoxwoodError):
    """The page asked for a change to something that has changed since it looked."""


class Work:
    """Requests, jobs and the learner each have a thread. A `Filing` never changes, and `lock` guards the rest."""

    def __init__(self, name: str, corpus: Corpus, store: Store, seed: int) -> None:
        self.name, self.corpus, self.store, self.seed = name, corpus, store, seed
        self.history = History(store)
        self.labels = self.history.labels()
        self.lock = threading.RLock()
        self.revision = 0
        """Counts the changes, so that a page knows when to look again."""
        self.fits = 0
        """Counts the fits."""
        self.jobs: list[Job] = []
        self.trouble: str | None = None
        """Why the work could not be opened, or the latest labels could not be learned."""
        self._filing: Filing | None = None
        self._earlier: dict[int | None, Filing] = {}
        self._queue: list[str] = []
        self._curve = LearningCurve()
        self._skipped = {key for key, is_skipped in store.read("skip").items() if is_skipped}
        self._context, self._serials = copy_context(), count(1)
        self._fitting, self._choosing = threading.Lock(), threading.Lock()
        self._unlearned, self._is_closed = threading.Event(), False
        threading.Thread(target=self._keep_learning, daemon=True).start()

    @property
    def filing(self) -> Filing:
        if self._filing is None:
            raise BoxwoodError("There is no tree yet.")
        return self._filing

    @property
    def multi(self) -> bool:
        """Whether a text can have several topics: as the user says, or else if they have given one several."""
        settings = self.history.settings
        return bool(settings.get("multi", settings.get("several")))

    @property
    def held(self) -> list[str]:
        """The key of each row of the audit. The model must not learn from these."""
        return list(self.history.settings.get("audit", []))

    def status(self) -> dict[str, Any]:
        with self.lock:
            history, filing = self.history, self._filing
            running = [job.summary() for job in self.jobs if job.state == "running"]
            return {
                "serial": next(self._serials),
                "revision": self.revision,
                "fits": self.fits,
                "isReady": filing is not None,
                "version": history.current,
                "history": [{"id": id, "title": history.versions[id].title} for id in history.line],
                "job": running[0] if running else None,
                "trouble": self.trouble,
                "folder": str(self.store.folder),
                "columns": self.corpus.columns,
                "rows": filing and len(filing.rows),
                "topics": filing and len(filing.model.taxonomy),
                "labelled": len(self.labels),
                "skipped": len(self._skipped),
                "learning": filing is not None and not filing.is_settled(self.labels) and not self.trouble,
                "curve": history.settings.get("curve", []),
                "multi": self.multi,
                "page": history.settings.get("page", {}),
            }

    def run(self, title: str, task: Callable[[], Any], gives_way: bool = False) -> int:
        """Start a job, and give its id."""
        with self.lock:
            self.check_idle()
            self.jobs = [
                *self.jobs[-4:],
                Job(next(self._serials), title, task, self._context.copy(), gives_way),
            ]
            return self.jobs[-1].id

    def check_idle(self) -> None:
        for job in self.jobs:
            if job.gives_way:
                job.cancel("replaced")
            elif job.state == "running":
                raise Conflict(f"Boxwood is busy: {job.title.lower()}. Wait for that, or cancel it.")

    def check_version(self, version: int | None) -> None:
        if version != self.history.current:
            raise Conflict(
                "The tree has changed since you looked, so this was not done. Look, and try again."
            )

    def set(self, **settings: Any) -> None:
        with self.lock:
            self.history.set(**settings)
            self.revision += 1

    def close(self) -> None:
        for job in self.jobs:
            job.cancel()
        self._is_closed = True
        self._unlearned.set()
        with self.lock:
            self.store.close()

    # The tree

    def resume(self) -> None:
        """Take up the saved version."""
        assert self.history.current
        model = self.store.model(self.history.versions[self.history.current].parts)
        filing = Filing.of(model, Rows(self.corpus), self.seed)
        with self.lock:
            commit()
            self._show(filing)

    def change(
        self,
        version: int | None,
        title: str,
        filing: Filing,
        ids: Mapping[int, int],
        taught: Labels,
        **settings: Any,
    ) -> None:
        """Make a new version from `version`. `ids` says what becomes of each topic, and `taught` adds labels."""
        with self.lock:
            self.check_version(version)
            commit()
            before = self._filing.model.taxonomy if self._filing else Taxonomy([])
            self.history.add(title, before, filing.model, ids, taught, **settings)
            self._remember(version)
            self._show(filing)

    def go(self, version: int, to: int) -> None:
        """Undo or redo, by any number of steps."""
        self.check_version(version)
        if to not in self.history.line:
            raise Conflict("That step is no longer in the history.")
        parts = self.history.versions[to].parts
        filing = self._earlier.get(to) or self.filing.restored(self.store.model(parts), self.seed)
        with self.lock:
            self.check_version(version)
            commit()
            self.history.set(current=to)
            self._remember(version)
            self._show(filing)

    def _remember(self, version: int | None) -> None:
        if self._filing:
            others = [pair for pair in self._earlier.items() if pair[0] != version]
            self._earlier = dict([*others, (version, self._filing)][-REMEMBERED:])

    def _show(self, filing: Filing) -> None:
        self._filing, self.corpus, self._queue = filing, filing.rows.corpus, []
        self._relabelled()

    # Labels

    def answer(
        self, kind: Kind, key: str, topics: Iterable[int] | None, was: Iterable[int] | None, version: int
    ) -> bool:
        """Save a label or an audit's answer, or with None withdraw it. False if it is no longer what it `was`."""
        with self.lock:
            self.check_version(version)
            tree = self.filing.model.taxonomy
            if not len(self.filing.rows.first([key])):
                raise BoxwoodError("The corpus has no such text.")
            if (key in self.held) != (kind == "audit"):
                raise Conflict(
                    "This text is in the audit, so the model must not learn from it."
                    if kind == "label"
                    else "This text is not in the audit."
                )
            if _as_set(self.history.said(kind, key)[0]) != _as_set(was):
                return False
            if topics is not None:
                topics = tree.narrowest(tree[id].id for id in topics)
            self.history.answer(kind, key, topics)
            self._relabelled()
            return True

    def skip(self, keys: Iterable[str] | None) -> None:
        """Keep some texts out of the queue; or with None, let all that were skipped come again."""
        with self.lock:
            changes = dict.fromkeys(self._skipped, False) if keys is None else dict.fromkeys(keys, True)
            self.store.write(("skip", key, is_skipped) for key, is_skipped in changes.items())
            self._skipped = set() if keys is None else self._skipped | changes.keys()

    def queue(self) -> list[str]:
        """The keys of the next few texts to label."""
        with self._choosing:
            with self.lock:
                done = {*self.labels.topics, *self._skipped, *self.held}
                waiting, filing = [key for key in self._queue if key not in done], self.filing
            if len(waiting) < LOW:
                waiting += filing.queue(ROUND, done.union(waiting), self.multi)
            self._queue = waiting
            return waiting[:LOW]

    def learned(self) -> Filing:
        """The filing, once it has learned every label given before this call."""
        with self._fitting:
            with self.lock:
                filing, labels = self.filing, self.labels
            if filing.is_settled(labels):
                return filing
            fitted = filing.settled(labels)
            point = self._curve.point(fitted.trainer, self.multi)
            with self.lock:
                # An edit may have come meanwhile, and then this fit is of a tree that is gone.
                if self._filing is filing and not self._is_closed:
                    self._filing, self.trouble = fitted, None
                    self.fits += 1
                    self.revision += 1
                    earlier = [
                        one for one in self.history.settings.get("curve", []) if one["labels"] < len(labels)
                    ]
                    self.history.set(curve=[*earlier, point] if point else earlier)
            return fitted

    def _relabelled(self) -> None:
        self.labels = self.history.labels()
        self.revision += 1
        self._unlearned.set()

    def _keep_learning(self) -> None:
        while self._unlearned.wait() and not self._is_closed:
            self._unlearned.clear()
            try:
                self.learned()
            except Exception as error:
                self.trouble = None if self._is_closed else explained(error)


def _as_set(topics: Iterable[int] | None) -> frozenset[int] | None:
    return None if topics is None else frozenset(topics)
