"""The tree as a table, a Mermaid flowchart or a SKOS concept scheme. Libraries are imported only when needed."""

import re
import uuid

from boxwood.errors import BoxwoodError
from boxwood.files import Location
from boxwood.taxonomy import Taxonomy

# Mermaid reads HTML, Markdown, formulas and icons in a label, so all other ASCII is written as a code.
_MERMAID_SPECIAL = re.compile(r"[^A-Za-z0-9 ,\xa0-\U0010ffff]|[\u2028\u2029]")
_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]+")


def write_topics(taxonomy: Taxonomy, location: Location) -> None:
    """A row for each topic. `topic_id` and `path` are those that `classify` writes, so the tables join."""
    import polars as pl

    from boxwood.corpus import write_table

    schema = {"topic_id": int, "parent_id": int, "path": str, "name": str, "level": int, "size": int}
    schema |= {"terms": str, "code": str, "description": str}
    rows = [
        (t.id, t.parent, t.path, t.name, t.level, t.size, ", ".join(t.terms), t.code, t.description)
        for t in taxonomy
    ]
    table = pl.DataFrame(rows, schema, orient="row")
    if any(topic.excluded for topic in taxonomy):
        table = table.with_columns(excluded=pl.Series([", ".join(topic.excluded) for topic in taxonomy]))
    stability = pl.Series([topic.stability for topic in taxonomy], dtype=pl.Float64)
    if stability.count():
        table = table.with_columns(stability=stability.round(3))
    write_table([table.with_columns(pl.col(pl.String).replace("", None))], location)


def to_mermaid(taxonomy: Taxonomy) -> str:
    lines = ["flowchart LR"]
    for topic in taxonomy:
        name = _MERMAID_SPECIAL.sub(lambda found: f"#{ord(found[0])};", topic.name)
        arrow = "" if topic.parent is None else f"t{topic.parent} --> "
        lines.append(f'    {arrow}t{topic.id}["{name} ({topic.size:,})"]')
    return "\n".join(lines)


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
