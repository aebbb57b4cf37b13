import json

import openpyxl
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from PIL import Image

from strata.cli import main
from strata.extraction import ExtractedTable, extract
from strata.extraction_files import as_csv, as_markdown
from strata_assets.documents.imports.bodies import read_body
from strata_resources.settings.parsing import Limits
from tests.documents.reading.printing import ROWS, table_pdf


def run(*arguments):
    return CliRunner().invoke(main, ["extract", *map(str, arguments)])


@pytest.fixture
def pdf(tmp_path):
    return table_pdf(tmp_path / "pay.pdf", pages=3)


def test_jsonl_of_a_folder_with_a_bad_file(pdf):
    pdf.with_name("bad.pdf").write_text("no")
    result = run(pdf.parent, "--format", "jsonl", "--pages", "2-")
    tables = map(json.loads, result.stdout.splitlines())
    assert [(one["document"], one["page"], one["rows"]) for one in tables] == [
        ("pay.pdf", 2, ROWS),
        ("pay.pdf", 3, ROWS),
    ]
    assert (result.exit_code, result.stderr) == (3, "bad.pdf was not read: it is not a PDF.\n")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["absent.pdf"], 1, "absent.pdf does not exist"),
        (["--pages", "3-1"], 2, "not a page or a range"),
        (["--format", "xlsx"], 2, "--output"),
    ],
)
def test_mistakes(pdf, arguments, code, message):
    result = run(pdf, *arguments)
    assert result.exit_code == code
    assert message in result.stderr


def test_files_keep_text_as_text(pdf, tmp_path):
    for form in ("parquet", "xlsx", "png"):
        assert run(pdf, "--format", form, "--pages", "1", "-o", tmp_path).exit_code == 0
    assert pq.read_table(tmp_path / "pay-p1-t1.parquet")["Rate"].to_pylist() == ["3.25", "-0.75", "12.50"]
    assert [list(row) for row in openpyxl.load_workbook(tmp_path / "pay-p1-t1.xlsx").active.values] == ROWS
    assert (0, 114, 178) in {colour for _, colour in Image.open(tmp_path / "pay-p1.png").getcolors(10_000)}


def test_pandas(pdf):
    [table] = extract(pdf, pages=[1])
    assert table.to_pandas().to_dict("split")["data"] == ROWS[1:]
    assert (table.columns, table.quality) == (ROWS[0], 1)


def test_printed_text_is_neither_formula_nor_markup():
    table = ExtractedTable("a.pdf", 1, read_body([["a|b", "<i>"], ["=1+1", "-5"]], 1, Limits())[0])
    assert as_csv(table) == "a|b,<i>\n'=1+1,-5\n"
    assert "| a\\|b | \\<i\\> |" in as_markdown(table)


def test_files_of_one_name_are_told_apart(tmp_path):
    for folder in ("a/x", "b/x"):
        (tmp_path / folder).mkdir(parents=True)
    tables = extract(table_pdf(tmp_path / "a/x/pay.pdf"), table_pdf(tmp_path / "b/x/pay.pdf"))
    assert [table.document for table in tables] == ["a/x/pay.pdf", "b/x/pay.pdf"]
