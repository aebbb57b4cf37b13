"""What other parsers write, in the shapes that their own code gives it."""

import pytest

from strata_assets.documents.imports.markup import plain
from tests.documents.reading.test_content_lists import docling, read, shown


@pytest.mark.parametrize(
    ("written", "text", "marks"),
    [
        ("**Table 3.** Flow<sup>1</sup>", "Table 3. Flow", ("1",)),
        ("<sup>1</sup> Revised", "1 Revised", ()),
        ("24.91 $ ^{2} $", "24.91", ("2",)),
        (r"$ 12.5\% $", "12.5%", ()),
        (r"$1.2 \pm 0.3$ per $\mathrm{m}^{3}$", "1.2 ± 0.3 per m³", ()),
        (r"from $5 to $6, or \$7", "from $5 to $6, or $7", ()),
        ("0.41** and 0.12**", "0.41** and 0.12**", ()),
        ('<div align="center">\n\nTable 1\n\n</div>', "Table 1", ()),
        (r"$\frac{1}{2}$", r"$\frac{1}{2}$", ()),
    ],
)
def test_markup_becomes_the_printed_text(written, text, marks):
    assert plain(written) == (text, marks)


def test_a_glm_ocr_page_read_whole_gives_its_table():
    table = r"<table><tr><td>Site</td><td>Share</td></tr><tr><td>Weir</td><td>$ 24.9\%^{2} $</td></tr></table>"
    heading, grid, note = read([[{"label": "text", "content": f"# Water\n\n{table}\n\nRevised."}]]).pages[0].items
    assert (heading.text, shown(grid), note.text) == ("Water", "Site|Share / Weir|24.9%", "Revised.")
    assert grid.cells[-1].marks == ("2",)


def test_a_docling_document():
    def node(name, label, **fields):
        return {"self_ref": f"#/{name}", "label": label, "prov": [{"page_no": 2}], **fields}

    def links(*names):
        return [{"$ref": f"#/{name}"} for name in names]

    cells = [docling(0, 0, "Site"), docling(0, 1, "10", column_header=True), docling(1, 0, "Weir"), docling(1, 1, "5")]
    document = {
        "body": node("body", "unspecified", children=links("texts/0", "texts/1", "tables/0", "pictures/0")),
        "texts": [node("texts/0", "section_header", text="Water", level=1), node("texts/1", "caption", text="Flow")],
        "tables": [node("tables/0", "table", captions=links("texts/1"), data={"table_cells": cells})],
    }
    heading, grid = read(document).pages[1].items
    assert (heading.text, heading.bold, grid.caption[0].text) == ("Water", True, "Flow")
    assert (shown(grid), grid.header_rows) == ("Site|10 / Weir|5", 1)
