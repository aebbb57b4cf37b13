"""Which rows came, went and changed between two versions."""

from collections.abc import Iterator

from strata_assets.ontology.records import ObjectType
from strata_assets.ontology.versions.records import Version
from strata_assets.ontology.versions.snapshot import Snapshot
from strata_assets.ontology.versions.views import Database, registered, scratch_database
from strata_resources.decimals import shown
from strata_resources.sql_text import quoted
from strata_resources.store import KnowledgeBase

MOST_EXAMPLES = 3  # for each column


def row_changes(kb: KnowledgeBase, old: Version, new: Version) -> Iterator[str]:
    with scratch_database() as db:
        before, after = (Snapshot(kb, db, version.ontology, version.relations) for version in (old, new))
        for name, view in after.types.items():
            if name in before.types and old.contents[name].hash != new.contents[name].hash:
                with registered(db, {"was": before.rows(name), "now": after.rows(name)}):
                    yield from _changes(db, before.types[name], view)


def _changes(db: Database, old: ObjectType, new: ObjectType) -> Iterator[str]:
    [(came, went)] = db.execute(
        "SELECT count_if(was._row_id IS NULL), count_if(now._row_id IS NULL) "
        "FROM was FULL JOIN now ON was._row_id = now._row_id"
    ).fetchall()
    if came or went:
        yield f"{new.name}: {came:,} added, {went:,} removed"
    types = {one.name: one.data_type for one in old.properties}
    label = f"concat_ws(', ', {', '.join(f'now.{quoted(name)}' for name in new.key or ['_row_id'])})"
    for one in new.properties:
        if one.name in types and one.role != "system":
            cast = "" if one.role == "measure" or types[one.name] == one.data_type else "::VARCHAR"
            was, now = (f"{side}.{quoted(one.name)}{cast}" for side in ("was", "now"))
            changed = db.execute(
                f"SELECT count(*) OVER (), {label}, {was}, {now} FROM was JOIN now USING (_row_id) "
                f"WHERE {was} IS DISTINCT FROM {now} ORDER BY ALL LIMIT {MOST_EXAMPLES}"
            ).fetchall()
            if changed:
                yield f"{new.name}.{one.name}: {changed[0][0]:,} changed"
            yield from (f"    {key}: {shown(before)} → {shown(after)}" for _, key, before, after in changed)
