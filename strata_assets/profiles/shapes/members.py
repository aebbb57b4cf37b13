"""Which headers name members, such as countries or sites, and not measures."""

import re
from collections import defaultdict

from strata_assets.profiles import words
from strata_assets.profiles.places import place_names
from strata_assets.profiles.shapes.headings import Heading
from strata_assets.profiles.shapes.orientation import ACCOUNT_SHARE, BAND, share_of_accounts
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_concentration
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.words import fold

_SITE = re.compile(r"[A-Z]{1,4}-\d{1,3}[A-Z]?\b")  # "MW-4D"


def take_members(table: Table, locale: str | None, is_forced: bool) -> None:
    """Moves the level of the header that names members, if one does, out of the measures' paths."""
    for block in range(len(table.layout.headers)):
        headings = [series.headings[block] for series in table.series if series.headings[block].path]
        if not is_forced and (sites := _under_sites(table, headings)):
            for heading in sites:
                heading.member, heading.path = heading.path[0], heading.path[1:]
            continue
        for level in (0, -1):
            names = list(dict.fromkeys(heading.path[level] for heading in headings))
            are_sites = level == 0 and sum(bool(_SITE.match(one)) for one in names) >= max(3, len(names) - 2)
            if are_sites and _measures_substances(table):
                for heading in (one for one in headings if _SITE.match(one.path[0])):
                    heading.member, heading.path = heading.path[0], heading.path[1:]
                break
            if len(names) > 1 and (is_forced or _are_members(names, locale) or (level == 0 and _partition(headings))):
                for heading in headings:
                    heading.member = heading.path[level]
                    heading.path = heading.path[1:] if level == 0 else heading.path[:-1]
                break


def take_segments(table: Table, audit: Audit) -> None:
    """Columns that add up across lines of accounts are the parts of a business."""
    headings = [series.headings[0] for series in table.series]
    adds_across = any(len(found.parts) == len(headings) - 1 for _, found in audit.column_sums)
    compares = any(words.CHANGE.within(one.printed) for one in headings)  # actual is budget plus variance
    if adds_across and not compares and all(len(one.path) == 1 and not one.member for one in headings):
        lines, columns = [stub.name for stub in table.stubs], [one.path[0] for one in headings]
        if share_of_accounts(lines) >= 2 * ACCOUNT_SHARE > 2 * share_of_accounts(columns):
            take_members(table, None, is_forced=True)


def _are_members(names: list[str], locale: str | None) -> bool:
    parts = [fold(name) for name in names if not words.TOTAL.within(name)]
    known = sum(name in place_names(locale) or bool(BAND.fullmatch(name)) for name in parts)
    return known >= max(2, 0.7 * len(parts))


def _under_sites(table: Table, headings: list[Heading]) -> list[Heading]:
    """Where each line has its own unit, spanners over the same statistics say where it was measured."""
    spanned = [one for one in headings if len(one.cells) > 1 and len(one.path) > 1 and one.cells[0].column_span > 1]
    under: dict[str, set[str]] = defaultdict(set)
    for heading in spanned:
        under[heading.path[0]].add(heading.path[1])
    forms = list(under.values())
    if len(forms) < 2 or any(form != forms[0] for form in forms) or not any(map(words.STATISTIC.within, forms[0])):
        return []
    return spanned if _measures_substances(table) else []


def _measures_substances(table: Table) -> bool:
    stated = (*(stub.stated for stub in table.stubs[:200]), *(one.headings[0].stated for one in table.series))
    return any(one and is_concentration(one.unit) for one in stated)


def _partition(headings: list[Heading]) -> bool:
    """Spanners over the same columns, one of which is the total of the others: men, women, all."""
    under: dict[str, list[tuple[str, ...]]] = {}
    for heading in headings:
        under.setdefault(heading.path[0], []).append(heading.path[1:])
    first = next(iter(under.values()))
    is_crossed = len(under) > 2 and all(first) and len(set(first)) > 1 and all(one == first for one in under.values())
    return is_crossed and any(map(words.TOTAL.are, under))
