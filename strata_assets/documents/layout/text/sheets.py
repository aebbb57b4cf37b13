"""A page turned until one direction of its text is upright, and mirrored if it is read from the right."""

from dataclasses import dataclass

from msgspec.structs import replace

from strata_assets.documents.layout.pages.content import PageContent, Word
from strata_assets.documents.layout.pages.frames import (
    MIRROR,
    Transform,
    mirror_graphics,
    mirror_words,
    turn_page,
    turn_words,
)
from strata_assets.documents.layout.pages.rulings import Rulings
from strata_assets.documents.layout.pages.scripts import RIGHT_TO_LEFT
from strata_assets.documents.layout.text.phrases import Phrase, PhraseMap, lines_of
from strata_assets.documents.layout.text.phrasing import find_phrases
from strata_assets.documents.records import Box

SURROUNDINGS = 16  # font sizes


@dataclass
class Sheet:
    """Tables take its phrases as they claim them."""

    page: PageContent
    turn: int
    upright: list[Phrase]
    turned: list[Phrase]
    mirrored: bool

    def __post_init__(self) -> None:
        self.rulings = Rulings(self.page.horizontals, self.page.verticals, self.page.panels)
        self.map, self.taken = PhraseMap(self.upright), set[Phrase]()
        display = Transform.to_upright(-self.turn % 360, self.page.width, self.page.height)
        self._display = MIRROR.then(display) if self.mirrored else display

    def displayed(self, box: Box) -> Box:
        x0, top, x1, bottom = self._display.box(*box)
        return round(x0 * 100) / 100, round(top * 100) / 100, round(x1 * 100) / 100, round(bottom * 100) / 100

    def free(self, phrases: list[Phrase]) -> list[Phrase]:
        return [phrase for phrase in phrases if phrase not in self.taken]

    def around(self, box: Box) -> list[Phrase]:
        """The free upright phrases in the box, and those near enough to say what it holds."""
        size = max([one.size for one in self.map.within(box)], default=0)
        return self.free(self.map.near(box, SURROUNDINGS * size))

    def words_left_over(self) -> list[Word]:
        """The words of other directions that no table took, as displayed."""
        words = [word for phrase in self.free(self.turned) for word in phrase.words]
        words = mirror_words(words) if self.mirrored else words
        return turn_words(words, -self.turn % 360, self.page.width, self.page.height)


def make_sheet(displayed: PageContent, turn: int) -> Sheet:
    page = turn_page(displayed, turn)
    upright, turned = _upright_phrases(page), _turned_phrases(page)
    if not _is_read_from_right(page, upright):
        return Sheet(page, turn, upright, turned, mirrored=False)
    upright, turned = ([Phrase(mirror_words(one.words)) for one in phrases] for phrases in (upright, turned))
    return Sheet(mirror_graphics(page), turn, upright, turned, mirrored=True)


def _upright_phrases(page: PageContent) -> list[Phrase]:
    return find_phrases([word for word in page.words if not word.turn], Rulings(page.horizontals, page.verticals))


def _turned_phrases(page: PageContent) -> list[Phrase]:
    """The phrases that run in another direction, each found with its own direction upright."""
    phrases = []
    others = replace(page, words=[word for word in page.words if word.turn])
    for turn in sorted({word.turn for word in others.words}):
        own = turn_page(others, turn)
        phrases += [Phrase(turn_words(one.words, -turn % 360, own.width, own.height)) for one in _upright_phrases(own)]
    return phrases


def _is_read_from_right(page: PageContent, phrases: list[Phrase]) -> bool:
    """The side on which rows of figures have their labels decides. With no such rows, the script does."""
    text = "".join([word.text for word in page.words])
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    lead = sum(line.phrases[0].is_value - line.phrases[-1].is_value for line in lines_of(phrases))
    return lead > 0 if lead else 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
