import pytest

from tests.matches.building import group_of, matched
from tests.profiled import document, table


def spellings(old, new):
    """How labels are respelled when `new` takes the place of `old` a year later, at the same level."""

    def report(year, label):
        rows = zip(("Albania", label, "Yemen"), (10, year - 1500, 90), strict=True)
        return table("\n".join(["@Place | year | Visas", *(f"{a} | {year} | {b}" for a, b in rows)]), "Visas")

    first = report(2022, old)
    matches = matched(document("a.pdf", first), document("b.pdf", report(2023, new)))
    return group_of(matches, first, "Place").transformations[0].labels


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Viet Nam", "Vietnam"),
        ("Côte d’Ivoire", "COTE D'IVOIRE"),
        ("Korea, South", "South Korea"),
        ("St. Lucia", "Saint Lucia"),
        ("Bosnia and Herzegovina", "Bosnia-Herzegovina"),
        ("Central African Rep.", "Central African Republic"),
        ("Iran", "Iran (Islamic Republic of)"),
        ("Philippines", "Phillippines"),
    ],
)
def test_two_spellings_are_one_member(old, new):
    assert spellings(old, new) in ({old: new}, {new: old})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Niger", "Nigeria"),
        ("Gambia", "Zambia"),
        ("Austria", "Australia"),
        ("Sudan", "South Sudan"),
        ("Guinea", "Guinea-Bissau"),
        ("Korea", "Korea, North"),
        ("Step 1", "Step 11"),
        ("APS 1.1", "APS 11"),
        ("EL 1", "APS 1"),
        ("Class II", "Class III"),
        ("AA", "AA-"),
        ("Plant A", "Plant B"),
        ("Under 5", "Over 5"),
    ],
)
def test_look_alikes_are_two_members(old, new):
    assert spellings(old, new) == {}


def test_labels_of_one_table_stay_apart_however_alike():
    grades = table("@Grade | year | Pay\nCo-op | 2023 | 10\nCoop | 2023 | 20", "Pay")
    assert group_of(matched(document("a.pdf", grades)), grades, "Grade").transformations[0].labels == {}


def test_a_reprint_proves_a_member_renamed():
    def report(label, years):
        rows = [f"{name} | {year} | {base + year}" for name, base in ((label, 1111), ("Fiji", 7)) for year in years]
        return table("\n".join(["@Country | year | Exports", *rows]), "Exports")

    old = report("Swaziland", range(2014, 2018))
    matches = matched(document("a.pdf", old), document("b.pdf", report("Eswatini", range(2015, 2019))))
    assert len(group_of(matches, old, "Country").transformations[0].labels) == 1


def test_headings_with_like_names_join_when_they_head_the_same_rows():
    def report(year, europe):
        rows = [f"{europe} | {name} | {year} | 5" for name in ("Italy", "Spain", "Malta")] + [
            f"Asia | Laos | {year} | 7"
        ]
        one = table("\n".join(["@section | @Country | year | Cases", *rows]), "Cases")
        one.columns[0].origin = "section"
        return one

    old, new = report(2022, "European Region"), report(2023, "Europe")
    [change] = group_of(matched(document("a.pdf", old), document("b.pdf", new)), old, "section").transformations
    assert change.labels == {"Europe": "European Region"}


@pytest.mark.parametrize(("growth", "joined"), [(1.02, 1), (1.5, 0)])
def test_a_long_label_reworded_among_new_neighbours_is_known_by_its_revised_figures(growth, joined):
    def report(label, neighbour, factor):
        lines = [(neighbour, 50 * factor**9), (label, 1234.5 * factor)]
        rows = [f"{name} | {year} | {base + year % 10:.1f}" for name, base in lines for year in range(2014, 2019)]
        return table("\n".join(["@Industry | year | Output", *rows, f"{neighbour} works | 2014 | 3"]), "Output")

    old = report("Other market based private services", "Mining", 1)
    new = report("Other market based service activities", "Fishing", growth)
    changes = group_of(matched(document("a.pdf", old), document("b.pdf", new)), old, "Industry").transformations
    assert len({label for one in changes for label in one.labels}) == joined
