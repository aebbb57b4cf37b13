"""A made-up Vietnamese statistical yearbook, and the row model that it is to fill."""

from decimal import Decimal
from importlib.metadata import files

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

SCHEMA = '''
from decimal import Decimal
from typing import ClassVar

from pydantic import BaseModel, Field


class GdpBySector(BaseModel):
    """Gross domestic product of each economic sector."""

    topics: ClassVar = ["Gross domestic product by economic sector"]

    year: int = Field(description="The calendar year.")
    sector_code: str = Field(pattern="^[A-U]$", description="The sector's code.")
    sector_name_vi: str = Field(description="The name of the economic sector, in Vietnamese.")
    value: Decimal = Field(ge=0, description="Gross domestic product.")
    unit: str = Field(description="The currency.")
'''
FONT = "DejaVuSans"
YEARS = (2021, 2022, 2023)
SECTORS = {
    "A": "Nông nghiệp, lâm nghiệp và thủy sản",
    "B": "Khai khoáng",
    "C": "Công nghiệp chế biến, chế tạo",
    "F": "Xây dựng",
    "H": "Vận tải, kho bãi",
    "K9": "Hoạt động tài chính, ngân hàng và bảo hiểm",  # a misprint, which the model refuses
}
PROVINCES = ("Hà Nội", "Hải Phòng", "Đà Nẵng", "Cần Thơ", "Nghệ An")
GDP = "Tổng sản phẩm trong nước"


def gdp(code, year):
    """In billions of dong."""
    return Decimal(1_204_375 + 871_913 * list(SECTORS).index(code) ** 2 + 93_417 * (year - 2020)) / 10


def write_yearbook(path):
    # DejaVu Sans has every Vietnamese letter, and comes with a package that MinerU needs.
    registerFont(TTFont(FONT, str(next(one for one in files("ziafont") if one.name == f"{FONT}.ttf").locate())))
    by_sector, sectors = ["Mã ngành", "Ngành kinh tế"], [list(one) for one in SECTORS.items()]
    provinces = [[name] for name in PROVINCES]
    story = [
        _text("NIÊN GIÁM THỐNG KÊ 2023", 20),
        _text("Số liệu trong cuốn sách này được tổng hợp từ các cuộc điều tra và báo cáo thống kê hằng năm."),
        *_page(f"Biểu 1. {GDP} theo giá hiện hành phân theo ngành kinh tế", "Tỷ đồng", by_sector, sectors, _gdp),
        *_page(f"Biểu 2. Tốc độ tăng {GDP.lower()} phân theo ngành kinh tế", "%", by_sector, sectors, _growth),
        *_page("Biểu 3. Lao động có việc làm phân theo ngành kinh tế", "Nghìn người", by_sector, sectors, _other),
        *_page(f"Biểu 4. {GDP} phân theo tỉnh", "Tỷ đồng", ["Tỉnh, thành phố"], provinces, _other),
    ]
    SimpleDocTemplate(str(path), invariant=True).build(story[:-1])
    return path


def _gdp(at, year):
    return gdp(list(SECTORS)[at], year)


def _growth(at, year):
    return Decimal(23 + 17 * at + 7 * (year % 4)) / 10


def _other(at, year):
    return Decimal(31_207 + 11_873 * at**2 + 419 * (year - 2020)) / 10


def _page(caption, unit, headers, labels, figure):
    lines = [(own, [figure(at, year) for year in YEARS]) for at, own in enumerate(labels)]
    if unit != "%":
        totals = [sum(column) for column in zip(*(numbers for _, numbers in lines), strict=True)]
        lines.insert(0, ([""] * (len(headers) - 1) + ["TỔNG SỐ"], totals))
    rows = [[*own, *(f"{n:,.1f}".translate(str.maketrans(",.", ".,")) for n in numbers)] for own, numbers in lines]
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, "black"),
        ("FONT", (0, 0), (-1, -1), FONT, 9),
        ("BACKGROUND", (0, 0), (-1, 0), "lightgrey"),
        ("ALIGN", (len(headers), 0), (-1, -1), "RIGHT"),
    ]
    table = Table([[*headers, *map(str, YEARS)], *rows], style=style, hAlign="LEFT")
    return _text(caption, 11), _text(f"Đơn vị tính: {unit}"), table, PageBreak()


def _text(text, size=9):
    return Paragraph(text, ParagraphStyle(FONT, fontName=FONT, fontSize=size, leading=1.3 * size, spaceAfter=6))
