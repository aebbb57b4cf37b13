"""The runs of values in a column: one, or several where its cells print ranges, intervals or pairs."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from strata_assets.profiles import words
from strata_assets.profiles.numbers import read_parted, read_value
from strata_assets.profiles.shapes.headings import Heading, tidy_name
from strata_assets.profiles.shapes.kinds import parted_names
from strata_assets.profiles.shapes.layout import Layout
from strata_assets.profiles.shapes.rows import YEAR

ROLES = ("", "low", "high", "second", "margin")
_ASIDE = re.compile(r"\s*\(([^()]+)\)")


@dataclass(slots=True)
class Series:
    """One run of values down a column. A column whose cells print two values has two."""

    column: int
    role: str  # as Figure.role
    headings: list[Heading]  # one for each block
    is_range: bool = False  # a lone value in a column of ranges is both of its ends
    has_asides: bool = False  # a number in brackets after a value is its year or a note's mark
    is_parted: bool = False  # a slash parts its header, and the two values in its cells
    plain_blocks: frozenset[int] = frozenset()  # in a column of ranges, those under another header that print none


def series_of(layout: Layout, at: int, headings: list[Heading]) -> list[Series]:
    texts = [cell.text for line in layout.lines if (cell := line.cells[at])]
    if parted_names(" ".join(headings[0].path[-1:])) and 2 * sum(len(read_parted(text)) == 2 for text in texts) > len(
        texts
    ):
        return [
            Series(at, role, [_part_of(one, i) for one in headings], is_parted=True)
            for i, role in enumerate(("", "second"))
        ]
    forms = Counter(tuple(figure.role for figure in read_value(text) if figure.is_number) for text in texts)
    roles = {role for form in forms for role in form}
    if roles == {"", "second"} and _are_asides(texts, headings[0]):
        return [Series(at, "", headings, has_asides=True)]
    has_interval = any("" in form and "high" in form for form in forms)
    ranges = sum(times for form, times in forms.items() if "high" in form)
    is_range = ranges > 0 and ranges >= forms["",] and not has_interval and not _has_averages(layout, at)
    plain = _plain_blocks(layout, at, headings) if is_range else frozenset()
    if is_range and not plain:
        roles.discard("")
    found = [role for role in ROLES if role in roles or (role == "low" and "high" in roles)] or [""]
    is_pair = "second" in found
    second = "change" if is_pair and any("(+" in text and "%" not in text for text in texts) else "in brackets"
    named = {role: [_named(one, role, second if is_pair else "", has_interval) for one in headings] for role in found}
    return [Series(at, role, own, is_range, plain_blocks=plain) for role, own in named.items()]


def _plain_blocks(layout: Layout, at: int, headings: list[Heading]) -> frozenset[int]:
    """A "90th percentile" is no range for being stacked on a table that prints its ranges in the same column."""
    printed = {
        (line.block, figure.role)
        for line in layout.lines
        if (cell := line.cells[at])
        for figure in read_value(cell.text)
        if figure.is_number
    }
    of_ranges = {headings[block].path for block, role in printed if role == "high"}
    return frozenset(block for block, role in printed if not role and headings[block].path not in of_ranges)


def _part_of(heading: Heading, part: int) -> Heading:
    name = "".join(parted_names(" ".join(heading.path[-1:]))[part : part + 1])
    return replace(heading, path=(*heading.path[:-1], name), printed=name) if name else heading


def _has_averages(layout: Layout, at: int) -> bool:
    """Whether lines of ranges take turns with lines of averages, whose figures are no ends of a range."""
    before = (cell for line in layout.lines[:50] for cell in line.cells[1:at] if cell)
    return any(words.STATISTIC.are(cell.text) for cell in before)


def _are_asides(texts: list[str], heading: Heading) -> bool:
    """ "12 (2019)", or "1,234 (1)" here and there, under a header that announces no second figure."""
    announced = _ASIDE.search(heading.printed)
    seconds = [text.rpartition("(")[2].strip(" )") for text in texts if len(read_value(text)) == 2]
    if all(map(YEAR.fullmatch, seconds)):
        return not announced or not (words.NEW.within(announced[1]) or words.COUNT.within(announced[1]))
    return (
        not announced
        and 3 * len(seconds) <= len(texts)
        and all(one in "123456789" and one[1:] == "" for one in seconds)
    )


def _named(heading: Heading, role: str, second: str, has_interval: bool) -> Heading:
    """Under "Cases (new)", the figure in brackets is the new cases. `second` names it otherwise."""
    is_pair = bool(second)
    asides = list(_ASIDE.finditer(heading.path[-1])) if (is_pair or has_interval) and heading.path else []
    aside = asides[-1] if asides else None
    path = (*heading.path[:-1], tidy_name(_ASIDE.sub("", heading.path[-1]))) if aside else heading.path
    path = tuple(filter(None, path))
    is_second_unit = is_pair and not aside and heading.stated is not None and "(" in heading.printed
    if role == "second":
        name = aside[1] if aside else heading.stated.printed if heading.stated and is_second_unit else second
        return replace(heading, path=(*path, name), stated=heading.stated if is_second_unit or aside else None)
    named = (*path, *(aside.groups() if aside else ()), role) if role else path
    return replace(heading, path=named, stated=None if is_second_unit else heading.stated)
