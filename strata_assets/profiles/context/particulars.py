"""What a title says of one issue alone, besides its period: its number, its hour, the size of its sample."""

import re

from strata_assets.tables.wording import TIME_OF_DAY

_PUBLICATION = (
    r"report|bulletin|update|sitrep|bericht|informe|reporte|bolet[ií][nm]|relatório|rapporto?|actualización|"
    r"aggiornamento|bollettino|[ée]pid[ée]miol[oó]gi(?:que|co)|situa(?:tion|ción|ção)|semanal|hebdomadaire"
)
_NUMBER = r"\d{1,4}(?:/\d{2,4})?\b(?![.,]\d| ?%)"
# "No. 5" alone may be a well or a plant, so an issue's number needs a word for what is issued.
_ISSUE = re.compile(
    rf"({_PUBLICATION}),? (?:(?:no|nr|n\.?[º°]|núm)\.?|#) ?{_NUMBER}\.?"
    rf"|(report|bulletin|epidemiológico) (?:[–-] ?)?\d{{1,3}}\b(?![./-]\d| \w+ \d{{4}}| de )"
    r"|(),? ?\b(?:vol(?:ume)?\.?|issue|edition) \d{1,3}\b(?! \w+ \d{4})"
    r"|()\b\d+(?:st|nd|rd|th) (?=annual)|()第\d+[巻号]",
    re.IGNORECASE,
)
_SAMPLE = re.compile(r"\(n ?= ?\d[\d ,.]*\)", re.IGNORECASE)
# Only beside a date, since tables may also differ in nothing but an hour or a year of service.
_BESIDE_DATE = re.compile(
    rf"(?:\b(?:à|a las|às|ore|kl\.?) )?(?:{TIME_OF_DAY.pattern}(?: horas)?"
    r"|\b\d\d? ?[ap]m\b(?-i: [A-Z]{2,3}T\b)?|\b[012]\d[0-5]\d hrs\b|(?<=[à,] )\d\d?h(?:\d\d)?\b)"
    r"|\b(?:mon|tues?|wed|thur?s?|fri|sat|sun)\.?,?(?= \d\d? [a-z]{3}| [a-z]{3,9}\.? \d\d?,)",
    re.IGNORECASE,
)
_YEAR_OF_CONTRACT = re.compile(r"\byear (?:[1-5]|one|two|three|four|five)\b(?! of )", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")


def without_particulars(title: str) -> str:
    if not any(map(str.isdigit, title)):
        return title
    title = _SAMPLE.sub("", _ISSUE.sub(lambda match: match[match.lastindex or 0], title))
    if not _YEAR.search(title):
        return title
    if re.search(r"salar|wage", title, re.IGNORECASE):
        title = _YEAR_OF_CONTRACT.sub("", title)
    return " ".join(_BESIDE_DATE.sub("", title).split())
