"""Where sibling tables differ only in their captions' words, those words become the `caption` column."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from strata_assets.ontology.synthesis.agreement import is_distinctive
from strata_assets.ontology.synthesis.drafts import CAPTION, Draft, Field, Sheet
from strata_assets.ontology.synthesis.overlaps import Overlap, compare

type Frame = tuple[tuple[str, ...], tuple[str, ...]]  # the words before a gap, and after it

FEWEST_REPRINTS = 3  # distinctive figures that two tables must share to be one table under two captions
LONGEST_SWAP = 3  # words: the name of a site or a group
LONGEST_CAPTION = 40  # words that are compared
TRIMMED = " ,;:.-–—()[]"


def name_by_caption(draft: Draft) -> None:
    if len({(sheet.profile.title, sheet.profile.section) for sheet in draft.sheets}) == 1:
        return
    overlaps = {} if draft.is_listing else compare(draft)
    rivals = [(a, b) for (a, b), overlap in overlaps.items() if _are_rivals(a, b, overlap)]
    vague = {a.profile.title for a, b in rivals if a.profile.title == b.profile.title and a.document == b.document}
    captions = {sheet: _caption(sheet, with_section=sheet.profile.title in vague) for sheet in draft.sheets}
    apart = {frozenset((captions[a], captions[b])) for a, b in rivals if captions[a] != captions[b]}
    agreeing = {frozenset((captions[a], captions[b])) for (a, b), one in overlaps.items() if one.differing < one.rows}
    apart |= set(_swapped_words(captions)) - agreeing
    names = {caption: name for siblings in _connected(apart) for caption, name in _differing_words(siblings).items()}
    if not names:
        return
    spelled = {name.casefold(): name for name in sorted(names.values())}
    names = {caption: spelled[name.casefold()] for caption, name in names.items()}
    _name_reworded(names, captions, apart, [] if draft.is_listing else _reprints(draft))
    draft.key.append(CAPTION)
    for sheet in draft.sheets:
        if name := names.get(captions[sheet]):
            for printing in sheet.printings:
                printing.coordinates[CAPTION] = name


def _are_rivals(a: Sheet, b: Sheet, overlap: Overlap) -> bool:
    """Between issues, figures that differ are revisions, unless they are far apart or a caption swaps a word."""
    if not overlap.disagree(a, b):
        return False
    if a.issue.date == b.issue.date:
        return True
    is_swap = not _frames(a.profile.title).isdisjoint(_frames(b.profile.title))
    is_other = 2 * overlap.far > overlap.rows or (is_swap and overlap.differing == overlap.rows)
    return a.profile.title != b.profile.title and is_other


def _folded(caption: str) -> list[str]:
    return [word.strip(TRIMMED).casefold() for word in caption.split()]


def _frames(caption: str) -> set[Frame]:
    """The caption with a few words taken out, in every way that leaves at least as many."""
    words = tuple(_folded(caption)[:LONGEST_CAPTION])
    gaps = range(1, min(LONGEST_SWAP, len(words) // 2) + 1)
    return {(words[:at], words[at + gap :]) for gap in gaps for at in range(len(words) - gap + 1)}


def _swapped_words(captions: dict[Sheet, str]) -> Iterator[frozenset[str]]:
    """Captions that put different words into one frame, over the same measures, and are in use at the same time.

    A caption that ends before the next one begins may only have been reworded.
    """
    uses: dict[tuple[str, str], list[Sheet]] = defaultdict(list)
    for sheet, caption in captions.items():
        uses[sheet.subject, caption].append(sheet)
    framed: dict[tuple[str, Frame], list[str]] = defaultdict(list)
    for subject, caption in uses:
        for frame in _frames(caption):
            framed[subject, frame].append(caption)
    for (subject, _), own in framed.items():
        for earlier, later in pairwise(own):
            a, b = uses[subject, earlier][-1], uses[subject, later][0]
            is_concurrent = a.order > b.order or a.document == b.document or a.issue.date == b.issue.date
            if is_concurrent and _measures(a) == _measures(b) and _folded(earlier) != _folded(later):
                yield frozenset((earlier, later))


def _measures(sheet: Sheet) -> set[Field]:
    return {field for field in sheet.fields if field.holds_facts}


def _reprints(draft: Draft) -> list[tuple[Sheet, Sheet]]:
    """Each table whose figures are, wherever it repeats a place, often those of one earlier table; after that table."""
    holders: dict[object, dict[object, Sheet]] = defaultdict(dict)
    pairs: list[tuple[Sheet, Sheet]] = []
    for sheet in draft.sheets:
        repeated, equal = 0, Counter[Sheet]()
        for printing in sheet.printings:
            place = draft.place(printing)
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
    folded = [_folded(caption) for caption in captions]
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
        words = _folded(caption)[:LONGEST_CAPTION]
        phrases = (" ".join(words[i : i + n]) for n in range(len(words), 0, -1) for i in range(len(words) - n + 1))
        if name := next((known[phrase] for phrase in phrases if phrase in known), None):
            names[caption] = name
