"""What two publishers' tables share, and what only looks alike."""

import pytest

from tests.matches.building import group_of, matched
from tests.profiled import document, table


def accounts(line, figures=(911, 987)):
    lines = ("Gross profit", "Marketing", line, "Depreciation", "Net income")
    rows = (f"{2022 + at} | 5123 | 411 | {figure} | 73 | 1204" for at, figure in enumerate(figures))
    return table(
        "\n".join([" | ".join(["year", *(f"{one} [CAD]" for one in lines)]), *rows]), "Statement of income", "statement"
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "figures", "is_one"),
    [
        ("Operating profit", "Income (loss) from operations", (52, 57), True),
        ("SG&A", "Selling, general and administrative expenses", (52, 57), True),
        ("Income tax expense", "Provision for income taxes", (52, 57), True),
        ("Income tax expense", "Provision for income taxes", (-52, -57), False),
        ("Cost of sales", "Cost of goods sold, including occupancy costs", (52, 57), True),
        ("Cost of sales", "Cost of sales, excluding depreciation", (52, 57), False),
        ("Diluted EPS", "Diluted earnings per share attributable to Bolt", (52, 57), True),
        ("Profit", "Profit attributable to Bolt", (52, 57), False),
        ("Purchases of investments", "Purchases of strategic investments", (52, 57), False),
        ("Prepaid and other current assets", "Prepaid and other current assets and other assets", (52, 57), False),
        ("Operating income", "Non-GAAP > Operating income", (52, 57), False),
    ],
)
def test_lines_merge_only_where_accounts_use_the_words_alike(ours, theirs, figures, is_one):
    a, b = accounts(ours), accounts(theirs, figures)
    matches = matched(document("a.pdf", a, subject="Acme"), document("b.pdf", b, subject="Bolt"))
    assert (group_of(matches, a, ours) is group_of(matches, b, theirs)) == is_one


def test_a_label_is_not_published_under_another_employers_header():
    def scale(first, second, prefix):
        rows = (f"Level {n // 2} | {prefix} {n} | 2023 | {50_000 + 913 * n}" for n in range(2, 8))
        return table("\n".join([f"@{first} | @{second} | year | Salary", *rows]), "Salaries")

    a, b = scale("Classification", "New structure", "APS"), scale("Classification", "Former grade", "APL")
    matches = matched(document("a.pdf", a, subject="Acme"), document("b.pdf", b, subject="Bolt"))
    assert len(group_of(matches, a, "Classification").members) == len(group_of(matches, a, "Salary").members) == 2
    assert len(group_of(matches, a, "New structure").members) == 1


@pytest.mark.parametrize(
    "lanes",
    [
        "Bachelor | +15 | Master | +30 | Doctoral degree",
        "B.A. | B.A. + 15 hrs | M.Ed. | M.Ed. + 30 hrs | Ed.D.",
        "AB | AB+15 | AM | AM+30 | DR",
        "BA Salary | BA+15 Salary | MA Salary | MA+30 Salary | PhD Salary",
    ],
)
def test_districts_name_their_lanes_in_many_ways(lanes):
    def scale(lanes, base):
        rows = (" | ".join([str(step), *(str(base + 997 * step + 1511 * at) for at in range(5))]) for step in (1, 2, 3))
        return table("\n".join([f"@Step | {lanes}", *rows]), "Salary schedule")

    a, b = scale("B | B15 | M | M30 | D", 41_000), scale(lanes, 44_000)
    matches = matched(document("a.pdf", a, subject="Acton"), document("b.pdf", b, subject="Dover"))
    names = [group_of(matches, b, lane).name for lane in lanes.split(" | ")]
    assert names == ["bachelors", "bachelors_plus_15", "masters", "masters_plus_30", "doctorate"]
    assert len(matches.groups) == 6


@pytest.mark.parametrize(("caption", "is_one"), [("General stream", True), ("Overseas allowance", False)])
def test_the_only_rate_for_a_classification_is_its_salary(caption, is_one):
    def scale(header, caption, base):
        rates = table(f"@Classification | {header} [CAD] // APS 1 | {base} // APS 2 | {base + 4111}", caption)
        rates.columns[-1].additivity = "none"
        return rates

    a, b = scale("Salary", "Salaries", 48_211), scale("Per annum", caption, 51_377)
    matches = matched(document("a.pdf", a, subject="Acme"), document("b.pdf", b, subject="Bolt"))
    assert (group_of(matches, a, "Salary") is group_of(matches, b, "Per annum")) == is_one


def test_a_cost_that_one_publisher_prints_with_a_minus_is_named_so():
    a, b = accounts("Cost of sales"), accounts("Cost of sales", (-52, -57))
    b.family = "other"
    matches = matched(document("a.pdf", a, subject="Acme"), document("b.pdf", b, subject="Bolt"))
    assert [group_of(matches, one, "Cost of sales").name for one in (a, b)] == [
        "cost_of_sales",
        "cost_of_sales_negative",
    ]


def test_an_agreements_undated_scales_share_their_lanes():
    first = table("@Step | BA | MA // 1 | 41011 | 44011 // 2 | 42511 | 45511", "Salaries")
    raised = table("@Step | BA | MA | PhD // 1 | 42241 | 45331 | 49001 // 2 | 43786 | 46876 | 50501", "Salaries")
    matches = matched(document("a.pdf", first, raised))
    assert group_of(matches, first, "MA") is group_of(matches, raised, "MA")
