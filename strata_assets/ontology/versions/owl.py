"""The ontology as an OWL graph: a class for each type, with its datatype properties and links."""

from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, Namespace, URIRef
from rdflib.collection import Collection

from strata_assets.ontology.records import LinkType, ObjectType, Ontology, Property

MODEL, STRATA = Namespace("urn:strata:model:"), Namespace("urn:strata:vocabulary:")
RANGES = {
    "VARCHAR": XSD.string,
    "BIGINT": XSD.integer,
    "INTEGER": XSD.integer,
    "DECIMAL": XSD.decimal,
    "DOUBLE": XSD.double,
    "DATE": XSD.date,
    "BOOLEAN": XSD.boolean,
}


def iri(*names: str) -> URIRef:
    """In lower case, since SQL takes two names that differ only in case for one."""
    return MODEL[".".join(quote(name.lower(), safe="") for name in names)]


def structure(ontology: Ontology) -> Graph:
    """All that the validator reads. Each declaration has its position, so that two of one name can be told."""
    graph = Graph(store="SimpleMemory", bind_namespaces="core")
    graph.bind("", MODEL)
    graph.bind("strata", STRATA)
    graph.add((URIRef(MODEL), RDF.type, OWL.Ontology))
    for position, view in enumerate(ontology.types):
        _add_class(graph, view, position)
    for position, link in enumerate(ontology.links):
        _add_link(graph, link, position)
    return graph


def turtle(ontology: Ontology) -> str:
    graph = structure(ontology)
    graph.bind("skos", SKOS)
    for view in ontology.types:
        _annotate(graph, iri(view.name), view.name, view.description, view.titles, grain=view.grain)
        for one in view.properties:
            notes = {"semanticType": one.semantic_type, "role": one.role, "unit": one.unit}
            if one.role == "measure":
                notes["additivity"] = one.additivity
            _annotate(graph, iri(view.name, one.name), one.name, one.description, one.printed_as, **notes)
    for term in {term for term in graph.predicates() if str(term).startswith(STRATA)}:
        graph.add((term, RDF.type, OWL.AnnotationProperty))
    return graph.serialize(format="longturtle")


def _add_class(graph: Graph, view: ObjectType, position: int) -> None:
    node = iri(view.name)
    graph.add((node, RDF.type, OWL.Class))
    graph.add((node, STRATA.position, Literal(position)))
    graph.add((node, STRATA.kind, Literal(view.kind)))
    if view.of:
        graph.add((node, STRATA.of, iri(view.of)))
    if view.key:
        key = BNode(f"key{position}")
        Collection(graph, key, [iri(view.name, name) for name in view.key])
        graph.add((node, OWL.hasKey, key))
    for place, one in enumerate(view.properties):
        _add_property(graph, view, one, place)


def _add_property(graph: Graph, view: ObjectType, one: Property, position: int) -> None:
    node = iri(view.name, one.name)
    graph.add((node, RDF.type, OWL.DatatypeProperty))
    graph.add((node, STRATA.position, Literal(position)))
    graph.add((node, RDFS.domain, iri(view.name)))
    if data_type := RANGES.get(one.data_type.partition("(")[0].upper()):
        graph.add((node, RDFS.range, data_type))
    if one.of:
        graph.add((node, STRATA.of, iri(view.name, one.of)))
    # A label column stands in many types, but a printed measure in one, and a set of members in one dimension.
    if view.of is None and (one.role == "measure" or (view.kind == "dimension" and view.key == (one.name,))):
        for member in one.lineage:
            graph.add((node, STRATA.holds, Literal(member)))


def _add_link(graph: Graph, link: LinkType, position: int) -> None:
    node = iri(link.from_type, "link", link.name)
    graph.add((node, RDF.type, OWL.ObjectProperty))
    graph.add((node, RDF.type, OWL.FunctionalProperty))
    if link.cardinality == "one_to_one":
        graph.add((node, RDF.type, OWL.InverseFunctionalProperty))
    graph.add((node, STRATA.position, Literal(position)))
    graph.add((node, RDFS.domain, iri(link.from_type)))
    graph.add((node, RDFS.range, iri(link.to_type)))
    for own, other in link.on:
        graph.add((node, STRATA.joinsFrom, iri(link.from_type, own)))
        graph.add((node, STRATA.joinsTo, iri(link.to_type, other)))


def _annotate(graph: Graph, node: URIRef, name: str, text: str, printed: tuple[str, ...], **notes: str | None) -> None:
    graph.add((node, RDFS.label, Literal(name)))
    graph.add((node, RDFS.comment, Literal(text)))
    for label in printed:
        graph.add((node, SKOS.altLabel, Literal(label)))
    for term, note in notes.items():
        if note:
            graph.add((node, STRATA[term], Literal(note)))
