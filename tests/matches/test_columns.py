import pytest

from tests.matches.building import group_of, matched
from tests.profiled import document, table

SITES = ("Hill Tank", "Mill Brook", "North Well", "River Intake")


def readings(year, header, *, site="Site Name", title="Water quality", values=(1.1, 2.3, 4.2, 8.4)):
    lines = [
        f"{name} | {year} | 7.{at} | {value} | {100 + at}"
        for at, (name, value) in enumerate(zip(SITES, values, strict=True))
    ]
    return table("\n".join([f"@{site} | year | pH | {header} | Hardness [mg/L]", *lines]), title)


def renamed(old, new):
    """The groups of a measure and of the one that takes its slot a year later, at the same level."""
    before, after = readings(2023, old), readings(2024, new, values=(1.2, 2.2, 4.4, 8.1))
    matches = matched(document("a.pdf", before), document("b.pdf", after))
    return matches, group_of(matches, before, old), group_of(matches, after, new)


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("Turbidity [NTU]", "Turb. [NTU]", "turbidity"),
        ("Total organic carbon", "TOC", "total_organic_carbon"),
        ("Sales and marketing", "Marketing & sales", None),
        ("Dissolved solids", "Total dissolved solids", "dissolved_solids"),
        ("Sulfate", "Sulphate", None),
        ("Tax expense", "Tax expense (benefit)", "tax_expense"),
        ("Average flow", "Mean flow", None),
        ("Gross profit", "Gross pro t", "gross_profit"),
    ],
)
def test_a_renamed_measure_is_one_concept(old, new, name):
    matches, before, after = renamed(old, new)
    assert before is after
    assert name in (before.name, None)
    assert len(matches.clusters) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Free chlorine", "Total chlorine"),
        ("Mean income", "Median income"),
        ("Highest level", "Average level"),
        ("Income", "Median income"),
        ("New cases", "Cumulative cases"),
        ("Nitrate", "Nitrite"),
        ("Iron", "Zinc"),
        ("General and administrative", "Selling, general and administrative"),
        ("Maintenance costs", "Insurance costs"),
        ("Degree", "No degree"),
        ("Radium 226", "Radium 228"),
        ("Residents", "Non-residents"),
        ("Debt to equity", "Equity to debt"),
        ("Lead [mg/L]", "Lead load [kg]"),
    ],
)
def test_a_look_alike_in_the_same_slot_stays_apart(old, new):
    _, before, after = renamed(old, new)
    assert before is not after


def test_labels_join_headers_that_share_no_word():
    headers = ("Site Name", "Monitoring Location", "loc")
    tables = [readings(2021 + at, "Iron", site=header) for at, header in enumerate(headers)]
    matches = matched(*(document(f"{at}.pdf", one) for at, one in enumerate(tables)))
    assert len(group_of(matches, tables[0], "Site Name").members) == 3


def test_a_limit_and_its_goal_are_not_crossed_where_one_table_prints_them_equal():
    def report(year, goal, limit):
        head = f"@Substance | year | {goal} | {limit} | Level"
        plant = [("Fluoride", 4, 4), ("Nitrate", 10, 10), ("Barium", 2, 2), ("Selenium", 50, 50), ("Radium", 0, 5)]
        mains = [("Trihalomethanes", 1, 80), ("Haloacetic acids", 3, 60), ("Chlorine", 4, 4)]
        return [
            table("\n".join([head, *(f"{name} | {year} | {a} | {b} | 0.{year % 7}{b}" for name, a, b in rows)]), title)
            for title, rows in (("Regulated at the plant", plant), ("Regulated in the mains", mains))
        ]

    old, new = report(2023, "MCLG", "MCL"), report(2024, "Ideal Goal (MCLG)", "Highest Level Allowed (MCL)")
    matches = matched(document("a.pdf", *old), document("b.pdf", *new))
    for before, after in zip(old, new, strict=True):
        assert group_of(matches, before, "MCL") is group_of(matches, after, "Highest Level Allowed (MCL)")
        assert group_of(matches, before, "MCLG") is group_of(matches, after, "Ideal Goal (MCLG)")
