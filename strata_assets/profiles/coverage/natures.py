"""What a line or column measures, as far as that decides whether its table's currency and scale cover it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount
from strata_assets.profiles.symbols import is_currency
from strata_assets.profiles.units import Stated
from strata_assets.profiles.words import Words, fold

type Nature = Literal["amount", "shares", "count", "audience", "per_share", "each", "ratio"]
"""each: a price or an average, which keeps the currency and not the scale. ratio: it takes neither.

audience: users or buyers, who are many enough to take a scale that names no currency.
"""

COUNTED = frozenset({"shares", "count", "audience"})
USUAL_SHARE = 0.7  # of the amounts, for their precision to tell other things from them with no word
PER_SHARE = Words(
    "per_(?:\\w+_){0,3}(?:share|security|unit(?!_sold)|ads) [ed]ps (?:je|pro|per|pr)_(?:\\w+_)?*a(?:ktie|ksje|andeel) "
    "par_action por_acc?(?:ion|ao) per_azione na_(?:\\w+_)?akc(?:je|ii) osakekohtai* на_акцию *株当たり* *每股* 주당*"
)
SHARES = Words("shares aktien actions acciones acoes azioni aktier aksjer aandelen")
_INSTRUMENTS = Words("awards options warrants securities rsus units")
_COUNTS_SHARES = Words(
    "weighted number basic diluted average outstanding used anzahl *durchschnitt* nombre numero quantidade antal* "
    "aantal"
)
_SHARE_CAPITAL = Words("authori[sz]ed par_value proceeds payments? cost purchases? dividends? income earnings profit")
_NUMERATOR = Words("used purposes? numerator for_(?:basic|diluted)")
_DENOMINATOR = Words("denominator")
_COUNTS = Words(
    "stuck square_(?:feet|foot|footage|met\\w+) "
    "number_of no_of count headcount anzahl zahl_der nombre_de numero_d[ei] *antal* aantal liczba *人数 *員数"
)
_HEADS = Words(
    "(?:(?:total|average|full_time)_){0,2}(?:employees|ftes?|workforce|personnel|population|stores|branches) "
    "mitarbeiter(?:zahl|innen)? "
    "mitarbeitende beschaftigte effectifs? salaries_\\d+ empleados plantilla funcionarios colaboradores dipendenti "
    "anstallda ansatte medewerkers"
)
_ENDS_IN_HEADS = Words(
    "(?:employees|ftes?|staff|stores|branches|offices|locations|restaurants|mitarbeiter|anstallda|ansatte)$"
)
_AUDIENCE = Words("(?:buyers|sellers|users|subscribers|members|customers|passengers|visitors|[dm]aus?)$")
_PER_HEAD = Words(
    "per_(?:capita|head|employee|person|household|pupil|student|inhabitant|customer|user|tonne|ton|ounce|barrel|hour) "
    "arpu unit_(?:value|price|cost) pro_kopf je_(?:einwohner|mitarbeiter) par_habitant por_habitante pro_capite "
    "per_inwoner per_invanare per_innbygger na_mieszkanca на_душу *人均* *人当たり* (?:share|exercise|average)_price "
    "aktienkurs"
)
_OF_A_PERSON = Words("^median ^mean floor$ cut_?off threshold average_(?:\\w+_)?(?:salary|wages?|pay|refund)")
_RATIO = Words(
    "ratio return_on_(?!plan|pension)\\w+ ro[aei]c?e? roic gearing *quote soliditet *rendite "
    "inflation(?!_(?:adj|link|index)) (?:share|percent)_of_gdp "
    "gini useful_li[fv]es? remaining_(?:\\w+_)?(?:life|term) amorti[sz]ation_period "
    "(?:median|average|mean)_age density dso days_(?:sales|payables?|inventory) "
    "(?:debt|loans)_(?:to_)?(?:\\w+_)?(?:ebitda|equity) ggr"
)
_OF_RATES = Words("growth changes? rates shares? structure contributions? veranderung* variation variaci?[oa]*")
_RATIOS = Words("ratios margins percentages")
_OWED = Words("to with due and")
_WHO = Words("(?:customers|clients|subscribers)_(?:with|over|above|at)")
_IN_USE = Words("active paid paying registered monthly daily subscribers passengers")
_INDEX = Words("(?:19|20)\\d\\d_100")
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
_MARGIN = Words("margin *marge *marginal margem margen")
_PREPOSITION = Words("of at on in from for")
_QUOTIENT = re.compile(r"\w ?/ ?(?:\w+\.? )?(?:ebitda?|equity|eigenkapital|eget kapital)\b")
_QUOTED_SUM = re.compile(r"[$€£¥₹] ?\d|\d[.,]\d")


@dataclass(slots=True, frozen=True)
class Run:
    """The numbers of one line or column."""

    places: int | None = None  # the fewest decimals that any of them prints
    largest: Decimal = Decimal(0)

    @classmethod
    def of(cls, amounts: Iterable[Amount | None]) -> Run:
        numbers = [one.number for one in amounts if one and one.number]
        if not numbers:
            return cls()
        return cls(min(-int(number.as_tuple().exponent) for number in numbers), max(map(abs, numbers)))


def is_priced(name: str, own: Stated | None, whole: Stated | None) -> bool:
    """ "Mean income (£)" in a table of £ million says its currency again to say that it has no scale."""
    return bool(own and whole and is_currency(own.unit) and not own.scale and MAY_BE_EACH.within(name))


def natures_of(names: list[list[str]], runs: list[Run]) -> list[Nature]:
    """Each line or column has its names, innermost first. A word is weighed against how the amounts are printed."""
    named = [_by_name(own, run, len(names)) for own, run in zip(names, runs, strict=True)]
    plain = [
        run
        for own, run, nature in zip(names, runs, named, strict=True)
        if nature == "amount" and run.places is not None and not any(map(_MAY_BE_RATIO.within, own[:1]))
    ]
    if not plain:
        return named
    if (largest := max(plain, key=lambda run: run.largest)).places == 0 and largest.largest >= 1000:
        # However few such amounts are, they show how amounts are printed.
        places = 1 if sum(run.places == 0 and run.largest >= 1000 for run in plain) > 2 else 2
        plain = [run for run in plain if (run.places or 0) < places or run.largest >= 1000]
        prices = [(run.places or 0) >= places and run.largest < 1000 for run in runs]
    else:
        prices = [False] * len(runs)
    times = Counter(run.places or 0 for run in plain)
    usual = max(sorted(times), key=times.__getitem__)
    amounts = Run(usual, max(run.largest for run in plain))
    is_habit = times[usual] >= max(3, USUAL_SHARE * len(plain))
    are_known = 2 * sum(any(map(words.ACCOUNT.within, own[:1])) for own in names) >= times[usual]
    return [
        _by_numbers(own, run, amounts, is_habit or is_price, are_known) if nature == "amount" else nature
        for own, run, nature, is_price in zip(names, runs, named, prices, strict=True)
    ]


def _by_name(names: list[str], run: Run, siblings: int) -> Nature:
    is_whole = run.places == 0
    for at, name in enumerate(names):
        head = _QUOTED_SUM.split(name)[0]  # "Dividends ($0.04 per share)" is a sum
        if _counts_shares(name, head, siblings):
            return "shares"
        if at and is_whole and _DENOMINATOR.opens(name):
            return "shares"
        if not PER_SHARE.within(head):
            continue
        if is_whole and (SHARES.within(name) or _INSTRUMENTS.within(name)):
            return "shares"
        if not is_whole or (at == 0 and not _NUMERATOR.within(name)):
            return "per_share"
    name = next(iter(names), "")
    if _PER_HEAD.within(name) or (_OF_A_PERSON.within(name) and run.largest >= 1000):
        return "each"
    is_quotient = run.places and run.largest < 100 and _QUOTIENT.search(fold(name))
    if _INDEX.within(name) or is_quotient or (_RATIO.within(name) and run.largest < 1000):
        return "ratio"
    if any(map(_RATIOS.within, names[1:])) and run.places and run.largest < 1000:
        return "ratio"
    may_count = not words.ACCOUNT.within(name) and "benefit" not in fold(name)
    is_noun = may_count and not _PREPOSITION.within(name) and not _OWED.within(name)
    is_of_heads = is_whole and ((may_count and _HEADS.opens(name)) or (is_noun and _ENDS_IN_HEADS.within(name)))
    if _COUNTS.within(name) or is_of_heads:
        return "count"
    is_audience = (is_noun and _AUDIENCE.within(name) and _IN_USE.within(name)) or (may_count and _WHO.opens(name))
    return "audience" if is_audience else "amount"


def _counts_shares(name: str, head: str, siblings: int) -> bool:
    """ "Shares repurchased" is a count in a short note on buybacks, and money in a statement of cash flows."""
    if not SHARES.within(head) or _SHARE_CAPITAL.opens(name) or "authori" in name or "par value" in name:
        return False
    if _COUNTS_SHARES.opens(name) or SHARES.are(name):
        return True
    return not PER_SHARE.opens(name) and (
        (_COUNTS_SHARES.within(name) and not any(map(str.isdigit, name))) or (SHARES.opens(name) and siblings < 7)
    )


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
    is_foreign = are_known and run.largest < 10 and not words.ACCOUNT.within(name) and len(name.split()) < 3
    return "each" if finer >= 2 else "ratio" if 10 <= run.largest < 1000 or is_foreign else "amount"


def _is_headed_by_ratio(name: str) -> bool:
    """ "Effective tax rate" and "Taux de marge" are; "Effect of exchange rate" and "Share of profit" are not."""
    first, last = name.split()[0], name.split()[-1]
    return (_MAY_BE_RATIO.are(first) and fold(first) != "share") or (
        _MAY_BE_RATIO.are(last) and not _PREPOSITION.within(name)
    )
