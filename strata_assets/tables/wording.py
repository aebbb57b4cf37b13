"""What a line's wording shows it to be: a caption, a unit line, a note, or prose."""

import re
import unicodedata

_TABLE = (
    "table|tabl|tab|tabelle|tableau|tabla|tabela|tabella|tabel|tabell|tafla|taulukko|tablo|tabulka|táblázat|cuadro|quadro|"
    "tavola|prospetto|tablica|tabelul|lentelė|bảng|biểu|ตารางที่|übersicht|exhibit|таблица|таблиця|πίνακας|جدول|表|표"
)
_FIGURE = "figure|fig|chart|graph|map|abbildung|grafik|graphique|gráfico|grafico|figura|figuur|figur|mynd|рисунок|図|图"
_DIVISION = (
    "appendix|annex|annexe|anexo|anhang|anlage|allegato|bijlage|bilaga|bilag|vedlegg|liite|załącznik|příloha|"
    "attachment|schedule|part|chapter|article"
)
_NUMBER = (
    r"\.?\s*(?:(?:no|nr|số|n[º°])\.?\s*)?(?:[A-Z]{0,2}[-.]?\d+(?:[-.]\d+)*(?: ?\(\d\d?\d?\))?|"
    r"(?-i:[IVX]+(?:\.\d+)*|[A-Z])\b)"
)
_CONTINUED = (
    r"continued|continuation|concluded|cont(?:'d|’d|d|inues)?|fortsetzung|forts|suite|continuaci[oó]n|continua(?:ção)?|"
    r"conclusão|conclusión|continúa|concld|fortsat|fortsatt|pokračování|dokončení|lanjutan|segue|vervolg|frh|jatkuu|продолжение|続き|续表?|續"
)
_SCALES = (
    r"thousands?|millions?|billions?|percent(?:ages?)?|per cent|por ciento|por cento|per cento|pour cent|"
    r"tausend|millionen|milliarden|prozent|mio|mrd|tsd|"
    r"milliers|milliards|miles|millones|milhares|milhões|bilhões|migliaia|milioni|miljoen|milljónir|millj|lakhs?|crores?|"
    r"dollars|euros?|tonnes|tons|['’]000|000s"
)

TABLE_LABEL = re.compile(rf"\s*(?:(?:{_TABLE}){_NUMBER}|(?-i:T)[_ ]?\d+(?:\.\d+)+|第\s*\d+\s*表)", re.IGNORECASE)
FIGURE_LABEL = re.compile(rf"\s*(?:{_FIGURE}){_NUMBER}", re.IGNORECASE)
DIVISION_LABEL = re.compile(rf"\s*(?:{_DIVISION}){_NUMBER}", re.IGNORECASE)
NOTE_NUMBER = re.compile(r"\s*(?:note|nota|item)\s+\d\d?[A-C]?\b(?=\s*[.:–—-]|\s+(?-i:[A-Z]))", re.IGNORECASE)
CONTINUED = re.compile(
    rf"[\s,:–—-]*(?:[(\[（]\s*(?:{_CONTINUED})\b[^)\]）]{{0,30}}[)\]）]"
    r"|\((?:cd|dok|fin|slot|schluss)\.?\)|(?<=\w)[–—]Con\.$|^(?:noch:?|lanjutan) (?=Tab|\d)"
    rf"|(?:^|(?<=[,:–—-])\s*|\s(?=cont))(?:{_CONTINUED})\b[.…]*(?:\s+(?:on|from)\s.{{0,24}})?\s*$)",
    re.IGNORECASE | re.MULTILINE,
)
NOTE_LABEL = re.compile(
    r"\s*(?:notes?|sources?|n\.?b|key|legend|quellen?|q|anmerkung(?:en)?|hinweis|fuentes?|fontes?|notas?|bron|källa|kilde|"
    r"heimild|skýringar?|источник|примечание|注|資料|资料来源|出典)\s*(?:\d\s*:|[:：.–])",
    re.IGNORECASE,
)
NOTE_MARK = re.compile(
    r"\s*(?:(?P<sign>[*†‡§¶#^]+|[¹²³⁴⁵⁶⁷⁸⁹⁰]+)\)?|[(\[](?P<closed>\d\d?|[a-z]|\*+)[)\]]|(?P<open>\d\d?|[a-z])[)/](?=\s))\s*(?=\S)"
)
_UNIT_LINE = re.compile(
    rf"\(?\s*(?:(?:all\s+)?(?:amounts?|figures?|values?|dollars|shares|unaudited|\$ and shares)\b.{{0,24}}?|"
    rf"\W{{0,3}}|[A-Z]{{3}}\s)?"
    rf"(?:(?:in|en|em|í)\s+(?:\S+\s+)?)?(?:{_SCALES})\b|\(?(?:in|en|em)\s+(?:%|[$€£]|1[ .,]?000|(?-i:[A-Z]{{3}})\b)"
    r"|\(?(?:all\s+)?(?:amounts|figures)\s+in\s|\((?:monatlich|jährlich|monthly|annual),?\s+in\s"
    r"|\(?(?:units?|einheit|unité|unidade?|単位|单位|單位|단위)\s*[:：]|[（(](?:単位|单位)|\(?[%$€£]\s?[mk]?\)?$",
    re.IGNORECASE,
)
TIME_OF_DAY = re.compile(
    r"\b(?:(?:at|by|um) )?\d\d?:\d\d(?::\d\d)?"
    r"(?: ?(?:[ap]\.?m\b\.?|uhr|h\b|(?-i:[A-Z]{2,3}T|UTC)\b))*",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(r"\d{4} ?[rг]\.$")  # "2023 r." ends no sentence
_UNLESS = re.compile(r"[Uu]nless|otherwise|nicht anders|[Ss]auf (?:indication|mention)|[Ss]alvo|annat anges")
_SCALE = re.compile(rf"\b(?:{_SCALES})\b", re.IGNORECASE)
_KEY_SIGN = re.compile("[▲▼△▽■□●○◆◇↑↓]")
_INTRODUCES = re.compile(r"\b(?:tables?|following|follows|below|folgende\w*|suivante?s?|siguientes?|seguintes?)\b|:$")
UNREADABLE = "\ufffd"  # stands for a character that could not be read
_LONGEST_UNIT_LINE = 16  # words
_LONGEST_CAPTION = 32  # words, where no label says that it is a caption
_SHORTEST_SENTENCE = 7
_LONG_SENTENCE = 20


def squash(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def less_continued(text: str) -> str:
    return CONTINUED.sub("", text).strip()


def is_unit_line(line: str) -> bool:
    line = line.strip()
    if not _UNIT_LINE.match(line) or len(line.split()) > _LONGEST_UNIT_LINE:
        return False
    # "Percentage of pupils by region" is a title.
    return (
        line.startswith(("(", "（")) or len(line.split()) <= 4 or line.lower().startswith(("in ", "en ", "em ", "all "))
    )


def is_prose(text: str) -> bool:
    if TABLE_LABEL.match(text) and not re.match(r"\s*\w+\s+\S*\w\s+[a-z]{2}", text):  # not "Table 2 shows"
        return False
    words = text.split()
    if len(words) > _LONGEST_CAPTION or "。" in text:
        return True
    lower_case = sum(word[0].islower() for word in words)
    ends_sentence = text.rstrip().endswith((".", ":", ";")) and not _ABBREVIATION.search(text[-12:])
    if ends_sentence and words[0].islower() and not is_unit_line(text):
        return True
    if words[0].islower() and len(words) >= 2 * _SHORTEST_SENTENCE and not is_unit_line(text):
        return True
    if ends_sentence and len(words) >= _LONG_SENTENCE and 3 * lower_case > len(words):  # German capitalises nouns
        return True
    return ends_sentence and len(words) >= _SHORTEST_SENTENCE and 2 * lower_case > len(words)


def is_scale_remark(text: str) -> bool:
    """Whether it may state a scale for the whole document."""
    return bool(_UNLESS.search(text) and _SCALE.search(text))


def is_legend(text: str) -> bool:
    """ "▲ Rise ▼ Fall"."""
    return bool(_KEY_SIGN.match(text)) and len(set(_KEY_SIGN.findall(text))) > 1


def introduces(paragraph: str) -> bool:
    """Whether a paragraph ends by pointing at what follows it."""
    return bool(_INTRODUCES.search(paragraph.rstrip()[-300:]))


def last_sentence(paragraph: str) -> str:
    return str(re.split(r"(?<=\w{3}[.!?])\s+(?=[A-Z])", paragraph)[-1])


def is_bare_label(text: str) -> bool:
    """ "Table 2", with no title after it."""
    label = TABLE_LABEL.match(text)
    return label is not None and not has_words(text[label.end() :])


def has_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= 2
