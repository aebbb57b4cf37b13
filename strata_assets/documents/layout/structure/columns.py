"""A table's columns, from its vertical rulings and from the gaps that run down its rows."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import chain, pairwise

from strata_assets.documents.layout.regions.region import Region
from strata_assets.documents.layout.text.kinds import ENUMERATOR, Kind
from strata_assets.documents.layout.text.phrases import Line, Phrase, phrases_of

type Extent = tuple[float, float]
type Rows = list[list[Phrase]]

NARROWEST_COLUMN = 4  # points
FURTHEST_SIGN = 2.5  # font sizes from the widest number
SIGNS = ("+", "-", "−", "–")


@dataclass
class Columns:
    edges: list[float]  # one more than there are columns
    extents: list[Extent]  # of each column's text in the body

    def __len__(self) -> int:
        return len(self.extents)

    def at(self, x: float) -> int:
        return bisect_right(self.edges, x, 1, len(self.edges) - 1) - 1

    def place(self, phrase: Phrase) -> None:
        """Give the phrase the columns whose text it stands over, or else the one that holds its centre."""
        first, last = self.at(phrase.x0 + 1), self.at(phrase.x1 - 1)
        if first < last:
            reach = min(phrase.size / 2, phrase.width / 4)
            first += phrase.x0 + reach > self.extents[first][1]
            last -= phrase.x1 - reach < self.extents[last][0]
        if first > last:
            first = last = self.at(phrase.centre)
        phrase.first, phrase.last = first, last


def find_columns(region: Region, head: list[Line], rows: list[Line]) -> Columns:
    """`rows` are the lines of the body, less those that may run across columns, as section names do."""
    x0, _, x1, _ = region.box
    walls = _walls(region, rows)
    heads = [*phrases_of(head), *(one for one in region.turned if one.top < rows[0].top - one.size)]
    is_gridded = region.boxed and len(walls) > 0
    edges, extents = [x0], list[Extent]()
    for (left, right), bay in zip(pairwise([x0, *walls, x1]), _bays(rows, walls), strict=True):
        over = [one for one in heads if left < one.centre < right]
        found = _extents(bay, over, is_gridded)
        if not is_gridded:
            own = [one for one in over if left - 2 < one.x0 and one.x1 < right + 2]
            found += _blank_columns(found, own, has_stub=left == x0)
        if found or over or any(left < one.centre < right for one in phrases_of(region.lines)):
            found = sorted(found) or [(left + 1, right - 1)]
            figures = [one.centre for row in bay for one in row if one.is_value]
            edges += [_edge(a, b, over, any(b[0] <= x <= b[1] for x in figures)) for a, b in pairwise(found)]
            edges.append(right)
            extents += found
        elif extents:  # a spacer between two rulings
            edges[-1] = (left + right) / 2
    edges[-1] = x1
    return Columns(edges, extents)


def _bays(rows: list[Line], walls: list[float]) -> list[Rows]:
    """The rows' phrases between each two walls. Text that runs over a wall says nothing about columns."""
    bays: list[Rows] = [[[] for _ in rows] for _ in range(len(walls) + 1)]
    for index, row in enumerate(rows):
        for phrase in row.phrases:
            bay = bisect_left(walls, phrase.x0 + min(phrase.width / 2, phrase.size))
            if phrase.is_value or bay == bisect_left(walls, phrase.x1 - phrase.size):
                bays[bay][index].append(phrase)
    return [[row for row in bay if row] for bay in bays]


def _walls(region: Region, rows: list[Line]) -> list[float]:
    """The vertical rulings that part columns: they pass some text, and run through few figures."""
    x0, _, x1, _ = region.box
    middles = sorted([line.middle for line in region.lines] + [one.middle for one in region.turned])
    values = [one for one in phrases_of(rows) if one.is_value]
    starts, ends = sorted([one.x0 + 1 for one in values]), sorted([one.x1 - 1 for one in values])
    walls: list[float] = []
    for at, start, end in region.rulings.verticals:
        if (walls[-1] if walls else x0) + NARROWEST_COLUMN < at < x1 - NARROWEST_COLUMN:
            passed = bisect_left(middles, end) - bisect_left(middles, start)
            crossed = bisect_left(starts, at) - bisect_left(ends, at)
            if passed > 0.8 * len(middles) or (passed and crossed <= len(rows) / 5):
                walls.append(at)
    return walls


def _extents(rows: Rows, heads: list[Phrase], is_gridded: bool) -> list[Extent]:
    """The columns among phrases that no ruling parts."""
    if not rows:
        return []
    if is_gridded and max(map(len, rows)) == 1:
        return [_extent(rows)]
    groups = _join_ranges(_split(rows))
    merged = [groups[0]]
    for group in groups[1:]:
        if _are_one_column(merged[-1], group, heads, is_gridded, len(rows)):
            merged[-1] = [left + right for left, right in zip(merged[-1], group, strict=True)]
        else:
            merged.append(group)
    return [_extent(group) for group in merged]


def _join_ranges(groups: list[Rows]) -> list[Rows]:
    """Join the aligned parts of labels such as "0 to under 2", in which each row starts where the last one ended."""
    for end, limits in enumerate(groups):
        for start in range(max(end - 2, 0), end):
            handed_on = {
                limit[0].text
                for opening, words, limit in zip(groups[start][1:], groups[end - 1], limits, strict=False)
                if opening and words and limit and opening[0].words[0].text == limit[0].text
                if limit[0].kind is Kind.NUMBER and not words[-1].text[-1].isdigit()
            }
            if len(handed_on) >= max(3, len({row[0].text for row in limits if row}) * 0.6) and _is_connector(
                groups[end - 1]
            ):
                joined = [list(chain(*parts)) for parts in zip(*groups[start : end + 1], strict=True)]
                return [*groups[:start], joined, *groups[end + 1 :]]
    return groups


def _is_connector(rows: Rows) -> bool:
    """Whether most rows end in the same word."""
    ends = Counter(row[-1].words[-1].text for row in rows if row)
    return 2 * max(ends.values()) > ends.total()


def _extent(rows: Rows) -> Extent:
    return min(row[0].x0 for row in rows if row), max(row[-1].x1 for row in rows if row)


def _split(rows: Rows) -> list[Rows]:
    """Cut at every clear gap, then at gaps that few phrases cross. Each part keeps a list for every row."""
    spans = sorted((phrase.x0, phrase.x1) for row in rows for phrase in row)
    cuts, reach = [], spans[0][1]
    for start, end in spans:
        if start > reach:
            cuts.append((start + reach) / 2)
        reach = max(reach, end)
    if not cuts:
        cut = _crossed_gap(rows, spans)
        if cut is None:
            return [rows]
        cuts = [cut]
    parts: list[Rows] = [[[] for _ in rows] for _ in range(len(cuts) + 1)]
    for index, row in enumerate(rows):
        for phrase in row:
            part = bisect_left(cuts, phrase.x0)
            if part == bisect_left(cuts, phrase.x1):
                parts[part][index].append(phrase)
    return [piece for part in parts if any(part) for piece in _split(part)]


def _crossed_gap(rows: Rows, spans: list[Extent]) -> float | None:
    gaps = [(left.x1, right.x0) for row in rows for left, right in pairwise(row) if left.x1 < right.x0]
    if not gaps:
        return None
    starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)
    opens, closes = sorted(start for start, _ in gaps), sorted(end for _, end in gaps)

    def merit(x: float) -> int:
        crossing = bisect_left(starts, x) - bisect_right(ends, x)
        return bisect_left(opens, x) - bisect_right(closes, x) - 2 * crossing

    best = max((x for start, end in gaps for x in (end - 0.01, start + 0.01)), key=merit)
    return best if merit(best) > 0 else None


def _are_one_column(left: Rows, right: Rows, heads: list[Phrase], is_gridded: bool, count: int) -> bool:
    pairs = [(one[-1], other[0]) for one, other in zip(left, right, strict=True) if one and other]
    (x0, inner_left), (inner_right, x1) = _extent(left), _extent(right)
    gutter = (inner_left + inner_right) / 2
    is_headed_left = any(one.x1 < inner_right and one.x1 > x0 and one.centre < gutter for one in heads)
    is_headed_right = any(one.x0 > inner_left and one.x0 < x1 and one.centre > gutter for one in heads)
    if _are_signs(left, right) and not (is_headed_left and is_headed_right):
        return True
    if is_gridded:
        figures = sum(other.is_value and (one.is_value or len(pairs) > 2) for one, other in pairs)
        if is_headed_left and is_headed_right:
            return len(pairs) < count / 2
        are_glosses = all(other.text[0] in "([" or other.kind is Kind.ABSENT for _, other in pairs)
        return are_glosses or figures < max(2, count / 2)
    if is_headed_left and is_headed_right:
        return False
    if not pairs:  # indented labels, or signs that are centred among aligned numbers
        size = next(row[0].size for row in right if row)
        left_kinds, right_kinds = ({row[0].kind for row in side if row} - {Kind.ABSENT} for side in (left, right))
        if left_kinds == {Kind.TEXT} and Kind.NUMBER in right_kinds and inner_right - inner_left > size:
            return False
        return bool(heads) or left_kinds | right_kinds == {Kind.TEXT} or inner_right - inner_left < size
    if all(ENUMERATOR.fullmatch(one.text) and not other.is_value for one, other in pairs):
        return True
    return all(
        other.kind is Kind.ABSENT and other.text[0] in "*†‡#" and other.x0 - one.x1 < 2 * one.size
        for one, other in pairs
    )


def _are_signs(left: Rows, right: Rows) -> bool:
    """Whether the left part only holds the signs of the right part's numbers. A dash on every row means nil."""
    rows = [(one, other) for one, other in zip(left, right, strict=True) if one]
    if not all(one[0].text in SIGNS and other and other[0].text[0].isdigit() for one, other in rows):
        return False
    is_close = _extent(right)[0] - _extent(left)[1] < FURTHEST_SIGN * rows[0][0][0].size
    return is_close and (len(rows) < sum(map(bool, right)) or any(one[0].text == "+" for one, _ in rows))


def _blank_columns(extents: list[Extent], heads: list[Phrase], *, has_stub: bool) -> list[Extent]:
    """Columns that have a header and nothing under it, between columns that have headers of their own."""
    blank: list[Extent] = []
    is_one_line = len(heads) == len(extents) > 0 and heads[-1].top < heads[0].middle
    if is_one_line and has_stub and heads[0].x0 < extents[0][1] and heads[-1].x1 > extents[-2:][0][1]:
        return blank  # a name for each column, however far off
    for head in sorted(heads, key=lambda one: -one.bottom):
        is_taken = any(head.x0 < end + 1 and start - 1 < head.x1 for start, end in extents + blank)
        if is_taken or any(one.top > head.middle and one.overlaps(head) for one in heads):
            continue
        before = [extent for extent in extents[has_stub:] if extent[1] < head.x0][-1:]
        after = [extent for extent in extents if extent[0] > head.x1][:1]
        level = [one for one in heads if abs(one.bottom - head.bottom) < head.size and not one.overlaps(head)]
        if level and all(any(one.x0 < end and start < one.x1 for one in level) for start, end in before + after):
            blank.append((head.x0, head.x1))
    return blank


def _edge(left: Extent, right: Extent, heads: list[Phrase], is_figures: bool) -> float:
    """The place in a gutter that the fewest headers cross, and that leaves each header with its column."""
    near = [one for one in heads if one.x0 < right[0] and one.x1 > left[1]]
    stops = sorted({left[1], right[0], *(x for one in near for x in (one.x0, one.x1) if left[1] < x < right[0])})
    if len(stops) < 2:
        return left[1]
    lowest = [one for one in near if not any(other.top > one.middle and other.overlaps(one) for other in heads)]
    leans_right = {one: _leans_right(one, left, right, heads, is_figures) for one in lowest}

    def cost(gap: Extent) -> tuple[int, int, int, float]:
        x = sum(gap) / 2
        strayed = sum((one.centre > x) != lean for one, lean in leans_right.items())
        cut, spanned = (sum(one.x0 < x < one.x1 for one in some) for some in (lowest, near))
        return cut, strayed, spanned, gap[0] - gap[1]

    return sum(min(pairwise(stops), key=cost)) / 2


def _leans_right(head: Phrase, left: Extent, right: Extent, heads: list[Phrase], is_figures: bool) -> bool:
    """Numbers are set flush right, so that a header centred in their cell stands to their left."""
    if head.x0 < left[1] or head.x1 > right[0]:
        return head.x1 - right[0] > left[1] - head.x0
    level = [one for one in heads if one is not head and abs(one.middle - head.middle) < head.size / 2]
    left_has, right_has = (any(one.x0 < end and start < one.x1 for one in level) for start, end in (left, right))
    if left_has != right_has:
        return left_has
    return is_figures or right[0] - head.x1 < head.x0 - left[1]


def value_columns(rows: list[Line]) -> set[int]:
    """The columns that hold mostly figures."""
    balance: Counter[int] = Counter()
    for phrase in phrases_of(rows):
        balance[phrase.first] += 1 if phrase.is_value else -1
    return {column for column, lead in balance.items() if lead > 0}
