"""What a line or column measures, as far as that decides whether its table's currency and scale cover it."""

from collections import Counter
from decimal import Decimal

from strata_assets.profiles import words
from strata_assets.profiles.coverage.nouns import PREPOSITION, Nature, Run, nature_by_name
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import Stated
from strata_assets.profiles.words import Words, fold

USUAL_SHARE = 0.7  # of the amounts, for their precision to tell other things from them with no word
_OF_RATES = Words("growth changes?(?!_in) rates shares? structure contributions? veranderung* variation variaci?[oa]*")
_MAY_BE_RATIO = Words(
    "margin rate percent* growth yield index indice days share times multiple contribution "
    "*marge *marginal margem margen margine "
    "taux tasa taxa tasso anteil *率 *률"
)
MAY_BE_EACH = Words(
    "price average mean median per preis kurs *durchschnitt* prix moyenne? precio preco prezzo medi[ao] "
    "promedio mittel* je pro par por gemiddeld* *kurs"
)
_BASIC_OR_DILUTED = Words("basic diluted and")
_OTHER = Words("others? sonstige* ubrige* autres? otr[oa]s outr[oa]s altr[ie] overige? ovrig*")
_MARGIN = Words("margin *marge *marginal margem margen")


def is_priced(name: str, own: Stated | None, whole: Stated | None) -> bool:
    """ "Mean income (£)" in a table of £ million says its currency again to say that it has no scale."""
    return bool(own and whole and is_currency(own.unit) and not own.scale and MAY_BE_EACH.within(name))


def natures_of(names: list[list[str]], runs: list[Run]) -> list[Nature]:
    """Each line or column has its names, innermost first. A word is weighed against how the amounts are printed."""
    largest = max((run.largest for run in runs), default=Decimal(0))
    named = [nature_by_name(own, run, len(names), largest) for own, run in zip(names, runs, strict=True)]
    plain = [
        at
        for at, (own, run, nature) in enumerate(zip(names, runs, named, strict=True))
        if nature == "amount" and run.places is not None and not any(map(_MAY_BE_RATIO.within, own[:1]))
    ]
    if not plain:
        return named
    odd = _too_fine(names, runs, plain)
    sums = [runs[at] for at in plain if at not in odd]
    times = Counter(run.places or 0 for run in sums)
    usual = max(sorted(times), key=times.__getitem__)
    amounts = Run(usual, max(run.largest for run in sums))
    is_habit = times[usual] >= max(3, USUAL_SHARE * len(sums))
    are_known = 2 * sum(any(map(words.ACCOUNT.within, own[:1])) for own in names) >= times[usual]
    return [
        _by_numbers(names[at], runs[at], amounts, is_habit or at in odd, are_known) if nature == "amount" else nature
        for at, nature in enumerate(named)
    ]


def _too_fine(names: list[list[str]], runs: list[Run], plain: list[int]) -> set[int]:
    """Small figures with decimals beside large whole amounts, however few those are.

    Some tables give their smaller amounts one decimal, so it takes two to set an account apart.
    """
    largest = max((runs[at] for at in plain), key=lambda run: run.largest)
    if largest.places or largest.largest < 1000:
        return set()
    are_several = sum(runs[at].places == 0 and runs[at].largest >= 1000 for at in plain) > 2

    def is_odd(own: list[str], run: Run) -> bool:
        is_rate = any(map(_OF_RATES.within, own[1:])) or not any(map(_is_account, own[:1]))
        return run.largest < 1000 and (run.places or 0) >= (1 if are_several and is_rate else 2)

    return {at for at, pair in enumerate(zip(names, runs, strict=True)) if is_odd(*pair)}


def _by_numbers(names: list[str], run: Run, amounts: Run, is_habit: bool, are_known: bool) -> Nature:
    name = next(iter(names), "")
    finer = (run.places or 0) - (amounts.places or 0)
    if finer > 0 and run.largest < 1000 and any(map(_OF_RATES.within, names[1:])):
        return "ratio"
    is_small = (run.places or _MARGIN.within(name)) and run.largest <= 100 and 20 * run.largest <= amounts.largest
    if _MAY_BE_RATIO.within(name) and (finer > 0 or (is_small and _is_headed_by_ratio(name))):
        return "ratio"
    if finer <= 0:
        return "amount"
    if _BASIC_OR_DILUTED.are(name) and finer >= 2:
        return "per_share"
    if MAY_BE_EACH.within(name) and (run.places or 0) >= 2:
        return "each"
    if not is_habit or amounts.places:
        return "amount"
    # In any language. Among whole millions a small amount may be given one decimal, but a larger one is not.
    is_foreign = are_known and 1 <= run.largest < 10 and len(name.split()) < 3 and not _is_account(name)
    return "each" if finer >= 2 else "ratio" if 10 <= run.largest < 1000 or is_foreign else "amount"


def _is_account(name: str) -> bool:
    return words.ACCOUNT.within(name) or _OTHER.opens(name)


def _is_headed_by_ratio(name: str) -> bool:
    """ "Effective tax rate" and "Taux de marge" are; "Effect of exchange rate" and "Share of profit" are not."""
    first, last = name.split()[0], name.split()[-1]
    return (_MAY_BE_RATIO.are(first) and fold(first) != "share") or (
        _MAY_BE_RATIO.are(last) and not PREPOSITION.within(name)
    )
