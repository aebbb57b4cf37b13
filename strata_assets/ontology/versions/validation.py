"""The structural validator. It reads the OWL graph, so what is exported is what was checked."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from rdflib import OWL, RDF, RDFS, Graph
from rdflib.term import Node

from strata_assets.ontology.records import Ontology
from strata_assets.ontology.versions.owl import MODEL, STRATA, structure


class Fault(NamedTuple):
    object_type: str
    reason: str


def validate(ontology: Ontology) -> list[Fault]:
    graph = structure(ontology)
    checks = (_names_are_unique, _references_exist, _keys_exist, _links_resolve, _one_type_for_one_thing)
    spelling = {view.name.lower(): view.name for view in ontology.types}
    faults = {(_name(node).partition(".")[0], reason) for check in checks for node, reason in check(graph)}
    return sorted(Fault(spelling.get(name, name), reason) for name, reason in faults)


def _name(node: Node | None) -> str:
    return unquote(str(node).removeprefix(MODEL))


def _names_are_unique(graph: Graph) -> Iterator[tuple[Node, str]]:
    seen = set()
    for node in graph.subjects(STRATA.position):
        if node in seen:
            yield node, f"{_name(node)} is declared twice"
        seen.add(node)


def _references_exist(graph: Graph) -> Iterator[tuple[Node, str]]:
    for node, domain in graph.subject_objects(RDFS.domain):
        if (domain, RDF.type, OWL.Class) not in graph:
            yield node, f"{_name(node)} belongs to {_name(domain)}, which is not a type"
    for node in graph.subjects(RDF.type, OWL.DatatypeProperty):
        if (node, RDFS.range, None) not in graph:
            yield node, f"{_name(node)} has no known data type"
    for node, owner in graph.subject_objects(STRATA.of):
        if (owner, STRATA.position, None) not in graph:
            yield node, f"{_name(node)} belongs to {_name(owner)}, which does not exist"


def _keys_exist(graph: Graph) -> Iterator[tuple[Node, str]]:
    for node, key in graph.subject_objects(OWL.hasKey):
        for part in graph.items(key):
            if (part, RDFS.domain, node) not in graph:
                yield node, f"the key of {_name(node)} names {_name(part)}, which does not exist"


def _links_resolve(graph: Graph) -> Iterator[tuple[Node, str]]:
    for link in graph.subjects(RDF.type, OWL.ObjectProperty):
        target = graph.value(link, RDFS.range)
        own, other = (set(graph.objects(link, side)) for side in (STRATA.joinsFrom, STRATA.joinsTo))
        if (target, RDF.type, OWL.Class) not in graph:
            yield link, f"{_name(link)} leads to {_name(target)}, which is not a type"
        elif missing := sorted(_name(one) for one in own | other if (one, RDF.type, OWL.DatatypeProperty) not in graph):
            yield link, f"{_name(link)} joins on {missing[0]}, which does not exist"
        elif not own or not _key(graph, target) <= other:
            yield link, f"{_name(link)} does not join on the whole key of {_name(target)}, so it could add rows"
        elif {graph.value(one, RDFS.range) for one in own} != {graph.value(one, RDFS.range) for one in other}:
            yield link, f"{_name(link)} joins columns of different data types"


def _key(graph: Graph, node: Node | None) -> set[Node]:
    return {part for key in graph.objects(node, OWL.hasKey) for part in graph.items(key)}


def _one_type_for_one_thing(graph: Graph) -> Iterator[tuple[Node, str]]:
    holders: dict[Node, set[Node]] = defaultdict(set)
    for node, member in graph.subject_objects(STRATA.holds):
        holders[member].update(graph.objects(node, RDFS.domain))
    for types in holders.values():
        if len(types) > 1:
            names = " and ".join(sorted(map(_name, types)))
            yield from ((node, f"{names} hold the same printed column") for node in types)
