"""What follows a release: alerts, `dbt build` where it is turned on, and tidying."""

from dagster_project.alerts import alert_once
from dagster_project.launching import Launcher
from dagster_project.pipeline import prune_partitions
from dagster_project.retention import collect
from strata_assets.profiles.stored import complete_holdings
from strata_resources.activity import Activity
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse

ALERTS = {
    "document_failed": (
        "Documents that were not read:",
        "SELECT concat(document, file), document || ': ' || reason FROM catalog.documents WHERE status = 'failed'",
    ),
    "quarantine": (
        "Changes held in quarantine (strata quarantine):",
        "SELECT key, array_to_string(types, ', ') FROM catalog.quarantine WHERE status = 'waiting'",
    ),
    "pending_schema": (
        "Tables that are Pending Schema Definition (strata schema suggest):",
        "SELECT family, min(table_id) || ': ' || min(title) FROM catalog.pending_schemas GROUP BY family",
    ),
    "review": (
        "New items to review (strata review):",
        "SELECT key, array_to_string(members, ', ') FROM catalog.review_queue ORDER BY facts DESC",
    ),
}


def after_release(launcher: Launcher, *, has_news: bool) -> None:
    def tidy(kb: KnowledgeBase, _: Activity) -> None:
        if has_news:
            holdings = complete_holdings(kb)
            collect(kb, holdings)
            prune_partitions(launcher, kb, holdings)
        if kb.settings.operations.webhook:
            with open_warehouse(kb.warehouse) as db:
                for event, (heading, query) in ALERTS.items():
                    alert_once(kb, event, heading, dict(db.execute(query).fetchall()))

    operations = launcher.scope.open().settings.operations
    if has_news or operations.webhook:
        launcher.write("tidy", tidy)
    if operations.dbt_build:
        from dagster_project.dbt_build import build_if_stale

        build_if_stale(launcher)
