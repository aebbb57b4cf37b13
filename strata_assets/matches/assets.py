"""The `match_group` asset."""

from collections import defaultdict
from collections.abc import Iterator

import dagster as dg

from strata_assets.assets import Batch, Event, Scope, Step, partitioned_asset, preview
from strata_assets.matches.stored import CODE, ensure_matched, group_versions
from strata_assets.profiles.stored import complete_holdings, load_profiles


def match_group_asset(scope: Scope) -> dg.AssetsDefinition:
    return partitioned_asset(
        scope, "match_group", _match, after="profile", code=CODE, kinds={"python", "huggingface"}, writer=True
    )


def _match(step: Step, _: Batch) -> Iterator[Event]:
    """One concept: the columns that hold it, the evidence, and its name. The key is a hash of its members."""
    holdings = complete_holdings(step.kb)
    documents = load_profiles(step.kb, holdings)
    matches = ensure_matched(step.kb, holdings, documents)
    versions = group_versions(matches)
    groups = [group for group in matches.groups if step.wants(group.key, versions[group.key])]
    tables = defaultdict(list)
    for document in documents:
        for profile in document.profiles:
            tables[profile.family].append(profile.table_id)
    step.add_partitions(group.key for group in groups)
    step.activity.expect(len(groups))
    for group in groups:
        parents = [table for family in dict.fromkeys(one.family for one in group.members) for table in tables[family]]
        metadata = {
            "name": group.name,
            "status": group.status,
            "confidence": float(group.confidence),
            "preview": preview(("column", "family"), [(one.column, one.family) for one in group.members], 25),
            "evidence": preview(("rule", "reason"), [(one.rule, one.reason) for one in group.evidence], 25),
            "profiles": step.scope.links("profile", parents),
        }
        yield step.materialized(group.key, versions[group.key], len(group.members), metadata, group.name)
        step.advance()
