"""Running counts under a plain header. One issue's "Deaths" may be of that day or to date; a series shows which."""

from collections import Counter

from msgspec.structs import replace

from strata_assets.ontology.synthesis.drafts import PERIOD, Draft, Field, Printing
from strata_assets.profiles.semantics import describe

FEWEST_RISES = 12
FALLS = 0.03  # for each rise: a running count falls only when it is corrected


def mark_running_counts(draft: Draft) -> None:
    """A daily or weekly count that all but never falls, for any member, does not add over time."""
    counts = [
        field
        for field in draft.fields
        if any(column.additivity == "additive" and column.semantic_type == "count" for _, column in field.columns)
    ]
    if draft.is_listing or not counts:
        return
    for field, moves in _moves(draft, counts).items():
        if moves[True] >= FEWEST_RISES and moves[False] <= FALLS * moves[True]:
            for at, (sheet, column) in enumerate(field.columns):
                if column.additivity == "additive":
                    running = replace(column, additivity="over_members")
                    field.columns[at] = sheet, replace(running, description=describe(running, sheet.profile.title))


def _moves(draft: Draft, counts: list[Field]) -> dict[Field, Counter[bool]]:
    """How often each rises, and how often it falls, from one period of a member to its next."""
    members = [field for field in draft.key if field is not PERIOD]
    dated = [
        ((period.year or 0, period.label), one)
        for one in draft.printings()
        if (period := one.row.period) and period.length in ("day", "week") and not one.is_total
    ]
    last: dict[object, Printing] = {}
    moves = {field: Counter[bool]() for field in counts}
    for _, printing in sorted(dated, key=lambda pair: pair[0]):
        member = printing.at(members)
        before, last[member] = last.get(member), printing
        if before is None or before.row.period == printing.row.period:
            continue
        for field in counts:
            old, new = (value.number if (value := one.facts.get(field)) else None for one in (before, printing))
            if old is not None and new is not None and old != new:
                moves[field][new > old] += 1
    return moves
