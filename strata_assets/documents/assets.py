"""The `document` asset."""

from collections.abc import Iterator

import dagster as dg

from strata_assets.assets import Batch, Event, Scope, Step, partitioned_asset, preview
from strata_assets.documents.registry import read_registry
from strata_assets.documents.stored import (
    CODE,
    Summary,
    checkpoint_file,
    document_key,
    document_version,
    load_summary,
    read_entries,
)

CHECKS = {"is_read": "The file and each of its pages could be read."}


def document_asset(scope: Scope) -> dg.AssetsDefinition:
    return partitioned_asset(scope, "document", _read, after=None, code=CODE, kinds={"python"}, checks=CHECKS)


def _read(step: Step, batch: Batch) -> Iterator[Event]:
    """One PDF: its stored copy, and a content-list checkpoint with a box for every cell."""
    kb, names = step.kb, step.chosen or set(batch.documents)
    entries = [
        one for one in read_registry(kb) if one.name in names and step.wants(one.name, document_version(kb, one))
    ]
    step.add_partitions(entry.name for entry in entries)
    step.activity.expect(len(entries))
    for entry in read_entries(kb, entries):
        key = document_key(kb, entry)
        summary = load_summary(kb, key) if entry.is_readable else Summary(failure=entry.refusal)
        metadata: dict[str, object] = {"source": entry.source}
        if entry.duplicate_of:
            metadata["duplicate of"] = step.scope.links("document", [entry.duplicate_of])
        elif summary.failure:
            metadata["failure"] = summary.failure
        else:
            with_tables = [(page.number, page.status, page.grids) for page in summary.pages if page.grids]
            metadata |= {
                "pages": len(summary.pages),
                "parser": summary.parser,
                "checkpoint": dg.MetadataValue.path(checkpoint_file(kb, key).relative_to(kb.root)),
                "preview": preview(("page", "read as", "grids"), with_tables),
                "raw tables": dg.MetadataValue.md(
                    f"[Search them by this document's name]({step.scope.page('raw_table')})"
                ),
            }
        yield step.materialized(entry.name, document_version(kb, entry), len(summary.pages), metadata)
        faults: list[tuple[object, object]] = [(page.number, page.reason) for page in summary.unread]
        faults += [("all", summary.failure)] if summary.failure else []
        yield step.checked("is_read", entry.name, not faults, {"unread": preview(("page", "reason"), faults, 50)})
        step.advance()
