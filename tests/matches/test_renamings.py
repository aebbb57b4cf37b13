"""Renamings that no reprint proves, and the look-alikes that must not pass for them."""

import random

import pytest

from tests.matches.building import group_of, matched
from tests.profiled import document, table


def are_one(old, old_name, new, new_name):
    matches = matched(document("a.pdf", old), document("b.pdf", new))
    return group_of(matches, old, old_name) is group_of(matches, new, new_name)


def by_country(year, patterns, members=14):
    """Large countries are large in every column. Columns of one pattern also share their highs and lows."""

    def figure(at, pattern):
        own, noise = random.Random(f"{pattern} {at}"), random.Random(f"{pattern} {at} {year}")
        return str(round(400 * 1.5**at * own.uniform(0.5, 2) * noise.uniform(0.95, 1.05)))

    rows = (
        [f"Land {chr(65 + at)}", str(year), *(figure(at, one) for one in patterns.values())] for at in range(members)
    )
    return table("\n".join(map(" | ".join, [["@Country", "year", *patterns], *rows])), "Arrivals")


@pytest.mark.parametrize(
    ("name", "pattern", "members", "is_one"),
    [
        ("Holiday", "a", 14, True),
        ("Holiday", "z", 14, False),
        ("Holiday", "a", 7, False),
        ("Median stay", "a", 14, False),
    ],
)
def test_a_column_keeps_its_pattern_under_a_new_name(name, pattern, members, is_one):
    old = by_country(2022, {"Business": "b", "Tourists": "a", "Transit": "c"}, members)
    new = by_country(2023, {"Business": "b", name: pattern, "Transit": "c"}, members)
    assert are_one(old, "Tourists", new, name) == is_one


@pytest.mark.parametrize(("pattern", "is_one"), [("a", True), ("z", False)])
def test_two_kinds_of_one_thing_need_more_than_their_shared_noun(pattern, is_one):
    old = by_country(2022, {"Business": "b", "Holiday visitors": "a", "Transit": "c"}, 24)
    new = by_country(2023, {"Business": "b", "Leisure visitors": pattern, "Transit": "c"}, 24)
    assert are_one(old, "Holiday visitors", new, "Leisure visitors") == is_one


@pytest.mark.parametrize(("size", "is_one"), [(1, True), (3, False)])
def test_a_listings_only_count_keeps_its_sizes_under_a_new_name(size, is_one):
    def notices(year, header, size):
        rows = (f"Firm {year} {at} | Town {at % 3} | {size * (40 + 7 * at) + year % 2}" for at in range(24))
        listing = table("\n".join([f"@Company | @City | {header}", *rows]), "Notices", "listing")
        listing.columns[-1].data_type = "integer"
        return listing

    assert are_one(notices(2022, "Affected", 1), "Affected", notices(2023, "Jobs lost", size), "Jobs lost") == is_one


@pytest.mark.parametrize(
    ("old", "before", "new", "after", "is_one"),
    [
        ("Net unrealized loss", -31, "Net unrealized gain (loss)", 12, True),
        ("Net unrealized loss", -31, "Net unrealized gain", 12, True),
        ("Net unrealized loss", 31, "Net unrealized gain (loss)", 12, False),
        ("Provision for income taxes", -31, "Benefit from (provision for) income taxes", 12, True),
        ("Income tax expense (benefit)", 31, "Income tax benefit (expense)", -35, False),
        ("Other expense, net", -31, "Other income, net", 12, True),
        ("Net income", -31, "Net income (loss)", 12, True),
        ("Net income", 31, "Net increase", 35, False),
        ("Interest expense", -31, "Interest income", 35, False),
        ("Loss from operations", -31, "Operating profit", 12, True),
    ],
)
def test_a_line_that_is_reworded_for_its_sign(old, before, new, after, is_one):
    a, b = (
        table(f"year | Fees | {line} | Rent // {year} | 91{year % 7} | {figure} | 4{year % 7}", "Accounts", "statement")
        for year, line, figure in ((2020, old, before), (2023, new, after))
    )
    assert are_one(a, old, b, new) == is_one


@pytest.mark.parametrize(
    ("old", "new", "figure", "is_one"),
    [
        ("Iron [mg/L]", "Fe [ppm]", 41, True),
        ("Iron [mg/L]", "Iron [ppb]", 41000, True),
        ("Iron [mg/m³]", "Iron [ppm]", 41, False),
        ("Conductivity", "Specific conductance", 41, True),
        ("Levy [EUR/month]", "Levy [EUR]", 41, True),
        ("Levy [EUR/month]", "Levy [EUR]", 490, False),
    ],
)
def test_other_words_and_units_for_one_measure(old, new, figure, is_one):
    a, b = (
        table(f"year | Calcium | {name} | Sodium // {year} | 9{year % 7} | {value} | 2{year % 7}")
        for year, name, value in ((2020, old, 40), (2023, new, figure))
    )
    assert are_one(a, old, b, new) == is_one


def test_last_months_figure_is_not_this_months_though_it_reprints_it():
    old = table("year | Mean > previous month | Mean > this month // 2024 | 1.11 | 2.22 // 2025 | 3.33 | 4.44")
    new = table(
        "year | Mean poll > previous month | Mean poll > this month // 2024 | 2.22 | 2.31 // 2025 | 4.44 | 4.52"
    )
    assert not are_one(old, "Mean > this month", new, "Mean poll > previous month")


def test_a_bare_header_is_not_whichever_of_its_namesakes_stands_in_its_place():
    old = table("@Site | year | Cured | New // Hill | 2022 | 50 | 9", "Cases")
    new = table("@Site | year | Deaths > New | Cured | Cured > New // Hill | 2023 | 2 | 55 | 8", "Cases")
    assert not are_one(old, "New", new, "Cured > New")


@pytest.mark.parametrize(("share", "is_one"), [(1, True), (0.75, False)])
def test_a_figure_that_tops_its_range_is_the_highest_by_any_name(share, is_one):
    def report(year, header, share):
        tops = {"Barium": 8, "Nitrate": 240, "Radium": 36, "Copper": 1200}
        rows = (f"{name} | {year} | {top * share + year} | 1 | {top + year}" for name, top in tops.items())
        return table("\n".join([f"@Substance | year | {header} | Range > low | Range > high", *rows]))

    old, new = report(2022, "Highest level detected", 1), report(2023, "Amount detected", share)
    assert are_one(old, "Highest level detected", new, "Amount detected") == is_one


def test_german_imports_are_not_a_spanish_amount():
    trade = table("year | Exporte | Importe // 2023 | 911 | 823", "Verwendung", "statement")
    assert group_of(matched(document("a.pdf", trade)), trade, "Importe").name == "importe"


def test_sites_that_list_parameters_share_their_only_measure():
    hill, mill = (
        table(f"@Parameter | year | Result // Iron | 2023 | {size} ppb // Sodium | 2023 | {size * 3} ppm", title)
        for size, title in ((4, "Hill Plant"), (7, "Mill Works"))
    )
    matches = matched(document("a.pdf", hill, mill))
    assert group_of(matches, hill, "Result") is group_of(matches, mill, "Result")


def test_a_line_keeps_its_column_when_its_heading_gains_a_total():
    old = table("year | Car sales > Credits | Fees // 2022 | 513 | 7123 // 2023 | 679 | 7456", "Summary", "statement")
    new = table(
        "year | Total car sales > Credits | Fees // 2023 | 679 | 7456 // 2024 | 344 | 7789", "Summary", "statement"
    )
    new.family = old.family
    assert are_one(old, "Car sales > Credits", new, "Total car sales > Credits")


def test_with_no_other_column_a_pattern_shows_only_that_large_members_are_large():
    assert not are_one(by_country(2022, {"Births": "a"}), "Births", by_country(2023, {"Deaths": "a"}), "Deaths")


@pytest.mark.parametrize(("other", "is_one"), [("Tests", True), ("Suspected cases", False)])
def test_cases_are_confirmed_only_where_no_others_are_printed(other, is_one):
    old = table("@Site | year | Cases | Deaths // Hill | 2022 | 500 | 9")
    new = table(f"@Site | year | Confirmed cases | {other} | Deaths // Hill | 2023 | 530 | 90 | 8")
    assert are_one(old, "Cases", new, "Confirmed cases") == is_one
