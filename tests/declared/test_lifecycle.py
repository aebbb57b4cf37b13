import pytest

import strata
from strata_assets.ontology.declared.schemas import load_schemas
from tests.declared.building import Declaring, accounts, model
from tests.declared.yearbook import SCHEMA
from tests.profiled import document, table
from tests.release.building import hostile, readings

pytestmark = pytest.mark.usefixtures("no_model")
LONG = "Other manufacture of food products and beverages not elsewhere classified"


def test_declaring_editing_and_withdrawing_a_schema_are_each_published(tmp_path):
    nightly, documents = Declaring(tmp_path), (accounts(), readings(2021))
    documents[0].issue.subject = "Treasury"
    nightly.run(*documents)

    def published(query):
        transition = nightly.run(*documents).transition
        assert not transition.quarantines
        assert {shift.cause for shift in transition.shifts} == {"decision"}
        return nightly(query)

    nightly.declare(SCHEMA)
    assert published("SELECT sum(value) FROM ontology.gdp_by_sector") == [(30.5,)]
    assert nightly.run(*documents) is None
    nightly.declare(SCHEMA.replace("[A-U]$", "[B-U]").replace("value:", "gdp:"))
    assert published("SELECT sum(gdp) FROM ontology.gdp_by_sector") == [(60,)]
    nightly.declare(model("sector: str", "value: float", name="Output"))
    assert published("SELECT sum(value) FROM ontology.output") == [(70.5,)]
    nightly.configure("")
    assert published("SELECT sum(published), sum(overflow) FROM catalog.accounts") == [(7, 0)]


def test_suggested_models_load_and_route_their_own_tables(tmp_path):
    awkward = document(
        "odd.pdf",
        table("@class | @unit | 2x [%] | copy // a | kg | 1 | ND // b | t | 2 | 3", "None", cluster="a"),
        table("~date | ~Note | model_name // 2024-01-02 | x | 1 // 2024-01-03 | | 2", "", "listing", cluster="b"),
        table("@Tỉnh | year | basis | Dân số // Huế | 2022 | forecast | 5", 'Dân số "\\ 人口', cluster="c"),
        table(f"@site | {LONG} a | {LONG} b // a | 1 | 3", LONG, cluster="d"),
        table("@site | zinc // a | 2", LONG, cluster="d"),
    )
    nightly, documents = Declaring(tmp_path), (readings(2021), hostile(2021), awkward)
    nightly.run(*documents)
    assert len(strata.pending_schemas(tmp_path)) == 8
    nightly.declare(strata.suggest_schemas(tmp_path))
    version = nightly.run(*documents)
    assert (nightly.pending(), nightly("FROM overflow.invalid_records"), version.transition.quarantines) == ([], [], ())
    declared = {schema.name for schema in load_schemas([tmp_path / "schemas.py"])}
    assert declared == {one.name for one in version.ontology.types if not one.of and one.backings[0].families}
    with pytest.raises(strata.StrataError, match="No table is pending"):
        strata.suggest_schemas(tmp_path)
