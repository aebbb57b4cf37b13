"""Printed text as the words of a name: what a caption is about, and how much of it fits."""

import re
from collections.abc import Iterable
from itertools import dropwhile

from strata_assets.matches.words import CAPTION_WORDS, DEPENDENT, FILLERS, GRAMMAR, LEGAL_FORMS, SHIFTS, stem, words
from strata_assets.profiles.words import slug

type Words = list[str]

LONGEST_NAME = 80  # characters. A long name is awkward, but one that lacks its last words may mislead
LONG_NAME = 64  # from here on, a name does without its small words
LONGEST_CAPTION = 40  # words that are read
SIGNS = str.maketrans({"‰": " permille ", "&": " and ", "µ": "u", "μ": "u", "'": "", "’": ""})
JOINERS = frozenset({"and", "or", "und", "oder", "et", "ou", "y", "e", "en", "og", "och"})  # no phrase ends at these
BY = frozenset({"by", "nach", "par", "por", "selon", "segun", "eftir", "naar", "efter"})
SMALL_WORDS = GRAMMAR | JOINERS | BY | {"a", "o", "af", "under", "during", "among", "through", "into"}
BASES = frozenset({"actual", "projected", "estimated", "selected"})
TELLING = frozenset({"to", "from", "under", "by"})  # small words that may turn a name around
CLAUSES = frozenset({"that", "which", "who", "whose", "where", "we", "related"})  # a name stops before these

# What captions say of themselves.
FILLER = frozenset({
    "table", "tables", "tabelle", "tableau", "tabla", "tabela", "cuadro", "prospetto", "continued", "cont", "unaudited",
    "condensed", "consolidated", "appendix", "annex", "attachment", "following", "follows", "below", "each", "our",
    "certain", "announces", "reports", "is", "are", "was", "were",
})  # fmt: skip
_REFERENCE = (
    r"(?:note|part|anlage|annexe?|anexo|appendix|attachment|item|section|chapter|schedule|art[ií](?:cle|culo|kel))"
    r" +(?:\d+|[ivx]+|[a-z])"
)
_ASIDES = re.compile(rf"\([^()]*(?:\)|$)|\b{_REFERENCE}\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3})\. (?=[A-Z])| – (?=[a-z])")
_AFTERTHOUGHT = re.compile(r"([^,]+?)( by [^,]+), ([^,]+)")
_POINTS_DOWN = re.compile(r"\b(?:following|follows|below)\b", re.IGNORECASE)
_SHOWS = (
    r"(?:presents?|shows?|summari[sz]es?|provides?|outlines?|sets? (?:forth|out)|reflects?|lists?|details|gives?"
    r"|illustrates?|displays?|reconciles?|is|are)"
)
# How a sentence leads into its table, and out of it; and the headings above a filing's item.
_FRAME = re.compile(
    rf"^.*\b(?:following(?: \w+)?|table(?: \w+)?|below) {_SHOWS} (?=\w)|^{_SHOWS} (?=\w+ \w+ \w)"
    r"|^.*\b(?:item \d+[a-z]?\.|(?<!to )financial statements|includes?) (?=\w+[ -]\w)"
    r"|\b(?:a summary|details|information|the breakdown) (?:of|on|about|pertaining to|regarding)\b"
    r"|^.*\bthe following (?=\w+ appl(?:y|ies)$)|(?<=\w) appl(?:y|ies)$|^(?:computation|calculation) of (?=\w+ \w)"
    r"|(?<=\w) based (?:up)?on .*?(?= by |$)"
    r"|(?<=\w),? (?:(?:is|are|was|were|will \w+|apply|applies) )?as follows\b.*"
    r"|(?<=\w) (?:consist(?:s|ed)? of|(?:is|are|was|were) comprised of|comprises?d?|includes?d?) the following\b.*",
    re.IGNORECASE,
)


def words_of(text: str) -> Words:
    """Latin letters lose their accents. Other scripts keep their letters, since nothing else could name the column."""
    closed = re.sub(r"(?<=\b[A-Z])\.(?=[A-Z]\b)|\(s\)", "", text)  # U.S. is one word
    return slug(closed.translate(SIGNS)).lower().replace("_", " ").split()


def topic(caption: str, subjects: Iterable[str] = ()) -> Words:
    """What a caption says that its table holds, less the names of `subjects`."""
    languages = caption.split(" / ")
    if len(plain := [one for one in languages if one.isascii()]) == 1 < len(languages) == 2 and " " in plain[0]:
        caption = plain[0]  # of a bilingual caption, the half that loses no letters
    sentences = _SENTENCE_END.split(caption)
    if pointing := [one for one in sentences if _POINTS_DOWN.search(one)]:
        caption = pointing[-1] if len(sentences[0].split()) > 8 else sentences[0]  # a heading, or prose
    caption = _FRAME.sub(" ", caption)
    if (found := _AFTERTHOUGHT.fullmatch(caption)) and not SHIFTS.isdisjoint(words(found[3])):
        caption = f"{found[1]} {found[3]}{found[2]}"  # "Output by industry, volume indices"
    said = (words_of(_ASIDES.sub(" ", caption)) or words_of(caption))[:LONGEST_CAPTION]
    text = f" {' '.join(said)} "
    for subject in subjects:
        text = text.replace(f" {' '.join(word for word in words_of(subject) if word not in LEGAL_FORMS)} ", " ")
    text = re.sub(r".* (?:report|statistics|bulletin) (?:of|on)(?= \w+ \w)", "", text)  # after the publisher
    is_company = not LEGAL_FORMS.isdisjoint(text.split()[:1]) and text.split() != said
    return trimmed([word for word in text.split()[is_company:] if word not in FILLER and not word.isdigit()])


def trimmed(words: Words) -> Words:
    """Without small words at either end, or two in a row, or a word said twice."""
    kept = [
        word
        for before, word in zip(["the", *words], words, strict=False)
        if not {before, word} <= SMALL_WORDS and word != before
    ]
    return list(dropwhile(SMALL_WORDS.__contains__, reversed(kept)))[::-1]


def opening(words: Words, room: int) -> Words:
    """As many opening phrases as fit: `confirmed cases` of "confirmed cases of acute respiratory disease"."""
    clause = next((at for at, word in enumerate(words) if word in CLAUSES and not is_vague(words[:at])), None)
    words = trimmed(words[:clause])
    if _length(words) <= room:
        return words
    head = before_by(words)
    if rest := words[len(head) + 1 :]:  # what it is broken down by tells it from its neighbours
        tail = [words[len(head)], *opening(rest, room // 2)]
        short = opening(head, room - _length(tail) - 1)
        if (
            not is_vague(short)
            and (short == head or head[len(short)] in SMALL_WORDS - JOINERS)
            and _length(short + tail) <= room
        ):
            return short + tail
    ends = [at for at, word in enumerate(words) if at and word in SMALL_WORDS - JOINERS]
    if ends and words[ends[0]] not in BY and is_vague(words[: ends[0]]):  # "Total number of", and then what matters
        return opening(words[ends[0] + 1 :], room)
    fitting = [at for at in ends if room / 3 < _length(words[:at]) <= room]
    if fitting:
        return trimmed(words[: fitting[-1]])
    # A noun phrase ends in its point, so it gets more room: "subscription revenue constant currency growth".
    phrase, kept = words[: next((at for at in ends if _length(words[:at]) > room), None)], _cut(words, room)
    has_shift = any(stem(word) in SHIFTS - {"non"} for word in phrase[len(kept) :])
    return trimmed(phrase) if _length(phrase) <= (LONGEST_NAME if has_shift else 1.4 * room) else kept


def before_by(words: Words) -> Words:
    """What "revenue by market" measures."""
    return words[: next((at for at, word in enumerate(words) if word in BY and at), None)]


def is_vague(words: Iterable[str]) -> bool:
    """Whether the words would fit any table."""
    return all(
        any(stem(word) in kind for kind in (SMALL_WORDS, FILLERS, DEPENDENT, CAPTION_WORDS, BASES)) for word in words
    )


def fitted(parts: list[Words]) -> str:
    """One name from a path. Small words go first; then each part keeps its share, and the last one most."""
    if _length([word for part in parts for word in part]) > LONG_NAME:
        parts = [[word for word in part if word not in SMALL_WORDS - TELLING] or part for part in parts]
    *headings, leaf = parts
    room = LONGEST_NAME - sum(min(_length(part), LONGEST_NAME // (len(headings) + 1)) + 1 for part in headings)
    name = _cut(leaf, room)
    for left, heading in reversed(list(enumerate(headings, 1))):
        name = _cut(heading, (LONGEST_NAME - _length(name)) // left - 1) + name
    return "_".join(name)[:LONGEST_NAME].rstrip("_")


def _length(words: Words) -> int:
    return len("_".join(words))


def _cut(words: Words, room: int) -> Words:
    count = max((n for n in range(1, len(words) + 1) if _length(words[:n]) <= room), default=1)
    kept = trimmed(words[:count])
    return words if count == len(words) else trimmed(kept[: -1 if kept[-1:] == ["non"] else None]) or words[:1]
