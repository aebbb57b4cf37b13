"""Lines of accounts that stand as members, under named columns. A sum of them all would mean nothing."""

import re

from strata_assets.profiles import words
from strata_assets.profiles.shapes.stubs import Stub
from strata_assets.profiles.totals.audit import Audit
from strata_assets.profiles.words import Words

MOST_LINES = 100
_OPENING = Words(
    "opening beginning start_of anfang* *anfang debut ouverture inicial inicio iniziale ingaende begin* *期首* *期初*"
)
_CLOSING = Words("closing ending end_of end(?:bestand|stand) *ende fin cloture final finale utgaende eind* *期末*")


def set_balances_apart(stubs: list[Stub], audit: Audit) -> None:
    """Without its opening and closing balances, the lines of a roll-forward add up to the change."""
    if len(stubs) > MOST_LINES:
        return
    opened = None
    proven = {(found.parts[0].index, found.total.index) for found in audit.line_sums if found.holds}
    for at, stub in enumerate(stubs):
        if opened is not None and at > opened + 1 and _CLOSING.within(stub.name):
            if (opened, at) in proven or _name_one_thing(stubs[opened].name, stub.name):
                audit.total_lines.update((opened, at))
            opened = None
        elif _OPENING.within(stub.name):
            opened = at
    for found in audit.line_sums:
        first, total = found.parts[0].index, found.total.index
        if found.holds and first < total - 1 and _are_balances(stubs[first].name, stubs[total].name):
            audit.total_lines.add(first)


def _name_one_thing(first: str, last: str) -> bool:
    """ "Saldo inicial" and "Saldo final" do, even as compounds. "Beginner" and "Final year" do not."""
    first, last = words.fold(first), words.fold(last)
    are_compounds = first[:4] == last[:4] or first[-4:] == last[-4:] or not first.isascii()
    return are_compounds or not set(first.split()).isdisjoint(last.split())


def _are_balances(first: str, last: str) -> bool:
    """ "At 1 January" and "At 31 December": they open alike, and name days."""
    are_dated = all(re.search(r"\b(?:0?1|3[01])\b", name) for name in (first, last))
    return are_dated and first.split()[0] == last.split()[0] and first[0].isalpha()


def never_add(stubs: list[Stub], audit: Audit) -> bool:
    """They are unlike accounts, which no named total gathers. Between dated balances they are movements, and add."""
    if not 2 < len(stubs) <= MOST_LINES or len({stub.parts for stub in stubs}) > 1:
        return False
    named = [frozenset(words.ACCOUNT.found(stub.name)) for stub in stubs]
    kinds = set(filter(None, named))
    if len(kinds) < 3 or frozenset.intersection(*kinds) or sum(map(bool, named)) < 0.6 * len(stubs):
        return False
    sums = [found for found in audit.line_sums if found.holds]
    gathering = (
        one for one in sums if one.total.claim in ("total", "mentions") or _CLOSING.within(stubs[one.total.index].name)
    )
    return any(-1 in one.signs for one in sums) or not any(gathering)
