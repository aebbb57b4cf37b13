"""Glyphs that are not what they seem."""

import pytest

from tests.documents.layout.sheets import HEIGHT, Sheet, rows_of, width_of
from tests.documents.layout.test_faults import ROWS, only_rows


def coloured(sheet, grey):
    sheet.operators.append(f"{grey} g")
    return sheet


@pytest.mark.parametrize("rotate", [0, 90])
def test_white_digits_that_pad_a_number_are_not_read(rotate):
    sheet = coloured(Sheet().table(ROWS), 1).text(220 + width_of("12"), 108, "00")
    assert only_rows(sheet, rotate=rotate) == ROWS


@pytest.mark.parametrize("band", ["0.2 g 36 {y} 270 16 re f", "16 w 36 {middle} m 306 {middle} l S"])
def test_white_text_on_a_dark_band_is_read(band):
    sheet = Sheet([band.format(y=HEIGHT - 64, middle=HEIGHT - 56)])
    coloured(coloured(sheet, 1).table(ROWS[:1]), 0).table(ROWS[1:], y=76)
    assert only_rows(sheet) == ROWS


def test_a_watermark_joins_no_cell():
    assert only_rows(Sheet().table(ROWS).text(35, 105, "DRAFT", size=70)) == ROWS


def test_small_text_drawn_four_times_is_read_once():
    sheet = Sheet()
    for right, down in [(0, 0), (0.8, 0), (0, 0.8), (0.8, 0.8)]:
        sheet.text(40 + right, 60 + down, "Mill 1100", size=6)
    assert [block.text for block in sheet.blocks()] == ["Mill 1100"]


def test_numbers_are_spread_like_the_words_around_them():
    sheet = Sheet(["3.5 Tc"]).table([["Gauges", "Height"], ["Weir", "56.4"], ["Bore", "1100"], ["Dam", "12"]])
    assert only_rows(sheet)[1:] == [["Weir", "56.4"], ["Bore", "1100"], ["Dam", "12"]]


def test_a_kerned_space_that_is_drawn_alone_parts_words():
    end = 40 + width_of("Gross")
    sheet = Sheet().text(40, 60, "Gross").text(end, 60, " ").text(end + 1.1, 60, "Assets")
    assert [block.text for block in sheet.blocks()] == ["Gross Assets"]


@pytest.mark.parametrize(
    ("written", "cell"), [("Dam¹", ("Dam", ("1",))), ("²12", ("12", ("2",))), ("km²", ("km²", ()))]
)
def test_marks_in_superscript_characters(written, cell):
    (grid,) = Sheet().table([*ROWS[:3], [written, "0.5", "12"]]).grids()
    assert (grid.cells[-3].text, grid.cells[-3].marks) == cell


@pytest.mark.parametrize("word", ["cash flows", "net profit", "its effects"])
def test_a_ligature_with_no_code_is_told_by_its_width(word):
    before, letters, after = word.partition(next(one for one in ("ff", "fi", "fl") if one in word))
    sheet = Sheet().text(40, 60, before).text(40, 90, "and a line of prose that is read without any trouble at all")
    sheet.text(40 + width_of(before), 60, "\ufffd").text(40 + width_of(before + letters), 60, after)
    assert sheet.blocks()[0].text == word


def test_no_space_is_invented_between_letters_and_ideographs():
    sheet = Sheet().text(40, 60, "IFRS").text(42.5 + width_of("IFRS"), 60, "基準")
    assert [block.text for block in sheet.blocks()] == ["IFRS基準"]


def test_a_label_written_downwards_covers_its_rows():
    rows = [["", name, str(100 + 7 * number**2)] for number, name in enumerate(["現金", "商品", "建物", "土地"] * 2)]
    sheet = Sheet().table([["区分", "科目", "金額"], *rows])
    for group, name in enumerate(["流動資産", "固定資産"]):
        for place, character in enumerate(name):
            sheet.text(40, 85 + 64 * group + 10 * place, character)
    assert [row[0] for row in only_rows(sheet)[1:]] == ["流動資産", "^", "^", "^", "固定資産", "^", "^", "^"]


@pytest.mark.parametrize("bar", "|:")
def test_typed_bars_are_rulings(bar):
    sheet = Sheet()
    for number, row in enumerate([ROWS[0], None, *ROWS[1:]]):
        y = 60 + 12 * number
        if row is None:
            sheet.text(40, y, "-" * 64)
        for column, text in enumerate(row or ()):
            sheet.text(40 + 70 * column, y, text).text(100 + 70 * column, y, bar)
    (grid,) = sheet.grids()
    assert rows_of(grid) == ROWS


def clipped(sheet, x0, top, x1, bottom):
    """Until the operator Q."""
    sheet.operators.append(f"q {x0} {HEIGHT - bottom} {x1 - x0} {bottom - top} re W n")
    return sheet


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("old", ["999", "830", "12,345", "880"])
def test_a_figure_that_is_painted_over_gives_way_to_its_correction(old, rotate):
    sheet = Sheet().table([*ROWS[:2], ["Bore", "7.25", old], ROWS[3]]).shade(218, 82, 270, 95, 1).text(220, 92, "880")
    assert only_rows(sheet, rotate=rotate) == ROWS


def test_a_row_that_is_painted_over_is_not_read():
    assert only_rows(Sheet().table([*ROWS, ["Well", "3.5", "70"]]).shade(36, 113, 300, 128, 0)) == ROWS


def test_a_fill_that_hides_nothing_drops_nothing():
    sheet = clipped(Sheet().table(ROWS), 0, 0, 10, 10).shade(0, 0, 300, 300)
    assert only_rows(sheet) == ROWS


def test_a_number_whose_end_is_painted_over_stays_whole():
    assert only_rows(Sheet().table(ROWS).shade(231, 66, 300, 79, 1)) == ROWS


def test_figures_in_the_colour_of_their_shading_are_not_read():
    sheet = coloured(Sheet().shade(36, 48, 400, 112).table(ROWS), 0.8).table([["1"], ["2"], ["3"]], x=310, y=76)
    assert only_rows(sheet) == ROWS


def test_rows_and_columns_that_are_clipped_away_are_not_read():
    sheet = clipped(Sheet(), 36, 48, 290, 112).table([[*row, "9"] for row in [*ROWS, ["Well", "3.5", "70"]]])
    assert only_rows(sheet) == ROWS


def test_a_label_that_its_cell_clips_stays_whole_and_out_of_the_next():
    label = "Weir at the mill race of 1921"
    sheet = Sheet().table([ROWS[0]])
    clipped(sheet, 36, 64, 128, 80).text(40, 76, label).operators.append("Q")
    sheet.table([["", "56.4", "1100"], *ROWS[2:]], y=76)
    assert only_rows(sheet) == [ROWS[0], [label, "56.4", "1100"], *ROWS[2:]]


def test_a_shadow_takes_no_letter_of_a_double():
    sheet = Sheet().text(41, 61, "Mill Hill")
    for at, letter in enumerate("Mill Hill"):
        sheet.text(40 + width_of("Mill Hill"[:at]), 60, letter)
    assert [block.text for block in sheet.blocks()] == ["Mill Hill"]


def test_a_vowel_sign_that_is_drawn_apart_joins_its_letter():
    sheet = Sheet().text(40, 60, "ددع").text(60, 57, "\u064e").text(50, 57, "\u064e")
    assert [block.text for block in sheet.blocks()] == ["ع\u064eد\u064eد"]


def test_brackets_around_a_number_face_it_among_right_to_left_text():
    rows = [["םוכס", "ריע"], [")1,234(", "הפיח"], ["15", "וכע"]]
    assert only_rows(Sheet().table(rows, ruled=True))[1][0] == "(1,234)"


def test_a_number_that_a_narrow_cell_breaks_is_whole():
    sheet = Sheet().table([*ROWS[:3], ["Dam", "0.5", ""]], ruled=True)
    sheet.text(220, 103, "14,805,44", size=7).text(220, 110, "1", size=7)
    assert only_rows(sheet)[-1][-1] == "14,805,441"


PROSE = "The Board reports 1,250 samples from twelve wells during March. Results were within limits, except near Hull."


def test_a_font_that_numbers_its_glyphs_as_they_come_is_garbled():
    codes = {letter: chr(33 + at) for at, letter in enumerate(dict.fromkeys(PROSE.replace(" ", "")))}
    assert Sheet().text(40, 60, PROSE.translate(str.maketrans(codes))).content().garbled_share > 0.3


def test_a_listing_of_codes_is_not_garbled():
    rows = [["OTTAWA", f"K{number}A0B1", f"2{number},400"] for number in range(9)]
    assert Sheet().table(rows).content().garbled_share == 0


def test_a_letter_drawn_as_an_outline_is_no_ruling():
    outline = "50 600 m 58 600 l 58 601 l 52 601 l 52 609 l 53 610 l 49 610 l 50 609 l 50 601 l h B"
    content = Sheet([outline]).content()
    assert (content.horizontals, content.verticals) == ([], [])


def test_a_point_that_is_drawn_after_its_digits_stands_between_them():
    sheet = Sheet().table([*ROWS[:3], ["Dam", "", "12"]])
    sheet.operators.append(f"BT /F0 10 Tf 130 {HEIGHT - 108} Td [(0) -278 (5)] TJ ET")
    assert only_rows(sheet.text(130 + width_of("0"), 108, ".")) == ROWS
