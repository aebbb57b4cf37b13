"""Words that name nothing, yet add nothing to a reading either, given what it has named."""

import re
from collections.abc import Iterator, Set

from strata.asking.language.question import Question
from strata.asking.language.words import (
    BINDING,
    CHANGES,
    FITS,
    PICKING,
    QUALIFIERS,
    RATIOS,
    RUNNING,
    meant,
    relatives,
    stem,
)
from strata.asking.linking.fields import Field
from strata.asking.linking.names import names_of
from strata.asking.linking.sentence import Mention
from strata.asking.linking.topics import Topic

LONGEST_GLOSS = 4  # words
GROWTH, NEW = stem("growth"), stem("new")
HALVES = frozenset(meant("goods services"))  # either alone is less than a line that has both
TELLING = QUALIFIERS | BINDING  # nothing explains these away


def of_growth(question: Question, topic: Topic, mentions: list[Mention]) -> Set[str]:
    """In a table or a row of changes, "how much did it grow in 2005" is a look-up."""
    if not topic.around.derived & CHANGES:
        percents = (one.value for one in mentions if one.kind == "measure" and one.value.about.unit == "%")
        is_of_a_level = any(topic.words_of(one).isdisjoint(RATIOS) for one in percents)  # "Real GDP (%)"
        return {GROWTH} if is_of_a_level or CHANGES & _of_members(topic, mentions) else set()
    has_threshold = any(cue.kind == "threshold" for cue in question.figures)
    is_look_up = has_threshold or not re.search(r"\b(?:from|between|since|than)\b", question.text)
    words = CHANGES.union(meant("rate real" if stem("volume") in topic.around.everywhere else "rate"))
    if is_look_up:
        return words | FITS["growth"]
    return words - (CHANGES - {GROWTH}) if "how much" in question.text.lower() else words


def fitting(measure: Field, question: Question, topic: Topic, *, is_named: bool) -> set[str]:
    """Words that say nothing new about this kind of measure. One that a title prints is left to tell tables apart."""
    of_measures = set().union(*map(topic.words_of, topic.measures))
    columns = of_measures.union(*map(topic.words_of, topic.labels))
    titles = topic.around.tables_with.keys()
    about = columns | titles
    is_pay = stem("salary") in about and not any(cue.kind == "count" for cue in question.cues)
    is_money = measure.is_money or (measure.about.semantic_type == "number" and (is_named or is_pay))
    applies = {
        "money": is_money,
        "pay": is_money and is_pay and measure.about.additivity == "none",
        "expense": not FITS["expense"].isdisjoint(topic.words_of(measure)),
        "part": measure.about.unit == "%" and CHANGES.isdisjoint(about),
        "population": stem("population") in about,
        "count": not measure.is_money,
        "layoff": topic.lists_layoffs and not measure.is_money,
        "disease": not measure.is_money and not about.isdisjoint(meant("disease covid")),
    }
    found = {word for kind, holds in applies.items() if holds for word in FITS[kind]}
    found -= FITS["disease"] & of_measures  # "cases" are not the deaths beside them
    if applies["disease"] and measure.about.additivity == "additive" and NEW in question.places.keys() - columns:
        found |= {NEW} if topic.stands_beside_running(measure) else set()
    found |= RUNNING if measure.about.additivity == "over_members" and not is_money else set()
    return found - titles | (set() if measure.about.additivity == "additive" else FITS["rate"])


def explained(question: Question, topic: Topic, mentions: list[Mention], free: Set[int]) -> set[int]:
    """The places of the words that only repeat, or describe, a name that has been taken."""
    named = next((one.value for one in mentions if one.kind == "measure"), None)
    spellings = _of_spellings(named, topic) if named else set()
    repeats = (spellings | _of_members(topic, mentions)) - BINDING - HALVES
    words, known = question.words, topic.around.everywhere | spellings
    found = {at for at in free if words[at].stem in repeats or relatives(words[at].text) & known}
    for mention in mentions:
        found.update(_beside(mention, named, question, topic))
    openings = {one.places[0] for one in mentions if one.kind in ("measure", "member", "noun")}
    printed = {one for text in named.about.printed_as for one in meant(text)} if named else set()
    for at in openings | {at for at, word in enumerate(words) if word.stem in printed}:
        is_member = any(one.kind in ("member", "noun") and one.places[0] == at for one in mentions)
        found.update(_glossed(at, question, topic, free, is_member=is_member))
    return found & free


def _of_spellings(measure: Field, topic: Topic) -> set[str]:
    """The words of its other printed names, and of the headings that it stands under."""
    names = (name for text in topic.around.wordings(*measure.about.printed_as) for name in names_of(text)[:1])
    return {one for name in names for one in name.stems if one not in name.optional & QUALIFIERS}


def _of_members(topic: Topic, mentions: list[Mention]) -> set[str]:
    """The rest of a member's name may stand apart: "finished water from the McMillan plant"."""
    found: set[str] = set()
    for options in (one.value for one in mentions if one.kind == "member"):
        found |= set.intersection(*(topic.around.words(str(one)) for _, members in options for one in members))
        if (label := options[0][0]) in topic.ladders:
            found |= topic.around.words(label.in_words)
    return found


def _beside(mention: Mention, measure: Field | None, question: Question, topic: Topic) -> Iterator[int]:
    """The "inflation" of "CPI inflation"; and, where the documents are of one kind, that of "situation report"."""
    before, after = mention.places[0] - 1, mention.places[-1] + 1
    if mention.kind == "member" and measure and after < len(question.words) and question.is_proper(after - 1):
        may_be_rate = measure.about.unit == "%" or topic.companions(measure, "unit")
        if may_be_rate and measure.about.additivity == "none" and question.words[after].stem in FITS["index"]:
            yield after
    if mention.kind == "document" and before >= 0 and question.words[before].text.islower():
        is_one_kind = len(topic.view.subjects) == 1 or not topic.around.strays
        if is_one_kind and question.words[before].stem not in TELLING | PICKING:
            yield before


def _glossed(first: int, question: Question, topic: Topic, free: Set[int], *, is_member: bool) -> Iterator[int]:
    """In "white-collar staff (Angestellte)", the name in brackets says what the words before it mean."""
    words = question.words
    if not first or "(" not in question.text[words[first - 1].end : words[first].start]:
        return
    joiners = ("and", "of") if topic.around.language or not words[first].text.isascii() else ()
    is_unknown = not topic.around.language and not words[first].text.isascii()
    in_compound = set(meant("net gross operating") if is_unknown else ())
    for at in reversed(range(max(first - LONGEST_GLOSS - len(joiners), 0), first)):
        if words[at].text in joiners:
            continue
        is_telling = at in free and at < first - 1 and words[at].stem in TELLING - in_compound
        is_past = at not in free and is_member and not joiners
        if at in question.grammar or not words[at].text.islower() or is_telling or is_past:
            return
        yield at
