import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata.extraction import ExtractedTable
from strata_assets.documents.checkpoint import dump, load
from strata_assets.documents.imports.bodies import read_body
from strata_assets.documents.imports.content_list import read_content_list
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)
HTML = "<table><tr><td>Site</td><td>pH</td></tr><tr><td>North</td><td>7.10</td></tr></table>"


def shown(grid):
    return " / ".join("|".join(row) for row in ExtractedTable("", 1, grid).rows)


def read(entries, **limits):
    return read_content_list(json.dumps(entries).encode(), Limits(**limits))


def docling(row, column, text, **more):
    return {"start_row_offset_idx": row, "start_col_offset_idx": column, "text": text, **more}


@pytest.mark.parametrize(
    ("body", "rows", "header_rows"),
    [
        ("<table><tr><th>A</th><th>A</th></tr><tr><td>007</td><td>NA</td></tr></table>", "A|A / 007|NA", 1),
        ("<table><tr><td>1,000</td><td>1.50</td></tr><tr><td></td><td>1e3</td></tr></table>", "1,000|1.50 / |1e3", 0),
        ("<table><tr><td>x</td></tr><tr><td></td></tr><tr><td>&lt;5</td></tr></table>", "x /  / <5", 1),
        ("<tr><td rowspan=2>S<td colspan='2'>Q<tr><td>a<td>b<tr><td>n<td>1<td>2", "S|Q|Q / S|a|b / n|1|2", 2),
        ("<table><tr><td>a<br>b<td colspan=x>c<tr><td rowspan=9>1</table>", "a b|c / 1|", 1),
        ("<table><tr><td>m<sup>3</sup><td>2007<sup>1</sup><tr><td>x<td>24.91<sup>2</sup>", "m³|2007 / x|24.91", 1),
        ("<table><tfoot><tr><td>Sum<td>3</tfoot><tr><th>a<th>b<tr><td>c<td>3</table>", "a|b / c|3 / Sum|3", 1),
        ("| a | b |\n|---|--:|\n| x\\|y | 007 |\n| | - |", "a|b / x|y|007 / |-", 1),
        (
            "Site     Low   High\nNew Dam  1.0    2.0\nWeir            3.5",
            "Site|Low|High / New Dam|1.0|2.0 / Weir||3.5",
            1,
        ),
        ({"table_cells": [docling(0, 0, "H", col_span=2, column_header=True), docling(1, 1, "5")]}, "H|H / |5", 1),
    ],
)
def test_bodies(body, rows, header_rows):
    [grid] = read_body(body, 1, Limits())
    assert (shown(grid), grid.header_rows) == (rows, header_rows)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("just a sentence", "no rows and columns"),
        ("<table><tr><td></td></tr></table>", "no cell with text"),
        ("<table><tr><td colspan=99999999>x", "limits.span"),
        ("<table>" + "<tr><td colspan=9000>x" * 300, "limits.table_cells"),
        ("<table><tr><td>" * 500 + "x", "limits.nesting"),
    ],
    ids=range(5),
)
def test_a_table_that_cannot_be_read_fails_alone_and_keeps_its_html(body, reason):
    bad, good = read([{"type": "table", "table_body": body}, {"type": "table", "table_body": HTML}]).pages[0].items
    assert reason in bad.failure
    assert bad.html == body
    assert shown(good) == "Site|pH / North|7.10"


def runs(text):
    return [{"type": "text", "content": text}]


@pytest.mark.parametrize(
    "entries",
    [
        [{"type": "text", "text": "Water", "text_level": 1, "page_idx": 1}, {"type": "table", "table_body": HTML}],
        [
            [],
            [
                {"type": "title", "content": {"title_content": runs("Water"), "level": 1}},
                {"type": "table", "content": {"html": HTML, "table_caption": runs("Readings")}},
            ],
        ],
        [[], [{"label": "text", "content": "# Water"}, {"label": "table", "content": HTML}]],
    ],
    ids=["MinerU 1", "MinerU 2", "GLM-OCR"],
)
def test_each_form_gives_the_same_page(entries):
    heading, grid = read(entries).pages[1].items
    assert (heading.text, heading.bold, grid.page, shown(grid)) == ("Water", True, 2, "Site|pH / North|7.10")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"[{", "not valid"),
        (b'{"a": 1}', "not a content list"),
        (b'[{"a": 1}]', "not a content list"),
        (b"[]", "no entries"),
        (b'[{"a":' + b"[" * 500_000, "nested too deeply"),
        (b'[{"type": "text", "page_idx": 1000000000}]', "limits.pages"),
    ],
    ids=range(6),
)
def test_refusals(content, reason):
    with pytest.raises(StrataError, match=reason):
        read_content_list(content, Limits())


PIECES = ["<table>", "</table>", "<tr>", "</tr>", "<td>", "</td>", "<th>", "<td rowspan=3>", "<td colspan=2>", "<sup>"]
bodies = st.lists(
    st.sampled_from([*PIECES, "<caption>", "007", "a", "|", "  ", "\n", "\t", "\0", "&", "-"]), max_size=30
)
keys = st.sampled_from(["type", "content", "text", "table_body", "table_caption", "table_cells", "list_items", "level"])
values = st.recursive(
    st.none() | st.integers() | st.text(max_size=4) | bodies.map("".join),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@SEEDED
@given(st.sampled_from(["table", "text"]), st.dictionaries(keys, values, max_size=4))
def test_any_entry_is_read_and_survives_a_checkpoint(kind, fields):
    document = read([fields | {"type": kind}])
    assert load(dump(document)) == document


@SEEDED
@given(bodies.map("".join))
def test_any_body_gives_cells_that_fit_and_never_overlap(body):
    for grid in read_body(body, 1, Limits()):
        slots = [
            (cell.row + down, cell.column + across)
            for cell in grid.cells
            for down in range(cell.row_span)
            for across in range(cell.column_span)
        ]
        assert bool(slots) != bool(grid.failure)
        assert len(slots) == len(set(slots))
        assert all(row < grid.row_count and column < grid.column_count for row, column in slots)
