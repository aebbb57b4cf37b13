"""Tells operators, by the webhook in strata.toml, of what needs them. Without one, nothing is sent."""

import logging
import os
from collections.abc import Mapping

from strata_resources.files import read_json, write_json
from strata_resources.store import KnowledgeBase

TIMEOUT_SECONDS = 10
MOST_LISTED = 20

log = logging.getLogger(__name__)


def alert(kb: KnowledgeBase, event: str, text: str) -> bool:
    """Whether it was delivered. A webhook that is down never fails a run."""
    if not (url := os.path.expandvars(kb.settings.operations.webhook)):
        return False
    import httpx

    body = {"event": event, "kb": kb.settings.operations.name or kb.root.name, "text": text}
    try:
        httpx.post(url, json=body, timeout=TIMEOUT_SECONDS).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # The error's own text holds the URL, which is often a secret.
        log.warning("The %s alert was not delivered: %s", event, type(error).__name__)
        return False
    return True


def alert_once(kb: KnowledgeBase, event: str, heading: str, items: Mapping[str, str]) -> None:
    """Sends the items, by key, that have not been delivered before. One that ends and comes back is news again."""
    file = kb.store / "alerted" / f"{event}.json"
    told = set(read_json(file, list[str])) if file.exists() else set()
    news = [text for key, text in items.items() if key not in told]
    lines = news[:MOST_LISTED] + [f"and {len(news) - MOST_LISTED} more"] * (len(news) > MOST_LISTED)
    is_delivered = not news or alert(kb, event, "\n".join([heading, *lines]))
    if is_delivered and told != items.keys():
        write_json(file, sorted(items))
