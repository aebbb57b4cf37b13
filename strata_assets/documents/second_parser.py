"""A page as MinerU reads it, anchored to the page's own words."""

from strata_assets.documents.anchoring import anchor
from strata_assets.documents.checkpoint import BOX_SCALE
from strata_assets.documents.imports.content_list import read_item
from strata_assets.documents.jobs import Job
from strata_assets.documents.layout import PageContent
from strata_assets.documents.records import Block, Box, Grid
from strata_resources.mineru import parse_page

PARSER = "mineru"


def read_with_mineru(job: Job, content: PageContent) -> list[Block | Grid]:
    items: list[Block | Grid] = []
    for entry in parse_page(job.path, content.number, job.parsing.mineru_tier):
        box = _in_points(entry.get("bbox") or (0, 0, BOX_SCALE, BOX_SCALE), content)
        for item in read_item(entry, content.number, job.limits):
            item.box = box
            if isinstance(item, Grid):
                item.parser = PARSER
                if not item.failure:
                    anchor(item, box, content.words)
            items.append(item)
    return items


def _in_points(bbox: Box, content: PageContent) -> Box:
    left, top, right, bottom = (at / BOX_SCALE for at in bbox)
    return left * content.width, top * content.height, right * content.width, bottom * content.height
