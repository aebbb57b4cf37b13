"""The words by which tables describe themselves, in the main languages of the Latin and Cyrillic scripts.

No rule rests on a word alone where arithmetic or layout can speak, so an unlisted language loses only a second sign.
"""

import re
import unicodedata
from functools import cached_property, lru_cache

from strata_assets.tables.wording import CONTINUED

_UNDECOMPOSED = str.maketrans({"ø": "o", "ð": "d", "þ": "th", "æ": "ae", "ł": "l", "ı": "i", "đ": "d"})
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_NUMBERING = re.compile(r"(\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|[a-z]\)|\([a-z]\)|[IVX]{1,4}\.)\s+(?=[^\W\d]{2})")
_NOTE_MARKS = re.compile(r"(?:\s?(?:[*†‡§]|(?<= )\d/|\((?:\d|[a-h])\)|\[(?:\d\d?|[a-z])\])){1,6}$")
_BULLET = re.compile(r"^(?:[•▪◦●■] ?|#(?=[A-Z]{2})|[-–] (?=[^\W\d]))")
_CLOSED_COMPOUNDS = frozenset({"de", "nl", "sv", "da", "nb", "no", "is", "fi"})
_BREAK = re.compile(r"(?<=[a-zà-ÿ])- ?(?!(?:und|oder|bzw|u|o|en|och|og|ja)\b)(?=[a-zà-ÿ]{2})")
_BREAK_BEFORE_ENDING = re.compile(r"(?<=[a-z]{2})- ?(?=(?:[ts]ions?|ments?|ings?|ity|ance|ence|ated|ción|ção)\b)")
_HALF_BRACKET_MARK = re.compile(r"(?<=[^\W\d])\s?\d\)$")


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_UNDECOMPOSED))
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", decomposed))


@lru_cache(maxsize=20_000)
def slug(text: str) -> str:
    """Snake case. Signs that tell names apart, as in "BA+15" and "<5", become words."""
    for sign, word in (("+", " plus "), ("%", " pct "), ("<", " under "), (">", " over "), ("#", " no ")):
        text = text.replace(sign, word)
    return "_".join(re.findall(r"[^\W_]+", fold(text)))


def one_line(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=50_000)
def plain(text: str) -> str:
    """A label without its line breaks, leader dots, note marks and "continued"."""
    text = one_line(text)
    name = text.rstrip(". …") if text.endswith((". .", "..", "…")) else text
    name = _NOTE_MARKS.sub("", _BULLET.sub("", name).rstrip(": "))
    if "(" not in name:
        name = _HALF_BRACKET_MARK.sub("", name)
    if name.startswith("[") and name.endswith("]") and name.count("[") == 1:
        name = name[1:-1]
    return _without_continued(name).strip("*†‡ ").rstrip(": ") or text


def _without_continued(text: str) -> str:
    found = CONTINUED.search(text.replace("−", "–"))
    return text[: found.start()] + text[found.end() :] if found else text


def unbroken(text: str, locale: str | None) -> str:
    """Takes out the hyphens of line ends, where the language or the ending shows that they are no more."""
    closes_compounds = (locale or "").partition("_")[0] in _CLOSED_COMPOUNDS
    return (_BREAK if closes_compounds else _BREAK_BEFORE_ENDING).sub("", text) if "-" in text else text


def continues(text: str, earlier: str) -> bool:
    """ "Africa, continued" after "Africa"."""
    return _without_continued(text) != text and plain(text) == plain(earlier)


def split_numbering(text: str) -> tuple[str, str]:
    """ "6.1 Goods" is ("6.1", "Goods")."""
    found = _NUMBERING.match(text)
    return (found[1].rstrip(".)"), text[found.end() :]) if found else ("", text)


def unlettered(text: str) -> str:
    """A plain label, less the letter of "A) 21 June 2021"."""
    return plain(text[3:] if text[1:3] == ") " else text)


def _spaced(text: str) -> str:
    """A header from a spreadsheet may be written as "LAYOFF_COUNT"."""
    return fold(text).replace("_", " ")


class Words:
    """Alternatives, parted by spaces, that match as whole words. `*` is any ending or start, and `_` a space."""

    def __init__(self, listed: str) -> None:
        choices = (one.replace("*", r"\w{0,24}").replace("_?", r"\W?").replace("_", r"\W+") for one in listed.split())
        self._source = rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)"
        self.within = lru_cache(maxsize=2_000)(self._within)  # the same labels are asked about again and again

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def _within(self, text: str) -> bool:
        return self._pattern.search(_spaced(text)) is not None

    def opens(self, text: str) -> bool:
        return self._pattern.match(_spaced(text).lstrip("-–•( ")) is not None

    def are(self, text: str) -> bool:
        """Whether the text holds these words and no others."""
        return self.within(text) and not any(map(str.isalnum, self.removed(text)))

    def found(self, text: str) -> list[str]:
        return self._pattern.findall(_spaced(text))

    def removed(self, text: str) -> str:
        return self._pattern.sub(" ", _spaced(text))


TOTAL = Words(
    "(?:grand_|sub_?|gran_|sous_)?tota(?:l|ls|le|les|li|is|ux|al|lt)(?:_(?:general|geral|generale))? sum "
    "summe summa suma soma somme zwischensumme insgesamt gesamt* zusammen ensemble overall altogether "
    "alls samtals i_alt tong_(?:so|cong) ca_nuoc yhteensa kokku razem ogolem celkem spolu osszesen ukupno "
    "skupaj toplam jumlah итого всего всього общо 合計 合计 计 計 総計 总计 総数 小計 小计 합계 총계 소계 "
    "المجموع الإجمالي סה_כ σ\\w{1,2}νολο усього разом"
)
EVERY = Words(
    "all alle tous toutes todos todas tutti world global globally nationwide national indice_genera?l* general_index"
)
STATISTIC = Words(
    "quartile? decile? percentile avg average mean median max maximum min minimum highest lowest std_dev "
    "standard_deviation mittel mittelwert durchschnitt moyenne mediane media mediana promedio maximo "
    "minimo massimo gemiddelde medaltal среднее moy medio medel gem gjennomsnitt "
    "gennemsnit srednia prumer 平均"
)
OF_WHICH = Words(
    "of_which of_whom there_?of davon darunter dar dav o_w dont di_cui de_los_cuales de_las_cuales del_cual dos_quais "
    "das_quais do_qual waarvan varav heraf hvorav thar_af w_tym z_toho josta в_том_числе из_них"
)
COUNT = Words(
    "number numbers no_of count counts headcount anzahl zahl *falle personen nombre effectifs? numero cantidad "
    "quantidade aantal *antal fjoldi liczba pocet число количество employees persons people cases deaths population "
    "affected workers amostras campioni echantillons casos cas obitos frequenza frequency contribuenti declarantes "
    "haufigkeit (?:^|cumulative_)returns$ filers taxpayers respondents stores shares samples sites tests analyses "
    "exceedances proben muestras numeros responses ^n$"
)
CODE = Words(
    "ma_so ma_nganh id ids code codes codigo codice zip postcode plz isbn iata icao phone telephone fax "
    "ref reference nr fips cusip isin sku serial naics sic nace isic exhibit method"
)
POSITION = Words(
    "no step steps point points (?:pay|salary|spinal|scale)_?points? increment grade level band rank ranking rang "
    "rango position pos stufe echelon nivel escalon livello age alter edad idade year years jahr annee ano anno week "
    "class tier line item zeile ligne category day tag jour dia"
)
YEAR = Words("year years yr jahr annee an ano anno jaar ar rok vuosi nam год")
UNIT = Words(
    "単位 单位 단위 don_vi(?:_tinh)? dvt unit units uom unit_of_measure* einheit unites? unidad* unita eenheid "
    "enhet eining jednostka единица"
)
MEASURE_AXIS = Words(
    "items? line_items? indicators? measures? metrics? parameters? variables? particulars description "
    "account kennzahl* posten indikator* indicateurs? indicador* concepto rubrica* parametr* voce "
    "especificacao discriminacao aggregati agregados conceptos libelle rubriques? postes? gegenstand_der_nachweisung "
    "показател*"
)
ACCOUNT = Words(
    "revenues? sales income profit loss losses earnings expenses? expenditures? costs? margin assets liabilities "
    "equity cash tax taxes interest depreciation amorti[sz]ation dividends? ebitda? receivables? payables? "
    "inventor(?:y|ies) goodwill debt borrowings consumption exports? imports? gdp gross net surplus deficit balance "
    "capital compensation subsidies investments? proceeds payments? umsatz* *ertrage? *aufwand *aufwendungen "
    "*ergebnis *gewinn *vermogen* verbindlichkeiten *kapital *steuern abschreibungen *ausgaben *einnahmen "
    "chiffre_d_affaires resultat charges produits actifs? passifs? impots? dettes tresorerie depenses recettes "
    "ingresos gastos resultados? activos? pasivos? patrimonio impuestos? ventas receitas? despesas? lucro ativos? "
    "passivos? impostos? custos? ricavi costi utile imposte debiti crediti omzet kosten winst intakter kostnader "
    "выручка прибыль расходы *forbrug* *konsum* eksport* bnp bip pib pil investering* consommation consum[oi] "
    "investimenti inversion prodotto producto produto produit_interieur *inlandsprodukt exporte valeur_ajoutee "
    "[ie][mx]porta* доходы активы 売上* *利益 *資産 *收入 *利润 *资产 매출* *이익 *자산"
)
RATE = Words(
    "rates? ratio med percent* pct per index indices indexes average avg mean median max maximum min minimum highest "
    "lowest price salary salaries wage margin yield share(?!_(?:capital|premium|based|of_(?:profit|loss))) growth ph "
    "temperature density score ranking rating hohe altitude peak rank age limit range days_since latitude longitude "
    "elevation height depth eps *quote anteil *durchschnitt* mittel* preis pro je taux moyenne? mediane prix par tasa "
    "taxa media mediana promedio precio preco incidenc[ei]a? incidenza *inzidenz prevalen* letali[dt]* cfr "
    "useful_li[fv]es? duration minim[oiae] massim[oiae] maxim[oa] moyen medio gemiddeld* por indice tasso prezzo "
    "*visitol* hlutfall"
)
RATIO = Words(
    "gearing return_on_(?!plan|pension)\\w+ gini deflat[oe]u?r parametro coeficiente "
    "ratio indici index indices indexes indice *visitol* factor multiple$ coefficient"
)
STOCK = Words(
    "cumulative cum acum accum* cumul* active households dwellings acumulad* kumul* to_date ytd balance outstanding "
    "stock members inventory assets liabilities equity bestand stand saldo solde effectif poblacion populacao "
    "einwohner bevolkerung"
)
AT_A_MOMENT = Words(
    "end_of beginning_of opening_balance closing_balance balance_at outstanding population headcount buyers users "
    "subscribers backlog remaining may_yet"
)
NEW = Words("new neue? nouveaux nouvelles nuevos nuevas novos novas nuovi daily")
MONEY = Words(
    "compensation salary salaries wage wages pay price cost costs revenues? income fee fees allowance "
    "amount budget sales profit gehalt lohn betrag salaire montant salario sueldo importe"
)
PLACE = Words(
    "country countries territory state province region county city town district municipality site "
    "location area address station capital land bundesland stadt ort gemeinde pays ville pais ciudad "
    "cidade estado provincia municipio comune regione"
)
ORGANISATION = Words(
    "company employer organi[sz]ation agency firm publisher developer operator supplier vendor "
    "institution department unternehmen firma entreprise societe empresa azienda"
)
NOTE = Words("notes? anhang nota notas footnotes?")
CHANGE = Words(
    "var change changes variance growth difference yoy qoq ^(?:pay_|salary_)?increase(?:_decrease)?\\W?$ y_y q_q m_m "
    "yr_yr abweichung veranderung variation variacion variacao variazione δ evolution ecart forandring endring muutos "
    "zmiana diff *增减* *増減* *同比* *증감*"
)
FLOW = Words("change changes increase decrease gain loss proceeds purchases? sales? payments? income expenses? new")
TARIFF = Words(
    "salary salaries pay wages? compensation rates? prices? fees? tariffs? allowances? classifications? index indices "
    "steps? lanes? pay_?points? gehalt* entgelt* besoldung* salaires? salarios? tarifs? dietas? tabellar[ei] tarifas? "
    "longevity stipends? salaria* salaris* retribu* remunera* vencimentos? *lohntabelle* loon*"
)
PAY = Words("salary salaries wages? pay gehalt* entgelt* besoldung* salaires? salarios? sueldos?")
WHEN = Words(
    "date released? rel founded established built opened completed since born died published datum fecha "
    "maturity maturities due expir* vintage falligkeit echeance vencimi?ento"
)
ACTUAL = Words("actuals? outturn ist realise realizado")
LIMIT = Words(
    "limit[es]? limites s?mclg? mrdlg? phg goal targets? thresholds? objective guideline ceiling action_level "
    "(?:max|maximum)_(?:allow|permi)* *grenzwerte? *richtwerte? *zielwerte? normes? norma? objectif objetivo meta vmp "
    "valor_parametrico grenswaarde gransvarde"
)
BEYOND = Words("over under above below against vs versus")  # a limit, which makes the figure a difference or a part
BOTH = Words("both_sexes both all_persons persons ambos_sexos beide_geschlechter les_deux_sexes")
BY = Words("by nach par por per efter etter eftir naar wedlug podle theo по")  # as in "revenue by region"
BALANCE = Words(
    "(?:(?:opening|closing|restated|adjusted)_)?(?:balances?|equity) stand sald[oi]s? soldes? (?:as_)?at as_of "
    "(?:outstanding|unvested|non_?vested)_(?:at|as) eigenkapital capitaux_propres (?:in|ut)gaende"
)
OVERLAP = Words(
    "(?:previous|prior|last)_(?:year|month|week) vorjahr annee_precedente ano_anterior memo memorandum nachrichtlich "
    "pour_memoire (?:carried|brought)_forward ubertrag a_reporter"
)
EXCLUDING = Words("excluding excl without ohne hors excluyendo excluindo")
