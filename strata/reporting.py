"""The state of a KB, read from its warehouse and its running runs, without Dagster."""

from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from strata_resources.activity import Activity, activities
from strata_resources.claude_usage import Usage, read_usage
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse

PROBLEMS = {
    "failed_documents": "SELECT document, reason FROM catalog.documents WHERE status = 'failed'",
    "unread_pages": """SELECT document || ', page ' || string_agg(page, ', ' ORDER BY page), reason
                       FROM catalog.pages WHERE status IN ('unread', 'text') AND reason IS NOT NULL
                       GROUP BY document, reason""",
    "failed_tables": """SELECT table_id, reason FROM catalog.tables WHERE reason IS NOT NULL
                        UNION SELECT table_id, reason FROM overflow.facts WHERE reason LIKE 'Strata failed%'""",
    "withheld": """SELECT table_id, count(*) || ' numbers, such as "' || min(text) || '": ' || reason
                   FROM catalog.withheld WHERE is_number GROUP BY table_id, reason""",
    "unreconciled": """SELECT table_id, mismatches || ' of ' || totals_checked || ' totals differ from their sums'
                       FROM catalog.tables WHERE mismatches > 0""",
    "invalid_rows": "SELECT table_id, record || ': ' || error FROM overflow.invalid_records",
    "quarantined": "SELECT key, array_to_string(reasons, '; ') FROM catalog.quarantine WHERE status = 'waiting'",
}
COUNTS = """
SELECT (SELECT version FROM catalog.ontology) AS version,
       (SELECT count(*) FROM catalog.documents WHERE status = 'read') AS documents,
       (SELECT count(*) FROM catalog.documents WHERE status = 'duplicate') AS duplicates,
       (SELECT count(*) FROM catalog.pages) AS pages,
       (SELECT count(*) FROM catalog.tables) AS tables,
       (SELECT count(*) FROM catalog.review_queue) AS to_review,
       (SELECT count(*) FROM catalog.conflicts) AS conflicts,
       (SELECT count(DISTINCT family) FROM catalog.pending_schemas) AS pending_schemas
"""
LEDGER = """
SELECT sum(published) AS published, sum(a.totals) AS totals, sum(history) AS history, sum(overflow) AS overflow,
       sum(numeric_set_aside) AS withheld
FROM catalog.tables LEFT JOIN catalog.accounts AS a USING (table_id)
"""
TYPES = 'SELECT object_type, row_count FROM catalog.types WHERE "of" IS NULL ORDER BY 2 DESC, 1'


@dataclass(frozen=True)
class Problem:
    where: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Status:
    running: tuple[Activity, ...]
    version: int | None = None  # the published one
    rolled_back: bool = False
    frozen: bool = False
    documents: int = 0
    duplicates: int = 0
    pages: int = 0
    tables: int = 0
    to_review: int = 0
    conflicts: int = 0
    pending_schemas: int = 0
    types: dict[str, int] = field(default_factory=dict)  # rows, largest first; without totals and history
    ledger: dict[str, int] = field(default_factory=dict)  # where the printed values went
    failed_documents: tuple[Problem, ...] = ()
    unread_pages: tuple[Problem, ...] = ()
    failed_tables: tuple[Problem, ...] = ()
    withheld: tuple[Problem, ...] = ()
    unreconciled: tuple[Problem, ...] = ()
    invalid_rows: tuple[Problem, ...] = ()
    quarantined: tuple[Problem, ...] = ()
    unmatched_corrections: tuple[str, ...] = ()
    claude: Usage | None = None  # in the latest run, where it is turned on


def status(kb: Path | str) -> Status:
    """The published version, what is missing from it and why, and any run in progress."""
    from strata_assets.ontology.versions.governance import read_governance

    opened = KnowledgeBase.open(kb)
    running = tuple(activities(opened))
    try:
        db = open_warehouse(opened.warehouse) if opened.warehouse.is_file() else None
    except duckdb.Error:  # a damaged warehouse is as good as none: the next run builds it again
        db = None
    if db is None:
        return Status(running=running)
    rulings = read_governance(opened)
    with db:
        problems = {
            name: tuple(Problem(*row) for row in sorted(db.execute(query).fetchall()))
            for name, query in PROBLEMS.items()
        }
        return Status(
            running=running,
            rolled_back=rulings.rolled_back_to is not None,
            frozen=rulings.frozen,
            claude=read_usage(opened) if opened.settings.claude.enabled else None,
            types=dict(db.execute(TYPES).fetchall()),
            ledger=_counts(db, LEDGER),
            unmatched_corrections=_unmatched_corrections(opened),
            **_counts(db, COUNTS),  # type: ignore[arg-type]
            **problems,  # type: ignore[arg-type]
        )


def _counts(db: duckdb.DuckDBPyConnection, query: str) -> dict[str, int]:
    result = db.execute(query)
    return {column[0]: count or 0 for column, count in zip(result.description, result.fetchall()[0], strict=True)}


def _unmatched_corrections(kb: KnowledgeBase) -> tuple[str, ...]:
    if not kb.corrections_file.exists():
        return ()
    from strata_assets.profiles.stored import unmatched_corrections

    return tuple(unmatched_corrections(kb))
