import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from strata.extraction import ExtractedTable
from strata_assets.documents.reading import Job, read_document, read_documents
from strata_assets.documents.records import Grid
from strata_resources.settings.parsing import Limits, Parsing
from tests.documents.reading.printing import PROSE, ROWS, picture_of, table_pdf


def report(path, picture, strips=1):
    """Prose, a picture of 400 by 260 points, and more prose."""
    canvas = Canvas(str(path), pagesize=(600, 800))
    for y in (740, 726, 712, 380, 366):
        canvas.drawString(60, y, PROSE)
    for strip in range(strips):
        part = picture.crop(
            (0, picture.height * strip // strips, picture.width, picture.height * (strip + 1) // strips)
        )
        canvas.drawImage(ImageReader(part), 80, 680 - 260 * (strip + 1) / strips, 400, 260 / strips)
    canvas.save()
    return path


@pytest.mark.parametrize("strips", [1, 19])
def test_a_pasted_table_is_read_in_its_place(tmp_path, strips):
    path = report(tmp_path / "a.pdf", picture_of(table_pdf(tmp_path / "table.pdf")), strips)
    [page] = read_document(path, Parsing(), Limits()).pages
    before, caption, grid, after = page.items
    assert (page.status, page.reason, caption.text) == ("text", None, "Pay from July 2024")
    assert (before.text.count(PROSE), after.text.count(PROSE)) == (3, 2)
    assert ExtractedTable("", 1, grid).rows == ROWS
    assert grid.cells[0].box == pytest.approx((136, 185, 166, 196), abs=2)


def test_a_pasted_table_is_reported_when_ocr_is_off(tmp_path):
    path = report(tmp_path / "a.pdf", picture_of(table_pdf(tmp_path / "table.pdf")))
    [page] = read_document(path, Parsing(ocr=False), Limits()).pages
    assert page.reason == "a picture on it may be a table, and was not read: OCR is off (parsing.ocr)"


def test_charts_and_photographs_give_no_table(tmp_path):
    chart = Image.new("L", (1100, 720), 255)
    pen, font = ImageDraw.Draw(chart), ImageFont.load_default(28)
    for step in range(6):
        pen.text((40, 620 - 110 * step), f"{2000 * step}", 0, font)
        pen.text((1000, 620 - 110 * step), f"{step}.0%", 0, font)
        pen.line([(140, 635 - 110 * step), (980, 635 - 110 * step)], 150, 2)
        pen.rectangle((170 + 135 * step, 500 - 70 * step, 250 + 135 * step, 635), 90)
        pen.text((175 + 135 * step, 660), f"{2018 + step}", 0, font)
    photograph = Image.fromarray(np.random.default_rng(0).integers(0, 255, (60, 90), np.uint8)).resize((1100, 720))
    jobs = [Job(report(tmp_path / f"{at}.pdf", picture)) for at, picture in enumerate((chart, photograph))]
    for _, document in read_documents(jobs):
        [page] = document.pages
        assert (page.status, page.reason, len(page.items)) == ("text", None, 2)


def test_text_under_a_transparent_watermark_is_trusted(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(400, 260))
    for row, texts in enumerate(ROWS):
        for column, text in enumerate(texts):
            canvas.drawString(56 + 130 * column, 186 - 20 * row, text)
    canvas.drawImage(ImageReader(Image.new("RGBA", (40, 26), (0, 0, 0, 30))), 0, 0, 400, 260, mask="auto")
    canvas.save()
    [page] = read_document(path, Parsing(), Limits()).pages
    assert (page.status, [type(item) for item in page.items]) == ("text", [Grid])
