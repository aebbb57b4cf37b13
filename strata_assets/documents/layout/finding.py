"""From a page's content to its blocks and grids."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from strata_assets.documents.layout.blocks import find_paragraphs, to_block
from strata_assets.documents.layout.content import PageContent, Word, bounds, overlap
from strata_assets.documents.layout.frames import Transform, turn_page, turn_words
from strata_assets.documents.layout.grids import to_grid
from strata_assets.documents.layout.lattices import boxed_regions, find_lattices
from strata_assets.documents.layout.lookalikes import is_table
from strata_assets.documents.layout.phrases import Phrase, find_phrases, lines_of, phrases_of
from strata_assets.documents.layout.regions import Region
from strata_assets.documents.layout.rulings import Rulings
from strata_assets.documents.layout.streams import aligned_regions, worded_regions
from strata_assets.documents.layout.structure import Table, build_table
from strata_assets.documents.layout.zones import split_zones
from strata_assets.documents.records import Block, Box, Grid


def find_items(page: PageContent) -> list[Block | Grid]:
    """The page's text blocks and grids, in reading order. Text in its commonest direction comes first."""
    items: list[Block | Grid] = []
    while page.words:
        turn = Counter(word.turn for word in page.words).most_common(1)[0][0]
        sheet = _Sheet(turn_page(page, turn))
        items += sheet.read(turn)
        back = -turn % 360
        left = [word for phrase in sheet.turned for word in phrase.words]
        page = replace(page, words=turn_words(left, back, sheet.page.width, sheet.page.height))
    return items


class _Sheet:
    """A page turned upright, whose phrases are taken away as tables claim them."""

    def __init__(self, page: PageContent) -> None:
        self.page = page
        self.rulings = Rulings(page.horizontals, page.verticals)
        self.upright = find_phrases([word for word in page.words if not word.turn], self.rulings)
        self.turned = _turned_phrases(page)
        self.tables: list[Table] = []

    def read(self, turn: int) -> list[Block | Grid]:
        for box in find_lattices(self.rulings, self.upright):
            self._claim(boxed_regions(box, self.upright + self.turned, self.rulings))
        zones = split_zones(self.upright, self.rulings) if self.upright else []
        paragraphs = [paragraph for zone in zones for paragraph in self._read_zone(zone)]
        display = Transform.to_upright(-turn % 360, self.page.width, self.page.height)
        number = self.page.number
        placed: list[tuple[Box, Block | Grid]] = [
            (bounds(one), to_block(one, number, turn, display)) for one in paragraphs
        ]
        for table in sorted(self.tables, key=lambda one: (round(one.region.box[1] / 10), one.region.box[0])):
            placed.insert(
                _position(table.region.box, [box for box, _ in placed]),
                (table.region.box, to_grid(table, number, turn, display)),
            )
        return [item for _, item in placed]

    def _read_zone(self, zone: list[Phrase]) -> list[list[Phrase]]:
        """Claim the zone's tables, and give its other text in paragraphs."""
        lines = lines_of(zone)
        for find_regions in (aligned_regions, worded_regions):
            if taken := self._claim(find_regions(lines, self.turned, self.rulings)):
                lines = [line for line in lines if line.phrases[0] not in taken]
        return find_paragraphs(lines)

    def _claim(self, regions: Iterable[Region]) -> set[Phrase]:
        taken: set[Phrase] = set()
        for region in regions:
            region.turned = [phrase for phrase in region.turned if phrase not in taken]
            if (
                taken.isdisjoint(phrases_of(region.lines))
                and (table := build_table(region))
                and is_table(table, self.upright, self.page.drawings)
            ):
                self.tables.append(table)
                taken.update(phrases_of(region.lines), region.turned)
        if taken:
            self.upright = [phrase for phrase in self.upright if phrase not in taken]
            self.turned = [phrase for phrase in self.turned if phrase not in taken]
        return taken


def _turned_phrases(page: PageContent) -> list[Phrase]:
    """The phrases that run in another direction, each found with its own direction upright."""
    phrases = []
    others = replace(page, words=[word for word in page.words if word.turn])
    for turn in sorted({word.turn for word in others.words}):
        own = turn_page(others, turn)
        words: list[Word] = [word for word in own.words if not word.turn]
        for phrase in find_phrases(words, Rulings(own.horizontals, own.verticals)):
            phrases.append(Phrase(turn_words(phrase.words, -turn % 360, own.width, own.height)))
    return phrases


def _position(box: Box, placed: list[Box]) -> int:
    """A table is read after the last item that starts above it in its own column."""
    above = [index for index, other in enumerate(placed) if other[1] < box[1] + 10]
    over = [index for index in above if overlap(placed[index][0], placed[index][2], box[0], box[2]) > 0]
    position = max(over or above, default=-1) + 1
    while position in above and placed[position][1] >= placed[position - 1][1] - 10:
        position += 1
    return position
