"""Known facts, printed in random shapes and notations, come back the same."""

import random
from decimal import Decimal

import pytest

from tests.profiles.printing import profile_of, raw_table

SITES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper"]
MEASURES = ["Sales", "Costs", "Taxes"]
SCALES = [("EUR", 1), ("EUR thousand", 1000), ("in millions of euros", 10**6), ("€'000", 1000), ("Mio. EUR", 10**6)]
NOTATIONS = [(",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", "."), ("", "."), ("", ",")]
MINUSES = ["-{}", "−{}", "–{}", "({})", "{}-"]


class Press:
    """Prints one set of facts: site, year and measure -> number."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.sites = chance.sample(SITES, chance.randint(3, 8))
        self.years = [str(year) for year in range(2019, 2019 + chance.randint(2, 4))]
        self.measures = MEASURES[: chance.randint(2, 3)]
        self.notation, self.minus = chance.choice(NOTATIONS), chance.choice(MINUSES)
        self.unit, self.scale = chance.choice(SCALES)
        self.total_at = chance.choice([None, "top", "bottom"])
        self.places = chance.choice([1, 2])
        self.facts = {
            (site, year, measure): Decimal(chance.randint(-(10**6), 10**8)).scaleb(-self.places) * sign
            for site in self.sites
            for year in self.years
            for measure in self.measures
            for sign in [-1 if chance.random() < 0.1 else 1]
        }

    def number(self, value):
        text = f"{abs(value):,.{self.places}f}".translate(str.maketrans(dict(zip(",.", self.notation, strict=True))))
        return self.minus.format(text) if value < 0 else text

    def lines(self, columns):
        """A line for each site, and perhaps their total."""
        rows = [[site, *(self.facts[site, *column] for column in columns)] for site in self.sites]
        total = ["Total", *(sum(row[at + 1] for row in rows) for at in range(len(columns)))]
        rows = {None: rows, "top": [total, *rows], "bottom": [*rows, total]}[self.total_at]
        return [[row[0], *map(self.number, row[1:])] for row in rows]

    def years_over_measures(self):
        columns = [(year, measure) for year in self.years for measure in self.measures]
        top = ["Site", *(year if measure == self.measures[0] else "<" for year, measure in columns)]
        return [top, ["^", *(measure for _, measure in columns)], *self.lines(columns)], 2

    def measures_over_years(self):
        columns = [(year, measure) for measure in self.measures for year in self.years]
        top = ["Site", *(measure if year == self.years[0] else "<" for year, measure in columns)]
        return [top, ["^", *(year for year, _ in columns)], *self.lines(columns)], 2

    def years_as_sections(self):
        rows = [["Site", *self.measures]]
        for year in self.years:
            rows += [[year, *["<"] * len(self.measures)], *self.lines([(year, one) for one in self.measures])]
        return rows, 1

    def stacked_blocks(self):
        rows = []
        for year in self.years:
            rows += [[f"Year {year}"], ["Site", *self.measures], *self.lines([(year, one) for one in self.measures])]
        return rows, 2

    def year_column(self):
        rows, once = [["Year", "Site", *self.measures]], self.random.random() < 0.5
        for year in self.years:
            lines = self.lines([(year, one) for one in self.measures])
            rows += [["" if once and at else year, *line] for at, line in enumerate(lines)]
        return rows, 1

    def site_printed_once(self):
        rows = [["Site", "Year", *self.measures]]
        for site in self.sites:
            for year in self.years:
                numbers = [self.number(self.facts[site, year, measure]) for measure in self.measures]
                rows.append([site if year == self.years[0] else "", year, *numbers])
        return rows, 1


SHAPES = [
    Press.years_over_measures,
    Press.measures_over_years,
    Press.years_as_sections,
    Press.stacked_blocks,
    Press.year_column,
    Press.site_printed_once,
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.__name__)
def test_the_same_facts_come_back(shape):
    for seed in range(60):
        press = Press(seed)
        rows, header_rows = shape(press)
        profile = profile_of(raw_table(rows, header_rows, [f"Results by site ({press.unit})"]))
        site = [column.key for column in profile.columns].index("site")
        read = {
            (row.values[site].text, row.period.label, column.path[-1]): (value.number, value.unit)
            for row in profile.rows
            for column, value in zip(profile.columns, row.values, strict=True)
            if column.role == "measure" and not row.is_total
        }
        assert read == {key: (number * press.scale, "EUR") for key, number in press.facts.items()}, seed
        assert not profile.mismatches, seed


def test_any_grid_is_accounted_for():
    texts = [
        "",
        "",
        "",
        "Total",
        "2020",
        "Jan",
        "1,234",
        "(5)",
        "3.5 (1)",
        "1 - 2",
        "$",
        "%",
        "ND",
        "-",
        "mg/L",
        "Oslo",
    ]
    texts += [
        "01/02/2020",
        "7",
        "007",
        "<0.1",
        "Note",
        "(in millions)",
        "of which",
        "1e400",
        "9" * 40,
        "\u00a0",
        "*",
        "0",
    ]
    for seed in range(1500):
        chance = random.Random(seed)
        pool = chance.sample(texts, chance.randint(2, 12))
        width = chance.randint(1, 6)
        rows = [[chance.choice(pool) for _ in range(width)] for _ in range(chance.randint(1, 8))]
        profile_of(raw_table(rows, chance.randint(0, 3)))
