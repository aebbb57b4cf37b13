"""Grids of rates that climb by step and by lane, as pay scales do, whatever their caption says."""

from decimal import Decimal
from itertools import pairwise

from strata_assets.profiles.amounts import Amount, Amounts
from strata_assets.profiles.numbers import Figure
from strata_assets.profiles.shapes.table import Table

LEAST_STEPS = 4
LEAST_LANES = 3
STEEPEST = Decimal("1.3")  # from one rung to the next
CLIMBING_SHARE = 0.9


def is_ladder(table: Table, amounts: Amounts) -> bool:
    if table.is_listing or table.is_dated_across or "period" in table.kinds:
        return False
    if len(amounts) < LEAST_LANES or not LEAST_STEPS <= len(table.stubs) <= 200:
        return False
    are_steps = sum(any(map(str.isdigit, stub.name)) for stub in table.stubs) >= 0.8 * len(table.stubs)
    return are_steps and _climb(amounts, CLIMBING_SHARE) and _climb(list(map(list, zip(*amounts, strict=True))), 0.7)


def blank_fillers(amounts: Amounts) -> None:
    """Noughts before a lane's first rung or after its last stand for steps that it does not have."""
    for column in amounts:
        rungs = [at for at, one in enumerate(column) if one and one.number]
        for one in (*column[: rungs[0]], *column[rungs[-1] :]) if rungs else ():
            if one and one.number == 0:
                one.number, one.figure = None, Figure(qualifier=one.cell.text)


def _climb(runs: list[list[Amount | None]], share: float) -> bool:
    rungs = ([one.number for one in run if one and one.number] for run in runs)
    rises = [1 <= upper / lower < STEEPEST for run in rungs for lower, upper in pairwise(run)]
    return bool(rises) and sum(rises) >= share * len(rises)
