"""Shapes of model that the demo lacks: revisions, bases, row units, non-detects, listings and several subjects."""

import pytest
from msgspec.structs import replace

from strata.asking import Asker
from tests.asking.building import publish
from tests.profiled import document, table


def accounts(rows):
    return table(f"year | basis | Exports [EUR] | Imports of goods and services [EUR] // {rows}", "National accounts")


def statement(text, cluster):
    return table(text, f"Statement of {cluster}", cluster=cluster)


def prices(text, title):
    """A document of one table, whose columns do not add up."""
    made = document("a.pdf", table(text, title))
    [profile] = made.profiles
    columns = tuple(replace(one, additivity="none") for one in profile.columns)
    return replace(made, profiles=(replace(profile, columns=columns),))


MODELS = {
    "revised": [
        document("a.pdf", accounts("2020 | | 5101000 | 711 // 2021 | | 5202000 | 722"), date="2022-03-01"),
        document(
            "b.pdf",
            accounts("""2020 | | 5101000 | 711 // 2021 | | 5252000 | 722
                2022 | | 5303000 | 733 // 2023 | forecast | 5404000 | 744"""),
            date="2023-03-01",
        ),
    ],
    "parameters": [
        document(
            "a.pdf",
            table(
                """@Parameter | year | Result
                Lead | 2020 | 4 ppb // Lead | 2021 | ND // Lead | 2022 | 8 ppb // Copper | 2020 | 0.5 ppm
                Free chlorine | 2020 | 1 ppm // Total chlorine | 2020 | 2 ppm""",
                "Contaminants",
            ),
        )
    ],
    "listing": [
        document(
            "a.pdf",
            table(
                """~date | ~Company | ~City | ~Layoff/Closure | Employees
                2020-01-05 | Acme Inc | Irvine | Layoff Permanent | 10
                2020-02-05 | Acme, Inc. | San Diego | Closure Permanent | 20
                2021-02-05 | O'Hare; DROP Co | San Jose | Closure Temporary | 45
                2021-03-05 | Zenith | Irvine | Layoff Permanent | 40""",
                "Notices",
                shape="listing",
            ),
        )
    ],
    "countries": [
        document(
            "a.pdf",
            table(
                """@Region | @Country | year | Visas
                Africa | South Sudan | 2020 | 3 // Africa | Congo, Rep. of the | 2020 | 5
                Africa | Congo, Dem. Rep. of the | 2020 | 7
                Asia | Nepal | 2020 | 11 // Asia | Nepal | 2022 | 13""",
                "Issued",
            ),
        )
    ],
    "languages": [
        document(
            "a.pdf",
            table(
                "@Índice | year | Hoje // IPCA (variação) | 2021 | 1 // IPCA Administrados | 2021 | 2", cluster="one"
            ),
            table("year | Vörur Goods | Þjónusta Services // 2021 | 3 | 4", "Útflutningur", cluster="other"),
        )
    ],
    "contrasts": [
        document(
            "a.pdf",
            table(
                "@Plant | year | Cases (new) | New cases // Upton Finished | 2021 | 9 | 1 // Eaton | 2022 | 8 |",
                "Raw and finished water",
            ),
        )
    ],
    "rounded": [
        document(
            "a.pdf",
            statement("year | Sales [$] | Staff // 2021 | 2530000 | 1 // 2022 | 2600000 | 2", "highlights"),
            statement("year | Turnover [$] | Sales [$] // 2021 | 5 | 2529809 // 2022 | 6 | 2710000", "income"),
        )
    ],
    "markets": [
        document(
            "a.pdf",
            table(
                "year | Sales / Retail | Sales / Online | Sales / Total // 2021 | 1 | 2 | 3 // 2022 | 4 | 5 | 20",
                "Sales in each of our markets",
            ),
        )
    ],
    "brackets": [
        document(
            "a.pdf",
            table(
                """@Size of income | year | Returns | Taxable / Returns
                Under $5,000 | 2020 | 100 | 1 // $5,000 under $10,000 | 2020 | 200 | 2
                $10,000 under $20,000 | 2020 | 400 | 4 // $20,000 or more | 2020 | 800 | 8""",
                "Filed",
            ),
        )
    ],
    "counties": [
        document(
            "a.pdf",
            table(
                """@County | year | Taxpayers | Income tax [GBP] | Wealth tax [GBP]
                01 Akerby | 2020 | 11 | 5000000 | 2000000 // 02 Bergsund | 2020 | 13 | 7000000 |
                03 Dalvik | 2020 | 17 | 9000000 | 1000000""",
                "Assessments",
            ),
        )
    ],
    "lanes": [
        (
            prices(
                """@Step | year | BA [$] | MA [$] | PhD [$]
                1 | 2020 | 40000 | 50000 | 60000 // 1 | 2021 | 42000 | 52000 | 64000
                2 | 2020 | 41000 | 51000 | 61000 // 2 | 2021 | 43000 | 56000 | 63000""",
                "Salary schedule",
            )
        )
    ],
    "german": [
        document(
            "a.pdf",
            table(
                """@Land | @Geschlecht | year | Lehrlinge | Arbeiter und Arbeiterinnen | Jahresnettolohn | Sauen
                Österreich | Frauen | 2020 | 11 | 13 | 17000 | 5 // Österreich | Männer | 2020 | 19 | 23 | 29000 | 6
                Schweiz | Frauen | 2020 | 31 | 37 | 41000 | 7""",
                "Beschäftigte nach Land und Geschlecht",
            ),
        )
    ],
    "portuguese": [
        document(
            "a.pdf",
            table(
                """@Indicador | year | Hoje | Há 1 semana
                Dívida líquida (% do PIB) | 2021 | 61 | 62 // PIB | 2021 | 3 | 4 // Radiação | 2021 | 7 | 8""",
                "Expectativas de mercado",
            ),
        )
    ],
    "sections": [
        document(
            "a.pdf",
            table(
                """@Source | @Parameter | year | Samples
                Lake Raw Water | Iron | 2020 | 3 // Town Finished Water | Iron | 2020 | 5""",
                "Raw and finished water",
            ),
        )
    ],
    "renamed": [
        document("a.pdf", table("@Substance | year | Tests // Lead | 2020 | 4 // Zinc | 2020 | 1")),
        document("b.pdf", table("@Substance | year | Analyses // Lead | 2021 | 9 // Zinc | 2021 | 2")),
    ],
    "respelled": [
        document("a.pdf", table("@Substance | year | Tests // Lead | 2020 | 4 // Zinc | 2020 | 1")),
        document("b.pdf", table("@Substance | year | Tests // Lead (at the tap) | 2021 | 9 // Zinc | 2021 | 2")),
    ],
    "split": [
        document("a.pdf", table("@Site | year | Visits // Upton | 2020 | 4", "Visits by site", cluster="one")),
        document("b.pdf", table("@Site | year | Callers // Upton | 2021 | 9", "Visits by site", cluster="other")),
    ],
    "visas": [
        document(
            "a.pdf",
            table(
                """@Post | @Visa Class | year | Issuances
                Accra | F1 | 2020 | 30 // Accra | J1 | 2020 | 12 // Oslo | F1 | 2020 | 7 // Lima | F1 | 2020 | 8""",
                "Visa Issuances by Post",
            ),
        )
    ],
    "balances": [
        document(
            "a.pdf",
            statement("year | Receivables, net [$] | Imports of goods and services [$] // 2021 | 50 | 7", "position"),
            statement("year | Changes in / Receivables [$] | Changes in / Stocks [$] // 2021 | -5 | 2", "flows"),
        )
    ],
    "unseen total": [
        document(
            "a.pdf",
            table("""@Area | year | Farms
                Ash | 2020 | 710 // Elm | 2020 | 320 // Oak | 2020 | 90 // Vale | 2020 | 1120"""),
        )
    ],
    "trainees": [
        prices(
            """@Grade | @Point | @Training | year | Salary [$]
            G6 | 1 | | 2020 | 50 // G6 | 2 | | 2020 | 60 // G6 | 1 | Cadet | 2020 | 40 // G6 | 2 | Cadet | 2020 | 44""",
            "Rates",
        )
    ],
    "costs": [document("a.pdf", statement("year | Interest expense [EUR] // 2021 | -5 // 2022 | -9", "income"))],
    "companies": [
        document(
            "a.pdf",
            statement(
                "year | Net sales [$] | Research and development [$] // 2021 | 10 | 1 // 2022 | 20 | 2", "income"
            ),
            subject="Alpha Inc",
        ),
        document(
            "b.pdf",
            statement("year | Revenue [$] | Deferred costs [$] // 2022 | 300 | 7 // 2023 | 400 | 8", "operations"),
            subject="Beta Corp",
        ),
    ],
}

CASES = """
revised: exports in 2021 -> 5252000
revised: exports in 2021, in millions of euros -> 5.252
revised: exports in 2021 as first published -> 5202000
revised: exports in 2021, in the report of 1 March 2022 -> 5202000
revised: exports in 2020, in the report of 1 March 2023 -> 5101000
revised: exports in 2021 in each report -> 5202000 5252000
revised: lowest exports for 2021 across all reports -> 5202000
revised: total exports from 2020 to 2022 -> 15656000
revised: total exports -> 15656000
revised: latest exports -> 5303000
revised: forecast exports for 2023 -> 5404000
revised: exports in 2023 -> no_matching_model
revised: exports in 2022, in the report of 1 March 2022 -> no_matching_model
revised: exports in 2021, in dollars -> no_matching_model
revised: imports of goods in 2021 -> no_matching_model
revised: imports of goods and services in 2021, in millions -> no_matching_model
parameters: copper in 2020 -> 0.5
parameters: copper in 2020, in ppb -> 500
parameters: average result by subject -> no_matching_model
parameters: lead in 2021 -> None
parameters: average lead -> 6
parameters: highest result for each parameter -> 0.5 1 8 2
parameters: free chlorine in 2020 -> 1
parameters: highest contaminant result in 2020 -> ambiguous
parameters: which parameter had the highest contaminant result in 2020 -> no_matching_model
listing: How many notices are there for Irvine? -> 2
listing: How many employees were affected at Acme? -> 30
listing: How many employees were affected at O'Hare? -> 45
listing: How many employees were affected by closures? -> 65
listing: How many employees were affected in 2021? -> 85
listing: How many notices are listed for Irvine? -> 2
listing: How many different cities are there? -> 3
listing: Which company filed the most notices in 2021? -> 1 1
listing: Number of notices by year -> 2 2
listing: Which city had the most notices? -> 2
listing: Which city had the most employees affected? -> 50
listing: Which single notice affected the most employees? -> 45
listing: How many notices affected more than 15 employees? -> 3
listing: How many employees were affected in San Francisco? -> no_matching_model
listing: How many employees does Acme have? -> no_matching_model
listing: How many employees were affected by the two largest notices combined? -> 85
listing: What is the average number of employees of the two largest notices? -> 42.5
listing: How many employees were affected from 2018 to 2021? -> no_matching_model
listing: How many notices affecting 40 or more employees are there? -> 2
lanes: Which step had the largest increase in MA from 2020 to 2021? -> 5000
listing: What was the largest notice in 2020? -> 20
lanes: What is the highest salary in any lane? -> 64000
lanes: What is the lowest salary in any lane in 2021? -> 42000
lanes: What is the highest stipend in any lane? -> no_matching_model
listing: What was the highest number of employees in 2021 (by date)? -> 45
unseen total: How many farms were there in 2020? -> no_matching_model
unseen total: How many farms were there in Ash and Elm together in 2020? -> 1030
trainees: What is the average salary of the two G6 points in 2020? -> 55
trainees: What is the average salary of the three G6 points in 2020? -> no_matching_model
costs: highest interest expense -> no_matching_model
costs: interest expense in 2021 -> -5
costs: How much was spent on interest in 2021? -> 5
german: How many female apprentices were there in Austria in 2020? -> 11
german: How many apprentices were there in Austria in 2020? -> 30
german: How many male blue-collar workers were there in 2020? -> 23
german: How many male labourers (Arbeiter) were there in 2020? -> 23
german: What was the annual net wage of women in Switzerland in 2020? -> 41000
german: How many breeding sows (Sauen) were there in Switzerland in 2020? -> 7
german: How many breeding sows were there in Switzerland in 2020? -> no_matching_model
german: What was the annual gross wage of women in Switzerland in 2020? -> no_matching_model
german: How many students were there in Austria in 2020? -> no_matching_model
german: How many apprentices were there in Germany in 2020? -> no_matching_model
german: How many apprentices (not blue-collar workers) were there in Switzerland in 2020? -> 31
german: How many apprentices (not women) were there in Austria in 2020? -> no_matching_model
portuguese: What is the current forecast of net debt for 2021, in percent of GDP? -> 61
portuguese: What is the current forecast of Brazil's GDP for 2021? -> 3
portuguese: What is the current forecast of Chile's GDP for 2021? -> no_matching_model
portuguese: What was the forecast of radiation for 2021 one week ago? -> 8
sections: How many iron samples of raw water were there in 2020? -> 3
renamed: What is the highest number of tests for lead in any report? -> no_matching_model
renamed: How many tests for lead were there in 2020? -> 4
respelled: What is the highest number of tests for lead in any report? -> 9
split: What is the highest number of visits in any report? -> no_matching_model
split: How many visits did Upton have in 2020? -> 4
visas: How many visas were issued in Accra in 2020? -> 42
visas: Which of the three posts had the most issuances in 2020? -> 42
visas: What is the difference between Oslo's and Lima's issuances in 2020? -> 1
visas: How many visas were issued in Oslo or Lima in 2020? -> 15
balances: What were receivables in 2021? -> 50
balances: What were stocks in 2021? -> no_matching_model
balances: What were imports of services in 2021? -> no_matching_model
lanes: What is the difference between the highest and the lowest MA salary in 2021? -> 4000
lanes: By how much did the highest PhD salary rise from 2020 to 2021? -> 3000
listing: What is the largest number of employees in a single notice, and which company filed it? -> 45
listing: How many employees were affected in O'Hare? -> no_matching_model
countries: How many visas went to African countries in 2020? -> 15
countries: visas for the Democratic Republic of the Congo in 2020 -> 7
countries: visas for South Nepal in 2020 -> no_matching_model
countries: visas for Congo in 2020 -> ambiguous
countries: visas for Sudan in 2020 -> no_matching_model
countries: visas for Nepal from 2020 to 2022 -> no_matching_model
countries: visas for Nepal in 2020 and 2022 together -> 24
markets: sales by market in 2021 -> 2 1
markets: sales by market in 2022 -> no_matching_model
languages: Hoje for IPCA in 2021 -> 1
languages: services in 2021 -> 4
contrasts: new cases at Upton in 2021 -> 1
contrasts: new cases at Eaton in 2022 -> no_matching_model
contrasts: new cases in Upton raw water in 2021 -> no_matching_model
rounded: sales in 2021 -> 2529809
rounded: sales in 2022 -> ambiguous
markets: online sales in 2022 -> 5
brackets: How many returns had income under $10,000 in 2020? -> 300
brackets: How many returns had income of $10,000 or more in 2020? -> 1200
brackets: How many returns had income between $5,000 and $20,000 in 2020? -> 600
brackets: How many returns were in the $20,000-and-over bracket in 2020? -> 800
brackets: How many returns had income under $7,000 in 2020? -> no_matching_model
brackets: How many returns had income above $50,000 in 2020? -> no_matching_model
brackets: How many taxable returns had income under $10,000 in 2020? -> 3
brackets: How many returns were in the lowest income bracket in 2020? -> 100
brackets: How many returns were in the top bracket in 2020? -> 800
brackets: What were the returns of the bracket from 5,000 to under 10,000 in 2020? -> 200
brackets: What were the returns of the bracket from 150 to under 300 in 2020? -> no_matching_model
counties: How many taxpayers did Dalvik have in 2020? -> 17
counties: What was the lowest number of taxpayers recorded for any county? -> 11
counties: income tax and wealth tax together in Akerby in 2020 -> 7000000
counties: income tax and wealth tax together in 2020 -> no_matching_model
counties: taxpayers and wealth tax together in Akerby in 2020 -> no_matching_model
counties: By how much did income tax exceed wealth tax in Dalvik in 2020? -> 8000000
counties: income tax in Dalvik in 2020, in millions of pounds -> 9
counties: income tax in Dalvik in 2020, in £m -> 9
companies: What was Alpha's revenue in 2022? -> 20
companies: What was Alpha's R&D in 2022? -> 2
companies: What was each company's revenue in its latest year? -> 20 400
companies: What was the combined revenue of Alpha and Beta in 2022? -> 320
companies: Which company had the highest revenue in 2022? -> 300
companies: What was Beta's R&D in 2022? -> no_matching_model
companies: What was the combined revenue of Alpha and Beta in 2023? -> no_matching_model
companies: What were Beta's costs in 2022? -> no_matching_model
companies: What was revenue in 2022? -> ambiguous
""".strip().splitlines()


@pytest.fixture(scope="module")
def askers(tmp_path_factory):
    return {name: Asker(publish(tmp_path_factory.mktemp(name), *documents)) for name, documents in MODELS.items()}


@pytest.mark.parametrize("case", CASES)
def test_case(case, askers):
    model, _, rest = case.partition(": ")
    question, _, expected = rest.partition(" -> ")
    answer = askers[model].ask(question)
    if expected in ("no_matching_model", "ambiguous"):
        assert answer.status == expected, answer.reading or answer.reason
        return
    assert answer.status == "answered", answer.reason
    assert len(answer.rows) == len(expected.split()), answer.reading
    for row, value in zip(answer.rows, expected.split(), strict=True):
        assert value in [str(cell).removesuffix(".0") for cell in row], answer.reading


def test_a_value_that_is_no_number_is_shown_or_counted(askers):
    assert "ND" in askers["parameters"].ask("lead in 2021").rows[0]
    assert "1 of the values of result are not numbers" in askers["parameters"].ask("average lead").notes[0]


def test_an_ambiguous_question_offers_each_reading_with_its_answer(askers):
    answer = askers["countries"].ask("visas for Congo in 2020")
    assert sorted(one.rows[0][-1] for one in answer.alternatives) == [5, 7]
    assert all(one.sql and one.sources and "Congo" in one.reading for one in answer.alternatives)


def test_a_conflict_and_a_table_that_did_not_reconcile_are_noted_where_they_are_used(tmp_path):
    rows = "@Site | year | Visits // A | 2020 | 1001 // B | 2020 | 2002 // C | 2020 | 3003 // D | 2020 | {}"
    first = document("a.pdf", table(rows.format(4004)), table(rows.format(4114)))
    other = document("b.pdf", table("@Site | year | Visits // A | 2021 | 5005"))
    asker = Asker(publish(tmp_path, first, other, unreconciled=["b.pdf"]))
    assert asker.ask("visits at site A in 2020").notes == []
    [conflict] = asker.ask("total visits in 2020").notes
    assert "stands as 4004, but a.pdf, page 2, prints 4114" in conflict
    [mismatch] = asker.ask("visits in 2021").notes
    assert "b.pdf, page 1, did not reconcile" in mismatch
