"""What the name of a line or column says that it measures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from strata_assets.profiles import words
from strata_assets.profiles.amounts import Amount
from strata_assets.profiles.words import Words, fold

type Nature = Literal["amount", "shares", "count", "audience", "per_share", "each", "ratio"]
"""each: a price or an average, which keeps the currency and not the scale. ratio: it takes neither.

audience: users or buyers, who are many enough to take a scale that names no currency.
"""

COUNTED = frozenset({"shares", "count", "audience"})
PER_SHARE = Words(
    "per_(?:\\w+_){0,3}(?:share|security|unit(?!_sold)|ads) [ed]ps (?:je|pro|per|pr)_(?:\\w+_)?*a(?:ktie|ksje|andeel) "
    "par_action por_acc?(?:ion|ao) per_azione na_(?:\\w+_)?akc(?:je|ii) osakekohtai* на_акцию *株当たり* *每股* 주당* "
    "(?<=/)(?:share|aktie|aksje|osake|action)"
)
PREPOSITION = Words("of at on in from for")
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
    "number_of no_of no_d[ei] count headcount anzahl zahl_der nombre_de numero_d[ei] *antal* aantal liczba *人数 *員数 "
    "stuck square_(?:feet|foot|footage|met\\w+) (?:homes|vehicles|aircraft)_(?:delivered|sold|completed)"
)
_HEADS = Words(
    "(?:(?:total|average|full_time|n)_){0,2}(?:employees|ftes?|workforce|equivalents|dipendenti) team_members "
    "mitarbeiter(?:zahl|innen)? mitarbeitende beschaftigte personal(?:be)?stand vollzeit(?:stellen|aquivalente) "
    "effectifs? salaries_\\d+ collaborateurs empleados plantilla funcionarios colaboradores organico anstallda ansatte "
    "medewerkers henkilosto(?:_keskimaarin)?$ zatrudnienie "
    # These also open the names of accounts: "Stores and spares".
    "(?:(?:total|average|new)_)?(?:population|stores|branches|restaurants)"
    "(?=$|[,:]|\\s\\(|\\s(?:at|as|in|end|open\\w*|closed)\\b) "
    "average_personnel$ personnel_(?:at|as|end|(?:on_)?average)"
)
_ENDS_IN_HEADS = Words("(?:employees|ftes?|mitarbeiter|anstallda|ansatte)$")
# As often a kind of cost or a segment of sales, so they count things only beside far larger figures.
_MAY_BE_HEADS = Words("(?:staff|personnel|stores|branches|offices|locations|restaurants)$")
_DWARFED = 1000  # times
_AUDIENCE = Words("(?:buyers|sellers|users|subscribers|members|customers|passengers|visitors|[dm]aus?)$")
_OWED = Words("to with due and")
_WHO = Words("(?:customers|clients|subscribers)_(?:with|over|above|at)")
_IN_USE = Words("active paid paying registered monthly daily subscribers passengers")
_INDEX = Words("(?:19|20)\\d\\d_100")
_PER_HEAD = Words(
    "per_(?:capita|head|employee|person|household|pupil|student|inhabitant|customer|user|tonne|ton|ounce|barrel|hour) "
    "per_available arpu unit_(?:value|price|cost) pro_kopf je_(?:einwohner|mitarbeiter|erwerbstatig*|arbeitnehmer) "
    "par_(?:habitant|tete) por_habitante pro_capite per_inwoner per_invanare per_innbygger na_mieszkanca на_душу "
    "*人均* *人当たり* (?:share|exercise|average|selling)_price ^market_price aktienkurs"
)
_OF_A_PERSON = Words(
    "^median ^mean(?:_\\w+)?$ (?:^|income_|agi_|wage_)floor$ cut_?off threshold "
    "(?:average|mean)_(?:\\w+_)?(?:salary|wages?|pay|refund) mean_(?:\\w+_)?income"
)
_RATIO = Words(
    "ratio return_on_(?!plan|pension)\\w+ ro[aei]c?e? roic gearing *quote soliditet *rendite "
    "(?:share|percent)_of_gdp "
    "gini useful_li[fv]es? remaining_(?:\\w+_)?(?:life|term) amorti[sz]ation_period "
    "(?:median|average|mean)_age density dso days_(?:sales|payables?|inventory) "
    "(?:debt|loans)_(?:to_)?(?:\\w+_)?(?:ebitda|equity) ggr "
    "(?:market_share|occupancy_rate|capacity_utili[sz]ation|score|turns|interest_cover)$ "
    "^(?:effective|average|closing)_(?:tax|exchange)_rate inventory_turnover"
)
_PACE = Words("growth$ inflation(?!_(?:adj|link|index))")  # or a step in a bridge from one sum to another
_FASTEST_PACE = 30  # percent, where it is printed whole
_RATIOS = Words("ratios margins percentages")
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


def nature_by_name(names: list[str], run: Run, siblings: int, largest: Decimal) -> Nature:
    """`names` are its own, then its sections' from the innermost. `largest` is its table's largest number."""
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
    if _PER_HEAD.within(name) or (_OF_A_PERSON.within(name) and run.largest >= 1000 and not words.BEYOND.within(name)):
        return "each"
    is_quotient = run.places and run.largest < 100 and _QUOTIENT.search(fold(name))
    if _INDEX.within(name) or is_quotient or (_RATIO.within(name) and run.largest < 1000):
        return "ratio"
    if _PACE.within(name) and run.largest < (1000 if run.places else _FASTEST_PACE):
        return "ratio"
    if any(map(_RATIOS.within, names[1:])) and run.places and run.largest < 1000:
        return "ratio"
    may_count = not words.ACCOUNT.within(name) and "benefit" not in fold(name)
    is_noun = may_count and not PREPOSITION.within(name) and not _OWED.within(name)
    ends_in_heads = _ENDS_IN_HEADS.within(name) or (_MAY_BE_HEADS.within(name) and _DWARFED * run.largest < largest)
    is_of_heads = is_whole and ((may_count and _HEADS.opens(name)) or (is_noun and ends_in_heads))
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
