"""Tables, lineage and pages, as far as the published catalog lists them."""

import threading
from typing import Any

from strata.asking.release import Release
from strata.explorer.rows import NotFoundError
from strata_assets.documents.workers import Worker
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase

type Record = dict[str, Any]

PAGE_OF_TABLES, MOST_ROWS, MOST_PATHS = 50, 500, 400
LINEAGE_STEPS = ("document", "table_id", "match_id", "object_type", "property")


def records(release: Release, sql: str, *values: object) -> list[Record]:
    found = release.run(sql, values)
    return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


def list_tables(release: Release, search: str, offset: int) -> Record:
    source = """FROM warehouse.catalog.tables LEFT JOIN warehouse.catalog.accounts USING (table_id, document)
                WHERE contains(lower(concat_ws(' ', table_id, title, caption, object_type)), lower(?))"""
    columns = "table_id, document, page, title, row_count, object_type, totals_checked, mismatches, reason"
    order = f"ORDER BY document, page, table_id LIMIT {PAGE_OF_TABLES} OFFSET ?"
    [(total,)] = release.fetch(f"SELECT count(*) {source}", [search])
    return {"tables": records(release, f"SELECT {columns} {source} {order}", search, offset), "total": total}


def describe_table(release: Release, table_id: str) -> Record:
    def about(relation: str) -> list[Record]:
        return records(release, f"FROM warehouse.catalog.{relation} WHERE table_id = ? LIMIT {MOST_ROWS}", table_id)

    if not (found := about("tables")):
        raise NotFoundError(f"There is no table {table_id}.")
    table = found[0]
    columns = """SELECT column_name, name, confidence, match_id FROM warehouse.catalog.match_members AS m
                 JOIN warehouse.catalog.match_groups USING (match_id) WHERE table_id = ? AND m.status = 'confirmed'"""
    return table | {
        "printed": _printed(release, table),
        "columns": records(release, columns, table_id),
        "account": next(iter(about("accounts")), None),
        "withheld": about("withheld"),
        "mismatched": about("mismatches"),
    }


def _printed(release: Release, table: Record) -> Record:
    if not table["row_count"]:
        return {"columns": [], "rows": []}
    source = f"warehouse.raw_extracted.{quoted(table['family'])}"
    found = release.run(
        f"SELECT * EXCLUDE _table_id FROM {source} WHERE _table_id = ?", [table["table_id"]], most=MOST_ROWS
    )
    # The family's other tables may print other columns.
    own = [position for position, value in enumerate(found.rows[0] if found.rows else ()) if value is not None]
    return {"columns": [found.columns[n] for n in own], "rows": [[row[n] for n in own] for row in found.rows]}


def lineage(release: Release, through: dict[str, str]) -> Record:
    """Each path from a document to a property that passes through the given steps."""
    chosen = {step: through[step] for step in LINEAGE_STEPS if step in through}
    paths = records(
        release,
        f"""SELECT DISTINCT document, table_id, match_id, g.name AS match_name, object_type, property
            FROM warehouse.catalog.match_members AS m
            JOIN warehouse.catalog.match_groups AS g USING (match_id)
            JOIN warehouse.catalog.accounts USING (table_id, document)
            LEFT JOIN warehouse.catalog.properties USING (match_id, object_type)
            WHERE m.status = 'confirmed' {"".join(f"AND {step} = ? " for step in chosen)}
            ORDER BY ALL LIMIT {MOST_PATHS + 1}""",
        *chosen.values(),
    )
    groups = "FROM warehouse.catalog.match_groups WHERE match_id = ?"
    group = next(iter(records(release, groups, chosen.get("match_id"))), None)
    return {"paths": paths[:MOST_PATHS], "truncated": len(paths) > MOST_PATHS, "group": group}


class Renderer:
    """Draws pages in a process of its own: PDFium is not thread-safe, and a page may hang it."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._worker, self._lock = kb, Worker(), threading.Lock()

    def draw(self, release: Release, document: str, page: int) -> tuple[bytes, float, float]:
        """The page as JPEG, and its width and height in points."""
        listed = """SELECT file FROM warehouse.catalog.documents
                    WHERE document = ? AND ? BETWEEN 1 AND pages AND file LIKE '%.pdf'"""
        if not (found := release.fetch(listed, [document, page])):
            raise NotFoundError(f"There is no page {page} of a PDF named {document}.")
        limits = self._kb.settings.limits
        with self._lock:
            drawn: tuple[bytes, float, float] = self._worker.call(
                f"{__package__}.drawing:draw_page",
                self._kb.originals / found[0][0],
                page,
                limits,
                seconds=limits.page_seconds,
                megabytes=limits.memory_megabytes,
            )
        return drawn

    def close(self) -> None:
        self._worker.close()
