import datetime as dt
import json
from decimal import Decimal

import pytest

from strata_assets.ontology.building import build_model
from strata_assets.ontology.declared.schemas import load_schemas
from strata_assets.ontology.records import Ontology
from strata_assets.ontology.versions.governance import Rulings
from strata_assets.profiles.context.records import Period
from strata_resources.errors import StrataError
from tests.declared.building import HEAD, SECTORS, TOPIC, Declaring, accounts, model
from tests.declared.yearbook import SCHEMA
from tests.ontology.building import check, load, matched
from tests.profiled import document, table

pytestmark = pytest.mark.usefixtures("no_model")
PLAIN = ("sector: str", "value: Decimal")


@pytest.fixture
def built(tmp_path):
    def build(source, *documents, frozen=False, **matching):
        kb = Declaring(tmp_path).declare(source).kb
        made = build_model(kb, documents, matched(documents, **matching), Ontology(), Rulings(frozen=frozen))
        check(made, db := load(made))
        return lambda query: db.execute(query).fetchall()

    return build


def reason(ask):
    assert not ask("FROM duckdb_views() WHERE view_name = 'gdp_by_sector'")
    [(found,)] = ask("SELECT reason FROM catalog.pending_schemas")
    return found


def test_valid_rows_are_records_and_an_invalid_one_is_kept_with_its_error(built):
    ask = built(SCHEMA, accounts())
    assert ask("SELECT year, sector_code, sector_name_vi, value, unit FROM gdp_by_sector ORDER BY ALL") == [
        (2022, "A", "Farming", Decimal("10.5"), "EUR"),
        (2022, "B", "Mining", 20, "EUR"),
    ]
    assert ask("SELECT value FROM gdp_by_sector_totals") == [(70.5,)]
    [(record, error)] = ask("SELECT record, error FROM overflow.invalid_records")
    assert (json.loads(record)["sector_code"], error) == ("K9", "sector_code: String should match pattern '^[A-U]$'")
    assert ask("SELECT value, text, row_path FROM overflow.facts") == [(40, "40", "2022 / K9 / Banking")]
    assert ask("SELECT facts, published, totals, overflow FROM catalog.accounts") == [(4, 2, 1, 1)]


def test_a_validator_can_refuse_a_row_but_not_change_a_value(built):
    doubling = "@field_validator('value')\ndef double(cls, value):\n  return value * 2 + 1 // int(value - 20)"
    ask = built(model(*PLAIN, doubling), accounts())
    assert ask("SELECT value FROM gdp_by_sector ORDER BY 1") == [(10.5,), (40,)]
    assert "ZeroDivisionError" in ask("SELECT error FROM overflow.invalid_records")[0][0]


def test_tables_in_two_languages_fill_one_type_and_a_reprint_counts_once(built):
    spanish = "@Sector | year | PIB [EUR] // Farming | 2022 | 10.5 // Farming | 2023 | 11"
    other = accounts(spanish, "Producto interno bruto por actividad económica", "b.pdf", cluster="other")
    ask = built(model("year: int", *PLAIN), accounts("@Sector | year | GDP [EUR] // Farming | 2022 | 10.5"), other)
    assert ask("SELECT year, value FROM gdp_by_sector ORDER BY 1") == [(2022, 10.5), (2023, 11)]


def test_columns_that_the_model_does_not_name_are_induced_beside_it(built):
    text = "@Sector | Value | Firms // Farming | 10 | 3 // Mining | 20 | 4"
    assert built(model(*PLAIN), accounts(text))("SELECT sum(value), sum(firms) FROM gdp_by_sector") == [(30, 7)]


def test_labels_keep_the_spelling_that_matching_gave_them(built):
    ask = built(model(*PLAIN), accounts("@Sector | GDP // Farmng | 1"), spellings={"Farmng": "Farming"})
    assert ask("SELECT sector FROM gdp_by_sector") == [("Farming",)]


@pytest.mark.parametrize(
    ("fields", "text", "unfilled"),
    [
        (PLAIN, "@Sector | GDP [%] // Farming | 10", "value"),
        (PLAIN, "@Sector | Change // Farming | 10", "value"),
        (PLAIN, "@Sector | Public | Private // Farming | 10 | 5", "value"),
        (("name: str", "value: Decimal"), "@Vietnamese | @English | GDP // Khai khoáng | Mining | 10", "name"),
        (("name: str", "value: Decimal"), "@Section | GDP // A | 10 // B | 20", "name"),
        (("sector_code: str", *PLAIN), "@No | @Sector | GDP // 1 | Farming | 10 // 2 | Mining | 20", "sector_code"),
        (("sector: str", "exports: int", "imports: int"), "@Sector | Exports | Balance // Farming | 9 | 2", "imports"),
        (("birth_year: int", *PLAIN), SECTORS, "birth_year"),
        (("year: int", *PLAIN), "@Sector | GDP // Farming | 10", "year"),
    ],
)
def test_a_field_in_doubt_leaves_the_table_pending(built, fields, text, unfilled):
    assert f"no column clearly fills {unfilled};" in reason(built(model(*fields), accounts(text)))


def test_a_topic_without_a_breakdown_does_not_make_provinces_sectors(built):
    ask = built(model(*PLAIN, topic="GDP"), accounts("@Province | GDP // North | 10", "GDP"))
    assert "no column clearly fills sector;" in reason(ask)


def test_printed_as_settles_a_doubt(built):
    value = "value: Decimal = Field(json_schema_extra={'printed_as': 'PRIVATE'})"
    ask = built(model("sector: str", value), accounts("@Sector | Public | Private // Farming | 10 | 5"))
    assert ask("SELECT value FROM gdp_by_sector") == [(5,)]


def test_a_table_with_no_valid_row_is_pending_and_induced(built):
    assert "none of its rows is valid (unit:" in reason(
        built(model(*PLAIN, "unit: str"), accounts("@Sector | GDP // Farming | 10"))
    )


def test_a_quarter_is_not_filed_under_its_year_alone(built):
    report = accounts("@Sector | year | GDP // Farming | 2022 | 40 // Farming | 2022 | 10")
    report.profiles[0].rows[1].period = Period(label="2022-Q1", year=2022, length="quarter")
    ask = built(model("year: int", *PLAIN), report)
    assert ask("SELECT sum(value) FROM gdp_by_sector WHERE year = 2022") == [(40,)]
    assert "covers 2022-Q1" in ask("SELECT error FROM overflow.invalid_records")[0][0]


def test_each_basis_goes_only_to_a_model_that_asks_for_it(built):
    text = "@Sector | basis | GDP // Farming | {} | {}"
    current, constant = accounts(text.format("", 10)), accounts(text.format("constant prices of 2010", 7), name="b.pdf")
    real = model(*PLAIN, name="RealGdp", topic="GDP at constant prices by sector")
    ask = built(f"{model(*PLAIN)}\n{real}", current, constant)
    assert ask("SELECT a.value, b.value FROM gdp_by_sector a, real_gdp b") == [(10, 7)]
    assert "its basis is constant prices of 2010" in reason(built(model(*PLAIN), constant))
    both = built(model(*PLAIN, "basis: str | None"), current, constant)
    assert both("SELECT count(*), count(basis) FROM gdp_by_sector") == [(2, 1)]


def test_a_field_shares_a_dimension_with_induced_types(built):
    jobs = table("@Sector | Jobs // Farming | 5 // Mining | 6", "Employment", cluster="jobs")
    ask = built(model(*PLAIN), document("a.pdf", table("@Sector | GDP // Farming | 1 // Banking | 2", TOPIC), jobs))
    assert ask("SELECT count(*) FROM dim_sector") == [(3,)]


def test_a_statement_gives_a_row_for_each_line_only_to_a_model_that_can_name_them(built):
    report = accounts("year | Farming | Mining | Total // 2022 | 10 | 20 | 31", shape="statement")
    for column in report.profiles[0].columns:
        column.origin = "row"
    rows = built(model(*PLAIN), report)("SELECT sector, value FROM gdp_by_sector ORDER BY 1")
    assert rows == [("Farming", 10), ("Mining", 20)]
    assert "fills banking;" in reason(built(model("banking: Decimal"), report))


def test_a_listing_keeps_equal_rows(built):
    text = "~Sector | ~date | year | Value // Mining | 2022-03-01 | 2022 | 5 // Mining | 2022-03-01 | 2022 | 5"
    ask = built(model("year: int", "day: date = Field(description='Date')", *PLAIN), accounts(text, shape="listing"))
    assert ask("SELECT year, day, value FROM gdp_by_sector") == [(2022, dt.date(2022, 3, 1), 5)] * 2


@pytest.mark.parametrize(
    ("sources", "title", "said"),
    [
        ([model(*PLAIN)], "Rainfall", "no declared topic"),
        ([model(*PLAIN)], "Gross domestic product by province", "only like a topic of GdpBySector"),
        ([model(*PLAIN), model(*PLAIN, name="Twin")], TOPIC, "a topic of GdpBySector and Twin"),
        ([model(*PLAIN, "other_topics: ClassVar = ['GDP by industry']")], "GDP by industry", "no declared topic"),
    ],
)
def test_a_pending_table_says_why(built, sources, title, said):
    assert said in reason(built("\n".join(sources), accounts(title=title)))


@pytest.mark.parametrize(("title", "section"), [("By sector", ("GDP",)), ("GROSS DOMESTIC PRODUCT", ())])
def test_context_completes_a_caption(built, title, section):
    ask = built(model(*PLAIN), accounts("@Sector | Value // Farming | 10", title, section=section))
    assert ask("SELECT value FROM gdp_by_sector") == [(10,)]


def test_a_frozen_model_takes_no_declared_type(built):
    assert "frozen" in reason(built(SCHEMA, accounts(), frozen=True))


@pytest.mark.parametrize(
    ("annotation", "kind"),
    [("Annotated[int, Field(gt=0)] | None", int), ("Literal[1, 2]", int), ("float", Decimal), ("Literal['A']", str)],
)
def test_a_fields_kind_is_found_behind_its_wrappers(tmp_path, annotation, kind):
    (file := tmp_path / "s.py").write_text(HEAD + model(f"x: {annotation}"))
    assert load_schemas([file])[0].slots[0].kind is kind


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class A(BaseModel): x: int", "declares no row model"),
        ("class A(BaseModel): topics: list[str] = ['x']", "needs `topics: ClassVar"),
        ("class A(BaseModel):\n  topics = ['x']", "cannot be loaded"),
        ("class (", "SyntaxError"),
        ("raise SystemExit", "cannot be loaded"),
        (model("order: int"), "Try `order_value`"),
        (model("caption: str"), "Try `printed_caption`"),
        (model() + "\n" + model(name="GDPBySector"), "both be named gdp_by_sector"),
    ],
)
def test_a_bad_schema_file_is_explained(tmp_path, source, message):
    (file := tmp_path / "s.py").write_text(HEAD + source)
    with pytest.raises(StrataError, match=message):
        load_schemas([file])
