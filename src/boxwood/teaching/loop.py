"""Active learning in rounds: ask about the most useful texts, fit again, and choose the next."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from math import ceil
from typing import Any

from boxwood import parallel
from boxwood.arrays import Floats
from boxwood.chat import Asker, Server, Unfinished
from boxwood.corpus import Batch, Corpus
from boxwood.corpus.columns import as_strings
from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.learning import Trainer
from boxwood.model import Labels, Model
from boxwood.model.examples import Examples
from boxwood.model.labels import text_keys
from boxwood.progress import log, track
from boxwood.revision import recount
from boxwood.teaching.answers import Answer, AnswerFile
from boxwood.teaching.prompt import Prompt

ROUNDS = 6
SMALLEST_ROUND = 20


def teach(
    model: Model,
    corpus: Corpus,
    url: str,
    llm: str,
    *,
    budget: int = 300,
    answers: Location | None = None,
    multi: bool = False,
    examples: Any = None,
    timeout: float = 120,
) -> Model:
    """The model, fitted again with a language model's labels for `budget` texts, counting those in `answers`."""
    if budget < 1:
        raise BoxwoodError(f"The budget must be 1 text or more, not {budget}.")
    asker, prompt = Asker(Server(url, llm, timeout)), Prompt(model.taxonomy, multi)
    file = AnswerFile(answers, corpus, model.taxonomy)
    if len(file):
        log.info(f"{answers} has {len(file):,} texts already, which count towards the budget of {budget:,}.")
    with parallel.threads():
        rounds = _Rounds(model, corpus, file, Examples.find(examples, corpus, model.taxonomy))
        if wanted := min(max(budget - len(file), 0), rounds.unasked()):
            masked = "with e-mail addresses and phone and card numbers masked"
            log.warning(f"{wanted:,} texts will be sent to {asker.server.host}, {masked}.")
        try:
            _ask(track(rounds.texts(wanted, multi), "Labelling", wanted), prompt, asker, file)
        except (BoxwoodError, KeyboardInterrupt) as error:
            if not asker.answered:
                raise
            kept = f"are saved in {answers}: run the same again to go on" if answers else "came"
            stopped = Unfinished(f"{str(error) or 'Interrupted.'} {len(file):,} answers {kept}.")
            stopped.model = rounds.fitted()
            raise stopped from None
        taught = rounds.fitted()
        if not rounds.trainer.sample.complete:
            taught = recount(taught, corpus)
    if asker.problem:
        log.warning(f"No usable answer came for {wanted - asker.answered:,} of the texts. {asker.problem}")
    labels, kept = taught.labels, f" Read and correct them in {answers}." if answers else ""
    log.info(f"Learned from {len(labels):,} texts, {len(labels.by_model):,} of them model-labelled.{kept}")
    return taught


def _ask(texts: Iterable[tuple[str, str, Floats]], prompt: Prompt, asker: Asker, file: AnswerFile) -> None:
    # A failure is saved only beside answers, as it may be the server's and not the text's.
    unsaved: list[Answer] = []
    for text, key, probabilities in texts:
        question = prompt.question(text, probabilities)
        ids = asker.ask(question.messages, question.schema, prompt.understood)
        # None of a shortlist is not none of the tree.
        unsaved.append((text, key, None if question.is_shortlist and not ids else ids))
        if ids is not None:
            file.add(unsaved)
            unsaved = []
    if unsaved and not asker.answered and (asker.failures or not len(file)):
        raise asker.no_answers()
    if unsaved:
        file.add(unsaved)


class _Rounds:
    """Chooses texts by a model that has learned from all the labels so far."""

    def __init__(self, model: Model, corpus: Corpus, file: AnswerFile, examples: Examples) -> None:
        self.file, self.trainer, self.asked = file, Trainer.of(model, corpus), file.keys
        self.given = model.labels
        self.labelled: Batch | None = None
        """The labelled texts, as the trainer's sample of a large corpus may lack some."""
        if examples := replace(examples, reviewed=examples.reviewed | file.labels()):
            self.labelled, found = examples.collect(corpus)
            self.given |= found

    def unasked(self) -> int:
        """How many texts have something to go on, and neither a label nor a row in the file."""
        usable = compress(self.trainer.keys, self.trainer.features.known)
        return len(set(usable) - self.given.topics.keys() - self.asked)

    def texts(self, wanted: int, multi: bool) -> Iterator[tuple[str, str, Floats]]:
        """Each text to ask about, with its key and each topic's probability."""
        size = max(SMALLEST_ROUND, ceil(wanted / ROUNDS))
        for done in range(0, wanted, size):
            if labels := self._labels():
                self.trainer = self.trainer.with_model(self.trainer.taught(labels, self.labelled))
            batch, model = self.trainer.queue(min(size, wanted - done), self.asked, multi), self.trainer.model
            self.asked.update(keys := text_keys(batch.texts))
            yield from zip(
                as_strings(batch.texts), keys, model.proportions(model.features(batch)), strict=True
            )

    def fitted(self) -> Model:
        return self.trainer.fit(self._labels(), self.labelled)

    def _labels(self) -> Labels:
        return self.given | self.file.labels()
