"""A KB's assets."""

from functools import cache

import dagster as dg

from strata_assets.assets import Scope
from strata_assets.documents.assets import document_asset
from strata_assets.matches.assets import match_group_asset
from strata_assets.ontology.assets import ontology_version_asset
from strata_assets.profiles.assets import profile_asset
from strata_assets.release.assets import release_assets
from strata_assets.tables.assets import raw_table_asset


@cache
def stage_assets(scope: Scope) -> dict[str, dg.AssetsDefinition]:
    """In the order that they run. The last also holds `dbt_project`."""
    return {
        "document": document_asset(scope),
        "raw_table": raw_table_asset(scope),
        "profile": profile_asset(scope),
        "match_group": match_group_asset(scope),
        "ontology_version": ontology_version_asset(scope),
        "warehouse": release_assets(scope),
    }
