"""Which of the headings above a column belong to its meaning."""

import re
from itertools import pairwise

from strata_assets.matches.words import DEPENDENT, DERIVATIONS, FILLERS, GROUPINGS, RELATIVES, SHIFTS, words
from strata_assets.profiles.records import Column
from strata_assets.profiles.words import plain, split_numbering

BRIEF = 4  # words of a heading
TERSE = 3  # words of a line that may be one member of its heading, as "International" is of "Revenue"

# A footnote's number, a cross-reference, and a formula over line numbers.
_BESIDE = re.compile(
    r"^\(\d\)\s+|\s*\((?:(?:see|refer|clause|note|section|siehe|voir|ver)\b[^()]*|[\d. ]+=[^()a-z]*)\)", re.IGNORECASE
)
_QUOTING = re.compile(
    r"(?<=\w)(?:[,;:] | ?[(–—] ?| - | (?=net of))(?:(?P<net>(?:net of|less) (?:an )?(?:allowance|accumulated|reserve))"
    r"|(?:\S+ ){0,2}(?:par value|shares? authori[sz]ed)|authori[sz]ed).*",
    re.IGNORECASE,
)
_CHANGE_IN = re.compile(r"\w+(?: \(\w+\))? in\b", re.IGNORECASE)


def path_of(column: Column) -> list[str]:
    """Its headings and then its own header, less numbering and references."""
    path = column.path[: -1 if is_repeat(column) else None] or (column.printed,)
    return [_BESIDE.sub("", _without_figures(split_numbering(part)[1])) or part for part in path]


def path_endings(column: Column) -> list[str]:
    path = path_of(column)
    if is_repeat(column):
        path[-1] += f" {column.path[-1]}"
    return [" ".join(path[at:]) for at in reversed(range(len(path)))]


def _without_figures(line: str) -> str:
    """A balance sheet's line may quote figures that change with each issue: "net of allowances of $422 and $650"."""
    found = _QUOTING.search(line)
    if not found or not (found["net"] or re.search(r"\d{2}|\d\.\d", found[0])):
        return line
    return line[: found.start()] + ", net" * bool(found["net"])


def is_repeat(column: Column) -> bool:
    """Whether its path ends in a number only because its table prints the header twice."""
    return len(column.path) > 1 and column.path[-1].isdigit() and plain(column.printed) != column.path[-1]


def needs_heading(header: str) -> bool:
    """ "Diluted", "Year-over-year change" and "% of revenue" say nothing alone."""
    said = words(header)
    kinds = (DEPENDENT, DERIVATIONS, FILLERS, RELATIVES)
    return said[:1] == ("percent",) or all(not word.isalpha() or any(word in kind for kind in kinds) for word in said)


def is_comparison(header: str) -> bool:
    """Whether it says only that something is compared, as "vs previous year" and "% change" do."""
    return needs_heading(header) and not {"vs", "versus", "change", "growth", "yoy"}.isdisjoint(words(header))


def shift_of(heading: str, header: str, column: Column) -> str:
    """As much of a heading as turns the line below into another measure: the "Changes in" of "Inventories"."""
    above, own = words(heading), set(words(header))
    shifts = SHIFTS.intersection(above) - own
    denied = {word for before, word in pairwise(above) if before == "non"}
    if not shifts or denied & own or 2 * len(own.intersection(above)) > len(set(above)):
        return ""
    if (lead := _CHANGE_IN.match(heading)) and above[0] in shifts and column.unit != "%":
        return "" if column.parts else lead[0]  # a sum may close the section from outside it
    return heading if len(set(above)) <= BRIEF or (column.unit == "%" and "non" not in shifts) else ""


def is_member_of(heading: str, header: str) -> bool:
    """Whether a terse line is told by its heading what is measured. "Current assets" only groups its lines."""
    above, own = set(words(heading)), set(words(header))
    is_whole = "total" in own or 2 * len(above & own) >= len(above)
    return len(own) <= TERSE and len(above) <= BRIEF + 1 and not is_whole and not only_groups(heading)


def only_groups(heading: str) -> bool:
    said = words(heading)
    return not said or (said[-1] in GROUPINGS and SHIFTS.isdisjoint(said))
