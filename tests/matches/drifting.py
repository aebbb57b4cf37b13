"""Seeded series that drift as real ones do, with the truth about them."""

import random
from dataclasses import dataclass, field

from tests.matches.building import column_id
from tests.profiled import document, table

# Each line is a place in the table. `/` parts the names of one measure, and `~` a measure from its look-alike.
MEASURES = """
Net sales / Revenue / Sales, net / Net revenues ~ Gross sales
New connections / New conn. / Connections (new) ~ Cumulative connections
Permanent staff / Permanent employees / Staff, permanent ~ Temporary staff
Exports / Exports of goods / Goods exported ~ Imports
Nitrate load / Load of nitrate ~ Nitrite load
Dissolved solids / Total dissolved solids / TDS ~ Suspended solids
Research and development / R&D / Product development ~ Marketing
Residents / Resident population / No. of residents ~ Non-residents
Mean income / Average income / Avg. income ~ Median income
Radium 226 / Radium-226 ~ Radium 228
Complaints / Customer complaints / Complaints received ~ Compliments
Iron / Iron (Fe) ~ Zinc
Cases / Confirmed cases ~ Cases per 1000
Maintenance costs / Maint. costs / Cost of maintenance ~ Insurance costs
"""
MEMBERS = """
Viet Nam / Vietnam / VIET NAM
Niger ~ Nigeria
South Korea / Korea, South
Saint Lucia / St. Lucia
Iran / Iran (Islamic Republic of)
Swaziland / Eswatini
Gambia ~ Zambia
Zone 1 ~ Zone 11
Austria ~ Australia
Fiji
"""
STUBS = ("Country", "Territory", "Place of origin", "loc")
TITLES = ("Results by country", "Country results", "Summary of operations")


@dataclass
class Place:
    """A column or row of the table, and what fills it now."""

    choices: list[list[str]]
    size: float
    which: int = 0
    name: str = ""

    def __post_init__(self):
        self.name = self.identity

    @property
    def identity(self):
        return self.choices[self.which][0]

    def drift(self, rng, renames, swaps):
        if rng.random() < swaps and self.which + 1 < len(self.choices):
            self.which += 1
            self.name = self.identity
        elif rng.random() < renames:
            self.name = rng.choice(self.choices[self.which])


@dataclass
class Series:
    documents: list = field(default_factory=list)
    concepts: dict = field(default_factory=dict)  # a column's id -> its measure
    members: dict = field(default_factory=dict)  # a printed label -> its member
    facts: dict = field(default_factory=dict)  # (measure, member, year) -> the last value printed

    def total(self, measure):
        return sum(value for (own, _, _), value in self.facts.items() if own == measure)


def drifting_series(seed, subject="Aqua Valley"):
    rng = random.Random(seed)
    columns, rows = _places(rng, MEASURES, rng.randint(3, 7), 4), _places(rng, MEMBERS, rng.randint(4, 7), 1.5)
    window, series = rng.randint(1, 3), Series()
    stub, title = STUBS[0], TITLES[0]
    for year in range(2015, 2015 + rng.randint(2, 6)):
        shown = [column for column in columns if rng.random() > 0.05] or columns
        lines = [[f"@{stub}", "year", *(column.name for column in shown)]]
        for covered in range(year - window + 1, year + 1):
            body = [[_figure(rng, series, column, row, covered) for column in shown] for row in rows]
            lines += [[row.name, covered, *values] for row, values in zip(rows, body, strict=True)]
            lines.append(["*Total", covered, *map(sum, zip(*body, strict=True))])
        profile = table("\n".join(" | ".join(map(str, line)) for line in lines), title)
        series.documents.append(document(f"{subject} {year}.pdf", profile, date=f"{year}-12-31", subject=subject))
        series.concepts |= {column_id(profile, column.name): column.identity for column in shown}
        series.members |= {row.name: row.identity for row in rows}
        for column in columns:
            column.drift(rng, renames=0.25, swaps=0.08)
        for row in rows:
            row.drift(rng, renames=0.15, swaps=0.05)
        stub, title = (
            rng.choice(known) if rng.random() < 0.2 else now for known, now in ((STUBS, stub), (TITLES, title))
        )
        if rng.random() < 0.1:
            rng.shuffle(columns)
    rng.shuffle(series.documents)
    return series


def _places(rng, listed, count, decades):
    lines = rng.sample(listed.strip().splitlines(), count)
    return [Place([one.split(" / ") for one in line.split(" ~ ")], 10 ** rng.uniform(0, decades)) for line in lines]


def _figure(rng, series, column, row, year):
    """A look-alike continues at the level of what it replaced, so only its name and its reprints give it away."""
    key = column.identity, row.identity, year
    if key not in series.facts:
        series.facts[key] = round(30 * column.size * row.size * rng.uniform(0.8, 1.25))
    elif rng.random() < 0.1:
        series.facts[key] = round(series.facts[key] * rng.uniform(0.97, 1.03))
    return series.facts[key]
