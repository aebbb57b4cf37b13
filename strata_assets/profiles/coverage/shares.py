"""The scale of numbers of shares, as earnings and earnings per share prove it."""

from decimal import Decimal

from strata_assets.profiles.amounts import Amounts
from strata_assets.profiles.coverage.nouns import Nature
from strata_assets.profiles.symbols import MINOR_UNITS
from strata_assets.profiles.units import BARE, RELATIVE, Stated

MOST_SHARES = 10**12  # no company has more


def rescale_shares(covered: list[list[Stated]], amounts: Amounts, natures: list[Nature]) -> None:
    """Captions are careless about the scale of shares. Earnings divided by earnings per share tell it."""
    if "shares" not in natures or len(natures) > 100:
        return
    for units, column in zip(covered, amounts, strict=True):
        for at, (nature, one) in enumerate(zip(natures, column, strict=True)):
            if nature == "shares" and one and (one.number or 0) * (units[at].scale or 0) > MOST_SHARES:
                units[at] = BARE
    votes = []
    for units, column in zip(covered, amounts, strict=True):
        sizes: dict[Nature, list[Decimal]] = {"amount": [], "per_share": [], "shares": []}
        for nature, stated, one in zip(natures, units, column, strict=True):
            if one and one.number and nature in sizes and stated.unit not in RELATIVE:
                factor = Decimal("0.01") if (stated.unit or "").partition("/")[0] in MINOR_UNITS else stated.scale
                sizes[nature].append(abs(one.number) * (1 if nature == "shares" else factor or 1))
        totals = [(each * shares, shares / 100) for each in sizes["per_share"] for shares in sizes["shares"]]
        if totals and sizes["amount"]:
            votes.append(
                {
                    scale
                    for scale in (1, 10**3, 10**6)
                    for total, slack in totals
                    if any(abs(total - one / scale) <= min(slack + total / 200, total / 20) for one in sizes["amount"])
                }
            )
    if len(votes) < 2 or len(proven := set.intersection(*votes)) != 1:
        return
    scale = Decimal(proven.pop())
    for units in covered:
        for at, (nature, stated) in enumerate(zip(natures, units, strict=True)):
            if nature == "shares" and stated.unit is None and (stated.scale or 1) != scale:
                units[at] = Stated(None, scale if scale > 1 else None, is_bare=True)
