"""trace and verify, on the demo's real PDFs."""

import json
from types import SimpleNamespace

import duckdb
import pytest

from strata.querying import connect, read_ontology
from strata.tracing import Citation, trace
from strata.verifying import verify
from tests.release.test_commands import strata


@pytest.fixture(scope="module")
def sample(demo_kb):
    """A turbidity reading, with the typed table that holds it."""
    with connect(demo_kb) as db:
        view, column = next(
            (view, one)
            for view in read_ontology(db).types
            for one in view.properties
            if view.of is None and one.role == "measure" and "turb" in one.name
        )
        backing, own = next((b, own) for b in view.backings for own, name in b.columns.items() if name == column.name)
        row_id, value = db.sql(
            f'select _row_id, "{own}" from typed.{backing.name} where _precedence = 0 and not _is_total and "{own}" > 0'
        ).fetchall()[0]
    label = next(own for own, name in backing.columns.items() if name in view.key and "site" in name)
    return SimpleNamespace(
        label=label, view=view.name, column=column.name, typed=backing.name, own=own, row=row_id, value=value
    )


def test_trace_leads_to_the_cell_and_its_header(demo_kb, sample):
    [found] = trace(demo_kb, row_id=sample.row, column=sample.column, object_type=sample.view)
    cell = found.cells[0]
    assert (found.value, cell.role, cell.number()) == (sample.value, "value", sample.value)
    assert cell.x0 < cell.x1
    assert cell.char_end - cell.char_start == len(cell.text)
    assert {"header", "label"} <= {one.role for one in found.cells}
    assert sample.row in {one.row_id for one in trace(demo_kb, str(sample.value), limit=1000)}


def test_trace_as_a_command(demo_kb, sample):
    kb = SimpleNamespace(root=demo_kb)
    assert "with “.” as the decimal mark" in strata(kb, "trace", sample.value, "--column", sample.column)
    assert json.loads(strata(kb, "trace", sample.value, "--json"))[0]["value"] == float(sample.value)
    assert "No published value fits" in strata(kb, "trace", "-123456.789", code=1)
    assert f"Did you mean {sample.column}?" in strata(kb, "trace", "1", "--column", sample.column + "s", code=1)


def test_a_citation_replays_its_notation_and_both_factors():
    place = ("p", "value", "standing", "a.pdf", "t", 1, *[None] * 6)
    assert Citation(*place, "(1.234,5)", ",", True, "1000", None, None, None, "0.01").number() == -12345


def test_every_value_of_the_demo_replays(demo_kb):
    outcome = verify(demo_kb)
    assert outcome.failures == []
    assert outcome.boxes > 500


@pytest.mark.parametrize(
    ("alteration", "failure"),
    [
        ('update typed.{typed} set "{own}" = "{own}" + 1 where _row_id = $row', "gives"),
        ("update typed.{typed} set \"{label}\" = 'Atlantis' where _row_id = $row", "its cells do not print"),
        ("delete from provenance.cells where row_id = $row and property = '{column}'", "no cell prints it"),
        ("update provenance.cells set top = top + 300, bottom = bottom + 300 where row_id = $row", "its box holds"),
        ("update provenance.cells set row_id = 'lost' where row_id = $row", "was printed, but is missing"),
    ],
)
def test_verify_fails_when_one_thing_is_altered(demo_copy, sample, alteration, failure):
    with duckdb.connect(demo_copy / "warehouse.duckdb") as db:
        db.execute(alteration.format(**vars(sample)), {"row": sample.row})
    assert failure in strata(SimpleNamespace(root=demo_copy), "verify", code=1)


def test_verify_fails_when_a_stored_pdf_is_altered(demo_copy):
    for original in (demo_copy / "store/originals").iterdir():
        original.write_bytes(original.read_bytes() + b"\n")
    assert "it was altered" in verify(demo_copy).failures[0]
