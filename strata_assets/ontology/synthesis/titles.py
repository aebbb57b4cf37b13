"""What to call a type, from the captions that its tables were printed under."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import dropwhile, takewhile
from operator import attrgetter

from strata_assets.matches.words import GRAMMAR, LEGAL_FORMS
from strata_assets.ontology.synthesis.drafts import Draft, Field, Sheet
from strata_assets.ontology.synthesis.gathering import is_unheaded
from strata_assets.ontology.synthesis.words import snake, words_of

type Words = list[str]

MOST_WORDS, MOST_LETTERS = 5, 36  # of a first choice of name
LONGEST_CAPTION = 40  # words that are read
JOINERS = frozenset(words_of("and or und oder et ou y e en og och"))  # a name may not end at one of these
SMALL_WORDS = GRAMMAR | JOINERS | {"a", "o", "no", "af"}
BY = frozenset(words_of("by nach par por selon segun eftir naar"))
VAGUE = frozenset(words_of("summary overview data statistics figures ubersicht resume resumen resumo"))
CALENDAR_LENGTHS = ("day", "week", "month", "quarter", "year")
# What captions say of themselves, and how sentences lead into a table.
FILLER = frozenset(
    words_of(
        "table tables tabelle tableau tabla tabela cuadro continued cont unaudited condensed consolidated appendix "
        "annex attachment following follows below consisted consists shows presents summarizes is are was were "
        "each outlines prospetto provide provides our pertaining"
    )
)
ASIDES = re.compile(
    r"\([^()]*\)"
    r"|\b(?:note|part|anlage|annexe?|anexo|appendix|attachment|item|section|chapter|schedule) +(?:\d+|[ivx]+|[a-z])\b"
    r"|\b(?:details|information) (?=of|pert)",
    re.IGNORECASE,
)
# The headings above a filing's item, and the subject of a sentence that says what a figure includes.
LEAD_IN = re.compile(r"^.*\b(?:item \d+[a-z]?\.|include)\s+(?=\w+[ -]\w)", re.IGNORECASE)
# The generated project has models of its own, and each type may gain totals and a history.
KEPT_FOR_STRATA = re.compile(r"(stg|dim|strata)_.*|.*_(totals|history|v\d+)")


def type_names(newcomers: list[Draft]) -> dict[Draft, list[str]]:
    """The names that each newcomer would like, best first. The best attested choose first."""
    in_turn = sorted(newcomers, key=lambda draft: (-len({s.document for s in draft.sheets}), -_size(draft)))
    captions = {draft: _caption(draft) for draft in in_turn}
    subjects: dict[str, set[str]] = defaultdict(set)
    for draft, caption in captions.items():
        subjects[" ".join(opening(caption))].update(sheet.subject for sheet in draft.sheets)
    return {
        draft: [_safe(words) for words in _wishes(draft, caption, subjects[" ".join(opening(caption))]) if words]
        for draft, caption in captions.items()
    }


def _size(draft: Draft) -> int:
    return sum(len(sheet.profile.rows) * len(sheet.fields) for sheet in draft.sheets)


def _safe(words: Words) -> str:
    name = snake(" ".join(words), "table")
    return f"printed_{name}_table" if KEPT_FOR_STRATA.fullmatch(name) else name


def _wishes(draft: Draft, caption: Words, subjects: set[str]) -> Iterator[Words]:
    """`subjects` are those of all the types that would like this name. If one has only some, it says whose it is."""
    facts = [field for field in draft.fields if field.role == "measure"] or draft.fields
    content = opening(words_of(main.name), most=3) if (main := _main_fact(draft)) else ["rows"]
    headed = [field for field in draft.labels if not is_unheaded(field.columns[0][1])]
    commonest = max(reversed(headed), key=lambda field: len(field.columns), default=None)
    by = ["by", *opening(words_of(commonest.name), most=2)] if commonest else []
    if not by and (period := draft.sheets[0].profile.rows[0].period):
        by = ["by", *words_of(period.length)] if period.length in CALENDAR_LENGTHS else []
    short = opening(caption)
    if VAGUE.issuperset(takewhile(lambda word: word not in BY, short)):
        short = [*content, *by]
    elif draft.is_listing:  # whatever its caption says, it is no summary
        short = trimmed([word for word in short if word != "summary"]) or short
    own = {sheet.subject for sheet in draft.sheets}
    if len(own) == 1 < len(subjects) and draft.sheets[0].issue.subject_from in ("printed", "correction"):
        short = [*opening([word for word in words_of(own.pop()) if word not in LEGAL_FORMS], most=2), *short]
    yield short
    rest = [word for word in caption if word not in short and word not in SMALL_WORDS]
    if facts and all(field.unit == "%" for field in facts):
        yield [*short, "pct"]
    yield [*short, *rest[:2]]
    yield [*short, *(word for word in content if word not in short)]
    yield [*short, *by]


def _caption(draft: Draft) -> Words:
    """The tables' captions. With no word common to them, their one measure says more than a heading further up."""
    if caption := caption_of(draft.sheets):
        return caption
    if (measure := _main_fact(draft)) and measure.role == "measure" and _is_the_only_measure(measure):
        return []
    return caption_of(draft.sheets, lambda sheet: " ".join(sheet.profile.section[-1:])) or caption_of(
        draft.sheets, lambda sheet: sheet.issue.title
    )


def _main_fact(draft: Draft) -> Field | None:
    return max(draft.fields, key=lambda field: (field.role == "measure", len(field.columns)), default=None)


def _is_the_only_measure(measure: Field) -> bool:
    alone = sum(sum(field.role == "measure" for field in sheet.fields) == 1 for sheet, _ in measure.columns)
    return 2 * alone > len(measure.columns) and measure.name != "value"


def caption_of(sheets: list[Sheet], said: Callable[[Sheet], str] = attrgetter("profile.title")) -> Words:
    """What the tables' captions have in common, less the subject's name."""
    subjects = {s.issue.subject for s in sheets if s.issue.subject_from in ("printed", "correction")}
    names = sorted(" ".join(word for word in words_of(one) if word not in LEGAL_FORMS) for one in subjects)
    return _shared([said(sheet) for sheet in sheets], names)


def _shared(captions: list[str], subjects: list[str]) -> Words:
    """The caption that is most like the others, less the words that few of them have."""
    counts = Counter(filter(None, captions))
    worded = {caption: _telling(caption, subjects) for caption in counts}
    uses: Counter[str] = Counter()
    for caption, words in worded.items():
        uses.update(dict.fromkeys(words, counts[caption]))

    def support(words: Words) -> int:
        return sum(uses[word] for word in opening(words) if word not in SMALL_WORDS)

    # Words that over half of the captions have; failing that, a third of the tables, captioned or not.
    for least in (max(counts.total() / 2, len(captions) / 4), len(captions) / 3):
        common = ([word for word in words if uses[word] > least] for words in worded.values())
        if best := trimmed(max(common, key=support, default=[])):
            return best
    return []


def _telling(caption: str, subjects: list[str]) -> Words:
    caption = LEAD_IN.sub("", caption)
    words = (words_of(ASIDES.sub(" ", caption)) or words_of(caption))[:LONGEST_CAPTION]
    text = f" {' '.join(words)} "
    for subject in subjects[:LONGEST_CAPTION]:
        text = text.replace(f" {subject} ", " ")
    text = re.sub(r".* (?:report|statistics|bulletin) (?:of|on)(?= \w+ \w)", "", text)  # after the publisher
    is_company = not LEGAL_FORMS.isdisjoint(text.split()[:1]) and text.split() != words
    return trimmed([word for word in text.split()[is_company:] if word not in FILLER and not word.isdigit()])


def trimmed(words: Words) -> Words:
    """Without small words at either end, or two in a row, or a word said twice."""
    kept = [
        word
        for before, word in zip(["the", *words], words, strict=False)
        if not {before, word} <= SMALL_WORDS and word != before
    ]
    return list(dropwhile(SMALL_WORDS.__contains__, reversed(kept)))[::-1]


def opening(words: Words, most: int = MOST_WORDS) -> Words:
    """As many opening phrases as fit: `confirmed cases` of "confirmed cases of acute respiratory disease"."""
    fitting = [n for n in range(1, min(len(words), most) + 1) if n == 1 or len("_".join(words[:n])) <= MOST_LETTERS]
    ends = [n for n in fitting if n > 1 and (n == len(words) or words[n] in SMALL_WORDS - JOINERS)]
    return trimmed(words[: max(ends or fitting, default=0)])
