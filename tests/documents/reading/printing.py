"""Small PDFs of one known table, as text or as a scan."""

import io

import pypdfium2 as pdfium
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

ROWS = [
    ["Grade", "Salary", "Rate"],
    ["Clerk", "41,100", "3.25"],
    ["Officer", "55,444", "-0.75"],
    ["Manager", "78,906", "12.50"],
]
PAGE = (400, 260)
PROSE = "The parties agree that the terms set out in this clause apply to each employee."


def table_pdf(path, pages=1, *, ruled=True, dark_header=0, mark=None, font="Helvetica", **options):
    canvas = Canvas(str(path), pagesize=PAGE, **options)
    for _ in range(pages):
        canvas.setFont(font, 11)
        canvas.drawString(50, 215, "Pay from July 2024")
        if ruled:
            canvas.grid([50, 150, 250, 350], [200, 180, 160, 140, 120])
        if dark_header:
            canvas.setFillGray(1 - dark_header)
            canvas.rect(50, 180, 300, 20, fill=1)
        for row, texts in enumerate(ROWS):
            canvas.setFillGray(1 if dark_header and not row else 0)
            canvas.drawString(56, 186 - 20 * row, texts[0])
            for column, text in enumerate(texts[1:]):
                canvas.drawRightString(236 + 100 * column, 186 - 20 * row, text)
        if mark:
            canvas.setFont("Helvetica", 7)
            canvas.drawString(336.5, 170, mark)
        canvas.showPage()
    canvas.save()
    return path


def prose_pdf(path):
    canvas = Canvas(str(path), pagesize=PAGE)
    canvas.setFont("Helvetica", 9)
    for line in range(12):
        canvas.drawString(20, 230 - 16 * line, f"4.{line + 1}")
        canvas.drawString(55, 230 - 16 * line, PROSE)
    canvas.save()
    return path


def picture_of(source):
    """The first page in grey, at 200 dpi."""
    return pdfium.PdfDocument(source)[0].render(scale=200 / 72, grayscale=True).to_pil()


def scan_of(source, *, counterclockwise=0, wear=None, layer=None):
    """The first page as a JPEG. `layer` adds another program's faulty text: invisible, clear, or beneath."""
    picture = picture_of(source).rotate(counterclockwise, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    (wear(picture) if wear else picture).save(jpeg := io.BytesIO(), "JPEG", quality=75)
    size = [side * 72 / 200 for side in picture.size]
    canvas = Canvas(str(path := source.with_name(f"scan-{source.name}")), pagesize=size)
    if layer != "beneath":
        canvas.drawImage(ImageReader(jpeg), 0, 0, *size)
    if layer:
        canvas.setFillAlpha(0 if layer == "clear" else 1)
        for row, texts in enumerate(ROWS):
            for column, text in enumerate(texts):
                mode = 3 if layer == "invisible" else 0
                canvas.drawString(56 + 130 * column, 186 - 20 * row, text.replace("1", "7"), mode=mode)
    if layer == "beneath":
        canvas.drawImage(ImageReader(jpeg), 0, 0, *size)
    canvas.save()
    return path
