"""Tables and rows that share their labels and still hold different facts. What tells them apart becomes a column."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from strata_assets.ontology.synthesis.agreement import agree, is_blank, is_distinctive, is_far
from strata_assets.ontology.synthesis.drafts import CAPTION, OCCURRENCE, Draft, Field, Printing, Sheet

FEWEST_REPRINTS = 3  # distinctive figures that two tables must share to be one table under two captions
MOST_LAYERS_TRIED = 8  # keeps a document of a thousand like grids linear
TRIMMED = " ,;:.-–—()[]"


@dataclass(slots=True)
class Overlap:
    """How two tables compare on the rows that both print."""

    rows: int = 0
    differing: int = 0
    far: int = 0

    def add(self, a: Printing, b: Printing, fields: Iterable[Field]) -> None:
        # Zeros and blanks are equal in any two tables, so they are evidence of nothing.
        cells = [
            field
            for field in fields
            if not is_blank(a.facts[field]) and not is_blank(b.facts[field])
            if any(one.facts[field].number or one.facts[field].text for one in (a, b))
        ]
        if cells:
            differing = [field for field in cells if not agree(a, b, field)]
            self.rows += 1
            self.differing += 2 * len(differing) >= len(cells)
            self.far += 2 * sum(is_far(a.facts[field], b.facts[field]) for field in differing) >= len(cells)

    def disagree(self, a: Sheet, b: Sheet) -> bool:
        """One shared row is a conflict, unless it is all that the tables print."""
        return 2 * self.differing > self.rows and self.rows >= min(2, max(len(a.printings), len(b.printings)))


def tell_siblings_apart(draft: Draft) -> None:
    for sheet in draft.sheets:
        _count_repeats(draft, sheet)
    draft.key.append(OCCURRENCE)
    if len({(sheet.profile.title, sheet.profile.section) for sheet in draft.sheets}) > 1:
        _name_by_caption(draft)
    for _, sheets in groupby(draft.sheets, lambda sheet: sheet.document):
        _number_like_tables(draft, list(sheets))
    if all(printing.coordinates[OCCURRENCE] == 1 for printing in draft.printings()):
        draft.key.remove(OCCURRENCE)
        for printing in draft.printings():
            del printing.coordinates[OCCURRENCE]


def _count_repeats(draft: Draft, sheet: Sheet) -> None:
    """A table that prints the same labels over other figures prints another row, and its totals count both."""
    earlier: dict[object, list[Printing]] = defaultdict(list)
    for printing in sheet.printings:
        same = earlier[printing.at(draft.key), printing.is_total]
        repeated = (n for n, other in enumerate(same[:MOST_LAYERS_TRIED], 1) if _is_one_row(other, printing))
        if not (number := next(repeated, 0)):
            same.append(printing)
        printing.coordinates[OCCURRENCE] = number or len(same)


def _is_one_row(a: Printing, b: Printing) -> bool:
    shared = a.facts.keys() & b.facts.keys()
    return all(agree(a, b, field) for field in shared) and (not shared or any(map(is_distinctive, a.facts.values())))


def _overlaps(sheets: Iterable[Sheet], key: list[Field]) -> dict[tuple[Sheet, Sheet], Overlap]:
    """Compares each cell with the last one printed at its place, which keeps the work linear."""
    overlaps: dict[tuple[Sheet, Sheet], Overlap] = defaultdict(Overlap)
    holders: dict[object, dict[Field, Printing]] = defaultdict(dict)
    for sheet in sheets:
        for printing in sheet.printings:
            held = holders[printing.at(key), printing.is_total]
            for other, fields in _by_holder(held, printing):
                overlaps[other.sheet, sheet].add(other, printing, fields)
            held.update(dict.fromkeys(printing.facts, printing))
    return overlaps


def _by_holder(held: dict[Field, Printing], printing: Printing) -> Iterable[tuple[Printing, list[Field]]]:
    shared = defaultdict(list)
    for field in printing.facts:
        if field in held and held[field].sheet is not printing.sheet:
            shared[held[field]].append(field)
    return shared.items()


def _name_by_caption(draft: Draft) -> None:
    overlaps = _overlaps(draft.sheets, draft.key)
    rivals = [(a, b) for (a, b), overlap in overlaps.items() if _are_rivals(a, b, overlap)]
    vague = {a.profile.title for a, b in rivals if a.profile.title == b.profile.title and a.document == b.document}
    captions = {sheet: _caption(sheet, with_section=sheet.profile.title in vague) for sheet in draft.sheets}
    apart = {frozenset((captions[a], captions[b])) for a, b in rivals if captions[a] != captions[b]}
    names = {caption: name for siblings in _connected(apart) for caption, name in _differing_words(siblings).items()}
    if not names:
        return
    _name_reworded(names, captions, apart, _reprints(draft))
    draft.key.append(CAPTION)
    for sheet in draft.sheets:
        if name := names.get(captions[sheet]):
            for printing in sheet.printings:
                printing.coordinates[CAPTION] = name


def _are_rivals(a: Sheet, b: Sheet, overlap: Overlap) -> bool:
    """Between issues, figures that differ are revisions, unless they are far apart or a caption swaps a word."""
    if not overlap.disagree(a, b):
        return False
    return a.issue.date == b.issue.date or (a.profile.title != b.profile.title and 2 * overlap.far > overlap.rows)


def _reprints(draft: Draft) -> list[tuple[Sheet, Sheet]]:
    """Each table whose figures are, wherever it repeats a place, often those of one earlier table; after that table."""
    holders: dict[object, dict[object, Sheet]] = defaultdict(dict)
    pairs: list[tuple[Sheet, Sheet]] = []
    for sheet in draft.sheets:
        repeated, equal = 0, Counter[Sheet]()
        for printing in sheet.printings:
            place = printing.at(draft.key), printing.is_total
            for field, value in printing.facts.items():
                if is_distinctive(value):
                    repeated += bool(holders[place, field])
                    equal[holders[place, field].setdefault(value.number, sheet)] += 1
        del equal[sheet]
        pairs += ((other, sheet) for other, n in equal.most_common(1) if n >= FEWEST_REPRINTS and 4 * n >= repeated)
    return pairs


def _caption(sheet: Sheet, *, with_section: bool) -> str:
    section = sheet.profile.section[-1:] if with_section else ()
    return " ".join(" ".join(dict.fromkeys((*section, sheet.profile.title))).split())


def _connected(pairs: set[frozenset[str]]) -> Iterator[list[str]]:
    neighbours: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        for one in pair:
            neighbours[one] |= pair
    for start in sorted(neighbours):
        found, waiting = [], [start]
        while waiting:
            if (one := waiting.pop()) in neighbours:
                found.append(one)
                waiting += neighbours.pop(one)
        if found:
            yield sorted(found)


def _differing_words(captions: list[str]) -> dict[str, str]:
    """Each caption less the words that all of them open and close with; all of it, where nothing else is left."""
    folded = [[word.strip(TRIMMED).casefold() for word in caption.split()] for caption in captions]
    opening = _shared_opening(folded)
    closing = _shared_opening([words[opening:][::-1] for words in folded])
    middles = {caption: caption.split()[opening : -closing or None] for caption in captions}
    return {caption: _trimmed(" ".join(words)) or caption for caption, words in middles.items()}


def _shared_opening(captions: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*captions, strict=False))))


def _trimmed(text: str) -> str:
    bare = text.strip(TRIMMED)
    return bare if bare.count("(") == bare.count(")") else text.strip(TRIMMED.replace("()", ""))


def _name_reworded(
    names: dict[str, str], captions: dict[Sheet, str], apart: set[frozenset[str]], reprints: list[tuple[Sheet, Sheet]]
) -> None:
    """A caption in other words keeps its name, or its reprints would count twice."""
    together = Counter((sheet.document, caption) for sheet, caption in captions.items())
    for a, b in reprints:
        earlier, later = captions[a], captions[b]
        are_siblings = frozenset((earlier, later)) in apart or together[a.document, later]
        if earlier in names and not (later in names and are_siblings):
            names[later] = names[earlier]
    for a, b in reversed(reprints):
        if captions[b] in names:
            names.setdefault(captions[a], names[captions[b]])
    known = {name.casefold(): name for name in sorted(names.values())}
    for caption in sorted(set(captions.values()) - names.keys()):
        words = [word.strip(TRIMMED) for word in caption.casefold().split()]
        phrases = (" ".join(words[i : i + n]) for n in range(len(words), 0, -1) for i in range(len(words) - n + 1))
        if name := next((known[phrase] for phrase in phrases if phrase in known), None):
            names[caption] = name


def _number_like_tables(draft: Draft, sheets: list[Sheet]) -> None:
    """Where nothing printed tells a document's tables apart, their order does."""
    if len(sheets) == 1:
        return
    holders: dict[object, dict[Field, Printing]] = defaultdict(dict)
    deepest: dict[object, int] = defaultdict(int)
    key = [field for field in draft.key if field is not OCCURRENCE]
    for sheet in sheets:
        places = [(one, (one.at(key), one.is_total), int(str(one.coordinates[OCCURRENCE]))) for one in sheet.printings]
        unused = max(deepest[place] for _, place, _ in places)
        tried = range(min(unused, MOST_LAYERS_TRIED))
        shift = next((shift for shift in tried if _fits(places, shift, holders)), unused)
        for printing, place, number in places:
            printing.coordinates[OCCURRENCE] = number + shift
            holders[place, number + shift].update(dict.fromkeys(printing.facts, printing))
            deepest[place] = max(deepest[place], number + shift)


def _fits(
    places: Sequence[tuple[Printing, object, int]], shift: int, holders: dict[object, dict[Field, Printing]]
) -> bool:
    overlaps: dict[Sheet, Overlap] = defaultdict(Overlap)
    for printing, place, number in places:
        for other, fields in _by_holder(holders.get((place, number + shift), {}), printing):
            overlaps[other.sheet].add(other, printing, fields)
    return not any(overlap.disagree(other, places[0][0].sheet) for other, overlap in overlaps.items())
