"""What follows a release: alerts, `dbt build` where it is turned on, and tidying."""

from dagster_project.alerts import alert_once
from dagster_project.launching import Launcher
from dagster_project.pipeline import prune_partitions
from dagster_project.retention import collect
from strata_assets.profiles.stored import Holding, complete_holdings
from strata_resources.activity import Activity
from strata_resources.store import KnowledgeBase
from strata_resources.warehouse import open_warehouse

ALERTS = {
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
        holdings = complete_holdings(kb)
        if has_news:
            collect(kb, holdings)
            prune_partitions(launcher, kb, holdings)
        if kb.settings.operations.webhook:
            _send_alerts(kb, holdings)

    operations = launcher.scope.open().settings.operations
    if has_news or operations.webhook:
        launcher.write("tidy", tidy)
    if operations.dbt_build:
        from dagster_project.dbt_build import build_if_stale

        build_if_stale(launcher)


def _send_alerts(kb: KnowledgeBase, holdings: list[Holding]) -> None:
    # Not from the warehouse, which lacks what arrives during a rollback.
    failed = [one for one in holdings if one.status == "failed"]
    reasons = {one.entry.name + (one.entry.file or ""): f"{one.entry.name}: {one.reason}" for one in failed}
    alert_once(kb, "document_failed", "Documents that were not read:", reasons)
    with open_warehouse(kb.warehouse) as db:
        for event, (heading, query) in ALERTS.items():
            alert_once(kb, event, heading, dict(db.execute(query).fetchall()))
