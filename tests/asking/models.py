"""Shapes of model that the demo lacks: revisions, bases, row units, non-detects, listings and several subjects."""

from msgspec.structs import replace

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


def notices(name, measure, rows):
    return document(name, table(f"~date | ~Company | ~City | {measure} // {rows}", "Notices", shape="listing"))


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
    "forecasts": [
        document(
            f"{name}.pdf",
            table(
                f"year | basis | Inflation / New [%] | Inflation / Previous [%] // 2024 | forecast | {new} | {old}",
                "Outlook",
            ),
            date=date,
        )
        for name, date, new, old in (
            ("a", "2023-01-10", 3.1, 2.9),
            ("b", "2023-04-10", 3.9, 3.1),
            ("c", "2023-07-10", 3.5, 3.9),
        )
    ],
    "years": [
        document(
            "a.pdf",
            table(
                """@Country | year | Permits | Total refusals
                Peru | 2020 | 50 | 1 // Peru | 2021 | 60 | 2 // Chad | 2020 | 70 | 4 // Chad | 2021 | 10 | 8""",
                "Permits and refusals",
            ),
        )
    ],
    "points": [
        prices(
            """@Point | year | Salary [$]
            EL 1.1 | 2020 | 100 // EL 1.2 | 2020 | 110 // EL 1.3 | 2020 | 150 // EL 2.1 | 2020 | 200""",
            "Rates",
        )
    ],
    "steps": [
        prices(
            """@Grade | year | Step 1 [$] | Step 2 [$] | Step 3 [$]
            G1 | 2020 | 100 | 110 | 150 // G2 | 2020 | 200 | 210 | 220 // G3 | 2020 | 600 | 610 | 620""",
            "Salary schedule",
        )
    ],
    "returns": [
        document(
            "a.pdf",
            table(
                """@Kind | @Size of income | year | Number filed
                All returns | No income | 2020 | 7 // All returns | $1 under $5,000 | 2020 | 100
                All returns | $5,000 under $9,000 | 2020 | 200 // All returns | $9,000 or more | 2020 | 400
                Taxable returns | $5,000 under $9,000 | 2020 | 20 // Taxable returns | $9,000 or more | 2020 | 40""",
            ),
        )
    ],
    "later column": [
        document(
            "a.pdf",
            table(
                """~date | ~Company | ~County | ~Union | ~Layoff/Closure | Number affected
                2020-01-05 | Acme | | USW | Layoff Permanent | 10
                2020-02-05 | Acme Foods | | | Closure Permanent | 20""",
                "Notices",
                shape="listing",
            ),
        ),
        document(
            "b.pdf",
            table(
                """~date | ~Company | ~County | ~Union | ~Layoff/Closure | Number affected
                2021-01-05 | Zenith | Marin | | Layoff Permanent | 40
                2021-02-05 | Zenith | Marin | | Layoff Permanent | 45
                2021-03-05 | Orbit | Napa | | Layoff Permanent | 70""",
                "Notices",
                shape="listing",
            ),
        ),
    ],
    "renamed count": [
        notices("a.pdf", "Employees", "2020-01-05 | Acme | Irvine | 10 // 2020-02-05 | Zenith | Napa | 20"),
        notices("b.pdf", "Heads", "2021-01-05 | Acme | Irvine | 4000 // 2021-02-05 | Orbit | Napa | 7000"),
    ],
    "reshaped": [
        document("a.pdf", table("@Site | year | Visits // Upton | 2020 | 4", "Visits by site")),
        document("b.pdf", table("@Site | year | Visits // Upton | 2021 | 5", "Visits by site")),
        document("c.pdf", table("year | Upton | Eaton // 2022 | 9 | 1", "Attendance", cluster="other")),
    ],
    "captions": [
        document(
            "a.pdf",
            table(
                "@caption | @Parameter | year | Upton Tap water=level // Upton Tap | Iron | 2020 | 3", "Upton Tap water"
            ),
            table(
                "@caption | @Parameter | year | Eaton Tap water=level // Eaton Tap | Iron | 2020 | 5", "Eaton Tap water"
            ),
        )
    ],
    "reworded": [
        document("a.pdf", table("@Substance | year | Tests // Gross alpha | 2020 | 4 // Zinc | 2020 | 1")),
        document("b.pdf", table("@Substance | year | Tests // Gross alpha emitters | 2021 | 9 // Zinc | 2021 | 2")),
    ],
    "plants": [
        document(
            "a.pdf",
            table(
                """@Parameter | year | Site Upton tap water | Site Eaton tap water | First-time samples
                Iron | 2020 | 3 | 5 | 17""",
                "Upton and Eaton",
            ),
        )
    ],
    "two tables": [
        document(
            "a.pdf", statement("year | Investment [EUR] // 2020 | 1000 // 2021 | 1100", "assets"), date="2022-03-01"
        ),
        document(
            "b.pdf",
            statement("year | Investment [EUR] | Exports [EUR] // 2020 | 1000 | 5 // 2021 | 1120 | 6", "demand"),
            date="2023-03-01",
        ),
    ],
    "letterhead": [
        document(
            "a.pdf",
            table(
                "~date | ~Company | Workers // 2020-01-05 | Acme | 10 // 2020-02-05 | Zenith | 20",
                "Layoff notices, Rapid Response Section",
                shape="listing",
            ),
            title="Ohio Family Services",
        )
    ],
    "office": [
        document(
            "a.pdf",
            table("@Country | year | Total // Peru | 2020 | 7 // Chad | 2020 | 5", "Visas issued"),
            title="Report of the Visa Office on consular interviews",
        )
    ],
    "percentiles": [
        prices("@Substance | year | Amount detected (90th %ile) | Action level // Lead | 2021 | 3 | 15", "Metals")
    ],
    "listed heading": [
        prices("@Lead and Copper | year | Level found // Lead | 2021 | 3 // Copper | 2021 | 5", "Metals")
    ],
    "medians": [
        document(
            "a.pdf",
            table(
                "@Indicator | year | Median=level [$] | Median=rate [%] // Euro | 2021 | 48 | // Prices | 2021 | | 3",
                "Survey",
            ),
        )
    ],
    "text dates": [
        document(
            "a.pdf",
            table(
                """@Entreprise | @Date de l'avis | year | Nombre de salariés licenciés
                Roy | lundi | 2020 | 10 // Dion | lundi | 2020 | 20""",
                "Avis reçus",
            ),
        )
    ],
    "origins": [
        document("a.pdf", table("@Country of origin | year | Refugees // Peru | 2020 | 7 // Chad | 2020 | 5", "Intake"))
    ],
    "later running": [
        document(
            "a.pdf",
            table("@Area | year | Deaths | Cumulative cases // North | 2020 | 30 | // North | 2021 | | 900", "Disease"),
        )
    ],
    "one type": [
        document("a.pdf", statement("year | Revenue [$] | Royalties [$] // 2022 | 10 | 1", "income"), subject="Alpha"),
        document("b.pdf", statement("year | Revenue [$] | Royalties [$] // 2022 | 30 | 2", "income"), subject="Beta"),
        document("c.pdf", statement("year | Revenue [$] // 2022 | 20", "income"), subject="Gamma"),
    ],
    "lines": [
        document(
            "a.pdf",
            table(
                "@Line | year | Value [EUR] // Industry | 2020 | 70 // Exports of goods and services | 2020 | 30", "GDP"
            ),
        )
    ],
}
