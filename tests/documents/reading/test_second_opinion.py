import pytest

from strata.extraction import ExtractedTable
from strata_assets.documents.anchoring import anchor
from strata_assets.documents.imports.bodies import read_body
from strata_assets.documents.layout import Word
from strata_assets.documents.steps import is_better
from strata_resources.settings.parsing import Limits

PRINTED = [["Site", "Low", "High"], ["North", "5", "5"], ["South", "5", "17"]]
BOX = (0, 0, 300, 60)


def anchored(rows):
    words = [
        Word(text, 100 * column + 40, 20 * row + 5, 100 * column + 60, 20 * row + 15, 10)
        for row, texts in enumerate(PRINTED)
        for column, text in enumerate(texts)
    ]
    return anchor(read_body(rows, 1, Limits())[0], BOX, words)


def test_equal_values_each_get_their_own_box():
    grid = anchored(PRINTED)
    assert [cell.box[:2] for cell in grid.cells] == [(100 * cell.column + 40, 20 * cell.row + 5) for cell in grid.cells]
    assert grid.quality == 1


def test_a_number_that_the_page_does_not_print_is_struck_out():
    grid = anchored([*PRINTED[:2], ["South", "5", "71"]])
    assert ExtractedTable("", 1, grid).rows[2] == ["South", "5", "��"]
    assert "1 of 9 cells match no words on the page" in grid.doubts


@pytest.mark.parametrize(("rival", "wins"), [(PRINTED, True), ([*PRINTED[:2], ["South", "5", "71"]], False)])
def test_a_second_opinion_must_part_cells_and_account_for_every_word(rival, wins):
    fused = anchored([["Site", "Low High"], ["North", "5 5"], ["South", "5 17"]])
    assert is_better(anchored(rival), fused) == wins
