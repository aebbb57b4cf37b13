"""Decides which members of a view a question names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import dropwhile, takewhile
from typing import cast

from strata.asking.language.question import Question, Threshold
from strata.asking.language.words import LIGHT, OMISSIBLE, QUALIFIERS, VAGUE, is_grammar, meant, split, stem
from strata.asking.linking.brackets import passing
from strata.asking.linking.fields import CAPTION, SUBJECT, Field, Member
from strata.asking.linking.intent import Members
from strata.asking.linking.names import Hit, changes_meaning
from strata.asking.linking.topics import FEW_MEMBERS, Topic
from strata_assets.matches.words import spelling
from strata_resources.sql_text import quoted

PARTIAL = 0.4  # the cost of naming a member by some of its words
JOINED = 0.2  # and of one that lies across a link
BRACKET_NOUNS = frozenset(meant("bracket band class group range"))
_SPAN = re.compile(r"[$€£]?(\d[\d,]*\d|\d)(?: to |[-–])[$€£]?(\d[\d,]*\d|\d)(?: (?:euro|dollar|pound)s?)?")
OPERATIONS = frozenset({"mean", "median", "max", "min"})


@dataclass(frozen=True)
class Naming:
    """Some words of the question, and what they may name."""

    places: frozenset[int]
    options: tuple[tuple[Field, Members], ...]
    cost: float
    is_whole: bool


def namings(question: Question, topic: Topic) -> list[Naming]:
    """Whole names first, and longer before shorter. They may overlap."""
    found: dict[tuple[frozenset[int], bool], list[tuple[float, Hit, Member]]] = defaultdict(list)
    for hit, member in topic.members.find(question):
        if fits_figures(hit, question) and _is_meant(hit, member.field, question, topic):
            cost = hit.cost + PARTIAL * bool(hit.missing) + JOINED * len(member.field.path)
            found[hit.places, not hit.missing].append((cost, hit, member))
    every = []
    for (places, is_whole), hits in found.items():
        options = list(_options(hits, places, question, topic))
        if topic.is_listing:
            longer = [member for _, _, member in found.get((places, False), ())]
            options += _wider(options[0], longer, places, question, topic)
        every.append(Naming(places, tuple(dict.fromkeys(options)), min(hit[0] for hit in hits), is_whole))
    for hit, option in topic.grades.find(question):
        if not hit.missing and not hit.strays and fits_figures(hit, question):
            same = [one for one in every if one.places == hit.places and one.is_whole]
            options = list(dict.fromkeys([*(other for one in same for other in one.options), option]))
            every = [one for one in every if one not in same] + [Naming(hit.places, (*options,), hit.cost, True)]
    every += [*_brackets(question, topic), *_spanned_brackets(question, topic), *_end_brackets(question, topic)]
    return sorted(every, key=lambda one: (-len(one.places), not one.is_whole, one.cost, min(one.places)))


def _wider(
    option: tuple[Field, Members], longer: list[Member], places: frozenset[int], question: Question, topic: Topic
) -> Iterator[tuple[Field, Members]]:
    """ "Acme" may take in Acme Foods, and "layoffs" the closures among them. If that matters, it is ambiguous."""
    label, values = option
    if any(label in topic.nouns.get(one, ()) for one in meant("company employer vendor supplier")):
        yield label, tuple(dict.fromkeys([*values, *(one.value for one in longer if one.field is label)]))
    is_loose = [question.words[at].stem for at in places] == [stem("layoff")]
    if is_loose and question.places.keys().isdisjoint(meant("closure type classified")):
        every = topic.release.fetch(
            f"SELECT DISTINCT {quoted(label.name)} FROM ontology.{quoted(label.view)} ORDER BY 1"
        )
        yield label, tuple(one for (one,) in every)


def _brackets(question: Question, topic: Topic) -> Iterator[Naming]:
    """A threshold is on a label if it follows the label's name, or comes before "bracket"."""
    for cue in question.figures:
        if cue.kind != "threshold":
            continue
        leading = [one.stem for at, one in enumerate(question.words[: cue.places[0]]) if at not in question.grammar]
        after = cue.places[-1] + 1
        unit = [at for one in question.cues if one.kind == "unit" and one.places == (after,) for at in one.places]
        is_bracket = any(one.stem in BRACKET_NOUNS for one in question.words[after:][:4])
        is_bracket |= bool(
            re.search(
                r"\b(?:bracket|band|class)(?: from| of| for)? $", question.text[: question.words[cue.places[0]].start]
            )
        )
        is_count = question.text.lower().startswith("how many") and BRACKET_NOUNS.isdisjoint(question.places)
        for label, brackets in topic.ladders.items():
            run = set(takewhile(topic.around.words(label.in_words).__contains__, reversed(leading)))
            names = topic.around.wordings(*(one.in_words for one in topic.measures))
            is_measure = any(set(meant(name)) - OMISSIBLE <= run for name in names)
            is_meant = is_bracket or (run and (not is_measure or is_count))
            if is_meant and (members := passing(brackets, cast("tuple[Threshold, ...]", cue.value))):
                yield Naming(frozenset({*cue.places, *unit}), ((label, members),), JOINED, is_whole=True)


def _spanned_brackets(question: Question, topic: Topic) -> Iterator[Naming]:
    """ "The 20,000 to 26,000 bracket", however the table writes those numbers."""
    for found in _SPAN.finditer(question.text) if topic.ladders else ():
        low, high = (Decimal(one.replace(",", "")) for one in found.groups())
        for label, brackets in topic.ladders.items():
            if members := tuple(one.member for one in brackets if one.low == low and abs(one.high - high) <= 1):
                yield Naming(frozenset(question.within(*found.span())), ((label, members),), JOINED, is_whole=True)


def _end_brackets(question: Question, topic: Topic) -> Iterator[Naming]:
    """ "The top bracket" is the last one, not the one with the highest figure."""
    for cue in (one for one in question.cues if one.kind in ("max", "min")):
        following = [word.stem for word in question.words[cue.places[-1] + 1 :][:3]]
        for label, brackets in topic.ladders.items():
            if next(dropwhile((topic.words_of(label) - BRACKET_NOUNS).__contains__, following), None) in BRACKET_NOUNS:
                member = brackets[-1 if cue.kind == "max" else 0].member
                yield Naming(frozenset(cue.places), ((label, (member,)),), JOINED, is_whole=True)


def fits_figures(hit: Hit, question: Question) -> bool:
    """A name may hold a period or a threshold ("Census 2020", "Under 18"), but not a piece of one."""
    for cue in question.figures:
        places = set(cue.places) - question.grammar
        is_exact = hit.cost == 0 or cue.kind == "threshold"
        is_held = is_exact and (places < hit.places or (places == hit.places and cue.kind == "threshold"))
        if hit.places & places and (hit.missing or not is_held):
            return False
    return True


def _is_meant(hit: Hit, label: Field, question: Question, topic: Topic) -> bool:
    places = sorted(hit.places)
    words = [question.words[at] for at in places]
    stems = [word.stem for word in words]
    if hit.strays or _spans_a_list(hit, question):
        return False
    if label.name == CAPTION and not any(word.text[:1].isupper() for word in words) and label in topic.table_members:
        captions = (
            topic.table_members[label].get(table, ())
            for table in set.intersection(*(topic.around.tables_with.get(one, set()) for one in stems))
        )
        if len(set().union(*captions)) > 1:  # tables under other captions have these words too
            return False
    if hit.missing:
        return _is_short_for(hit, label, question, topic)
    if not any(one.isalpha() for one in stems) or (
        len(words) == 1 and words[0].is_ordinal and hit.name.required[0].isdecimal()
    ):
        stems = list(hit.name.required) if words[0].is_ordinal else stems
        return _has_noun_beside(hit.places, label, question, topic) or not stems[0].isdecimal()
    if len(words) > 1:
        return True
    if len(words[0].text) == 1:
        return words[0].text.isupper() or _has_noun_beside(hit.places, label, question, topic)
    is_written_as_name = question.has_capitals and places[0] > 0 and question.is_proper(places[0])
    kinds = {cue.kind for cue in question.cues if places[0] in cue.places}
    if kinds & OPERATIONS:
        return not topic.is_listing
    is_in_heading = " and " in label.in_words and stems[0] in topic.words_of(label)  # as in "Lead and Copper"
    is_noun = stems[0] in topic.nouns and not (is_in_heading and label in topic.lines)
    is_plain = kinds or stems[0] in LIGHT or stems[0] in VAGUE or is_noun
    return is_written_as_name or not (is_plain or (topic.is_listing and stems[0] in topic.around.everywhere))


def _is_short_for(hit: Hit, label: Field, question: Question, topic: Topic) -> bool:
    """A proper name may go by its first words. "Sudan" is not South Sudan, nor "revenue" "Revenue growth"."""
    start = hit.name.required[0]
    first = min(hit.places.intersection(question.places.get(start, ())), default=None)
    if first is None or start in LIGHT or not start.isalpha() or len(start) < 3:
        return False
    said = {question.words[at].stem for at in hit.places}
    if said <= topic.around.everywhere | VAGUE:
        return False
    if (
        label.name != SUBJECT
        and topic.has_subjects
        and said - VAGUE <= topic.around.document_words
        and label not in topic.lines
    ):
        return False  # an agency's name stands for all of its tables, and not for the one whose heading has it
    is_numbered = any(not one.isalpha() for one in hit.missing) and not (topic.is_listing and len(hit.places) > 1)
    if is_numbered or any(first in cue.places for cue in question.cues):
        return False
    if topic.is_listing and start in topic.nouns:  # "closures", under Layoff/Closure, but no City of Industry
        is_kind = label in topic.nouns[start] and any("/" in text for text in label.about.printed_as)
        if is_kind or question.words[first].text.islower():
            return is_kind and len(topic.members_of(label)) <= FEW_MEMBERS
    if topic.is_listing and question.words[first - 1].text == "in" and label.about.semantic_type != "location":
        return False  # "in Ohio" is not Ohio Steel
    if not question.has_capitals:  # any word may be a name then, so the member must look like one
        words = (word.text for word in split(hit.name.text) if not is_grammar(word))
        return not any(map(str.islower, words)) and not changes_meaning(hit.missing)
    return question.is_proper(first) and hit.name.text[:1].isupper()


def _spans_a_list(hit: Hit, question: Question) -> bool:
    """ "North Korea and South Sudan" does not name "Korea, South"."""
    between = question.text[question.words[min(hit.places)].start : question.words[max(hit.places)].end].lower()
    printed = hit.name.text.lower().replace("&", " and ")
    return any(word in between and word not in printed for word in (" and ", " or "))


def _has_noun_beside(places: frozenset[int], label: Field, question: Question, topic: Topic) -> bool:
    """A bare number is a member only as in "step 5" or "the 5th step"; "the 5 steps" counts them."""
    before, after = min(places) - 1, max(places) + 1
    is_ordinal = question.words[after - 1].is_ordinal
    beside = [at for at in (before, after if is_ordinal else -1) if 0 <= at < len(question.words)]
    if any(label in topic.nouns.get(question.words[at].stem, ()) for at in beside):
        return True
    listed = before - (before > 0 and question.words[before].text in ("and", "or", "to"))
    continues = listed > 0 and question.words[listed].stem.isdecimal()
    return continues and _has_noun_beside(frozenset({listed}), label, question, topic)


def _options(
    hits: list[tuple[float, Hit, Member]], places: frozenset[int], question: Question, topic: Topic
) -> Iterator[tuple[Field, Members]]:
    by_label: dict[Field, list[tuple[float, Hit, Member]]] = defaultdict(list)
    for entry in hits:
        by_label[entry[2].field].append(entry)
    announced = [label for label in by_label if _has_noun_beside(places, label, question, topic)]
    own = [label for label in by_label if not label.path]
    for label in announced or own or by_label:
        entries = by_label[label]
        if topic.is_listing:  # its names are not matched across rows: "Boeing" and "The Boeing Company" both occur
            yield label, tuple(dict.fromkeys(member.value for _, _, member in entries))
            continue
        cheapest = min(cost for cost, _, _ in entries)
        kept = [member.value for cost, hit, member in entries if hit.missing or cost == cheapest]
        spellings: dict[str, dict[str | int, None]] = defaultdict(dict)
        for value in kept:
            spellings[spelling(str(value))][value] = None
        if len(spellings) == 1 and label in topic.lines:  # "Lead (sampled in 2019)" is lead, unless a document has both
            [values] = spellings.values()
            for _, hit, member in entries:
                is_plain = not hit.missing and not (set(hit.name.stems) - question.places.keys()) & QUALIFIERS
                if member.value not in values and is_plain and topic.never_meet(label, kept[0], member.value):
                    values[member.value] = None
        yield from ((label, tuple(values)) for values in spellings.values())
