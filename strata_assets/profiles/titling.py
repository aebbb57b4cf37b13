"""A table's title: what its caption or heading says, less all that changes from one issue to the next."""

import re

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.context.basis import without_vintage
from strata_assets.profiles.context.cues import names_change
from strata_assets.profiles.context.names import without_name
from strata_assets.profiles.context.particulars import without_particulars
from strata_assets.profiles.context.periods import PeriodReader
from strata_assets.profiles.shapes.headings import tidy_name, without_rise
from strata_assets.profiles.units import split_unit
from strata_assets.profiles.words import one_line, split_numbering
from strata_assets.tables.records import Context
from strata_assets.tables.wording import (
    DIVISION_LABEL,
    FIGURE_LABEL,
    NOTE_NUMBER,
    TABLE_LABEL,
    introduces,
    is_prose,
    last_sentence,
)

LONGEST_TITLE = 200  # characters
_SHORTEST_INTRODUCTION = 6  # words
_HEADLINE = re.compile(r"[$€£]\s?\d|\b(?:raises|reaffirms|lowers|announces|increased|decreased|grew)\b", re.IGNORECASE)
_EXHIBIT = re.compile(r"(?:exhibit|schedule) [A-Z]-?\d+", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"as a (?:percent(?:age)?|share|%) of (?:total |net )*\w+(?=[.:,]| for | were | was )|\bby \w+(?: \w+)?(?=\.$)"
)
_ASIDE = re.compile(
    r"\([^()]*\b(?:increase|rise|raise)[^()]*%[^()]*\)"
    r"|\([^()]*%[^()]*\b(?:increase|rise|raise) (?:over|on|from) [^()]*\)"
    r"|\(unaudited\)(?= and )"
    r"|\(?\bbase(?: salary)?\W{0,3}[$€£] ?\d[\d,.]*\)?"  # this year's pay
    r"|[$€£] ?\d(?:[,.]?\d){2,}?[,.]?[1-9][\d,.]*"  # this issue's result; a threshold is rounder
    r"|\[[^\]]{32,}\]?|(?<=\w) \d\d?/(?!\S)"  # a headnote, and a note's mark
    r"|(?-i:\b[A-Z]{3,} - \d+ - \d+\b)"
    r"|(?<=week) \(\d\d?\)"
    r"|^\d+ (?:record|row|result)\S* found$"
    r"|(?<=[\w)]{2}\.) (?-i:[A-ZÀ-Þ])\S* (?:\S+ ){7,}\S+\.$",  # a sentence after the title
    re.IGNORECASE,
)
# "3 Verwendung", "A.1 Teachers"; but not "10 Largest Employers" or "3 Month Rates".
_BARE_NUMBER = re.compile(r"(?:\d|[A-Z]\.\d\d?)\s+(?=[A-ZÀ-Þ]\w)(?!Year|Month|Week|Day|Largest)")


def find_title(
    titles: list[Span], context: Context, reader: PeriodReader, running_heads: str
) -> tuple[str, tuple[Span, ...]]:
    """The caption, else the sentence that introduces the table, else the nearest heading that names something."""
    introduction = _introduction(context.preceding)
    own = [span for span in _under_name(context.caption, reader) if _is_own(one_line(span.text), running_heads)]
    headings = ([heading] for heading in reversed(context.section) if not _HEADLINE.search(heading.text))
    for spans in ([*own, *titles], introduction, *headings, list(context.caption)):
        named = [(span, name) for span in _without_remarks(spans) if (name := name_in(span.text, reader))]
        is_bilingual = sum(bool(TABLE_LABEL.match(span.text)) for span, _ in named) == len(named) == 2
        names = dict.fromkeys(name for _, name in named)
        distinct = [name for name in names if not any(other.endswith(f" {name}") for other in names)]
        title = (" / " if is_bilingual else " ").join(distinct)
        if any(map(str.isalpha, title)) and (spans is not introduction or len(title) <= LONGEST_TITLE):
            return _qualified(title[:LONGEST_TITLE], tuple(span for span, _ in named), context.preceding)
    return "", ()


def section_names(context: Context, reader: PeriodReader) -> tuple[str, ...]:
    """Under no heading, an exhibit's own number is all that may tell it from the next."""
    names = tuple(filter(None, (name_in(span.text, reader) for span in context.section)))
    return names or tuple(span.text for span in context.caption[:1] if _EXHIBIT.fullmatch(span.text))


def name_in(text: str, reader: PeriodReader) -> str:
    """A heading less its subject, numbering, periods and units."""
    lines = [
        _without_number(one_line(line), reader)
        for line in text[: 4 * LONGEST_TITLE].splitlines()
        if not words.UNIT.are(line.partition(":")[0])
    ]
    found = reader.find(words.plain(_ASIDE.sub("", without_particulars(_without_subject(" ".join(lines), reader)))))
    name = found.rest
    if found.parts and found.parts.year and names_change(name):  # "2019, and change on 2018"
        name = re.sub(rf"\b{found.parts.year - 1}\b", "", name)
    return tidy_name(split_unit(tidy_name(without_rise(without_vintage(name))))[1]).rstrip(".")


def _qualified(title: str, spans: tuple[Span, ...], paragraph: Span | None) -> tuple[str, tuple[Span, ...]]:
    """Only the sentence before a table may say what its percentages are of, or what its rows are by."""
    sentence = last_sentence(paragraph.text) if paragraph else ""
    phrase = _QUALIFIER.search(sentence)
    if (
        paragraph
        and phrase
        and introduces(sentence)
        and f" {phrase[0].split()[0]} " not in title.lower().replace("(", " ")
    ):
        return f"{title} {phrase[0]}", (*spans, paragraph)
    return title, spans


def _is_own(line: str, running_heads: str) -> bool:
    """A numbered heading is a caption, though it tops several pages."""
    return line not in running_heads or bool(_BARE_NUMBER.match(line))


def _introduction(paragraph: Span | None) -> list[Span]:
    """A paragraph's last sentence, unless that only says "They are as follows:"."""
    if paragraph is None or not paragraph.text.endswith(":"):
        return []
    sentence = last_sentence(paragraph.text)
    is_enough = sentence == paragraph.text or len(sentence.split()) >= _SHORTEST_INTRODUCTION
    return [replace(paragraph, text=sentence)] if is_enough else []


def _under_name(caption: tuple[Span, ...], reader: PeriodReader) -> tuple[Span, ...]:
    """A statement's head starts under its company's name, or under the numbered item of its filing."""
    if not caption or not (DIVISION_LABEL.match(caption[0].text) or NOTE_NUMBER.match(caption[0].text)):
        return caption
    above = [
        at
        for at, span in enumerate(caption[:-1], 1)
        if span.text.lower().startswith("item ") or not _without_subject(span.text, reader)
    ]
    return caption[max(above, default=0) :]


def _without_remarks(spans: list[Span]) -> list[Span]:
    return [span for span in spans if not is_prose(span.text.partition(" (")[0])] or spans


def _without_subject(text: str, reader: PeriodReader) -> str:
    subject = reader.issue.subject
    if reader.issue.subject_from != "printed":
        return text
    return "" if " " in text and text.casefold() in subject.casefold() else without_name(text, subject)


def _without_number(line: str, reader: PeriodReader) -> str:
    if reader.find(line).is_whole:  # "1 July 2023"
        return line
    labels = (TABLE_LABEL, DIVISION_LABEL, FIGURE_LABEL, NOTE_NUMBER, _BARE_NUMBER)
    found = next(filter(None, (label.match(line) for label in labels)), None)
    return line[found.end() :].lstrip(" .:|–—-") if found else split_numbering(line)[1]
