"""Sets a report's text and tables as a PDF, the same bytes every time."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Table

UTILITY = "Aqua Valley Water Utility"
MARGIN = 56
BLUE = colors.HexColor("#14507a")
PUBLISHER = ParagraphStyle("publisher", fontName="Helvetica-Bold", fontSize=13, leading=18, textColor=BLUE)
TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=22, leading=28, spaceAfter=4)
HEADING = ParagraphStyle("heading", PUBLISHER, spaceBefore=16, spaceAfter=4, keepWithNext=True)
PROSE = ParagraphStyle("prose", fontName="Helvetica", fontSize=10, leading=14, spaceAfter=6)
CAPTION = ParagraphStyle("caption", PROSE, fontName="Helvetica-Bold", spaceBefore=8)


@dataclass(frozen=True)
class Section:
    heading: str
    prose: str
    caption: str
    rows: list[list[str]]  # the header first
    labels: int  # how many leading columns hold text
    ruled: bool = True
    has_total: bool = False


@dataclass(frozen=True)
class Report:
    file_name: str
    title: str
    issued: str
    introduction: str
    sections: list[Section]


def write_report(report: Report, path: Path) -> None:
    story: list[Flowable] = [
        Paragraph(UTILITY, PUBLISHER),
        Paragraph(escape(report.title), TITLE),
        Paragraph(f"Issued {report.issued}", PROSE),
        Paragraph(escape(report.introduction), PROSE),
    ]
    for section in report.sections:
        story += [
            Paragraph(escape(section.heading), HEADING),
            Paragraph(escape(section.prose), PROSE),
            Paragraph(escape(section.caption), CAPTION),
            _table(section),
        ]
    document = SimpleDocTemplate(
        str(path), pagesize=A4, leftMargin=MARGIN, rightMargin=MARGIN, title=report.title, author=UTILITY, invariant=1
    )
    document.build(story, onFirstPage=_footer, onLaterPages=_footer)


def _table(section: Section) -> Table:
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 8.5),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 8.5),
        ("ALIGN", (section.labels, 0), (-1, -1), "RIGHT"),
        ("LEFTPADDING", (0, 0), (-1, -1), 6 if section.ruled else 0),
        ("RIGHTPADDING", (0, 0), (-1, -1), 6 if section.ruled else 24),
    ]
    if section.ruled:
        style += [
            ("GRID", (0, 0), (-1, -1), 0.5, colors.HexColor("#8fa6b5")),
            ("BACKGROUND", (0, 0), (-1, 0), colors.HexColor("#dcebf5")),
        ]
    if section.has_total:
        style.append(("FONT", (0, -1), (-1, -1), "Helvetica-Bold", 8.5))
    return Table(section.rows, style=style, repeatRows=1, rowHeights=16, hAlign="LEFT")


def _footer(canvas: Canvas, _: object) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(colors.gray)
    canvas.drawCentredString(A4[0] / 2, 36, f"Page {canvas.getPageNumber()}")
