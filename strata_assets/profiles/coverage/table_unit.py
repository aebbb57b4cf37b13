"""The unit and scale that a table's surroundings state for all of it."""

import re
from dataclasses import dataclass

from strata_assets.documents.records import Span
from strata_assets.profiles import words
from strata_assets.profiles.numbers import read_figures
from strata_assets.profiles.shapes.table import Table
from strata_assets.profiles.symbols import currency_of, is_currency
from strata_assets.profiles.units import (
    LONGEST_STATEMENT,
    RELATIVE,
    Stated,
    find_unit,
    read_scale_line,
    read_unit,
    split_unit,
)
from strata_assets.profiles.words import fold, one_line, slug
from strata_assets.tables.records import Context, FrontMatter

COUNTS = "counted things"  # the subject of "Numbers: thousands"
_BETWEEN_CLAUSES = re.compile(r";|, |\b(?:and|und|et|y|e|except(?: for)?)\b(?!\.)", re.IGNORECASE)
_UNLESS = re.compile(
    r"(?:unless|except (?:where|as)) (?:otherwise|stated|noted|indicated)|so(?:fern|weit) nicht anders"
    r"|sauf (?:indication|mention)|salvo (?:que se )?indica|exceto (?:quando|se) indica|salvo diversa"
    r"|(?:om|där) (?:inte|ej|inget) annat|tenzij anders",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[\w)]{4})\.\s|\.$")
_NUMBERS = words.Words("numbers? counts? anzahl nombres? effectifs? numero")
_WHICH_ARE = re.compile(r",? which (?:are|is)(?: \w+(?:ed|own))?", re.IGNORECASE)


@dataclass(slots=True, frozen=True)
class TableUnit:
    stated: Stated | None = None
    spans: tuple[Span, ...] = ()
    clauses: tuple[tuple[str, Stated], ...] = ()  # "shares in thousands", by their subjects

    def names(self, column: str) -> bool:
        """ "Amount and mean in thousands" covers the mean, which otherwise it would not."""
        said = [f" {slug(span.text[:LONGEST_STATEMENT]).replace('_', ' ')} " for span in self.spans]
        name = f" {slug(column).replace('_', ' ')} "
        return bool(self.stated and not self.stated.exceptions) and any(
            name in text and len(after := text.partition(name)[2].split()) <= 6 and find_unit(" ".join(after))
            for text in said
        )

    def clause_for(self, name: str) -> Stated | None:
        return next((stated for subject, stated in self.clauses if _stems(subject) & _stems(name)), None)


def find_table_unit(table: Table, context: Context) -> TableUnit:
    """From the corner, the unit line and the caption; from further off, only a line that says nothing else."""
    corner = [
        cell for at, name in table.names.items() if table.kinds[at] in ("text", "code", "period") for cell in name.cells
    ]
    close: list[Span] = [*table.layout.titles, *filter(None, [context.unit_line]), *reversed(context.caption)]
    found: list[tuple[Span, Stated | None]] = [(span, _corner_unit(one_line(span.text), table)) for span in corner]
    found += [(span, _announced(span.text) or _caption_unit(one_line(span.text))) for span in close]
    introduction = [context.preceding] if context.preceding and context.preceding.text[-1:] in ":)" else []
    for span in (
        *introduction,
        *reversed(context.section),
        *context.footnotes,
        *table.layout.notes,
        *context.page_heads,
    ):
        if not span.marks and (stated := _announced(span.text)):
            found.append((span, stated))
    result, spans, clauses = None, [], []
    for span in (*corner, *close, *introduction):
        if parted := _clauses(one_line(span.text)):
            clauses = [(subject, stated) for subject, stated in parted if subject]
            main = (stated for subject, stated in parted if not subject or is_currency(stated.unit))
            result, spans = next(main, None), [span]
            found = [pair for pair in found if pair[0] is not span]
            break
    for span, stated in found:
        if stated and (merged := result.over(stated) if result else stated) != result:
            result = merged
            spans.append(span)
    return TableUnit(result, tuple(spans), tuple(clauses))


def _clauses(text: str) -> list[tuple[str, Stated]]:
    """The parts of a line that states several units, each with what it speaks of."""
    if len(text) > LONGEST_STATEMENT or words.UNIT.are(text.replace("：", ":").partition(":")[0]):
        return []
    phrase = max(re.findall(r"[(\[]([^()\[\]]*)[)\]]", text), key=len, default=text)
    pieces = [piece.strip(" .") for piece in _BETWEEN_CLAUSES.split(_WHICH_ARE.sub("", phrase))]
    read = list(map(_clause, pieces))
    clauses = [(rest, stated) for stated, rest in read if stated and (rest or stated.scale) and len(rest.split()) <= 4]
    are_several = len({stated.scale for _, stated in clauses}) > 1 and any(rest for rest, _ in clauses)
    has_percent = any(stated and not rest and stated.unit in RELATIVE for stated, rest in read)
    return clauses if are_several or (has_percent and any(one.scale for _, one in clauses)) else []


def _clause(piece: str) -> tuple[Stated | None, str]:
    """Its unit, and what it speaks of."""
    subject, rest = [*piece.split(maxsplit=1), "", ""][:2]
    if _NUMBERS.are(subject) and (stated := read_unit(rest)) and not stated.unit:
        return stated, COUNTS
    if stated := read_unit(piece):
        names_itself = stated.unit and not is_currency(stated.unit) and " in " in piece  # "square feet in thousands"
        return stated, piece.partition(" in ")[0] if names_itself else ""
    return split_unit(piece)


def general_unit(front: FrontMatter) -> TableUnit:
    """ "All amounts are in SEK million unless otherwise stated", if the document says just one such thing."""
    found: dict[tuple[object, ...], TableUnit] = {}
    for span, text in (
        *((one, one.text) for one in (*front.cover, *front.running_heads, *front.scale_remarks)),
        (None, front.prose),
    ):
        for match in _UNLESS.finditer(text):
            before, after = text[max(match.start() - 150, 0) : match.start()], text[match.end() : match.end() + 150]
            sentence = f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"
            stated = find_unit(one_line(sentence))
            if stated and stated.scale and is_currency(stated.unit):
                found.setdefault((stated.unit, stated.scale), TableUnit(stated, (span,) if span else ()))
    return found.popitem()[1] if len(found) == 1 else TableUnit()


def is_of_accounts(table: Table) -> bool:
    """Whether it holds sums of money that say nothing of their own scale."""
    if table.is_listing or any(one.headings[0].stated and one.headings[0].stated.scale for one in table.series):
        return False
    cells = [cell for stub in table.stubs[:20] for one in table.series if (cell := stub.line.cells[one.column])]
    figures = [figure for cell in cells for figure in read_figures(cell.text) if figure.is_number]
    if any(figure.affix[-1:].isalpha() for figure in figures):
        return False
    is_signed = any(currency_of(one.affix) for one in figures) or any(
        currency_of(sign.text) for sign in table.sheet.signs.values()
    )
    are_sums = is_signed and table.is_dated_across and all((one.point or 0) % 1 == 0 for one in figures)
    return are_sums or 3 * sum(words.ACCOUNT.within(stub.name) for stub in table.stubs) >= len(table.stubs) > 2


def _stems(text: str) -> set[str]:
    return {word[:6] for word in re.findall(r"\w{4,}", fold(text))} - {"number", "amount", "data", "figure"}


def carried_unit(table: Table, unit: TableUnit, earlier: TableUnit) -> TableUnit:
    """For a table that repeats the header of the one before: its unit too, if its own signs are of that kind."""
    if (unit.stated and unit.stated.scale) or not earlier.stated:
        return unit
    cells = (cell for stub in table.stubs[:3] for series in table.series if (cell := stub.line.cells[series.column]))
    signs = "".join(
        f"{cell.text}{getattr(table.sheet.signs.get((cell.row, cell.column)), 'text', '')}" for cell in cells
    )
    wanted = "%" if earlier.stated.unit == "%" else "$€£¥₹" if earlier.stated.scale else ""
    return earlier if any(sign in signs for sign in wanted) else unit


def _corner_unit(text: str, table: Table) -> Stated | None:
    """A unit in the corner is the labels' own, unless it stands alone, or is money or a scale over names."""
    stated, rest = split_unit(text)
    names = [stub.name for stub in table.stubs[:50]]
    are_bands = sum(any(map(str.isdigit, name)) for name in names) > len(names) / 2 and "period" not in table.kinds
    if not stated or (are_bands and not stated.exceptions):
        return None
    is_of_values = stated.scale or is_currency(stated.unit) or (stated.unit in RELATIVE and not table.has_named_columns)
    return stated if not rest or stated.exceptions or is_of_values else None


def _caption_unit(text: str) -> Stated | None:
    """ "Number of cases, percent change and incidence" lists the columns, and is not the unit of them all."""
    stated, rest = split_unit(text)
    lists = rest == text and _NUMBERS.within(text) and _BETWEEN_CLAUSES.search(text)
    return None if stated and stated.unit in RELATIVE and lists else stated or read_scale_line(text)


def _announced(text: str) -> Stated | None:
    """A line or a bracket that is only a unit: "Note: all amounts in thousands of euros."."""
    text = one_line(text).replace("：", ":").strip("（）")
    phrases = [text, text.partition(":")[2], *reversed(re.findall(r"\(([^()]*)\)", text))]
    if words.UNIT.are(text.partition(":")[0]):
        listed = phrases[1].strip(" )")
        return next(filter(None, map(read_unit, (listed, re.sub(r"\S+:", " ", listed), listed.split(",")[0]))), None)
    stated = next((one for phrase in phrases if len(phrase) > 3 and (one := read_unit(phrase))), None)
    return stated if stated and (stated.scale or " in " in f" {fold(text)}") else None
