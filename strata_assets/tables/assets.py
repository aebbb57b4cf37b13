"""The `raw_table` asset."""

from collections.abc import Iterator

import dagster as dg

from strata_assets.assets import Batch, Event, Scope, Step, partitioned_asset, preview
from strata_assets.documents.registry import Entry, read_registry
from strata_assets.tables.records import RawTable
from strata_assets.tables.stored import CODE, ensure_cut, load_tables, parquet_file


def raw_table_asset(scope: Scope) -> dg.AssetsDefinition:
    return partitioned_asset(scope, "raw_table", _cut, after="document", code=CODE, kinds={"python", "parquet"})


def entries_of(step: Step, batch: Batch) -> list[Entry]:
    """The documents that a run on table partitions has to open."""
    names = {table_id.rpartition("/")[0] for table_id in step.chosen} or set(batch.documents)
    return [entry for entry in read_registry(step.kb) if entry.name in names and entry.is_readable]


def _cut(step: Step, batch: Batch) -> Iterator[Event]:
    """One table as printed, joined over pages: all-text Parquet, with its context as JSON."""
    entries = entries_of(step, batch)
    step.activity.expect(len(entries))
    for entry in entries:
        if key := ensure_cut(step.kb, entry):
            tables = {n: one for n, one in enumerate(load_tables(step.kb, key).tables) if step.wants(one.table_id, key)}
            step.add_partitions(table.table_id for table in tables.values())
            for position, table in tables.items():
                file = dg.MetadataValue.path(parquet_file(step.kb, key, position).relative_to(step.kb.root))
                metadata = {"document": step.scope.links("document", [entry.name]), "file": file} | _describe(table)
                metadata["profile"] = step.scope.links("profile", [table.table_id])
                yield step.materialized(table.table_id, key, table.row_count - table.header_rows, metadata)
        step.advance()


def _describe(table: RawTable) -> dict[str, object]:
    from strata_assets.tables.printed import column_names, text_rows

    if table.status == "extraction_failed":
        return {"status": table.status, "reason": table.reason}
    rows = text_rows(table)
    return {
        "caption": " ".join(span.text for span in table.context.caption),
        "pages": ", ".join(map(str, table.pages)),
        "parser": table.parser,
        "quality": "; ".join((f"{table.quality:.2f}", *table.doubts)),
        "preview": preview(column_names(rows[: table.header_rows], table.column_count), rows[table.header_rows :]),
    }
