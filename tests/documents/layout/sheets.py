"""Small PDFs, written operator by operator so that a test controls each fault."""

import re
from dataclasses import dataclass, field

import pypdfium2 as pdfium
from reportlab.pdfbase.pdfmetrics import stringWidth

from strata_assets.documents.layout import find_items, read_page
from strata_assets.documents.records import Block, Grid

WIDTH, HEIGHT = 700, 700
LEFT, TOP, PITCH, ADVANCE = 40, 60, 13, 5.5
TURNS = {315: "0.707 0.707 -0.707 0.707", 0: "1 0 0 1", 90: "0 -1 1 0", 180: "-1 0 0 -1", 270: "0 1 -1 0"}


def width_of(text, size=10, bold=False):
    font = "Helvetica-Bold" if bold else "Helvetica"
    return sum(stringWidth(one, font, size) if one.isascii() else size / (1 + (one == "\ufffd")) for one in text)


@dataclass
class Sheet:
    """One page. Positions are from its top left. Any script can be set: the fonts map spare codes to it."""

    operators: list[str] = field(default_factory=list)
    spare: dict[str, int] = field(default_factory=dict)

    def text(self, x, y, text, *, size=10, bold=False, turn=0, align=0.0, mode=0):
        """`align` is the share of the text that lies left of x."""
        codes = bytes(ord(one) if one.isascii() else self.spare.setdefault(one, 128 + len(self.spare)) for one in text)
        x -= align * width_of(text, size, bold)
        font = f"/F{int(bold)} {size} Tf {mode} Tr"
        self.operators.append(f"BT {font} {TURNS[turn]} {x:.2f} {HEIGHT - y:.2f} Tm <{codes.hex()}> Tj ET")
        return self

    def line(self, x0, y0, x1, y1):
        self.operators.append(f"0.5 w {x0} {HEIGHT - y0} m {x1} {HEIGHT - y1} l S")
        return self

    def shade(self, x0, top, x1, bottom, grey=0.8):
        self.operators.append(f"{grey} g {x0} {HEIGHT - bottom} {x1 - x0} {bottom - top} re f 0 g")
        return self

    def table(self, rows, *, x=LEFT, y=TOP, step=90, ruled=False):
        for number, row in enumerate(rows):
            for column, text in enumerate(row):
                self.text(x + step * column, y + 16 * number, text)
        if ruled:
            right, bottom = x - 4 + step * len(rows[0]), y - 12 + 16 * len(rows)
            for number in range(len(rows) + 1):
                self.line(x - 4, y - 12 + 16 * number, right, y - 12 + 16 * number)
            for column in range(len(rows[0]) + 1):
                self.line(x - 4 + step * column, y - 12, x - 4 + step * column, bottom)
        return self

    def draw(self, picture):
        """Set a picture made of characters: `---` and `|` are rulings, and a leading `!` makes a phrase bold."""
        y = TOP
        for line in picture.splitlines():
            is_rule = bool(line.strip()) and not re.sub(r"-{3,}|[ +|]", "", line) and "---" in line
            height = 4 if is_rule else PITCH
            for found in re.finditer(r"[-+]{3,}", line):
                self.line(LEFT + ADVANCE * (found.start() + 0.5), y + 2, LEFT + ADVANCE * (found.end() - 0.5), y + 2)
            for found in re.finditer(r"\||(?<=--)\+|\+(?=--)", line):
                x = LEFT + ADVANCE * (found.start() + 0.5)
                self.line(x, y, x, y + height)
            for found in re.finditer(r"[^\s|]+(?: [^\s|]+)*", re.sub(r"[-+]{3,}", lambda m: " " * len(m[0]), line)):
                is_label = not line[: found.start()].strip(" |") and found.start() < 8
                align = 0 if is_label or len(found[0]) > 28 else 1 if re.fullmatch(r"[\d\W]+", found[0]) else 0.5
                x = LEFT + ADVANCE * (found.start() + align * len(found[0]))
                self.text(x, y + 10, found[0].removeprefix("!"), bold=found[0][0] == "!", align=align)
            y += height
        return self

    def pdf(self, *, rotate=0, origin=(0, 0), crop=None, matrix="1 0 0 1 0 0"):
        x, y = origin
        boxes = f"/MediaBox [{x} {y} {x + WIDTH} {y + HEIGHT}]"
        if crop:
            boxes += f" /CropBox [{x + crop[0]} {y + HEIGHT - crop[3]} {x + crop[2]} {y + HEIGHT - crop[1]}]"
        pairs = "".join(f"<{code:02x}> <{one.encode('utf-16-be').hex()}>\n" for one, code in self.spare.items())
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
            f"<< /Type /Page /Parent 2 0 R {boxes} /Rotate {rotate} /Contents 4 0 R"
            " /Resources << /Font << /F0 6 0 R /F1 7 0 R >> >> >>",
            _stream("\n".join([f"1 0 0 1 {x} {y} cm {matrix} cm", *self.operators])),
            _stream(
                "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <20> <7e> <0020> endbfrange\n"
                f"{len(self.spare)} beginbfchar\n{pairs}endbfchar"
            ),
            _font(bold=False),
            _font(bold=True),
        ]
        body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()

    def content(self, **page):
        with pdfium.PdfDocument(self.pdf(**page)) as document:
            return read_page(document[0], 1)

    def grids(self, **page):
        return [item for item in find_items(self.content(**page)) if isinstance(item, Grid)]

    def blocks(self, **page):
        return [item for item in find_items(self.content(**page)) if isinstance(item, Block)]


def _stream(text):
    return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"


def _font(*, bold):
    widths = " ".join(f"{width_of(chr(code), 1000, bold):.0f}" for code in range(32, 256))
    return (
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica{'-Bold' * bold} /Encoding /WinAnsiEncoding"
        f" /FirstChar 32 /LastChar 255 /Widths [{widths}] /ToUnicode 5 0 R >>"
    )


def rows_of(grid):
    """Each slot's text. `<` and `^` stand in the slots that a cell covers from the left and from above."""
    rows = [[""] * grid.column_count for _ in range(grid.row_count)]
    for cell in grid.cells:
        for down in range(cell.row_span):
            for across in range(cell.column_span):
                rows[cell.row + down][cell.column + across] = "^" if down else "<" if across else cell.text
    return rows
