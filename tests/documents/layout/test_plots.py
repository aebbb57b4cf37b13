"""A chart that touches an unruled table adds nothing to it."""

import pytest

from tests.documents.layout.sheets import Sheet, rows_of

ROWS = [["Site", "Flow", "Depth"], ["Weir", "56", "1100"], ["Bore", "72", "880"], ["Dam", "5", "12"]]


def chart(sheet, top, *, align=1, gridlines=True):
    """Bars beside an axis from 100 down to 0. The labels of the highest and the lowest are level with ticks."""
    base = top + 125
    for tick in range(0, 101, 20):
        y = base - 1.25 * tick
        sheet.text(40 + 14 * align, y + 2.4, str(tick), size=8, align=align)
        if gridlines or not tick:
            sheet.line(58, y, 300, y)
    for number, value in enumerate([47, 95, 28, 66, 15]):
        x, y = 85 + 45 * number, base - 1.25 * value
        sheet.shade(x, y, x + 16, base).text(x, y - 4, str(value), size=8)
        sheet.text(x, base + 14, str(10 + number), size=8)
    return sheet


@pytest.mark.parametrize("gridlines", [True, False])
@pytest.mark.parametrize("align", [0, 1])
@pytest.mark.parametrize(("table_top", "chart_top"), [(60, 122), (220, 60)])
def test_the_labels_of_a_chart_are_no_rows(table_top, chart_top, align, gridlines):
    sheet = chart(Sheet().table(ROWS, y=table_top), chart_top, align=align, gridlines=gridlines)
    assert [rows_of(grid) for grid in sheet.grids()] == [ROWS]


def test_rows_that_count_down_between_rulings_stay():
    rows = [*ROWS, ["40", "31", "7"], ["30", "18", "95"], ["20", "64", "3"], ["10", "2", "41"]]
    sheet = Sheet().table(rows)
    for number in range(len(rows) + 1):
        sheet.line(36, 49 + 16 * number, 260, 49 + 16 * number)
    assert [rows_of(grid) for grid in sheet.grids()] == [rows]
