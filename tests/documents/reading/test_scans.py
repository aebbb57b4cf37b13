import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from strata.extraction import ExtractedTable
from strata_assets.documents import pages, scanned
from strata_assets.documents.jobs import Job
from strata_assets.documents.layout import PageContent
from strata_assets.documents.proofreading import proofread
from strata_assets.documents.reading import read_document
from strata_assets.documents.records import Cell, Grid
from strata_assets.documents.routing import distrust
from strata_assets.documents.scans import words as scanned_words
from strata_assets.documents.scans.columns import mend_by_column
from strata_assets.documents.scans.records import ScannedWord
from strata_assets.documents.scans.shapes import shape_of
from strata_assets.documents.scans.sheets import Sheet
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits, Parsing
from tests.documents.reading.printing import ROWS, prose_pdf, scan_of, table_pdf


def read(path, number=1, **options):
    return scanned.read_scanned_page(pdfium.PdfDocument(path)[0], number, Job(path, **options))


def grid_of(page):
    [grid] = [item for item in page.items if isinstance(item, Grid)]
    return grid


@pytest.mark.parametrize(
    ("style", "angle", "turn"),
    [
        ({}, 1.5, 0),
        ({"ruled": False}, -3, 0),
        ({"dark_header": 1}, 0.5, 0),
        ({"dark_header": 0.55}, -1, 0),
        ({"mark": "2"}, 0, 0),
        ({"font": "Courier"}, 1, 0),
        ({}, 91, 270),
        ({}, 179, 180),
        ({}, 270, 90),
    ],
)
def test_a_scan_gives_the_printed_cells_with_boxes_on_their_ink(tmp_path, style, angle, turn):
    path = scan_of(table_pdf(tmp_path / "a.pdf", **style), counterclockwise=angle)
    page = read(path)
    grid = grid_of(page)
    assert (ExtractedTable("", 1, grid).rows, grid.turn) == (ROWS, turn)
    assert page.items[0].text == "Pay from July 2024"
    picture = np.array(pdfium.PdfDocument(path)[0].render(scale=2, grayscale=True).to_numpy())
    for cell in grid.cells:
        left, top, right, bottom = (round(2 * at) for at in cell.box)
        assert picture[top:bottom, left:right].std() > 35
        assert 0.5 < cell.confidence <= 1


def pale(picture):
    """Its right half is printed in light grey."""
    grey = np.array(picture)
    grey[:, 500:] = 175 + grey[:, 500:] * (80 / 255)
    return Image.fromarray(grey)


def dithered(picture):
    """Two rows are shaded, and the scanner knows only black and white."""
    grey = np.array(picture, float)
    grey[222:278, 140:970] *= 0.8
    grey[333:389, 140:970] *= 0.8
    return Image.fromarray(grey + np.random.default_rng(0).normal(0, 25, grey.shape) > 170).convert("L")


def underlined(picture):
    """The headers stand on a line."""
    ImageDraw.Draw(picture).rectangle((150, 206, 940, 208), fill=0)
    return picture


def punched(picture):
    ImageDraw.Draw(picture).circle((80, 280), 26, fill=20)
    return picture


@pytest.mark.parametrize("wear", [pale, dithered, underlined, punched])
def test_a_worn_scan_gives_the_printed_cells(tmp_path, wear):
    grid = grid_of(read(scan_of(table_pdf(tmp_path / "a.pdf", ruled=False), wear=wear)))
    assert ExtractedTable("", 1, grid).rows == ROWS


def test_what_a_stamp_leaves_of_a_figure_is_no_number(tmp_path):
    def stamped(picture):
        ImageDraw.Draw(picture).line([(440, 180), (570, 305), (440, 430)], fill=60, width=5)
        return picture

    grid = grid_of(read(scan_of(table_pdf(tmp_path / "a.pdf", ruled=False), wear=stamped)))
    assert [row[1] for row in ExtractedTable("", 1, grid).rows[1:]] == ["41,100", "�5,444", "78,906"]
    assert any("stamp" in doubt for doubt in grid.doubts)


@pytest.mark.parametrize(
    ("text", "shape"), [("-4.25", (3, 1, True)), ("4.25", (3, 1, False)), ("70,800", (5, 1, False))]
)
def test_the_ink_shows_what_a_reading_must_not_lose(text, shape):
    picture = Image.new("L", (300, 100), 255)
    ImageDraw.Draw(picture).text((50, 30), text, 0, ImageFont.load_default(34))
    sheet = Sheet.lay_out(np.array(picture), 0)
    assert [shape_of(sheet.ink, phrase)[:3] for phrase in sheet.phrases] == [shape]


@pytest.mark.parametrize("angle", [90, 270])
def test_sideways_headers_are_read(tmp_path, angle):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(400, 260))
    canvas.grid([50, 150, 200, 250, 300], [240, 160, 140, 120, 100])
    rows = [["Site", "Turbidity", "pH", "Total solids"]]
    rows += [[site, "0.05", "7.7", "215"] for site in ("North works", "South works", "Reservoir")]
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            canvas.saveState()
            canvas.translate(125 + 50 * column if column else 100, 166 - 20 * row if row or not column else 200)
            canvas.rotate(angle if column and not row else 0)
            canvas.drawCentredString(0, 0, text)
            canvas.restoreState()
    canvas.save()
    assert ExtractedTable("", 1, grid_of(read(scan_of(path, counterclockwise=1)))).rows == rows


def test_prose_is_not_recognised(tmp_path):
    page = read(scan_of(prose_pdf(tmp_path / "a.pdf"), counterclockwise=1), number=2)
    assert (page.status, page.items) == ("no_table", [])


@pytest.mark.parametrize("layer", ["invisible", "clear", "beneath"])
def test_another_programs_text_layer_is_read_afresh(tmp_path, layer):
    path = scan_of(table_pdf(tmp_path / "a.pdf"), layer=layer)
    [page] = read_document(path, Parsing(), Limits()).pages
    assert (page.status, page.reason) == ("ocr", "its text is another program's OCR")
    assert ExtractedTable("", 1, grid_of(page)).rows == ROWS


def test_fonts_that_decode_to_nonsense_go_to_ocr():
    assert "nonsense" in distrust(PageContent(number=1, width=1, height=1, words=[], garbled_share=0.5))


def test_a_page_is_recognised_once(tmp_path, monkeypatch):
    path = scan_of(table_pdf(tmp_path / "a.pdf"))
    first = read(path, cache=tmp_path / "cache")
    monkeypatch.setattr(scanned, "read_scan", None)
    assert read(path, cache=tmp_path / "cache") == first


def test_a_huge_image_is_refused_before_it_is_unpacked(tmp_path):
    path = scan_of(table_pdf(tmp_path / "a.pdf"), counterclockwise=45)
    with pytest.raises(StrataError, match=r"limits\.image_megapixels"):
        pages.read_scan(Job(path, limits=Limits(image_megapixels=1)), 1)


@pytest.mark.parametrize(
    ("column", "last"),
    [
        ("0 0 12 O", "0"),
        ("A B C O", "O"),
        ("41,100 42,200 43,300 44.400", "44�400"),
        ("$41,100 $42,200 $43,300 S44,400", "$44,400"),
        ("$41,100 $42,200 $43,300 544,400", "�44,400"),
        ("41,100 42,200 43,300 544,400", "544,400"),
        ("41,100 42,200 43,300 44,400,", "44,400"),
        ("41 42 43 44,", "44,"),  # it may have lost a digit
        ("4,1 12,25 4,3 4.4", "4,4"),
        ("4.1 4.2 4.3 44", "4�4"),  # as wide as they are
        ("41,100 1.250 43,300 44.400", "44.400"),
    ],
)
def test_a_doubtful_figure_is_checked_against_its_column(column, last):
    words = [ScannedWord(text, (0, 20 * row, 50, 20 * row + 10), 0.8, 2) for row, text in enumerate(column.split())]
    assert mend_by_column(words)[-1].text == last


def column_of(texts):
    cells = [Cell(text=text, page=1, row=row, column=0) for row, text in enumerate(texts.split())]
    return Grid(page=1, box=(50, 50, 100, 200), row_count=len(cells), column_count=1, header_rows=0, cells=cells)


@pytest.mark.parametrize(
    ("read", "mended"),
    [
        ("1,070 395 2,450 1.383 $3.459.", "1,070 395 2,450 1,383 $3,459"),
        ("1,070 2,450 0.25 1.383", None),
        ("1,070 2,450 0.125 1.383", None),
        ("1.070 2.450 3.100 1,383", None),
    ],
)
def test_worn_commas_are_restored_only_among_whole_numbers(read, mended):
    proofread(grid := column_of(read), [])
    assert " ".join(cell.text for cell in grid.cells) == (mended or read)
    assert bool(grid.doubts) == bool(mended)


@pytest.mark.parametrize(("top", "is_doubted"), [(205, True), (260, False)])
def test_a_stamp_at_a_grids_edge_is_a_doubt(top, is_doubted):
    proofread(grid := column_of("1 2 3"), [(20, top, 160, top + 70)])
    assert bool(grid.doubts) == is_doubted


def test_a_comma_that_is_read_twice_is_kept_once():
    day, comma = ScannedWord("1,", (324, 87, 331, 97), 1, 2), ScannedWord("•", (328, 93.5, 331, 98), 0.6, 2)
    assert scanned_words.without_echoes([day, comma]) == [day]


def test_a_number_that_is_too_wide_for_its_digits_is_read_again(monkeypatch):
    picture = Image.new("L", (400, 100), 255)
    ImageDraw.Draw(picture).text((50, 30), "June 2022", 0, ImageFont.load_default(34))
    sheet, read_letters = Sheet.lay_out(np.array(picture), 0), scanned_words.read_letters

    def losing_a_zero(*arguments):
        letters = read_letters(*arguments)
        return [letter for letter in letters if letter.text != "0" or letters[0].text != "J"]

    monkeypatch.setattr(scanned_words, "read_letters", losing_a_zero)
    assert [word.text for word in sheet.read(sheet.phrases)] == ["June", "2022"]
