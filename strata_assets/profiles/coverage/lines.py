"""What each line says of its unit, by its name and by how its numbers are printed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.coverage.exceptions import excepted_phrases, is_excepted
from strata_assets.profiles.coverage.natures import is_priced, natures_of
from strata_assets.profiles.coverage.nouns import COUNTED, SHARES, Nature, Run
from strata_assets.profiles.coverage.signs import Signs, is_relative, precision
from strata_assets.profiles.coverage.table_unit import COUNTS, TableUnit
from strata_assets.profiles.shapes.stubs import Label
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import is_concentration, is_currency
from strata_assets.profiles.units import RELATIVE, Stated, split_unit
from strata_assets.profiles.words import plain


@dataclass(slots=True, frozen=True)
class LineSense:
    stated: Stated | None = None
    nature: Nature = "amount"
    is_excepted: bool = False  # from the scale


_PLAIN = LineSense()
_PER_SHARE = LineSense(nature="per_share")
_PERCENT = LineSense(Stated("%", None, "%"), "ratio")


def line_senses(table: Table, amounts: Amounts, signs: Signs, unit: TableUnit) -> list[LineSense]:
    if not amounts:
        return []
    outer = [one for one in (unit.stated, *(series.headings[0].stated for series in table.series)) if one]
    is_money = any(one and is_currency(one.unit) for one in chain(outer, *signs))
    is_money |= "unit" in table.kinds and any(one.stated and is_currency(one.stated.unit) for one in table.stubs)
    across = list(zip(*signs, strict=True))
    stated = [stub.stated or _shared_concentration(row) for stub, row in zip(table.stubs, across, strict=True)]
    if table.is_listing or not (is_money or unit.stated or any(one.scale for one in outer)):
        return [LineSense(one) for one in stated]
    absolute = [at for at, series in enumerate(table.series) if not is_relative(series.headings[0], signs[at])]
    rows = [[amounts[at][line] for at in absolute] for line in range(len(table.stubs))]
    names = [
        [name for name in (stub.name, *(one.text for one in reversed(stub.sections))) if name] for stub in table.stubs
    ]
    is_scaled = any(one.scale for one in outer)
    has_share_column = any(SHARES.are(name) for series in table.series for name in series.headings[0].path[-1:])
    exceptions = next((one.exceptions for one in outer if one.exceptions), "")
    runs = [Run.of(row) for row in rows]
    lines = []
    for stub, own, line_names, run, nature in zip(
        table.stubs, stated, names, runs, natures_of(names, runs), strict=True
    ):
        if own and is_currency(own.unit) and stub.own and stub.sections:
            labelled = split_unit(plain(stub.own.cell.text))[0]
            if labelled and labelled.scale and nature == "per_share":
                nature = "amount"  # the heading "per share" has ended
            elif not labelled and nature in COUNTED:
                own = None  # its section's currency
        if (nature == "shares" and has_share_column) or not (is_money or (is_scaled and nature != "count")):
            nature = "amount"
        if nature == "amount" and is_priced(" ".join(line_names[:1]), own, next(iter(outer), None)):
            nature = "each"
        own = own or unit.clause_for({"shares": "shares", "count": COUNTS}.get(nature) or " ".join(line_names[:1]))
        if nature == "shares":
            is_spared = any(one in ("share", "number of share", "of share") for one in excepted_phrases(exceptions))
        else:
            is_spared = any(is_excepted(name, exceptions) for name in (line_names if run.places else line_names[:1]))
        lines.append(LineSense(own, nature, is_spared))
    _fill_per_share(lines, runs)
    _follow_signs(lines, across, [precision(row) for row in rows], [stub.sections for stub in table.stubs])
    return lines


def _fill_per_share(lines: list[LineSense], runs: list[Run]) -> None:
    """The steps that lead from one amount per share to another are per share too."""
    ends = [at for at, line in enumerate(lines) if line.nature == "per_share"]
    for first, last in pairwise(ends):
        between = range(first + 1, last)
        if all(runs[at].places == runs[first].places == 2 and runs[at].largest < 100 for at in between):
            for at in between:
                lines[at] = lines[at] if lines[at].stated or lines[at].nature == "ratio" else _PER_SHARE


def _shared_concentration(signs: Iterable[Stated | None]) -> Stated | None:
    """A line is of one substance, so "15 ppb" as its limit gives the unit of its levels."""
    units = {sign.unit: sign for sign in signs if sign and is_concentration(sign.unit)}
    return units.popitem()[1] if len(units) == 1 else None


def _follow_signs(
    lines: list[LineSense],
    signs: list[tuple[Stated | None, ...]],
    precisions: list[int | None],
    sections: list[tuple[Label, ...]],
) -> None:
    """An unsigned line is like the signed one above it only if it is printed to the same precision."""
    signed = [any(sign and is_currency(sign.unit) for sign in row) for row in signs]
    is_habit = sum(signed) >= max(
        3, 0.7 * sum(is_signed or not any(row) for is_signed, row in zip(signed, signs, strict=True))
    )
    money = {
        one
        for one, line, is_signed in zip(precisions, lines, signed, strict=True)
        if is_signed and line.nature != "per_share"
    }
    above = None
    for at, line in enumerate(lines):
        follows = lines[at - 1] if at and sections[at] == sections[at - 1] != () else _PLAIN
        if signed[at]:
            above = at
            if line.stated and line.stated.unit in RELATIVE:
                lines[at] = _PLAIN
            elif line.nature in (*COUNTED, "ratio"):
                lines[at] = LineSense(line.stated)
        elif (
            not any(signs[at])
            and at
            and line.nature == "ratio"
            and not line.stated
            and _goes_on_in_percent(lines[at - 1], signs[at - 1])
            and precisions[at] == precisions[at - 1]
            and sections[at] == sections[at - 1] != ()
        ):
            lines[at] = _PERCENT
        elif (follows.nature == "shares" and line == _PLAIN) or (
            follows.nature == line.nature == "per_share" and not line.stated
        ):
            lines[at] = follows  # more of the same, under one heading
        elif above is None or any(signs[at]) or precisions[at] in (None, *money):
            continue
        elif (
            lines[above].nature == "per_share"
            and precisions[at] == precisions[above]
            and line.nature != "ratio"
            and sections[at][:1] == sections[above][:1]
        ):
            lines[at] = line if line.stated else replace(lines[above], stated=next(filter(None, signs[above])))
        elif is_habit and line == _PLAIN:
            lines[at] = LineSense(nature="ratio")


def _goes_on_in_percent(above: LineSense, signs: tuple[Stated | None, ...]) -> bool:
    return above == _PERCENT or all(sign and sign.unit == "%" for sign in signs)
