import pytest

from strata_assets.ontology.records import Ontology
from strata_assets.ontology.synthesis import synthesize
from strata_assets.ontology.synthesis.words import snake, with_unit
from tests.ontology.building import Built, matched
from tests.profiled import document, table


@pytest.mark.parametrize(
    ("name", "unit", "expected"),
    [
        ("Turbidity", "NTU", "turbidity_ntu"),
        ("Nitrate", "mg/L", "nitrate_mg_l"),
        ("Lead", "µg/L", "lead_ug_l"),
        ("pH", "pH", "ph"),
        ("Growth", "%", "growth_pct"),
        ("Net income per share", "USD/share", "net_income_per_share_usd"),
        ("Diluted", "USD/share", "diluted_usd_per_share"),
        ("Þjóðarútgjöld", "ISK", "thjodarutgjold_isk"),
        ("Tổng sản phẩm", None, "tong_san_pham"),
        ("人口", None, "人口"),
        ("M+15", None, "m_plus_15"),
        ("2nd step", None, "value_2nd_step"),
        ("Order", None, "order_value"),
        ("{{ 7 }}'; --", None, "value_7"),
        ("???", None, "value"),
    ],
)
def test_a_column_is_snake_case_and_ends_in_its_unit(name, unit, expected):
    assert with_unit(snake(name), unit) == expected


def test_published_names_stay_when_later_documents_word_things_otherwise():
    first = document("a", table("@site | flow // N | 5"))
    renamed = [document(n, table(f"@site | rate // {n} | 6", title="Pump log")) for n in "bc"]
    matches = matched([first, *renamed])
    flow, rate, site = matches.groups
    rate.members, rate.transformations = rate.members + flow.members, rate.transformations + flow.transformations
    matches.groups = [rate, site]

    def names(previous):
        ontology = synthesize([first, *renamed], matches, previous).ontology
        (facts,) = (one for one in ontology.types if one.kind == "facts")
        return ontology, (facts.name, *(one.name for one in facts.properties if one.role == "measure"))

    assert names(Ontology())[1] == ("pump_log", "rate")
    kept, published = names(Built(first).ontology)
    assert published == ("readings", "flow")
    rate.named_by_person = True
    chosen, published = names(kept)
    assert published == ("readings", "rate")
    rate.named_by_person = False
    assert names(chosen)[1] == ("readings", "flow")


def test_a_newcomer_never_takes_a_published_name():
    first = document("m", table("@site | flow // N | 5"))
    other = document("a", table("@pump | hours // P | 5 // Q | 6", cluster="other"), subject="Hill Town")
    built = Built(first, other, previous=Built(first))
    assert built("select flow from readings") == [(5,)]
    assert built("select sum(hours) from readings_hours") == [(11,)]


def test_row_ids_outlast_new_documents_and_new_key_columns():
    first = document("a", table("@site | year | flow // N | 2020 | 5"), subject_from="title")
    other = document("b", table("@site | year | basis | flow // N | 2020 | forecast | 6"), subject="Hill Town")
    before = Built(first)
    after = Built(first, other, previous=before)
    assert "subject" not in before.columns("readings")
    assert before("select _row_id from readings") == after("select _row_id from readings where flow = 5")


def test_hostile_text_stays_text():
    header = '@select | {{ env_var("X") }} | a"b\'; drop table x; -- | period | _row_id'
    built = Built(document("a", table(f"{header} // =1+1 {{% raw %}} | 1 | 2 | 3 | 4", title="from'); {{ x }}")))
    (name,) = built.types
    assert built(f"from {name}")[0][:6] == ("Aqua Valley", "=1+1 {% raw %}", 1, 2, 3, 4)
    assert all(column.isidentifier() for column in (name, *built.columns(name)))


def test_a_measure_and_the_limit_of_another_do_not_share_a_name():
    built = Built(document("a", table("@site | lead limit | lead // N | 15 | <0.5")))
    assert built("select lead, lead_qualifier, lead_limit::text, lead_limit_2 from readings") == [
        (None, "<", "0.50", 15)
    ]


def test_a_published_column_keeps_its_unit():
    first, later = (document(unit, table(f"@site | lead [{unit}] // {unit} | 2")) for unit in ("ppb", "ppm"))
    built = Built(first, later, previous=Built(first), factors={"ppb": "0.001"})
    assert built("select lead_ppb from readings order by 1") == [(2,), (2000,)]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Aqua Valley, Inc. Condensed Consolidated Statements of Cash Flows (Unaudited)", "statements_of_cash_flows"),
        ("Confirmed and suspected cases of acute respiratory disease", "confirmed_and_suspected_cases"),
        ("Note 10 - Membership by district", "membership_by_district"),
        ("The following table presents details of our share repurchases", "share_repurchases"),
        ("Regional totals", "printed_regional_totals_table"),
        ("Select", "select_table"),
        ("", "flow_by_site"),
        ("Summary by date received", "flow_by_site"),
    ],
)
def test_a_type_is_named_by_its_captions_first_phrases(title, expected):
    assert list(Built(document("a", table("@site | flow // N | 5", title=title))).types) == [expected]


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("FINANCIAL INFORMATION ITEM 1. BALANCE SHEETS", "balance_sheets"),
        ("(2) Amounts include sample costs, as follows", "sample_costs"),
    ],
)
def test_a_type_is_not_named_for_what_leads_into_its_caption(caption, name):
    assert name in Built(document("a", table("@site | flow // N | 5", title=caption))).types
