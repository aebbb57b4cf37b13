"""What printed numbers can prove."""

import math

DISTINCTIVE_DIGITS = 3  # 0, 12 and 1,500 recur by chance; 1,537 seldom does
REVISION = 0.25  # the largest relative change that passes for a revision
FEWEST_REVISED = 3  # figures that must be so close
SLIGHT_REVISION = 0.08  # two different things are seldom this close, period after period


def is_distinctive(number: float) -> bool:
    return len(f"{abs(number):.11e}"[:13].replace(".", "").rstrip("0")) >= DISTINCTIVE_DIGITS


def could_be_revised(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=REVISION)


def ratio(a: float, b: float) -> float:
    """Of the larger size to the smaller."""
    return max(a, b) / min(a, b)
