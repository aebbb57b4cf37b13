import numpy as np
import pypdfium2 as pdfium
import pytest

from strata.extraction import ExtractedTable
from strata_assets.documents import pages, scanned
from strata_assets.documents.jobs import Job
from strata_assets.documents.layout import PageContent
from strata_assets.documents.reading import read_document
from strata_assets.documents.records import Grid
from strata_assets.documents.routing import distrust
from strata_assets.documents.scans.columns import mend_by_column
from strata_assets.documents.scans.records import ScannedWord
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
        ({"dark_header": True}, 0.5, 0),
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
        assert picture[top:bottom, left:right].std() > 50
        assert 0.5 < cell.confidence <= 1


def test_prose_is_not_recognised(tmp_path):
    page = read(scan_of(prose_pdf(tmp_path / "a.pdf"), counterclockwise=1), number=2)
    assert (page.status, page.items) == ("no_table", [])


def test_another_programs_text_layer_is_read_afresh(tmp_path):
    path = scan_of(table_pdf(tmp_path / "a.pdf"), hidden_text="Grade      Sa1ary\nClerk      4l,1OO")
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
        pages.read_picture(Job(path, limits=Limits(image_megapixels=1)), 1)


@pytest.mark.parametrize(
    ("column", "last"),
    [
        ("0 0 12 O", "0"),
        ("A B C O", "O"),
        ("41,100 42,200 43,300 44.400", "44�400"),
        ("41,100 1.250 43,300 44.400", "44.400"),
    ],
)
def test_a_doubtful_figure_is_checked_against_its_column(column, last):
    words = [ScannedWord(text, (0, 20 * row, 50, 20 * row + 10), 0.8, 2) for row, text in enumerate(column.split())]
    assert mend_by_column(words)[-1].text == last
