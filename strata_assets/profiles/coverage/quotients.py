"""An average that is one column divided by another shows whether the table's scale covers it, and the count."""

from decimal import Decimal
from itertools import permutations

from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.coverage.natures import MAY_BE_EACH
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import BARE, Stated

MOST_COLUMNS = 30
SAMPLE = 8  # lines
TOLERANCE = Decimal("0.02")
HALF = Decimal("0.5")

type Numbers = list[Decimal | None]


def unscale_quotients(table: Table, covered: list[list[Stated]], amounts: Amounts) -> None:
    headings = [series.headings[0] for series in table.series]
    if len(headings) > MOST_COLUMNS or not any(units[0].scale for units in covered):
        return
    is_own = [bool(one.stated and one.stated.scale) for one in headings]
    printed = [[one.exact if one else None for one in column[:SAMPLE]] for column in amounts]
    for at, heading in enumerate(headings):
        if is_own[at] or not MAY_BE_EACH.within(" ".join(heading.path[-1:])):
            continue
        for whole, count in permutations([one for one in range(len(headings)) if one != at], 2):
            scale, counted = covered[whole][0].scale, covered[count][0].scale
            if not scale:
                continue
            if counted and not is_own[count] and _divide_to(printed[at], printed[whole], printed[count], scale):
                covered[count] = [BARE] * len(covered[count])
            elif not _divide_to(printed[at], printed[whole], printed[count], scale / (counted or 1)):
                continue
            elif counted and not is_own[count] and is_currency(covered[count][0].unit):
                continue  # either of the two may be in thousands
            covered[at] = [Stated(one.unit, None, one.unit or "", is_bare=not one.unit) for one in covered[at]]
            break


def _divide_to(means: Numbers, sums: Numbers, counts: Numbers, factor: Decimal) -> bool:
    lines = [
        (mean, whole, count) for mean, whole, count in zip(means, sums, counts, strict=True) if mean and whole and count
    ]
    are_close = (abs(whole * factor / count - mean) <= TOLERANCE * abs(mean) + HALF for mean, whole, count in lines)
    return len(lines) > 1 and all(are_close) and max(mean for mean, _, _ in lines) > (10 if len(lines) > 2 else 100)
