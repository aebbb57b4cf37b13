"""MinerU, the second parser."""

import os
from pathlib import Path
from typing import Any

from strata_resources.errors import StrataError


def parse_page(path: Path, number: int, tier: str) -> list[dict[str, Any]]:
    """One page with a text layer, as a content list."""
    # MinerU reads this when it is imported. Left unset, it asks two hubs for any model that it lacks.
    os.environ.setdefault("MINERU_MODEL_SOURCE", "local")
    from mineru.parser import parse
    from mineru.render import render_content_list

    try:
        result = parse(path, tier=tier, ocr_mode="txt", image_analysis=False, page_range=str(number))
    except Exception as error:  # it has no base class for its errors
        advice = "" if tier == "flash" else f". Fetch its models with: mineru-kit models download --tier {tier}"
        raise StrataError(f"MinerU's {tier} tier failed ({error}){advice}") from error
    entries: list[dict[str, Any]] = render_content_list(result.middle_json)
    return entries
