"""Naming a whole tree, from the top down, so that each topic is named in the light of its parent."""

from dataclasses import replace
from functools import partial

from boxwood.analysis import summarise
from boxwood.chat import Asker, Server, Unfinished
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.naming.prompt import SCHEMA, question, read_answer
from boxwood.progress import log, track

TEXTS, PASSAGE = 3, 400
"""How many of a topic's texts may be sent, and how many characters of each."""


def name_topics(
    model: Model,
    url: str,
    llm: str,
    corpus: Corpus | None = None,
    *,
    language: str | None = None,
    timeout: float = 120,
) -> Model:
    """The model with a name and a description for each topic. Only if given a corpus are any texts sent."""
    asker, taxonomy = Asker(Server(url, llm, timeout)), model.taxonomy
    waiting = sorted((t for t in taxonomy if not (t.named_by_user and t.description)), key=lambda t: t.level)
    if not waiting:
        log.info("Every topic has its name and description already.")
        return model
    typical = {} if corpus is None else summarise(model, corpus, each=TEXTS).texts["typical"]
    sent = "The names and terms" if corpus is None else f"The names, terms and up to {TEXTS} texts"
    log.info(f"{sent} of each topic go to {asker.server.host}.")
    try:
        for topic in track(waiting, "Naming", len(waiting)):
            texts = [excerpt.masked().clipped(PASSAGE).text for excerpt in typical.get(topic.id, [])]
            read = partial(read_answer, taxonomy, topic)
            if named := asker.ask(question(taxonomy, topic, texts, language), SCHEMA, read):
                # Marked as the user's, so that no later edit or update puts a default name back.
                name, description = named
                change = {"name": name, "description": description, "named_by_user": True}
                taxonomy = taxonomy.changed({topic.id: change})
            else:
                log.warning(
                    f"No usable answer came for {topic.path!r}, which stays as it is. {asker.problem}"
                )
    except (BoxwoodError, KeyboardInterrupt) as error:
        if not asker.answered:
            raise
        done = f"{asker.answered:,} of {len(waiting):,} topics are done."
        stopped = Unfinished(f"{str(error) or 'Interrupted.'} {done}")
        stopped.model = replace(model, taxonomy=taxonomy)
        raise stopped from None
    if not asker.answered and asker.failures:
        raise asker.no_answers()
    return replace(model, taxonomy=taxonomy)
