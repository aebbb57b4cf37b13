"""The cases in numbers.txt, units.txt and tables/."""

from decimal import Decimal
from pathlib import Path

import pytest

from strata_assets.profiles.conversion import conversion
from strata_assets.profiles.units import split_unit
from tests.profiles.printing import facts_of, profile_of, profile_of_case, raw_table, rows_of

HERE = Path(__file__).parent


def read(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if not line.startswith("#"))


def arrows(name):
    return [[rows_of(side)[0] for side in line.split("->")] for line in read(name).splitlines()]


@pytest.mark.parametrize(("cells", "expected"), arrows("numbers.txt"), ids=" | ".join)
def test_a_column_of_numbers(cells, expected):
    table = raw_table([["x", "y"], *([chr(97 + at) * 3, cell] for at, cell in enumerate(cells))])
    profile = profile_of(table)
    if expected == ["text"]:
        assert [row.values[1].text for row in profile.rows] == cells
        return
    read = {profile.sources[one.source].text: "withheld" for one in profile.set_aside}
    for value in (row.values[1] for row in profile.rows):
        read[profile.sources[value.source].text] = "null" if value.qualifier else f"{value.number:f}"
    assert [read[cell] for cell in cells] == expected


@pytest.mark.parametrize(("header", "expected"), arrows("units.txt"), ids=" | ".join)
def test_a_header(header, expected):
    stated, name = split_unit(header[0])
    assert [name, (stated and stated.unit) or "", str((stated and stated.scale) or 1)] == expected


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("mg/L", "µg/L", "1000"),
        ("ppb", "ppm", "0.001"),
        ("ft", "m", "0.3048"),
        ("m", "ft", None),
        ("°C", "°F", None),
        ("ppm", "mg/L", None),
        ("EUR", "USD", None),
        ("NTU", "mg/L", None),
    ],
)
def test_only_exact_conversions(source, target, factor):
    assert conversion(source, target) == (factor and Decimal(factor))


TABLES = [case for file in sorted(HERE.glob("tables/*.txt")) for case in read(file).split("\n== ")[1:]]


@pytest.mark.parametrize("case", TABLES, ids=lambda case: case.partition("\n")[0])
def test_a_table(case):
    printed, expected = case.partition("\n")[2].split("\n--\n")
    profile = profile_of_case(printed)
    facts = facts_of(profile)
    said = [f"shape {profile.shape}", f"rows {len(profile.rows)}"]
    said += [f"totals {profile.totals_checked} {len(profile.mismatches)}"]
    said += [f"adds {column.key} {column.additivity}" for column in profile.columns]
    said += [f"note {value.note}" for row in profile.rows for value in row.values if value and value.note]
    for line in expected.strip().splitlines():
        if line.startswith("no "):
            assert not [fact for fact in facts if line[3:] in fact]
        else:
            assert line in facts + said, "\n".join(facts + said)


@pytest.mark.parametrize(("line", "expected"), arrows("lines.txt"), ids=" | ".join)
def test_a_line_among_millions(line, expected):
    amounts = rows_of("| 2022 \nRevenue | 8,412\nOperating profit | 1,912\nNet income | 1,215\nTotal assets | 31,215")
    table = raw_table([*amounts, line], caption=["Key figures (EUR million)"])
    profile = profile_of(table, prose="The figures are in the table for the year and the regions.")
    assert str(profile.rows[0].values[-1].number) == expected[0]
