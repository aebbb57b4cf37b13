"""Cuts text into tokens, with each phrase that names a unit or a scale respelt as one word."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from strata_assets.profiles.symbols import (
    LOCAL_SIGNS,
    SHORT_SCALES,
    currency_of,
    scale_of,
)

POWER_OF_TEN = re.compile(
    r"(?<![\d.,=×])(?:10{0,2}(?:[.,' ]?000)+|['’‘]000|^000(?= [^\W\d])|(?<=[$€£])000|000(?=['’]?s))(?:['’]?s)?(?![\d=])"
)
_TOKEN = re.compile(r"[^\s,;:()\[\]（）：]+")
_GLUED = re.compile(
    r"([A-Za-z]{0,3}?)((?:US|[ACRS]|AU|NZ|HK|Ch)?[$€£¥₹]|EUR|USD|CHF|SEK|NOK|DKK|GBP|PLN|CZK|HUF|ISK|RUB|JPY|INR|kr)([A-Za-z]{0,8})"
)
_EASTERN_SCALES = {
    word: 10**power
    for power, listed in {
        3: "千 천",
        4: "万 萬 만",
        6: "百万 百萬 백만",
        8: "億 亿 억",
        9: "十億 십억",
        12: "兆 조",
    }.items()
    for word in listed.split()
}
_PHRASES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:per|pour|por|per) ?cento?\b", "%"),
        (r"(?:\bpercentage|%) ?points?\b", "pp"),
        (
            r"\b(?:pro[zcs]ent-?(?:punkte?n?|punt(?:en)?|enheter|poeng)|%-punkte?n?|points? de (?:pourcentage\b|%))",
            "pp",
        ),
        (r"\bp(?:untos porcentuales|ontos percentuais|unti percentuali)\b", "pp"),
        (r"(?<!\w)v\. ?H\.|\bpro[cs]ent(?:vise?|uell[at]?|uele)\b", "%"),
        (r"\b(?:per mille|promille)\b", "‰"),
        (r"\bmetric ton(?:ne)?s\b|\b(?:tonnen|toneladas|tonnellate)\b", "tonnes"),
        (r"\bbasis points?\b", "bps"),
        (r"\bparts per ([mbt])(?:r?)illion\b", lambda found: f"pp{found[1].lower()}"),
        (r"\bU\.?S\.? ?(?:dollars?|\$)", "USD"),
        (r"％", "%"),
        (r"\b10(?:\^([369])|([³⁶⁹]))", lambda found: f" ×{10 ** int(found[1] or unicodedata.digit(found[2]))} "),
        (r"(?:(?<=€)|(?<=euro)|(?<=EUR))/(?=mln|mil)", " "),
        (r"(?:(?<=€)|(?<=euro)|(?<=EUR))/000", " '000"),
        (r"\b(mio|mrd|mill|tsd|m)\.(?=EUR|€|CHF|kr)", r"\1 "),
        (r"(?-i:\bN)['’](?=[mb])", "NGN "),  # N is more often a count
        (r"(?-i:\bN)(?=['’]000| [mb]illion)", "NGN "),
        (r"(?<=[$€£R])['’](?=[mb])|(?-i:(?<=^R)(?=m$|bn$))", " "),
        (r"\bx (?:(€) ?)?1 (?=m|bil)", r"x \1 "),
        (r"新[台臺]幣(千|百萬)?元", lambda found: f" TWD ×{_EASTERN_SCALES.get(found[1], 1)} "),
        (r"(พัน)?ล้านบาท", lambda found: "billion THB" if found[1] else "million THB"),
        (r"^pp\.?$", "pp"),
        (r"\bcps\b", "cents per share"),
        # East Asia counts in ten thousands and hundred millions. Before other currencies, this is a quoted sum.
        (r"(?:(?<=KRW )|(?<=JPY )|(?<=RMB )|(?<=CNY ))100 ?(?:million|mn)\b", " ×100000000 "),
        (r"(?<![\d.,])100 millions?(?= (?:of )?(?:yuan|yen|won)\b)", " ×100000000 "),
        (r"(?<=[$£€] )p\.?a\b\.?", "per year"),
        (r"(?-i:°f)$", "°fH"),  # the French degree of hardness
        (r"\bchained \(\d{4}\) ", " "),
        (r"%-?t?ile\b", " percentile"),
        (
            r"\bat current prices|\bcurrent prices|\bin jeweiligen preisen|\b(?:[aà] )?(?:prix courants|precios "
            r"corrientes|preços correntes|prezzi correnti)|(?:\bá )?\bverðlagi? hvers árs|\b(?:löpande|løpende) priser",
            " ",
        ),
        (r"(?:%-?(?:pkte?|pts?|p|points?)|% pt)\b\.?|\bppts\b|个?百分点|ポイント", " pp"),
        (r"`(?= ?(?:in )?(?:crore|lakh|lac|[mb]illion|thousand|\)|$))", "₹"),  # as the rupee's first font encodes it
        (r"人民币|人民幣", " CNY "),
        (r"\bd['’](?=\w)", "de "),
        (
            r"(十億|십억|百[万萬]|백만|[千천万萬만億亿억兆조])(?=[円元원人名株명件台戸户]|トン|吨|美元|ドル)",
            lambda found: f" ×{_EASTERN_SCALES[found[1]]} ",
        ),
        (r"(?<= )(?:トン|吨)", "tonnes"),
        (r"美元", "USD"),
        # Without their accents these are common words, so they are matched here, as printed.
        (r"(?:^|(?<=tỷ )|(?<=triệu )|(?<=nghìn )|(?<=ngàn ))đồng$", "VND"),
        (r"\b(?:nghìn|ngàn) tỷ\b", "trillion"),
        (r"\b(?:nghìn|ngàn)\b", "thousand"),
        (r"\btriệu(?= (?:VND|USD|người))", "million"),
        (r"\btỷ(?= (?:VND|USD))", "billion"),
        (r"\b(?:mil millones|miles de millones|mil milhões)\b", "bn"),
        (r"(?<=\ben )miles\b|\bmiles(?= de\b)|(?<=R\$ )mil\b|(?<![\d$] )(?<!\$)\bmil(?= [^\W\d])", "thousand"),
        (r"(?:\bdeg(?:rees?)?\.?|[°º]) ?([CF])(?:elsius|ahrenheit)?\b", lambda found: f"°{found[1].upper()}"),
        (r"\b(?:sq\.?|square) ?(km|m|ft|mi)\b\.?", r"\1²"),
        (r"\b(?:sq\.?|square) (k?)(?:ilo)?met(?:er|re)s?\b", r"\1m²"),
        (r"\b(?:sq\.?|square) (?:(mi)les?|(f)ee(t))\b", r"\1\2\3²"),
        (r"\bcubic met(?:er|re)s?\b", "m³"),
        (r" ?/ ?", "/"),
        (r"(?<=/100) (?=m)", ""),
        (r"(?<=\w)%|%(?=\w)", " % "),
    )
]
_ANY_PHRASE = re.compile("|".join(pattern.pattern for pattern, _ in _PHRASES), re.IGNORECASE)


def unit_tokens(text: str) -> list[str]:
    for pattern, replacement in _PHRASES if _ANY_PHRASE.search(text) else ():
        text = pattern.sub(replacement, text)
    text = POWER_OF_TEN.sub(lambda found: f" ×1{'0' * found[0].count('0')} ", text) if "000" in text else text
    tokens: list[str] = []
    for token in _TOKEN.findall(re.sub(r"(?<=\d),(?=\d)", ".", text)):
        token = token.strip(".*")
        glued = None if currency_of(token) else _GLUED.fullmatch(token)
        is_split = glued and all(not one or token_scale(one, True) for one in (glued[1], glued[3]))
        tokens += filter(None, glued.groups() if glued and is_split else [token])
    return _with_local_signs(tokens)


def _with_local_signs(tokens: list[str]) -> list[str]:
    def is_scaled(at: int) -> bool:
        return any(
            token_scale(one, len(one) > 2 or tokens[1:] in (["m"], ["bn"])) for one in tokens[max(at - 1, 0) : at + 2]
        )

    return [LOCAL_SIGNS[one] if one in LOCAL_SIGNS and is_scaled(at) else one for at, one in enumerate(tokens)]


@lru_cache(maxsize=20_000)
def token_scale(token: str, has_money: bool) -> Decimal | None:
    if token.startswith("×1") and token[1:].isdecimal():
        return Decimal(token[1:])
    if has_money and token.lower() in SHORT_SCALES:
        return Decimal(SHORT_SCALES[token.lower()])
    is_name = token in ("Mn", "MN", "TN", "Mill", "Mia", "thus")
    return None if is_name and not has_money else scale_of(token)
