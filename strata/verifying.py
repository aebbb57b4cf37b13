"""Reads the stored PDFs again at every cited box, redoes each transformation, and compares with the warehouse."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb

from strata.querying import connect, read_ontology
from strata.tracing import CITATION, Citation
from strata_assets.documents.layout import read_page, text_in_box
from strata_assets.documents.opening import close_pdf, open_page
from strata_assets.documents.stored import document_key
from strata_assets.ontology.records import ObjectType, Property
from strata_assets.ontology.versions.archive import active_version
from strata_assets.ontology.versions.views import measures
from strata_resources.decimals import shown
from strata_resources.errors import StrataError
from strata_resources.files import is_intact
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase

type Row = dict[str, Any]

DOUBLE_ERROR = Decimal("1e-14")  # relative; only a DOUBLE column needs it
SPELLINGS = """
WITH labels AS (SELECT property, member, printed FROM catalog.labels WHERE object_type IN (?, ?)),
    headers AS (SELECT DISTINCT match_id, column_name FROM catalog.match_members WHERE status = 'confirmed')
FROM labels
UNION  -- a member that was a column's header is also spelled as the columns that it was matched with
SELECT property, member, other.column_name
FROM labels JOIN headers AS own ON own.column_name = member JOIN headers AS other USING (match_id)
"""


@dataclass
class Verification:
    values: int = 0  # cited values that were worked out again and compared
    boxes: int = 0  # printed cells that were read again from a PDF's text layer
    recorded: int = 0  # cells of scans and content lists, whose recorded text had to be trusted
    failures: list[str] = field(default_factory=list)
    is_stale: bool = False  # another version of Strata, or other settings, read the documents

    @property
    def passed(self) -> bool:
        return not self.failures


def verify(kb: Path | str) -> Verification:
    opened, outcome = KnowledgeBase.open(kb), Verification()
    with connect(kb) as db:
        for view in read_ontology(db).types:
            _verify_view(db, view, outcome)
        cited = "FROM catalog.documents SEMI JOIN provenance.cells USING (document) ORDER BY document"
        for document, file in db.execute(f"SELECT document, file {cited}").fetchall():
            try:
                _verify_document(db, opened, document, opened.originals / file, outcome)
            except StrataError as error:
                outcome.failures.append(f"{document}: its stored copy cannot be read again: {error}")
    close_pdf()
    outcome.is_stale = _was_read_otherwise(opened)
    return outcome


def _was_read_otherwise(kb: KnowledgeBase) -> bool:
    holdings = version.holdings if (version := active_version(kb)) else ()
    return any(one.document_key not in (None, document_key(kb, one.entry)) for one in holdings)


def _verify_view(db: duckdb.DuckDBPyConnection, view: ObjectType, outcome: Verification) -> None:
    """From the recorded text to the view's values, and back: no number may be without a cell."""
    result = db.execute(f"FROM ontology.{quoted(view.name)}")
    names = [column[0] for column in result.description]
    rows = [dict(zip(names, values, strict=True)) for values in result.fetchall()]
    cells: dict[tuple[str, str], list[Citation]] = defaultdict(list)
    cited = f"SELECT row_id, {CITATION} FROM provenance.cells WHERE object_type = ? AND role = 'value'"
    for row_id, *cell in db.execute(cited, [view.name]).fetchall():
        cells[row_id, cell[0]].append(Citation(*cell))
        outcome.values += 1
    missing = sorted({row_id for row_id, _ in cells} - {row["_row_id"] for row in rows})
    outcome.failures += (f"{view.name}: row {row_id} was printed, but is missing" for row_id in missing)
    twice = (row_id for row_id, count in Counter(row["_row_id"] for row in rows).items() if count > 1)
    outcome.failures += (f"{view.name}: row {row_id} is there more than once" for row_id in twice)
    for column in measures(view):
        limit = next((one.name for one in view.properties if _is_limit_of(one, column)), None)
        for row in rows:
            faults = _number_faults(row, column, limit, cells.get((row["_row_id"], column.name), []))
            outcome.failures += (f"{view.name}.{column.name}, row {row['_row_id']}: {fault}" for fault in faults)
    outcome.failures += _text_faults(db, view, rows)


def _is_limit_of(column: Property, measure: Property) -> bool:
    return column.of == measure.name and column.role == "qualifier" and column.semantic_type != "qualifier"


def _number_faults(row: Row, column: Property, limit: str | None, cells: list[Citation]) -> Iterator[str]:
    value = row[column.name] if row[column.name] is not None or limit is None else row[limit]
    if value is not None and not cells:
        yield f"it is {shown(value)}, and no cell prints it"
    for cell in cells:
        number = None if cell.factor is None else cell.number()
        if not _agrees(value, number, cell):
            yield f"it is {shown(value)}, but {_place(cell)} gives {shown(number)}"


def _agrees(value: Decimal | float | None, number: Decimal | None, cell: Citation) -> bool:
    if value is None or number is None:
        return value is None and number is None
    gap = abs(Decimal(value) - number)
    if cell.status == "rounded" and (printed := cell.number(scaled=False)) is not None:
        return gap <= Decimal(1).scaleb(min(int(printed.as_tuple().exponent), 0)) * cell.scale()
    return gap <= abs(number) * DOUBLE_ERROR if isinstance(value, float) else gap == 0


def _text_faults(db: duckdb.DuckDBPyConnection, view: ObjectType, rows: list[Row]) -> Iterator[str]:
    """A label may be put together from several cells, so each of its words must be in some cell that its row cites."""
    cited = """
        SELECT row_id, list(DISTINCT (property, text)) FILTER (role IN ('value', 'label')),
            list(DISTINCT coalesce(correction, text))
        FROM provenance.cells WHERE object_type = ? GROUP BY row_id
    """
    found = db.execute(cited, [view.name]).fetchall()
    printed = {row_id: (dict(own or ()), " ".join(map(_letters, texts))) for row_id, own, texts in found}
    spellings: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, member, spelling in db.execute(SPELLINGS, [view.name, view.of]).fetchall():
        spellings[name, member].append(spelling)
    for name in (one.name for one in view.properties if _is_printed_text(one)):
        for row in rows:
            own, letters = printed.get(row["_row_id"], ({}, ""))
            if name in own and (value := row[name]) is not None and not _is_line_of(own[name], value):
                wordings = (re.findall(r"[^\W_]+", one) for one in (value, *spellings.get((name, value), ())))
                if not any(all(_letters(word) in letters for word in words) for words in wordings):
                    yield f"{view.name}.{name}, row {row['_row_id']}: it is “{value}”, which its cells do not print"


def _is_line_of(text: str, label: str) -> bool:
    """A label that wraps over several rows cites, in each, only the line that stands there."""
    return f" {text} " in f" {label} "


def _is_printed_text(column: Property) -> bool:
    is_ordinal = any(member.endswith("/position") for member in column.lineage)  # it numbers equal labels
    return column.data_type == "VARCHAR" and column.role in ("attribute", "dimension") and not is_ordinal


def _verify_document(
    db: duckdb.DuckDBPyConnection, kb: KnowledgeBase, document: str, original: Path, outcome: Verification
) -> None:
    """From the stored file to the recorded text."""
    if not is_intact(original):
        raise StrataError("it was altered" if original.exists() else "it is missing")
    by_page: dict[int, dict[tuple[object, str], Citation]] = defaultdict(dict)
    cited = f"SELECT DISTINCT {CITATION} FROM provenance.cells WHERE document = ? AND role = 'value' ORDER BY ALL"
    for row in db.execute(cited, [document]).fetchall():
        cell = Citation(*row)
        by_page[cell.page][cell.box(), cell.text] = cell
    layered = "SELECT page FROM catalog.pages WHERE document = ? AND status = 'text'"
    with_text = {page for (page,) in db.execute(layered, [document]).fetchall()}
    for page, cells in sorted(by_page.items()):
        content = read_page(open_page(original, page, kb.settings.limits), page) if page in with_text else None
        for cell in cells.values():
            if content is None or (box := cell.box()) is None:
                outcome.recorded += 1
                continue
            outcome.boxes += 1
            if "".join((found := text_in_box(content, box)).split()) != "".join(cell.text.split()):
                outcome.failures.append(f"{_place(cell)}: its box holds “{found}”")


@lru_cache(maxsize=100_000)
def _letters(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKC", text).casefold() if char.isalnum())


def _place(cell: Citation) -> str:
    return f"“{cell.text}” in {cell.document}, page {cell.page}"
