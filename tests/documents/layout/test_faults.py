"""The faults that users of other extractors report."""

import io

import pypdfium2 as pdfium
import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from strata_assets.documents.layout import OcrWord, content_from_words, find_items, read_page, text_in_box
from tests.documents.layout.sheets import HEIGHT, WIDTH, Sheet, rows_of, width_of

ROWS = [["Site", "Flow", "Depth"], ["Weir", "56.4", "1100"], ["Bore", "7.25", "880"], ["Dam", "0.5", "12"]]
SIDEWAYS = {90: f"0 -1 1 0 0 {HEIGHT}", 180: f"-1 0 0 -1 {WIDTH} {HEIGHT}", 270: f"0 1 -1 0 {WIDTH} 0"}


def only_rows(sheet, **page):
    (grid,) = sheet.grids(**page)
    return rows_of(grid)


@pytest.mark.parametrize("shifts", [[(0.3, 0)], [(0, 0)], [(0.7, 0.4)], [(0.25, 0), (0, 0.25), (0.25, 0.25)]])
def test_text_drawn_again_for_bold_is_read_once(shifts):
    sheet = Sheet().table(ROWS)
    for right, down in shifts:
        sheet.table(ROWS, x=40 + right, y=60 + down)
    assert only_rows(sheet) == ROWS


def test_each_glyph_drawn_twice_is_read_once():
    sheet = Sheet().table([ROWS[0], ["Weir", "56.4", ""], *ROWS[2:]])
    for place, digit in enumerate("1100"):
        sheet.text(220 + 5.56 * place, 76, digit).text(220.4 + 5.56 * place, 76, digit)
    assert only_rows(sheet) == ROWS


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("page", [{}, {"origin": (-300, -200)}, {"origin": (50, -90), "crop": (20, 30, 500, 400)}])
@pytest.mark.parametrize("ruled", [False, True])
def test_boxes_cover_the_ink_however_the_page_is_placed(rotate, page, ruled):
    sheet = Sheet().table(ROWS, ruled=ruled)
    (grid,) = sheet.grids(rotate=rotate, **page)
    assert (rows_of(grid), grid.turn) == (ROWS, rotate)
    image = pdfium.PdfDocument(Sheet().table(ROWS).pdf(rotate=rotate, **page))[0].render().to_pil().convert("L")
    content = sheet.content(rotate=rotate, **page)
    for cell in grid.cells:
        assert text_in_box(content, cell.box) == cell.text
        x0, top, x1, bottom = map(round, cell.box)
        assert image.crop((x0, top, x1, bottom)).getextrema()[0] < 160
        image.paste(255, (x0 - 1, top - 1, x1 + 1, bottom + 1))
    assert image.getextrema()[0] > 200


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_text_drawn_glyph_by_glyph_keeps_its_order_on_a_turned_page(rotate):
    sheet, rows = Sheet(), [*ROWS, ["Mill inlet", "11.1", "1,171"]]
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            for at, letter in enumerate(text):
                sheet.text(40 + 90 * column + width_of(text[:at]), 60 + 16 * number, letter)
    assert only_rows(sheet, rotate=rotate) == rows


def test_text_outside_the_crop_box_is_not_read():
    sheet = Sheet().table([[*row, "9"] for row in ROWS])
    assert only_rows(sheet, crop=(0, 0, 290, 300)) == ROWS


@pytest.mark.parametrize("turn", SIDEWAYS)
@pytest.mark.parametrize("ruled", [False, True])
def test_rows_follow_the_text_of_a_table_drawn_sideways(turn, ruled):
    assert only_rows(Sheet().table(ROWS, ruled=ruled), matrix=SIDEWAYS[turn]) == ROWS


def test_a_sideways_table_among_upright_prose():
    sheet = Sheet()
    for line in range(8):
        sheet.text(40, 40 + 12 * line, "and so the report goes on for one more line of its prose")
    for number, row in enumerate(ROWS):
        for column, text in enumerate(row):
            sheet.text(100 + 16 * number, 500 - 80 * column, text, turn=270)
    assert only_rows(sheet) == ROWS
    assert len(sheet.blocks()) == 1


@pytest.mark.parametrize("turn", [90, 270])
@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("stub", ["", "Site"])
def test_turned_headers(turn, ruled, stub):
    names = ["Mean daily flow of the river", "Depth at the gauge in feet"]
    sheet = Sheet().table(ROWS[1:], y=200, step=45, ruled=ruled).text(40, 184, stub)
    for column, name in enumerate(names, 1):
        sheet.text(50 + 45 * column, 184 if turn == 270 else 184 - width_of(name), name, turn=turn)
    if ruled:
        sheet.line(36, 50, 171, 50)
        for column in range(4):
            sheet.line(36 + 45 * column, 50, 36 + 45 * column, 188)
    (grid,) = sheet.grids()
    assert (rows_of(grid), grid.header_rows) == ([[stub, *names], *ROWS[1:]], 1)


@pytest.mark.parametrize(
    ("displayed", "logical"),
    [
        ("ביבא לת", "תל אביב"),
        ("2023 תנש", "שנת 2023"),
        ("(םיפלא) םוכס", "סכום (אלפים)"),
        ("12.5% לש הילע", "עליה של 12.5%"),
        ("Big Co תרבח", "חברת Big Co"),
        ("ةرهاقلا ةنيدم", "مدينة القاهرة"),
        ("٢٠٢٣ ماع", "عام ٢٠٢٣"),
        ("١٢٣٫٥", "١٢٣٫٥"),
        ("ﻡﻼﺳ", "سلام"),
        ("当期首残高", "当期首残高"),
        ("2023年3月期", "2023年3月期"),
    ],
)
@pytest.mark.parametrize("ruled", [False, True])
def test_other_scripts_are_read_in_logical_order(displayed, logical, ruled):
    rows = [["םוכס", "זוחא", "ריע"], ["1,234.50", "-3.5%", displayed], ["980", "12%", "הפיח"], ["15", "7%", "וכע"]]
    found = only_rows(Sheet().table(rows, step=120, ruled=ruled))
    assert found[:2] == [["סכום", "אחוז", "עיר"], ["1,234.50", "-3.5%", logical]]


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("spacing", [8, 12, 24])
def test_no_space_is_invented_between_spread_ideographs(spacing, ruled):
    sheet = Sheet().table([["科目", "金額", "比率"], ["", "5,664", "1.5"], ["利益", "△747", "2.5"]], ruled=ruled)
    for place, character in enumerate("資本金"):
        sheet.text(40 + spacing * place, 76, character)
    assert only_rows(sheet)[1:] == [["資本金", "5,664", "1.5"], ["利益", "△747", "2.5"]]


@pytest.mark.parametrize(("size", "rise"), [(6, 3.5), (7, 2), (5, 5), (10, 4)])
@pytest.mark.parametrize("mark", ["2", "a", "(1)"])
def test_a_raised_mark_is_kept_apart(size, rise, mark):
    rows = [["State", "2006", "2007"], ["Kerala", "29.03", "24.91"], ["Goa", "1.50", "2.75"]]
    sheet = Sheet().table(rows)
    sheet.text(220 + width_of("2007"), 60 - rise, mark, size=size)
    sheet.text(220 + width_of("24.91"), 76 - rise, mark, size=size)
    (grid,) = sheet.grids()
    assert rows_of(grid) == rows
    assert {cell.text: cell.marks for cell in grid.cells if cell.marks} == {"2007": (mark,), "24.91": (mark,)}


def test_a_mark_in_superscript_characters_is_kept_apart():
    (grid,) = Sheet().table([ROWS[0], ["Weir", "56.4²", "1100"], *ROWS[2:]]).grids()
    assert rows_of(grid) == ROWS
    assert [cell.marks for cell in grid.cells if cell.text == "56.4"] == [("2",)]


def test_a_footnote_keeps_its_mark():
    sheet = Sheet().text(40, 56, "2", size=6).text(44, 60, "Revised in May.")
    assert [block.text for block in sheet.blocks()] == ["2 Revised in May."]


@pytest.mark.parametrize(("base", "power", "text"), [("Flow m", "3", "Flow m³"), ("4 x 10", "-3", "4 x 10⁻³")])
def test_a_power_is_no_mark(base, power, text):
    sheet = Sheet().text(40, 60, base).text(40 + width_of(base), 56, power, size=6)
    assert [(block.text, block.marks) for block in sheet.blocks()] == [(text, ())]


@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("rules", ["none", "groups", "all"])
def test_a_label_centred_beside_four_rows_covers_them(groups, rules):
    rows = [["", f"Town {name}", str(100 + 7 * number**2)] for number, name in enumerate("ABCDEFGH"[: 4 * groups])]
    sheet = Sheet().table([["Region", "Town", "People"], *rows])
    for group, name in enumerate(["North", "South"][:groups]):
        sheet.text(40, 100 + 64 * group, name)
    for number in range(len(rows) + 2):
        is_full = number == 0 or number % 4 == 1
        if rules == "all" or (rules == "groups" and is_full):
            sheet.line(36 if is_full else 126, 48 + 16 * number, 306, 48 + 16 * number)
    for x in (36, 126, 216, 306) if rules == "all" else ():
        sheet.line(x, 48, x, 64 + 16 * len(rows))
    (grid,) = sheet.grids()
    assert [row[0] for row in rows_of(grid)] == ["Region", "North", "^", "^", "^", "South", "^", "^", "^"][
        : len(rows) + 1
    ]


def test_shading_rules_a_table():
    sheet = Sheet()
    for number in range(3):
        for column in range(2):
            sheet.shade(36 + 120 * column, 48 + 30 * number, 155 + 120 * column, 77 + 30 * number)
    sheet.text(40, 60, "Term").text(160, 60, "Meaning").text(40, 90, "Day").text(160, 90, "Dawn To").text(
        160, 102, "Dusk"
    )
    sheet.text(40, 120, "Week").text(160, 120, "Seven Days")
    assert only_rows(sheet) == [["Term", "Meaning"], ["Day", "Dawn To Dusk"], ["Week", "Seven Days"]]


def test_text_that_overflows_its_cell_stays_in_it():
    rows = [["Company", "City", "Staff"], ["The Very Long Name Company", "Davis", "51"], ["Acme", "Chico", "170"]]
    assert only_rows(Sheet().table(rows, ruled=True)) == rows


def test_a_page_says_why_it_needs_ocr():
    assert Sheet().content().glyph_count == 0
    assert Sheet().text(40, 60, "\ue001\ue002\ue003").content().garbled_share == 1
    assert Sheet().text(40, 60, "hidden", mode=3).content().invisible_share == 1
    plain = Sheet().table(ROWS).content()
    assert (plain.garbled_share, plain.invisible_share, plain.image_share) == (0, 0, 0)


def test_offsets_point_into_the_text_layer():
    sheet = Sheet().table(ROWS)
    layer = pdfium.PdfDocument(sheet.pdf())[0].get_textpage().get_text_range()
    assert [layer[cell.char_start : cell.char_end] for cell in sheet.grids()[0].cells] == [
        text for row in ROWS for text in row
    ]


def test_recognised_words_go_through_the_same_finder():
    words = [
        OcrWord(
            text, (40 + 90 * column, 50 + 16 * row, 40 + 90 * column + width_of(text), 61 + 16 * row), 0.5 + row / 8
        )
        for row, texts in enumerate(ROWS)
        for column, text in enumerate(texts)
    ]
    (grid,) = find_items(content_from_words(3, WIDTH, HEIGHT, words))
    assert (rows_of(grid), grid.page, grid.cells[-1].confidence) == (ROWS, 3, 0.875)
    assert grid.quality < 1
    assert grid.doubts == ("6 of 9 cells were recognised with low confidence",)


def test_a_word_spread_for_emphasis_is_one_word():
    assert [block.text for block in Sheet().text(40, 60, "L o h n s t e u e r 2011").blocks()] == ["Lohnsteuer 2011"]


def test_a_word_broken_at_a_line_end_is_offered_whole():
    sheet = Sheet().table([["Site", "pflichtige", "EU"], *ROWS[1:]]).text(130, 48, "Steuer-").text(220, 48, "Non-")
    heads = [(cell.text, cell.unbroken) for cell in sheet.grids()[0].cells[:3]]
    assert heads == [("Site", None), ("Steuer-pflichtige", "Steuerpflichtige"), ("Non-EU", None)]


def test_stripes_with_hairline_gaps_keep_their_header():
    rows = [ROWS[0], ["Assets:", "", ""], *ROWS[1:], *ROWS[1:]]
    sheet = Sheet()
    for number in (2, 4, 6):
        for column in range(3):
            sheet.shade(36 + 90 * column, 48 + 16 * number, 125 + 90 * column, 64 + 16 * number)
    assert only_rows(sheet.table(rows)) == rows


def test_figures_centred_beside_labels_of_two_lines():
    sheet = Sheet().table([ROWS[0]])
    for number, (label, *figures) in enumerate(ROWS[1:]):
        y = 86 + 32 * number
        sheet.text(40, y - 6, label).text(40, y + 6, "(upper)").table([figures], x=130, y=y)
    assert only_rows(sheet) == [ROWS[0], *([f"{label} (upper)", *figures] for label, *figures in ROWS[1:])]


def test_a_cell_with_two_numbers_lowers_the_quality():
    (grid,) = Sheet().table([ROWS[0], ["Weir", "56.4 57.1", "1100"], *ROWS[2:]], ruled=True).grids()
    assert grid.quality < 0.8
    assert grid.doubts == ("1 of 9 cells hold several numbers",)


def test_single_characters_of_a_font_that_is_not_embedded_are_read():
    rows = [["地域", "男", "2023年"], ["東京都", "1,200", "12"], ["北", "980", "△4"]]
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    canvas = Canvas(io.BytesIO(), initialFontName="HeiseiMin-W3")
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            canvas.drawString(40 + 90 * column, 700 - 16 * number, text)
    (grid,) = find_items(read_page(pdfium.PdfDocument(canvas.getpdfdata())[0], 1))
    assert (rows_of(grid), grid.header_rows) == (rows, 1)


def test_a_header_alone_at_the_foot_of_a_page_is_a_grid():
    (grid,) = Sheet().table(ROWS[:1], y=HEIGHT - 60, ruled=True).grids()
    assert (rows_of(grid), grid.header_rows, grid.quality) == (ROWS[:1], 1, 0.8)


def test_a_spanner_takes_the_columns_of_its_filled_cell():
    rows = [["Site", "Low", "High", "Mean", "Peak"], *([name, "1.5", "2.5", "30", "41"] for name in ("Weir", "Dam"))]
    sheet = Sheet().shade(36, 32, 126, 48).shade(126, 32, 216, 48).shade(216, 32, 486, 48).table(rows)
    sheet.text(171, 44, "Flow", align=0.5).text(351, 44, "Depth", align=0.5)
    assert only_rows(sheet)[0][1:] == ["Flow", "Depth", "<", "<"]


def test_a_centred_label_in_the_last_column_covers_its_rows():
    rows = [[f"Town {name}", str(100 + 7 * number**2), ""] for number, name in enumerate("ABCDEFGH")]
    sheet = Sheet().table([["Town", "People", "Region"], *rows]).text(220, 100, "North").text(220, 164, "South")
    assert [row[2] for row in only_rows(sheet)[1:]] == ["North", "^", "^", "^", "South", "^", "^", "^"]


@pytest.mark.parametrize("ruled", [False, True])
def test_slanted_headers(ruled):
    names = ["Mean daily flow", "Depth in feet"]
    sheet = Sheet().table(ROWS[1:], y=200, step=45, ruled=ruled).text(200, 400, "DRAFT", size=40, turn=315)
    sheet.text(95, 184, names[0], turn=315).text(140, 184, names[1], turn=315)
    assert (only_rows(sheet), sheet.blocks()) == ([["", *names], *ROWS[1:]], [])


def test_the_labels_of_bars_are_no_table():
    sheet = Sheet()
    for number, (name, share) in enumerate([("Spain", 31), ("Italy", 44), ("Malta", 58), ("Cyprus", 20), ("Chad", 67)]):
        y, edge = 60 + 18 * number, 100 + 4 * share
        sheet.shade(100, y - 10, edge, y + 3).shade(edge, y - 10, 500, y + 3, 0.6).text(40, y, name)
        sheet.text((100 + edge) / 2, y, f"{share}.0").text((500 + edge) / 2, y, f"{100 - share}.0")
    assert sheet.grids() == []


def test_each_stripe_is_one_record():
    sheet = Sheet().table([["Company", "Staff", "Layoff"]], y=44)
    for number, name in enumerate(["Acme", "Birch", "Cole", "Dale"]):
        y = 60 + 38 * number
        sheet.shade(36, y - 10, 306, y + 28, 1 if number % 2 else 0.8).text(40, y, name, bold=True)
        sheet.table([["", str(8 + 9 * number), "03-11-18"]], y=y).table([["Oak Road", "", "thru"]], y=y + 12)
        sheet.table([["Tampa", "", "03-28-18"]], y=y + 24)
    rows = only_rows(sheet)
    assert (len(rows), rows[1]) == (5, ["Acme Oak Road Tampa", "8", "03-11-18 thru 03-28-18"])


@pytest.mark.parametrize("are_dates", [False, True])
def test_figures_almost_touch_the_names_beside_them(are_dates):
    rows = [["Date", "Amount", "Supplier"], ["01/04/2021", "37,713.30", "Northstar"], ["02/04/2021", "512.00", "Acme"]]
    rows += [["03/04/2021", "1,250.75", "Birch Ltd"], ["04/04/2021", "99.10", "Cole"]]
    if are_dates:
        rows = [[amount, date, name] for date, amount, name in rows]
    sheet = Sheet()
    for number, (date, amount, name) in enumerate(rows):
        y = 60 + 14 * number
        sheet.text(40, y, date).text(200, y, amount, align=1).text(204, y, name)
    assert only_rows(sheet) == rows


def test_a_sentence_beside_two_rows_is_one_cell():
    sheet = Sheet().table([["Metal", "Level", "Source"], ["Lead", "0.2", "Pipes."], ["Zinc", "0.4", "Roofs."]])
    sheet.table([["Tin", "0.1", "Cans."]], y=108).table([["Iron", "16.5"]], y=130).table([["Nickel", "1.40"]], y=154)
    for number, line in enumerate(["Erosion of", "deposits and", "waste from", "steel mills."]):
        sheet.text(220, 130 + 12 * number, line)
    assert [row[2] for row in only_rows(sheet)[-2:]] == ["Erosion of deposits and waste from steel mills.", "^"]


def test_an_indented_label_wraps_to_the_margin():
    sheet = Sheet().table([["Place", "Visas"], ["France", "12"]], step=200)
    sheet.table([["Corsica", "5"], ["Southern and Antarctic", "0"]], x=50, y=92, step=190).text(40, 122, "Lands")
    sheet.table([["Guadeloupe", "17"], ["Martinique", "4"]], x=50, y=138, step=190)
    assert only_rows(sheet)[3:5] == [["Southern and Antarctic Lands", "0"], ["Guadeloupe", "17"]]


def test_numbers_that_are_left_out_beside_a_table_are_a_doubt():
    (grid,) = Sheet().table(ROWS).text(40, 122, "Source: gauges").table([["", "3.5", "70"]], y=138).grids()
    assert grid.doubts == ("1 lines of numbers just above or below it are in no table",)


def test_dots_make_rulings_both_ways():
    sheet = Sheet()
    for step in range(0, 120, 4):
        sheet.shade(40 + step, 50, 41 + step, 51, 0).shade(40, 50 + step, 41, 51 + step, 0)
    content = sheet.content()
    assert (content.horizontals, content.verticals) == ([(50.5, 40, 157)], [(40.5, 50, 167)])


def test_cells_that_almost_touch_are_parted_where_no_space_is_printed():
    rows = [["Head office name", "Staff", "Town and county"], ["The Mill Works", "1,165", "Bath in Avon"]]
    rows += [["Elm Road Dairy", "7,802", "Hull on Humber"], ["Oak Tree Farm", "4,195", "Ely in the Fens"]]
    rows += [[f"A B C D {name}", "1,990", "Rye"] for name in ("Ltd", "Inc")]
    sheet = Sheet()
    for number, (name, staff, town) in enumerate(rows):
        sheet.text(202, 60 + 14 * number, town).text(40, 60 + 14 * number, name).text(
            200, 60 + 14 * number, staff, align=1
        )
    assert only_rows(sheet) == rows


def test_labels_that_gridlines_strike_are_no_table():
    sheet = Sheet().table([["", "39", "11", "54"], ["81", "30", "", "28"], ["88", "", "48", ""], ["", "62", "", "17"]])
    for y in (41, 57, 73, 89, 105):
        sheet.line(30, y, 400, y)
    assert sheet.grids() == []


def test_a_typewritten_spanner_is_not_cut_at_its_space():
    canvas = Canvas(io.BytesIO(), initialFontName="Courier", initialFontSize=10)
    lines = [
        "         Public schools",
        "         --------------",
        "Site     Number   Share",
        "Weir      1,200    56.4",
        "Bore        980    7.25",
    ]
    for number, line in enumerate(lines):
        canvas.drawString(40, 700 - 12 * number, line)
    (grid,) = find_items(read_page(pdfium.PdfDocument(canvas.getpdfdata())[0], 1))
    assert rows_of(grid)[0][1:] == ["Public schools", "<"]
