"""From a page's content to its blocks and grids."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from strata_assets.documents.layout.blocks import find_paragraphs, to_block
from strata_assets.documents.layout.checks.lookalikes import is_table
from strata_assets.documents.layout.grids import to_grid
from strata_assets.documents.layout.pages.content import PageContent, Word, bounds, overlap
from strata_assets.documents.layout.regions.boxes import boxed_regions
from strata_assets.documents.layout.regions.lattices import find_lattices
from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.regions.stacks import stacked_regions
from strata_assets.documents.layout.regions.stranded import stranded_regions
from strata_assets.documents.layout.regions.streams import aligned_regions, worded_regions
from strata_assets.documents.layout.regions.zones import split_zones
from strata_assets.documents.layout.structure.neighbours import side_by_side
from strata_assets.documents.layout.structure.table import Table, build_table
from strata_assets.documents.layout.text.phrases import Line, lines_of, phrases_of
from strata_assets.documents.layout.text.sheets import Sheet, make_sheet
from strata_assets.documents.records import Block, Box, Grid

LEVEL = 10  # points within which two items start at one height


def find_items(page: PageContent) -> list[Block | Grid]:
    """The page's text blocks and grids, in reading order. Text in its commonest direction comes first."""
    items: list[Block | Grid] = []
    while page.words:
        sheet = make_sheet(page, _commonest_turn(page.words))
        items += _read_sheet(sheet)
        page = replace(page, words=sheet.words_left_over())
    return items


def _commonest_turn(words: list[Word]) -> int:
    """Counted in phrases, since a table's turned headers may have more words than its cells."""
    return Counter([word.turn for word in words if not word.spaced] or [words[0].turn]).most_common(1)[0][0]


def _read_sheet(sheet: Sheet) -> list[Block | Grid]:
    tables: list[Table] = []
    nets = find_lattices(sheet.rulings, sheet.map)
    for box in nets:
        tables += _claim(sheet, boxed_regions(box, sheet.around(box) + sheet.free(sheet.turned), sheet.rulings))
    zones = []
    for zone in split_zones(sheet.free(sheet.upright), sheet.rulings):
        lines = lines_of(zone)
        for find_regions in (aligned_regions, worded_regions, stacked_regions):
            tables += _claim(sheet, find_regions(lines, sheet.free(sheet.turned), sheet.rulings))
            lines = _free(lines, sheet)
        zones.append(lines)
    rest = [line for lines in zones for line in lines]
    tables += _claim(sheet, stranded_regions(sheet, nets, [one.region.box for one in tables], rest))
    paragraphs = [paragraph for lines in zones for paragraph in find_paragraphs(_free(lines, sheet))]

    boxes = [bounds(paragraph) for paragraph in paragraphs]
    items: list[Block | Grid] = [to_block(paragraph, sheet) for paragraph in paragraphs]
    for table in sorted(tables, key=lambda one: (round(one.region.box[1] / LEVEL), one.region.box[0])):
        position = _position(table.region.box, boxes)
        boxes.insert(position, table.region.box)
        items.insert(position, to_grid(table, sheet))
    return items


def _free(lines: list[Line], sheet: Sheet) -> list[Line]:
    return [line for line in lines if line.phrases[0] not in sheet.taken]


def _claim(sheet: Sheet, regions: Iterable[Region]) -> list[Table]:
    """The regions that prove to be tables. They take their phrases from the sheet."""
    tables = []
    for region in regions:
        phrases = phrases_of(region.lines)
        region.turned = sheet.free(region.turned)
        if len(region.turned) > len(phrases) or not sheet.taken.isdisjoint(phrases):
            continue
        if (table := build_table(region)) and is_table(table, sheet):
            tables += _parted(table)
            sheet.taken.update(phrases, region.turned)
    return tables


def _parted(table: Table) -> list[Table]:
    parts = [part for region in side_by_side(table) if (part := build_table(region))]
    return [parts[0], *_parted(parts[1])] if len(parts) == 2 else [table]


def _position(box: Box, placed: list[Box]) -> int:
    """A table is read after the last item that starts above it in its own column, and those beside that item."""
    above = [index for index, other in enumerate(placed) if other[1] < box[1] + LEVEL]
    over = (index for index in reversed(above) if overlap(placed[index][0], placed[index][2], box[0], box[2]) > 0)
    position = next(over, above[-1] if above else -1) + 1
    while position < len(placed) and box[1] + LEVEL > placed[position][1] >= placed[position - 1][1] - LEVEL:
        position += 1
    return position
