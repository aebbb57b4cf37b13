"""Cases where names alone would mislead, and values or context decide."""

import pytest

from tests.matches.building import group_of, matched
from tests.profiled import document, table


def statement(first_year, lines, title="Statement of income"):
    """`lines` maps a line's name to its values for two years."""
    rows = [" | ".join([str(first_year + at), *(str(values[at]) for values in lines.values())]) for at in range(2)]
    return table("\n".join([" | ".join(["year", *lines]), *rows]), title, shape="statement")


def test_a_reprinted_comparative_proves_a_renaming():
    old = statement(2022, {"Net sales": (9123, 9876), "Goodwill": (411, 432), "Tax": (731, 768)})
    new = statement(2023, {"Receipts": (9876, 10412), "Goodwill": (432, 457), "Tax": (768, 801)})
    group = group_of(matched(document("a.pdf", old), document("b.pdf", new)), old, "Net sales")
    assert len(group.members) == 2
    assert "reprint" in {evidence.rule for evidence in group.evidence}


def test_without_a_reprint_the_same_renaming_is_asked_about():
    old = statement(2020, {"Net sales": (9123, 9876), "Goodwill": (411, 432), "Tax": (731, 768)})
    new = statement(2023, {"Receipts": (9911, 10412), "Goodwill": (439, 457), "Tax": (779, 801)})
    matches = matched(document("a.pdf", old), document("b.pdf", new))
    assert len(group_of(matches, old, "Net sales").members) == 1
    [question] = matches.queue
    assert {side.names for side in question.sides} == {("Net sales",), ("Receipts",)}
    assert [group.key for group in matches.groups if group.status == "review"] == [question.key]


def test_a_name_handed_to_another_line_follows_the_values():
    old = statement(2022, {"Services": (9123, 9876), "Other income": (211, 232), "Tax": (731, 768)})
    new = statement(2023, {"Consulting": (9876, 10412), "Services": (1232, 1457), "Tax": (768, 801)})
    matches = matched(document("a.pdf", old), document("b.pdf", new))
    assert group_of(matches, old, "Services") is group_of(matches, new, "Consulting")
    assert group_of(matches, old, "Services") is not group_of(matches, new, "Services")


def test_growth_rates_and_shares_under_the_same_labels_stay_apart():
    growth = statement(2022, {"Consumption [%]": (3.1, 2.4), "Exports [%]": (5.5, 7.1)}, "Volume changes")
    shares = statement(2022, {"Consumption [%]": (55.2, 54.8), "Exports [%]": (33.1, 34.9)}, "Composition")
    matches = matched(document("a.pdf", growth, shares))
    assert all(len(group.members) == 1 for group in matches.groups)
    assert len(matches.clusters) == 2
    assert not matches.queue


def results(title, year, header="Result"):
    return table(f"@Site | year | {header}\nHill | {year} | 1.5\nMill | {year} | 2.5\nWell | {year} | 3.5", title)


def test_a_bare_header_takes_its_meaning_from_the_caption():
    named, turbidity = results("Water quality", 2022, "Turbidity"), results("Monthly turbidity readings", 2023)
    iron = results("Monthly iron readings", 2024)
    matches = matched(document("a.pdf", named), document("b.pdf", turbidity), document("c.pdf", iron))
    assert group_of(matches, named, "Turbidity") is group_of(matches, turbidity, "Result")
    assert group_of(matches, iron, "Result").name == "monthly_iron"
    assert len(group_of(matches, iron, "Result").members) == 1


def test_no_chain_of_pairs_joins_what_a_veto_parts():
    def report(year, header):
        return table(f"@Site | year | pH | {header} | Iron\nHill | {year} | 7.1 | 1.{year} | 0.2", "Quality")

    free, plain, total = report(2021, "Free chlorine"), report(2022, "Chlorine"), report(2023, "Total chlorine")
    matches = matched(document("a.pdf", free), document("b.pdf", plain), document("c.pdf", total))
    assert group_of(matches, free, "Free chlorine") is not group_of(matches, total, "Total chlorine")


def test_units_that_convert_give_a_factor():
    old = statement(2021, {"Lead [µg/L]": (12, 15), "pH": (7.1, 7.2)})
    new = statement(2023, {"Lead [mg/L]": (0.013, 0.011), "pH": (7.3, 7.2)})
    group = group_of(matched(document("a.pdf", old), document("b.pdf", new)), old, "Lead")
    by_family = {one.member.family: one.factor for one in group.transformations}
    assert (group.unit, str(by_family[old.family]), by_family[new.family]) == ("mg/L", "0.001", 1)


def test_a_listing_and_its_summary_are_two_types():
    listing = table("@Company | @City | Employees\nAcme | Fresno | 120\nBolt | Irvine | 75", "Notices", shape="listing")
    summary = table("year | Notices | Employees\n2023 | 2 | 195", "Notices")
    assert len(matched(document("a.pdf", listing, summary)).clusters) == 2


def test_an_issue_too_short_to_look_like_a_listing_joins_its_series():
    head = "@Company | @City | @Industry | @Action | Employees"
    long = table(f"{head} | @County // Acme | Fresno | Food | Closure | 120 | Kern", "Notices", shape="listing")
    short = table(f"{head} // Bolt | Irvine | Steel | Layoff | 75", "Notices")
    assert len(matched(document("a.pdf", long), document("b.pdf", short)).clusters) == 1


def test_two_breakdowns_of_one_measure_are_two_types():
    by_age = table("@Region | @Age | year | Members\nN | young | 2023 | 10\nS | old | 2023 | 30", "Members")
    by_sex = table("@Region | @Sex | year | Members\nN | f | 2023 | 10\nS | m | 2023 | 30", "Members")
    assert len(matched(document("a.pdf", by_age, by_sex)).clusters) == 2


@pytest.mark.parametrize(
    ("titles", "headings"),
    [(("Mean income", "Median income"), ("", "")), (("Income", "Income"), ("Mean > ", "Median > "))],
)
def test_a_mean_that_becomes_a_median_above_the_names_is_not_merged(titles, headings):
    old = statement(2020, {f"{headings[0]}Men": (41200, 42100), f"{headings[0]}Women": (33100, 34200)}, titles[0])
    new = statement(2022, {f"{headings[1]}Men": (38900, 39700), f"{headings[1]}Women": (31900, 32600)}, titles[1])
    matches = matched(document("a.pdf", old), document("b.pdf", new))
    assert all(len(group.members) == 1 for group in matches.groups if group.status == "confirmed")


def test_the_number_of_a_thing_is_not_its_amount():
    old = statement(2020, {"Number of loans": (410, 420), "Staff": (12, 13)})
    new = statement(2022, {"Amount of loans": (430, 445), "Staff": (13, 14)})
    assert len(group_of(matched(document("a.pdf", old), document("b.pdf", new)), old, "Number of loans").members) == 1


def test_a_vague_currency_sign_takes_its_series_currency_but_bridges_no_two():
    vague, exact = statement(2020, {"Exports [kr]": (911, 987)}), statement(2022, {"Exports [ISK]": (1012, 1104)})
    other = statement(2024, {"Exports [DKK]": (1121, 1190)})
    assert group_of(matched(document("a.pdf", vague), document("b.pdf", exact)), vague, "Exports").unit == "ISK"
    matches = matched(document("a.pdf", vague), document("b.pdf", exact), document("c.pdf", other))
    assert group_of(matches, exact, "Exports") is not group_of(matches, other, "Exports")


def test_a_whole_is_not_stacked_on_its_parts():
    def accounts(title, share):
        return statement(2022, {"Taxes": (913 * share, 987 * share), "Wages": (411 * share, 432 * share)}, title)

    north, south, nation = accounts("North", 2), accounts("South", 3), accounts("Nation", 5)
    clusters = matched(document("a.pdf", north, south, nation)).clusters
    assert sorted((set(one.families) for one in clusters), key=len) == [{nation.family}, {north.family, south.family}]


def test_a_translated_table_is_not_counted_twice():
    english = table("@Place | year | Visits\nPark | 2023 | 1234\nZoo | 2023 | 2345\nBeach | 2023 | 3456", "Visits")
    spanish = table("@Lugar | year | Visitas\nParque | 2023 | 1234\nZoo | 2023 | 2345\nPlaya | 2023 | 3456", "Visitas")
    matches = matched(document("a.pdf", english, spanish))
    assert matches.translations == {"a.pdf/p2-t1": "a.pdf/p1-t1"}
    assert [cluster.families for cluster in matches.clusters] == [(english.family,)]


def test_two_publishers_words_for_one_expense():
    def costs(name, scale):
        lines = ("Gross profit", "Sales and marketing", name, "General and administrative", "Net income")
        return statement(2022, {line: (scale * (91 - 7 * at), scale * (97 - 7 * at)) for at, line in enumerate(lines)})

    ours, theirs = costs("Product development", 11), costs("Research and development", 1300)
    matches = matched(document("a.pdf", ours, subject="Acme"), document("b.pdf", theirs, subject="Bolt"))
    assert len(group_of(matches, ours, "Product development").members) == 2
    assert len(matches.clusters) == 1


def test_a_line_renamed_within_one_family_is_one_concept():
    old = statement(2022, {"Net sales": (9123, 9876), "Goodwill": (411, 432), "Levies": (731, 768)})
    new = statement(2023, {"Receipts": (9876, 10412), "Goodwill": (432, 457), "Fines": (745, 801)})
    new.family = old.family
    matches = matched(document("a.pdf", old), document("b.pdf", new))
    assert group_of(matches, old, "Net sales") is group_of(matches, new, "Receipts")
    assert group_of(matches, old, "Levies") is not group_of(matches, new, "Fines")


def bulletin(year, header, growth):
    sizes = (12, 47, 133, 391, 870, 2210, 5105)
    rows = (
        f"Town {chr(65 + at)} | {year} | {round(9 * size * growth)} | {round(size * growth)}"
        for at, size in enumerate(sizes)
    )
    return table("\n".join([f"@Town | year | Cases | {header}", *rows]), "Bulletin")


@pytest.mark.parametrize(
    ("new", "growth", "is_one"),
    [
        ("Patients who needed hospitalisation", 1.4, True),
        ("Patients who needed hospitalisation", 9, False),
        ("Deaths", 1.4, False),
    ],
)
def test_a_header_that_is_spelled_out_keeps_its_column_if_its_figures_carry_on(new, growth, is_one):
    before, after = bulletin(2022, "Hospitalised", 1), bulletin(2023, new, growth)
    matches = matched(document("a.pdf", before), document("b.pdf", after))
    assert (group_of(matches, before, "Hospitalised") is group_of(matches, after, new)) == is_one


def test_a_renaming_that_a_reprint_proves_holds_in_the_series_other_tables():
    old = statement(2021, {"Receipts": (9123, 9876), "Receipts > Change [%]": (3, 8), "Tax": (731, 768)})
    new = statement(2022, {"Takings": (9876, 10412), "Takings > Change [%]": (7, 5), "Tax": (768, 801)})
    again = statement(2021, {"Takings": (9123, 9876), "Tax": (731, 768)}, "Restated")
    matches = matched(document("a.pdf", old), document("b.pdf", new, again))
    assert group_of(matches, old, "Receipts > Change") is group_of(matches, new, "Takings > Change")


def test_two_ways_to_share_out_one_total_are_two_types():
    by_kind = table("@Holdings | year | Cost // Bonds | 2023 | 1200 // Bills | 2023 | 345", "Securities")
    by_term = table(
        "@Holdings | year | Cost | Value // Short | 2023 | 1000 | 990 // Long | 2023 | 545 | 530", "Securities"
    )
    assert len(matched(document("a.pdf", by_kind, by_term)).clusters) == 2


def test_a_balance_may_change_its_sign_in_a_table_that_is_revised_throughout():
    lines = {"Taxes": 9123, "Fees": 1411, "Wages": 5731, "Interest": 877, "Grants": 3902}
    old = statement(2021, {line: (size, size + 55) for line, size in lines.items()} | {"Balance": (-99, -62)})
    new = statement(2021, {line: (size + 31, size + 90) for line, size in lines.items()} | {"Balance": (-58, 44)})
    new.family = "restated"
    matches = matched(document("a.pdf", old), document("b.pdf", new))
    assert group_of(matches, old, "Balance") is group_of(matches, new, "Balance")
