import pytest

from strata_assets.documents.records import Block, Grid
from strata_assets.tables.cutting import cut_tables
from tests.context.pages import document, grid, heading

HEADER = "!Site|Lead|Zinc"
FIRST = [HEADER, "North|1|2"]
PROSE = "The samples were taken in the morning and tested on the same day."


def cut(built):
    return cut_tables("a.pdf", built).tables


def rows(table):
    texts = [[""] * table.column_count for _ in range(table.row_count)]
    for cell in table.cells:
        texts[cell.row][cell.column] = cell.text
    return ["|".join(row) for row in texts]


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    "second",
    [
        [["South|3|4"]],
        [[HEADER, "South|3|4"]],
        [["!South|3|4"]],
        ["Table 1 (continued)", [HEADER, "South|3|4"]],
        ["Table 1. Metals in 2023", [HEADER, "South|3|4"]],
        ["Table 1. Metals in 2023—Con.", [HEADER, "South|3|4"]],
        ["Noch Table 1", [HEADER, "South|3|4"]],
        ["Table 1 (cd.)", [HEADER, "South|3|4"]],
        ["Table 1. Metals in 2023 (2 of 2)", [HEADER, "South|3|4"]],
        ["Metals in 2023 - Page 2", ["South|3|4"]],
        [["!Site (continued)|Lead|Zinc", "South|3|4"]],
    ],
)
def test_table_goes_on_over_a_page(second):
    [table] = cut(document(["Table 1. Metals in 2023", FIRST], second, foot="Water report | Page {}"))
    assert rows(table) == ["Site|Lead|Zinc", "North|1|2", "South|3|4"]
    assert [cell.page for cell in table.cells if cell.column == 0] == [1, 1, 2]
    assert texts(table.context.caption) == ["Table 1. Metals in 2023"]


@pytest.mark.parametrize("top", [[], ["!|2023|2022"]])
def test_header_left_at_the_foot_of_a_page_joins_its_body(top):
    [table] = cut(document(["Sales", ["!|March 2023|June 2022"]], [[*top, "North|1|2"]]))
    assert (rows(table), table.header_rows) == (["|March 2023|June 2022", "North|1|2"], 1)


def test_bands_of_one_table_are_joined_within_a_page():
    band = ["!Inland|Inland|Inland", "South|3|4"]
    assert [table.row_count for table in cut(document([FIRST, band, FIRST]))] == [4, 2]


def test_column_blank_on_one_page_keeps_its_place():
    [table] = cut(document([FIRST], [["South||4"]]))
    assert rows(table)[-1] == "South||4"


@pytest.mark.parametrize(
    "pages",
    [
        [["Metals in 2023", FIRST], ["Metals in 2024", FIRST]],
        [["Results for well 1", FIRST], ["Results for well 2", FIRST]],
        [["Plant A", FIRST], ["Plant B", FIRST]],
        [[FIRST, PROSE], [FIRST]],
        [["Notes (continued)", FIRST, PROSE], ["Notes (continued)", FIRST], ["Notes (continued)", PROSE]],
        [[FIRST], [["!Site|Iron|Copper", "North|1|2"]]],
        [[["!Site|2021|2022", "North|1|2"]], [["!Site|2023|2024", "North|1|2"]]],
    ],
)
def test_look_alikes_stay_apart(pages):
    assert [table.pages for table in cut(document(*pages))] == [(1,), (2,)]


@pytest.mark.parametrize("form", ["boxes", "no boxes", "turned"])
def test_context(form):
    built = document(
        [
            *(heading("Water report", 20), heading("Metals"), PROSE, "Table 1. Lead", "(in thousands)"),
            *([HEADER, "North|1^a|2"], "a) Estimated.", "Table 2. Zinc", FIRST),
        ]
    )
    for item in built.pages[0].items:
        x0, top, x1, bottom = item.box
        if form == "no boxes":
            item.box = None
        elif form == "turned":
            item.box, item.turn = (top, 800 - x1, bottom, 800 - x0), 270
    first, second = (table.context for table in cut(built))
    assert (first.title.text, texts(first.section), first.preceding.text) == ("Water report", ["Metals"], PROSE)
    assert (texts(first.caption), first.unit_line.text) == (["Table 1. Lead"], "(in thousands)")
    assert [(note.marks, note.text) for note in first.footnotes] == [(("a",), "Estimated.")]
    assert (texts(second.caption), second.unit_line, second.footnotes) == (["Table 2. Zinc"], None, ())


def test_side_by_side_tables_take_their_own_captions():
    built = document([])
    for left, text in ((50, "Plant A"), (320, "Plant B")):
        built.pages[0].items += [Block(text=text, page=1, box=(left, 80, left + 60, 92)), grid(1, 100, FIRST, left)]
    assert [texts(table.context.caption) for table in cut(built)] == [["Plant A"], ["Plant B"]]


def test_stacked_table_shares_the_lines_that_it_does_not_reprint():
    _, second = cut(document(["Teachers", "Effective July 1, 2022", FIRST, "Effective July 1, 2023", FIRST]))
    assert texts(second.context.caption) == ["Teachers", "Effective July 1, 2023"]


@pytest.mark.parametrize(
    ("pages", "caption"),
    [
        ([["Table 1. Metals", "Men", FIRST, "Women", FIRST]], ["Table 1. Metals", "Women"]),
        ([[heading("Metals"), "Men", FIRST, "Women", FIRST, "All", FIRST]], ["Metals", "All"]),
        ([["Table 1. Metals", "Men", FIRST], ["Table 1 (continued)", "Women", FIRST]], ["Table 1. Metals", "Women"]),
        ([["Table 1. Metals", FIRST], [["!Site|Iron|Tin", "North|3|4"]]], ["Table 1. Metals"]),
        ([["Metals", "2022", FIRST, "Pesticides", FIRST]], ["Pesticides"]),
    ],
)
def test_later_panel_keeps_the_title_of_the_first(pages, caption):
    assert texts(cut(document(*pages))[-1].context.caption) == caption


def test_remark_under_every_page_s_rows_ends_no_table():
    assert len(cut(document([FIRST, PROSE], [FIRST, PROSE]))) == 1


def test_a_scale_for_all_notes_is_found_on_any_page():
    remark = "(Dollars in millions, unless otherwise noted)"
    front = cut_tables("a.pdf", document(*[[PROSE]] * 4, [PROSE, remark], [FIRST])).front
    assert texts(front.scale_remarks) == [remark]


def test_caption_that_is_one_of_the_sections_heads_only_its_own_rows():
    body = [*FIRST, "Organic Contaminants||", "East|3|4", "Radioactive Contaminants||", "West|5|6"]
    [table] = cut(document(["Inorganic Contaminants", body]))
    assert (texts(table.context.caption), rows(table)[1]) == (["Contaminants"], "Inorganic Contaminants||")


def test_dated_corner_is_a_caption():
    [table] = cut(document([["!Lead (6-25-2007)|Level", "North|1"]]))
    assert texts(table.context.caption) == ["Lead (6-25-2007)"]


def test_footnote_that_leads_into_a_table_is_its_caption():
    note = "(1) Amounts include the cost of samples, as follows:"
    _, second = cut(document([heading("Report", 20), heading("Costs\n(in millions)"), FIRST, note, FIRST]))
    assert (texts(second.context.caption), second.context.unit_line.text) == ([note], "(in millions)")


def test_caption_left_on_the_page_before():
    [table] = cut(document([PROSE, "Table 4. Lead"], [FIRST]))
    assert texts(table.context.caption) == ["Table 4. Lead"]


def test_statement_on_its_own_page_leaves_earlier_headings_behind():
    [table] = cut(document([heading("Release", 20), heading("Outlook"), PROSE], [PROSE], ["Balance sheet", FIRST]))
    assert table.context.section == ()


def test_malformed_grid_fails_alone():
    built = document([FIRST, "Zinc", FIRST])
    next(item for item in built.pages[0].items if isinstance(item, Grid)).column_count = 1
    assert [table.status for table in cut(built)] == ["extraction_failed", "extracted"]


def test_bare_number_takes_the_title_above_it():
    [table] = cut(document([PROSE, "Taxpayers by income", "Table 2.1", FIRST]))
    assert texts(table.context.caption) == ["Taxpayers by income", "Table 2.1"]


def test_first_table_leaves_the_masthead_out_of_its_caption():
    lines = [
        heading("News", 20),
        "28 July 2023",
        heading("Output speeds up", 14),
        heading("Output and its main parts", 10),
    ]
    [table] = cut(document([*lines, FIRST]))
    assert texts(table.context.caption) == ["Output and its main parts"]


def test_german_paragraph_is_no_caption():
    paragraph = (
        "Das Bruttoinlandsprodukt war im Jahr 2021 nach ersten Berechnungen des Statistischen Bundesamtes höher. "
        "Im Vergleich zu 2019, dem Jahr vor Beginn der Pandemie, lag es niedriger."
    )
    [table] = cut(document([paragraph, "Verwendung", FIRST]))
    assert texts(table.context.caption) == ["Verwendung"]


def test_head_of_a_single_page_is_no_caption():
    built = document([heading("Income tax"), FIRST])
    built.pages[0].items.insert(0, Block(text="Yearbook 2016", page=1, box=(50, 15, 200, 23), size=8))
    built.pages[0].items[1].box = (50, 50, 400, 61)
    [table] = cut(built)
    assert (texts(table.context.caption), texts(table.context.page_heads)) == (["Income tax"], ["Yearbook 2016"])


def test_table_runs_on_in_the_next_text_column():
    built = document([])
    built.pages[0].items += [
        Block(text="Lead", page=1, box=(50, 580, 110, 592)),
        grid(1, 600, FIRST),
        grid(1, 60, FIRST, 320),
    ]
    [table] = cut(built)
    assert (table.row_count, texts(table.context.caption)) == (2 * len(FIRST) - 1, ["Lead"])


def test_rows_under_a_subheading_are_a_section_of_the_table_before():
    rows = ["!Site|Low|High", "North|1|2"]
    for built in (document([rows, "Wells", ["East|3|4"]]), document([rows], ["Wells", ["East|3|4"]])):
        [table] = cut(built)
        assert [(cell.row, cell.column_span, cell.text) for cell in table.cells[6:8]] == [
            (2, 3, "Wells"),
            (3, 1, "East"),
        ]
    assert len(cut(document([rows, "Table 2. Wells", ["East|3|4"]]))) == 2


def test_page_number_in_the_body_is_no_caption():
    [table] = cut(document(*[[]] * 11, [*[PROSE] * 6, "11", FIRST]))
    assert table.context.caption == ()


@pytest.mark.parametrize(("amount", "unit"), [("$ 5", "(in millions)"), ("5", None)])
def test_footnote_table_of_money_on_the_next_page_keeps_the_scale(amount, unit):
    note = "(1) The cost of the samples that were taken in each of the years was as follows:"
    costs = [heading("Report", 20), "Costs\n(in millions)", [HEADER, "North^1|1|2", "South|3|4"]]
    _, second = cut(document(costs, [heading("Notes"), note, ["!Kind|Cost", f"Kits|{amount}", "Post|2"]]))
    assert (second.context.unit_line and second.context.unit_line.text) == unit


def test_a_mark_on_the_line_finds_a_note_further_on():
    note = "(a) This is the highest of the running annual averages at any site."
    first, _ = cut(document([[HEADER, "North|31 (a)|2"], "Other metals", ["!Site|Iron", "North|1"], note]))
    assert [(span.marks, span.text) for span in first.context.footnotes] == [(("a",), note[4:])]
