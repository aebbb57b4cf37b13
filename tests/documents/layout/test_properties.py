"""Seeded random pages."""

import random
from collections import Counter

import pytest

from strata_assets.documents.layout import find_items
from strata_assets.documents.records import Grid
from tests.documents.layout.sheets import Sheet, rows_of

NAMES = ["Alder", "Birch wood", "Cedar", "Dry lake bed", "Elm", "Fir", "Gorse and heath", "Hazel"]
SCRAPS = [*NAMES, "12", "3.5", "1,200", "2021", "(4)", "-", "$", "%", "n/a", "Table 1", "of the", "1.", "שלום", "資"]
NOTATIONS = ["{:,.0f}", "{:.2f}", "${:,.0f}", "({:,.0f})", "{:.1f}%", "-{:.1f}"]


@pytest.mark.parametrize("seed", range(40))
def test_a_table_comes_back_as_it_was_printed(seed):
    chance = random.Random(seed)
    notations = chance.choices(NOTATIONS, k=chance.randint(1, 5))
    rows = [["Place", *chance.sample(NAMES, len(notations))]]
    rows += [
        [name, *(one.format(10 ** chance.uniform(0, 6)) for one in notations)]
        for name in chance.choices(NAMES, k=chance.randint(2, 20))
    ]
    sheet = Sheet().table(rows, step=chance.randint(88, 105), ruled=chance.random() < 0.5)
    chance.shuffle(sheet.operators)
    (grid,) = sheet.grids(rotate=chance.choice([0, 90, 180, 270]))
    assert (rows_of(grid), grid.header_rows, grid.quality) == (rows, 1, 1)


def scattered(seed):
    """Scraps of text and rulings, loosely on a grid, so that they almost make tables."""
    chance, sheet = random.Random(seed), Sheet()
    step, jitter, density = chance.choice([80, 110]), chance.choice([0, 0, 3]), chance.uniform(0.3, 1)
    scraps = chance.sample(SCRAPS, chance.randint(3, 12))
    rows, columns = chance.randint(1, 12), chance.randint(1, 5)
    for row in range(rows):
        for column in range(columns):
            if chance.random() < density:
                x, y = 45 + step * column + chance.uniform(0, jitter), 100 + 18 * row + chance.uniform(0, jitter)
                turn = 270 if chance.random() < 0.03 else 0
                sheet.text(x, y, chance.choice(scraps), bold=chance.random() < 0.1, turn=turn)
    for _ in range(chance.choice([0, 3, 30])):
        (left, right), (top, bottom) = (sorted(chance.sample(range(count + 1), 2)) for count in (columns, rows))
        sheet.line(36 + step * left, 88 + 18 * top, 36 + step * right, 88 + 18 * top)
        sheet.line(36 + step * right, 88 + 18 * top, 36 + step * right, 88 + 18 * bottom)
    return sheet


def characters(texts):
    return Counter(character for text in texts for character in text if character.isalnum())


@pytest.mark.parametrize("seed", range(150))
def test_no_text_is_lost_or_doubled_and_no_cells_collide(seed):
    content = scattered(seed).content()
    spans = []
    for item in find_items(content):
        if not isinstance(item, Grid):
            spans.append(item)
            continue
        spans += item.cells
        covered = sum(cell.row_span * cell.column_span for cell in item.cells)
        assert covered == sum(map(bool, (text for row in rows_of(item) for text in row)))
        assert len(item.column_edges) == item.column_count + 1
        assert sorted(item.column_edges) == list(item.column_edges)
        assert item.header_rows < item.row_count
    found = characters(text for span in spans for text in (span.text, *span.marks))
    assert found == characters(word.text for word in content.words)
