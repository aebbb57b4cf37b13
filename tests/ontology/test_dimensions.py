"""`Built` itself checks that each link's join gains and loses no row."""

from tests.ontology.building import Built
from tests.profiled import document, table

FLOWS = table("@site | year | flow // N | 2020 | 5 // N | 2021 | 6 // S | 2020 | 7")
STAFF = table("@loc=site | staff // N | 2 // W | 3", title="Staff", cluster="staff")


def test_types_that_name_sites_share_one_dimension():
    built = Built(document("a", FLOWS, STAFF))
    assert built("select site from dim_site order by 1") == [("N",), ("S",), ("W",)]
    links = [(link.from_type, link.to_type, link.cardinality) for link in built.ontology.links]
    assert links == [("readings", "dim_site", "many_to_one"), ("staff", "dim_site", "one_to_one")]


def test_a_printed_list_of_sites_is_the_dimension_and_gains_the_missing_ones():
    def sites(year):
        return table(f"@site | year | ~district // N | {year} | Hills", title="Sites", cluster="sites")

    built = Built(document("a", FLOWS, sites(2020)), document("b", FLOWS, sites(2021)))
    assert built("select site, district from sites order by 1") == [("N", "Hills"), ("S", None)]
    assert [(link.from_type, link.to_type) for link in built.ontology.links] == [("readings", "sites")]


def test_a_column_with_a_missing_member_is_not_linked():
    built = Built(document("a", table("@site | @pump | flow // N | 1 | 5 //  | 2 | 6"), STAFF))
    assert [link.from_type for link in built.ontology.links] == ["staff"]


def test_a_published_dimension_stays_while_one_type_uses_it():
    built = Built(document("a", FLOWS), previous=Built(document("a", FLOWS, STAFF)))
    assert built("select count(*) from dim_site") == [(2,)]


def test_a_caption_names_the_site_that_its_siblings_name_in_section_rows():
    plants = table("@section | year | flow // North plant | 2020 | 5 // South plant | 2020 | 6", title="Flows")
    built = Built(document("a", plants, table("year | flow // 2020 | 7", title="River intake")))
    (name,) = built.types
    assert built(f"select section, flow from {name} where flow > 5 order by 2") == [
        ("South plant", 6),
        ("River intake", 7),
    ]


def test_measures_that_a_very_wide_type_seldom_finds_are_rows_of_a_second_type():
    header = "@site | lead | " + " | ".join(f"Pesticide {n} [ppb]" for n in range(120))
    rows = [f"site {n} | {n} | {'ND' if n else '0.4'}" + " | ND" * 119 for n in range(10)]
    wide = document("a", table(" // ".join([header, *rows])))
    built = Built(wide, previous=Built(wide))
    assert built.columns("readings") == ["subject", "site", "lead"]
    found = "select site, measure, value::text, unit from readings_other_measures where value_qualifier is null"
    assert built(found) == [("site 0", "Pesticide 0", "0.40", "ppb")]
    assert built("select facts, published, object_type from catalog.accounts") == [(1210, 1210, "readings")]


def test_a_member_cites_the_cell_that_lends_it_a_word():
    flows = table("@site | flow // Weir north | 5 // south | 7")
    (lender, _), (label, flow) = (row.values for row in flows.rows)
    label.text, flow.parents = "Weir south", (*flow.parents, lender.source)
    built = Built(document("a", flows, table("@loc=site | staff // Weir north | 2", title="Staff", cluster="staff")))
    cited = "from provenance.cells join dim_site on row_id = _row_id where object_type = 'dim_site'"
    assert built(f"select text {cited} and site = 'Weir south' order by 1") == [("Weir north",), ("south",)]
