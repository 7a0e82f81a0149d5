"""Naming a whole tree, from the top down, so that each topic is named in the light of its parent."""

from collections.abc import Sequence
from dataclasses import replace

from boxwood.analysis import summarise
from boxwood.corpus import Corpus
from boxwood.errors import BoxwoodError
from boxwood.model import Model
from boxwood.naming.prompt import SCHEMA, Unusable, question, understood
from boxwood.naming.server import Server
from boxwood.progress import log, track
from boxwood.taxonomy import Taxonomy, Topic

ASKINGS = 3
MAX_FAILURES = 5
"""After so many topics in a row with no usable answer, more requests would only cost more."""
TEXTS = 3
PASSAGE = 400


class Unfinished(BoxwoodError):
    """Naming stopped part of the way. `model` has the names so far, and naming it carries on from there."""

    model: Model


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
    server, taxonomy = Server(url, llm, timeout), model.taxonomy
    waiting = sorted((t for t in taxonomy if not (t.named_by_user and t.description)), key=lambda t: t.level)
    if not waiting:
        log.info("Every topic has its name and description already.")
        return model
    typical = {} if corpus is None else summarise(model, corpus, each=TEXTS).texts["typical"]
    sent = "The names and terms" if corpus is None else f"The names, terms and up to {TEXTS} texts"
    log.info(f"{sent} of each topic go to {server.host}.")
    done = failures = 0
    try:
        for topic in track(waiting, "Naming", len(waiting)):
            texts = [excerpt.clipped(PASSAGE).text for excerpt in typical.get(topic.id, [])]
            named = _named(server, taxonomy, topic, texts, language)
            taxonomy, done, failures = (named, done + 1, 0) if named else (taxonomy, done, failures + 1)
            if failures == min(MAX_FAILURES, len(waiting)):
                raise BoxwoodError(f"{llm!r} gives no usable answers. Check --url, or try a larger model.")
    except (BoxwoodError, KeyboardInterrupt) as error:
        if not done:
            raise
        stopped = Unfinished(f"{str(error) or 'Interrupted.'} {done:,} of {len(waiting):,} topics are done.")
        stopped.model = replace(model, taxonomy=taxonomy)
        raise stopped from None
    return replace(model, taxonomy=taxonomy)


def _named(
    server: Server, taxonomy: Taxonomy, topic: Topic, texts: Sequence[str], language: str | None
) -> Taxonomy | None:
    """The tree with this topic named. An unusable answer is sent back with what is wrong with it."""
    messages = question(taxonomy, topic, texts, language)
    for _ in range(ASKINGS):
        reply = server.reply(messages, SCHEMA)
        try:
            name, description = understood(reply, taxonomy, topic)
        except Unusable as fault:
            messages.append({"role": "assistant", "content": reply[-1000:] or "(nothing)"})
            messages.append({"role": "user", "content": str(fault)})
        else:
            # Marked as the user's, so that no later edit or update puts a default name back.
            return taxonomy.changed(
                {topic.id: {"name": name, "description": description, "named_by_user": True}}
            )
    complaint = messages[-1]["content"]
    log.warning(f"No usable answer came for {topic.path!r}, which stays as it is. Of the last: {complaint}")
    return None
