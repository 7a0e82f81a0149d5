"""The tree as a SKOS concept scheme, in Turtle."""

import re
import uuid

from boxwood.errors import BoxwoodError
from boxwood.taxonomy import Taxonomy

_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]+")


def to_skos(taxonomy: Taxonomy, language: str | None = None, base: str | None = None) -> str:
    """A concept for each topic, whose address is `base` and then its id."""
    from rdflib import RDF, SKOS, Graph, Literal, Namespace, URIRef

    # Made from the tree, so that two trees in one store never share a concept.
    base = base or uuid.uuid5(uuid.NAMESPACE_URL, ascii([topic.path for topic in taxonomy])).urn
    if not _IRI.fullmatch(base):
        raise BoxwoodError(f"{base!r} is not an address. Give one such as https://example.org/topics/.")
    scheme, concepts = URIRef(base), Namespace(base if base.endswith(("/", "#", ":")) else f"{base}#")
    graph = Graph()
    graph.bind("topic", concepts)
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, Literal("Topics", lang="en")))
    for topic in taxonomy:
        concept = concepts[str(topic.id)]
        if topic.parent is None:
            above, up, down = scheme, SKOS.topConceptOf, SKOS.hasTopConcept
        else:
            above, up, down = concepts[str(topic.parent)], SKOS.broader, SKOS.narrower
        graph.add((concept, RDF.type, SKOS.Concept))
        graph.add((concept, SKOS.inScheme, scheme))
        graph.add((concept, up, above))
        graph.add((above, down, concept))
        graph.add((concept, SKOS.prefLabel, Literal(topic.name, lang=language)))
        # Terms are for search, not synonyms, and SKOS forbids one label of two kinds.
        for term in topic.terms:
            if term != topic.name:
                graph.add((concept, SKOS.hiddenLabel, Literal(term, lang=language)))
        if topic.description:
            graph.add((concept, SKOS.definition, Literal(topic.description, lang=language)))
        if topic.code:
            graph.add((concept, SKOS.notation, Literal(topic.code)))
    return graph.serialize(format="turtle")
