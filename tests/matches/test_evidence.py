"""Cases where names alone would mislead, and values or context decide."""

from tests.matches.building import document, group_of, matched, table


def statement(first_year, lines, title="Statement of income"):
    """`lines` maps a line's name to its values for two years."""
    rows = [" | ".join([str(first_year + at), *(str(values[at]) for values in lines.values())]) for at in range(2)]
    return table(title, "\n".join([" | ".join(["period", *lines]), *rows]), shape="statement")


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
    return table(title, f"Site | period | {header}\nHill | {year} | 1.5\nMill | {year} | 2.5\nWell | {year} | 3.5")


def test_a_bare_header_takes_its_meaning_from_the_caption():
    named, turbidity = results("Water quality", 2022, "Turbidity"), results("Monthly turbidity readings", 2023)
    iron = results("Monthly iron readings", 2024)
    matches = matched(document("a.pdf", named), document("b.pdf", turbidity), document("c.pdf", iron))
    assert group_of(matches, named, "Turbidity") is group_of(matches, turbidity, "Result")
    assert group_of(matches, iron, "Result").name == "iron"
    assert len(group_of(matches, iron, "Result").members) == 1


def test_no_chain_of_pairs_joins_what_a_veto_parts():
    def report(year, header):
        return table("Quality", f"Site | period | pH | {header} | Iron\nHill | {year} | 7.1 | 1.{year} | 0.2")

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
    listing = table("Notices", "Company | City | Employees\nAcme | Fresno | 120\nBolt | Irvine | 75", shape="listing")
    summary = table("Notices", "period | Notices | Employees\n2023 | 2 | 195")
    assert len(matched(document("a.pdf", listing, summary)).clusters) == 2


def test_two_breakdowns_of_one_measure_are_two_types():
    by_age = table("Members", "Region | Age | period | Members\nN | young | 2023 | 10\nS | old | 2023 | 30")
    by_sex = table("Members", "Region | Sex | period | Members\nN | f | 2023 | 10\nS | m | 2023 | 30")
    assert len(matched(document("a.pdf", by_age, by_sex)).clusters) == 2
