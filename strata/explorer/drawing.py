"""Draws a page for the browser. It runs in a worker process."""

import io
from pathlib import Path

from strata_assets.documents.opening import image_refusal, open_page
from strata_resources.errors import StrataError
from strata_resources.settings.parsing import Limits

LONGEST_SIDE = 1800  # pixels


def draw_page(path: Path, number: int, limits: Limits) -> tuple[bytes, float, float]:
    page = open_page(path, number, limits)
    if refusal := image_refusal(page, limits):
        raise StrataError(refusal)
    width, height = page.get_size()
    image = io.BytesIO()
    page.render(scale=LONGEST_SIDE / max(width, height)).to_pil().convert("RGB").save(image, "JPEG", quality=88)
    return image.getvalue(), width, height
