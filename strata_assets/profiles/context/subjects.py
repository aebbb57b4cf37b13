"""Who or what a document is about.

A subject must be the same in every issue of a series, so it is read only from places that a series keeps fixed: its
title, masthead and running heads, and set phrases. A name that the prose mentions in passing never counts.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from msgspec.structs import replace

from strata_assets.documents.records import Span
from strata_assets.profiles.context.names import GOVERNMENT, Name, names_in, spelled
from strata_assets.tables.records import DocumentTables, FrontMatter
from strata_assets.tables.wording import NOTE_LABEL, is_prose, squash

type Candidates = Iterator[tuple[str, Span]]

_FEWEST_MENTIONS = 3
_SHORTEST_NAME = 6  # characters; fewer capitals are an abbreviation
_REGISTRANT = re.compile(r"\(\s*exact\s+name\s+of\s+(?:the\s+)?(?:registrant|issuer)", re.IGNORECASE)
TICKER = re.compile(
    r"\((?:NYSE|NASDAQ|Nasdaq|LSE|TSXV?|ASX|SIX|Euronext|XETRA|OTC\w*|NSE|BSE|B3|HKEX|JSE)[^():]{0,24}:"
)
_LABELLED = re.compile(
    r"^(?:company|employer|issuer|entity|utility|(?:public )?(?:water )?system|unternehmen|emittent|arbeitgeber|"
    r"société|émetteur|employeur|empresa|companhia|emisora?|razón social|razão social|società|emittente)"
    r"(?: name)?\s*:\s*(.+)",
    re.IGNORECASE | re.MULTILINE,
)
# One authority reports on many of these, each in a document of its own.
_SUPPLY_ZONE = re.compile(
    r"^(?:(?:water )?supply zone|zone name|name of (?:facility|plant)|(?:facility|plant) name|"
    r"versorgungs(?:gebiet|zone)|wasserwerk|unité de distribution|"
    r"zona de (?:abastecimiento|abastecimento|fornitura)|leveringsgebied)\s*:\s*(\S.{1,60})$",
    re.IGNORECASE | re.MULTILINE,
)
_SECTOR = re.compile(
    r"\b(?:convenio colectivo|convention collective|contratto collettivo|tarifvertrag|kollektivvertrag)"
    r"(?: \w+){0,3}? (?:del?|des?|du|para|per|für) [^\d,.;:(]{3,80}?"
    r"(?= ?(?:[,.;:(–]|\d|$| (?:du|vom|para (?:el|los) años?) \d))(?: \((?-i:[A-Z])[^\d()]{1,15}\))?",
    re.IGNORECASE,
)
_HEADLINE = re.compile(
    r"\s(?:announces|reports|delivers|posts|annonce|publie|anuncia|divulga|annuncia|meldet|veröffentlicht|"
    r"(?:enterprise|collective|certified|workplace)\s+agreement)\b",
    re.IGNORECASE,
)
_REPORTS = re.compile(r"(.{2,60}?) (?:reports|announces|delivers|posts) .*\b(?:results|earnings)\b", re.IGNORECASE)
_PARTY = re.compile(
    r"\bagreement\b[^.]{0,60}?\b(?:between|made\s+by|known\s+as|called|cited\s+as)\s+(?:the\s+)?", re.IGNORECASE
)
_LETTERHEAD = re.compile(
    r"^([^\d\n•|]{6,80})[•|\n]\s*\d+ (?:\S+ ){1,3}(?:St|Street|Ave|Avenue|Road|Rd|Blvd)\b", re.MULTILINE
)
_ADDRESSEE = re.compile(
    r"\s*(?:(?:report )?(?:(?:prepared|produced|compiled) for|(?:submitted|presented|addressed) to|filed with)\b|"
    r"(?:to|attention|attn)\s*:|erstellt für|(?:préparé|établi) pour|présenté (?:à|au)\b|"
    r"(?:preparado|elaborado) para)\s*:?",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r",? (?:today (?:announced|reported|released)|(?:announced|reported) today)\b")
_SPEAKS_AFTER = re.compile(r"(?:[Oo]n behalf|customers?|customer-owners?) of (?:the )?(.{6,90}?), (?:I|we|you)\b")
_SPEAKS_BEFORE = re.compile(r" (?:is (?:pleased|proud) to (?:present|provide|report|share)|(?:shall|agrees to) pay)\b")


def printed_subject(document: DocumentTables) -> tuple[str, Span | None] | None:
    front = document.front
    labelled = (_registrant, _listed_company, _zone, _labelled)
    speaker = _reporter(front)
    for rule in (*labelled, _sector, _in_title, _in_masthead, _headline, _announcer, _under_crest, _in_running_heads):
        for name, span in rule(front):
            if rule not in (_in_title, _in_masthead) or speaker in name.casefold():
                return _as_in_prose(spelled(name), front), span
    for name, span in chain(_over_statements(document), _in_full_title(front), _letterhead(front), _filled_in(front)):
        return spelled(name), span
    return next(((spelled(name), None) for name in chain(_parties(front), _speaker(front), _ever_present(front))), None)


def _reporter(front: FrontMatter) -> str:
    """The first word of the company that reports its results. The lines around may name its agency or its purchase."""
    match = _REPORTS.match(front.title.text) if front.title else None
    names = names_in(match[1]) if match else []
    return names[0].text.split()[0].casefold() if names else ""


def _as_in_prose(name: str, front: FrontMatter) -> str:
    """One word in capitals may be an acronym or only a headline's style."""
    return name.capitalize() if name.isupper() and name.capitalize() in front.prose else name


def masthead(front: FrontMatter) -> list[Span]:
    """The first page's lines, down to its first paragraph."""
    lines: list[Span] = []
    for span in front.cover:
        if span.page != front.cover[0].page or (is_prose(span.text) and _is_sentence(span.text)):
            break
        lines.append(span)
    return lines


def _is_sentence(text: str) -> bool:
    """As against a name, a title or an address, whose words are capitalised."""
    words = text.split()
    return sum(word.islower() and len(word) > 3 for word in words) > max(2, len(words) / 6)


def _registrant(front: FrontMatter) -> Candidates:
    for before, span in pairwise(front.cover):
        if match := _REGISTRANT.search(span.text):
            lines = (span.text[: match.start()].strip() or before.text).splitlines()
            names = [name.text for name in names_in(lines[-1])] or [re.sub(r"(?i),? (?:inc|ltd)\.?$", "", lines[-1])]
            yield names[0], span if match.start() else before


def _listed_company(front: FrontMatter) -> Candidates:
    for span in front.first_page:
        if match := TICKER.search(span.text):
            lead = " ".join(span.text[: match.start()].split())
            yield from ((name.text, span) for name in names_in(re.sub(r"\([^)]*\)\s*$", "", lead))[-1:])


def _zone(front: FrontMatter) -> Candidates:
    for span in masthead(front):
        if match := _SUPPLY_ZONE.search(span.text):
            yield match[1], span


def _labelled(front: FrontMatter) -> Candidates:
    for span in masthead(front):
        if match := _LABELLED.search(span.text):
            yield from ((name.text, span) for name in names_in(match[1])[:1])


def _in_title(front: FrontMatter) -> Candidates:
    if title := front.title:
        yield from ((name.text, title) for name in _organisations(title.text) if not name.is_union)


def _sector(front: FrontMatter) -> Candidates:
    """A gazette prints every trade's agreement under one ministry's name."""
    for span in front.first_page:
        if match := _SECTOR.search(" ".join(span.text.split())):
            yield match[0][0].upper() + match[0][1:], span


def _in_masthead(front: FrontMatter) -> Candidates:
    spans = [span for span in masthead(front) if not NOTE_LABEL.match(span.text) and not _is_sentence(span.text)]
    spans = _without_addressees(spans)
    names = [name for name in names_in("\n".join(span.text for span in spans)) if name.is_marked]
    names = names or [name for span in spans for name in _organisations(span.text)]
    for name in sorted(names, key=lambda name: name.is_union):
        yield name.text, next(span for span in spans if name.text.split()[0] in span.text)


def _without_addressees(spans: list[Span]) -> list[Span]:
    """A regulator or a client receives the reports of many."""
    kept: list[Span] = []
    is_next = False
    for span in spans:
        lines = []
        for line in span.text.splitlines():
            label = _ADDRESSEE.match(line)
            if not (label or is_next):
                lines.append(line)
            is_next = label is not None and not line[label.end() :].strip()
        if lines:
            kept.append(span if len(lines) == len(span.text.splitlines()) else replace(span, text="\n".join(lines)))
    return kept


def _announcer(front: FrontMatter) -> Candidates:
    """ "Acme Corp. today announced", in a release's first paragraph."""
    for span in [span for span in front.first_page if is_prose(span.text)][:1]:
        text = " ".join(span.text.split())
        if match := _ANNOUNCES.search(text):
            yield from ((name.text, span) for name in names_in(text[: match.start()])[-1:] if name.is_company)


def _under_crest(front: FrontMatter) -> Candidates:
    """A government's agencies print their names right under its own."""
    lines = [(line.strip(), span) for span in masthead(front) for line in span.text.splitlines()]
    for (above, _), (line, span) in pairwise(lines):
        if GOVERNMENT.fullmatch(above) and not (front.title and line in front.title.text):
            yield from ((name.text, span) for name in names_in(line) if name.text == line)


def _headline(front: FrontMatter) -> Candidates:
    """ "Acme Announces...", "Treasury Enterprise Agreement"."""
    for span in [*([front.title] if front.title else []), *masthead(front)]:
        if match := _HEADLINE.search(span.text):
            lead = " ".join(span.text[: match.start()].split())
            yield from ((name.text, span) for name in names_in(lead)[:1] if lead.endswith(name.text))


def _in_running_heads(front: FrontMatter) -> Candidates:
    for span in front.running_heads:
        if not NOTE_LABEL.match(span.text) and not is_prose(span.text) and "=" not in span.text:
            yield from ((name.text, span) for name in _organisations(span.text))


def _over_statements(document: DocumentTables) -> Candidates:
    """A line that is only a name, over most tables that have one."""
    seen = [
        (names[0].text, span)
        for table in document.tables
        for span in table.context.caption[:1]
        if (names := _organisations(span.text)) and 2 * len(names[0].text) > len(span.text)
    ]
    counts = Counter(name for name, _ in seen)
    if len(counts) == 1:
        yield seen[0]


def _in_full_title(front: FrontMatter) -> Candidates:
    """A cover that leaves the name to its logo is often followed by the title in full."""
    title = squash(front.title.text) if front.title else ""
    for span in front.cover:
        if title and title in squash(span.text) and not _is_sentence(span.text):
            yield from ((name.text, span) for name in _organisations(span.text))


def _letterhead(front: FrontMatter) -> Candidates:
    """A name right before a street address, on the first page."""
    for span in front.first_page:
        if match := _LETTERHEAD.search(span.text):
            yield from ((name.text, span) for name in _organisations(match[1]) if name.text == match[1].strip())


def _filled_in(front: FrontMatter) -> Candidates:
    """A template prints its user's name in capitals, both by the title and inside its sentences."""
    for span in masthead(front):
        for line in map(str.strip, span.text.splitlines()):
            is_name = line.isupper() and len(line) >= _SHORTEST_NAME and [one.text for one in names_in(line)] == [line]
            is_title = front.title and line in front.title.text
            if is_name and not is_title and re.search(rf"\b(?:by|for|of) {re.escape(line)} [a-z]", front.prose):
                yield line, span


def _speaker(front: FrontMatter) -> Iterator[str]:
    """The one who says "we": "On behalf of Elm Water District, I", "The City of Elm is pleased to present"."""
    for match in _SPEAKS_AFTER.finditer(front.prose):
        yield from (name.text for name in _organisations(match[1])[:1] if match[1].startswith(name.text))
    for match in _SPEAKS_BEFORE.finditer(front.prose):
        lead = front.prose[max(match.start() - 120, 0) : match.start()]
        yield from (name.text for name in _organisations(lead)[-1:] if lead.endswith(name.text))


def _parties(front: FrontMatter) -> Iterator[str]:
    for match in _PARTY.finditer(front.prose):
        lead = front.prose[match.end() : match.end() + 160]
        yield from (name.text for name in names_in(lead)[:1] if name.is_marked and lead.startswith(name.text))


def _ever_present(front: FrontMatter) -> Iterator[str]:
    """A company that leaves its cover to a logo still names itself far more often than any other."""
    counts = Counter(spelled(name.text) for name in names_in(front.prose) if name.is_company)
    (name, most), (_, next_most) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
    if most >= _FEWEST_MENTIONS * max(next_most, 1):
        yield name


def _organisations(text: str) -> list[Name]:
    return [name for name in names_in(text) if name.is_marked]
