"""From a page's content to its blocks and grids."""

from strata_assets.documents.layout.content import PageContent, bounds
from strata_assets.documents.layout.lines import group_lines, line_text
from strata_assets.documents.records import Block, Grid


def find_items(page: PageContent) -> list[Block | Grid]:
    """The page's text blocks and grids, in reading order."""
    return [
        Block(text=line_text(line), page=page.number, box=bounds(line), size=line[0].size, bold=line[0].bold)
        for line in group_lines(page.words)
    ]
