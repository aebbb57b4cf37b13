from pathlib import Path

import pytest

from tests.documents.layout.sheets import Sheet, rows_of


def cases():
    for case in (Path(__file__).parent / "layouts.txt").read_text().split("\n== ")[1:]:
        name, _, rest = case.partition("\n")
        picture, _, expected = rest.partition("=>")
        yield pytest.param(picture, expected.strip(), id=name)


def written(grid):
    rows = ["H " * (number < grid.header_rows) + " | ".join(row) for number, row in enumerate(rows_of(grid))]
    return "\n".join(" ".join(row.split()) for row in rows)


@pytest.mark.parametrize(("picture", "expected"), list(cases()))
def test_layout(picture, expected):
    assert "\n\n".join(map(written, Sheet().draw(picture).grids())) == expected
