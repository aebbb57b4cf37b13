"""The structural validator, on a sound ontology with one fault put in."""

import pytest
from msgspec.structs import replace

from strata_assets.ontology.records import LinkType, ObjectType, Ontology, Property
from strata_assets.ontology.versions.validation import validate


def column(name, data_type="VARCHAR", role="dimension", **more):
    return Property(name=name, data_type=data_type, semantic_type="category", role=role, description="", **more)


def view(name, *properties, key=("site",), **more):
    return ObjectType(
        name=name, kind="facts", description="", grain="", key=key, properties=properties, backings=(), **more
    )


SITE, PH = column("site"), column("ph", "DECIMAL(38, 1)", "measure", lineage=("lab/ph",))
READINGS, SITES = view("readings", SITE, PH), view("sites", SITE, column("code", "BIGINT"))
LINK = LinkType(name="at", from_type="readings", to_type="sites", on=(("site", "site"),), cardinality="many_to_one")


def test_a_sound_ontology_has_no_fault():
    totals = view("readings_totals", SITE, PH, of="readings")
    assert validate(Ontology(types=(READINGS, SITES, totals), links=(LINK,))) == []


@pytest.mark.parametrize(
    ("extra", "link", "reason"),
    [
        (view("Sites", SITE), LINK, "sites is declared twice"),
        (view("x", SITE, column("SITE")), LINK, "x.site is declared twice"),
        (view("x", column("site", "BLOB")), LINK, "x.site has no known data type"),
        (view("x", SITE, key=("well",)), LINK, "the key of x names x.well, which does not exist"),
        (view("x", SITE, of="gone"), LINK, "x belongs to gone, which does not exist"),
        (view("x", SITE, PH), LINK, "readings and x hold the same printed column"),
        (None, replace(LINK, from_type="gone"), "belongs to gone, which is not a type"),
        (None, replace(LINK, to_type="gone"), "leads to gone, which is not a type"),
        (None, replace(LINK, on=(("well", "site"),)), "joins on readings.well, which does not exist"),
        (None, replace(LINK, on=(("site", "code"),)), "does not join on the whole key of sites"),
        (None, replace(LINK, on=(("ph", "site"),)), "joins columns of different data types"),
    ],
)
def test_each_fault_is_named(extra, link, reason):
    faults = validate(Ontology(types=(READINGS, SITES, *filter(None, [extra])), links=(link,)))
    assert any(reason in fault.reason for fault in faults), faults
