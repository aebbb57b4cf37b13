"""Why a reading that places every word may still be wrong. Each rule gives its reason."""

import re
from collections.abc import Iterator

from strata.asking.language.question import Question
from strata.asking.language.words import (
    ADJUSTED,
    CHANGES,
    FITS,
    LIGHT,
    OMISSIBLE,
    RATIOS,
    RIVALS,
    RUNNING,
    VAGUE,
    meant,
    stem,
)
from strata.asking.linking.fields import SUBJECT, Field
from strata.asking.linking.intent import Intent
from strata.asking.linking.members import OPERATIONS
from strata.asking.linking.sentence import Mention

OF_CHANGES = FITS["growth"].union(meant("rate volume fall decline decrease inflation forecast expectation"))
TRAITS = frozenset(meant("date type kind status reason"))
ORIGINS = frozenset(meant("origin nationality citizenship birth chargeability"))
_AS_OF = re.compile(r"\b(?:as (?:of|at)|by (?:week )?\d|so far|to date)")
_FROM_TO = re.compile(r"\bbetween\b|\bfrom\b.*\bto\b")
_COMPARING = re.compile(r"\b(?:between|from|than|compared?|versus|vs|over|on|to)\b")
_HAVING = re.compile(r"\b(?:does|do)\b.*\bhave\b")
_WORKFORCE = re.compile(r"\bmany (?:employees|workers|people|jobs) are there\b")
_PAY_OF_STAFF = re.compile(r"\b(?:salary|pay|wage) of (?:\S+ ){0,2}(?:staff|employees|teachers|workers)\b")
_IN_PLACE = re.compile(r"\b(?:(?:were|are|live[ds]?|arrived?) in|(?:people|persons|refugees|\w*migrants) \w+ to) $")
_BREAKDOWN = re.compile(r"\(?\bby .*", re.IGNORECASE)


def objections(intent: Intent, mentions: list[Mention], question: Question) -> Iterator[str]:
    yield from _to_phrasing(intent, mentions, question)
    for measure in intent.measures:
        yield from _to_measure(measure, intent, question)
    if intent.topic.view.holds_totals:
        yield from _to_totals(intent, mentions, question)
    if intent.topic.is_listing:
        yield from _to_listing(intent, question)
    if not _says_what_is_measured(intent, mentions, question):
        yield "It names no measure."


def _to_phrasing(intent: Intent, mentions: list[Mention], question: Question) -> Iterator[str]:
    topic = intent.topic
    axes = [*intent.groups, *intent.per, *intent.asked, intent.counted]
    subjects = {subject for view in topic.release.views.values() for subject in view.subjects}
    if len(subjects) < 2 and any(isinstance(one, Field) and one.name == SUBJECT for one in axes):
        yield "The model is about one subject only."
    for text in question.denials:
        if not _heeds(text, intent, question):
            yield f"It says “not {text}”, which this reading cannot ensure."
    if not intent.change and len(intent.issues) == 2 and _FROM_TO.search(question.text):
        yield "It speaks of the reports between two others. Name each, or ask for the change."
    if intent.change == "rise" and len(intent.times) == 2 and not _COMPARING.search(question.text):
        yield "It lists two periods, and does not compare them."
    if intent.thresholds and topic.ladders and not (intent.asked or intent.counted):
        yield "Its threshold falls on no edge of a bracket. To test the figures, ask which brackets pass."
    if "detected" in intent.cues and intent.counted and not intent.measures and not topic.is_listing:
        yield "It does not say which figures show what was detected."
    if isinstance(label := intent.counted, Field) and not label.is_date:
        traits = TRAITS & topic.words_of(label)
        if traits and TRAITS.isdisjoint(question.places):  # notices are more than their dates
            yield f"{label.name} only describes what is to be counted."
    for label in intent.members:
        if ORIGINS & topic.words_of(label) and _is_placed_in(label, mentions, question):
            yield f"{label.name} says where they came from, and not where they are."
    is_of_points = intent.sizes or intent.axes or not intent.members.keys().isdisjoint(topic.lines)
    if intent.is_of_prices and intent.operation and not is_of_points and _PAY_OF_STAFF.search(question.text):
        yield "A pay scale does not say how many are paid each rate."


def _to_measure(measure: Field, intent: Intent, question: Question) -> Iterator[str]:
    topic, said = intent.topic, question.places.keys()
    headings = [text.rpartition(" / ")[0] for text in measure.about.printed_as if " / " in text]
    is_under_changes = headings and all(re.search(r"\bchanges? in\b", text, re.IGNORECASE) for text in headings)
    is_growth = CHANGES & topic.around.derived and measure.about.unit == "%" and "derived" in intent.oddities
    if (is_under_changes and not (CHANGES & said or intent.change)) or (is_growth and not OF_CHANGES & said):
        yield f"{measure.name} is printed as a change, not as a level."
    if measure.about.unit == "%" and "derived" in intent.oddities and said.isdisjoint(RATIOS | OF_CHANGES | CHANGES):
        named = {question.words[at].stem for at in intent.named}
        if named and any(one.is_money and named <= topic.words_of(one) for one in topic.measures):
            yield f"{measure.name} is a percentage, and the amount may be meant."
    if measure.about.unit == "%" and "index level" in question.text.lower():
        yield f"{measure.name} is a percentage, and not the level of an index."
    if len(intent.named) == 1 and _is_one_of_them(measure, min(intent.named), question):
        yield f"{measure.name} counts them, and says nothing of any one."
    if measure.about.additivity == "additive" and _AS_OF.search(question.text) and stem("new") not in said:
        running = (one for one in topic.measures if one.about.additivity == "over_members" and not one.is_money)
        if any(topic.words_of(one) & RUNNING for one in running):
            yield f"It may ask for a running count, which {measure.name} is not."
    if "closing" in intent.cues and stem("during") in topic.words_of(measure):
        yield f"{measure.name} is for a whole period, and not for its end."


def _to_totals(intent: Intent, mentions: list[Mention], question: Question) -> Iterator[str]:
    named = [one.places for one in mentions if one.kind == "member"]
    if not (named and intent.measures):
        yield "It names no total."
    statistics = [cue for cue in question.cues if cue.kind in OPERATIONS and cue.places in named]
    if len(statistics) > 1 or (statistics and intent.asked):
        yield "A printed average or extreme is not ranked."


def _to_listing(intent: Intent, question: Question) -> Iterator[str]:
    name = intent.topic.name
    is_summed_up = (intent.operation or intent.extreme or intent.groups) and stem("summary") not in question.places
    if intent.length and not is_summed_up:
        yield f"{name} lists events, and has no figures by {intent.length}."
    if (intent.measures and _HAVING.search(question.text)) or _WORKFORCE.search(question.text):
        yield f"{name} lists events, and does not say what anybody has now."
    if intent.counted == "day" and "on how many" not in question.text.lower():
        yield f"{name} has dates, but no numbers of days."


def _says_what_is_measured(intent: Intent, mentions: list[Mention], question: Question) -> bool:
    """By a measure's name, a word of its title, or a row's label. A count or a list of labels needs none."""
    if not intent.measures:
        return bool(intent.counted or ((intent.asked or intent.groups) and not intent.cues & {"count", "amount"}))
    if intent.named or intent.counted == "row":
        return bool(intent.named)
    plain = {
        question.words[at].stem for one in mentions if one.kind in ("context", "light", "noun") for at in one.places
    }
    titles = (_BREAKDOWN.sub("", one) for one in (*intent.topic.view.titles, intent.topic.name.replace("_", " ")))
    is_titled = bool(plain & intent.topic.around.words(*titles))
    is_titled |= not question.places.keys().isdisjoint(meant(intent.measures[0].in_words)) and not intent.operation
    is_titled |= bool(re.search(r"\btotal (?:in|for)\b", question.text)) and intent.measures[0].in_words == "total"
    has_line = any(label.name != SUBJECT for label in intent.members) and not intent.any_measure
    is_amount = intent.topic.is_listing and intent.measures[0].is_money and "count" not in intent.cues
    is_amount = is_amount and bool(intent.asks_outflow or intent.extreme or intent.unit)
    starts = {one.places[-1] + 1 for one in mentions if one.kind == "count"}
    is_line_counted = any(
        one.kind == "member" and one.places[0] in starts and question.words[one.places[-1]].text.endswith("s")
        for one in mentions
    )
    return is_titled or is_amount or (has_line and ("count" not in intent.cues or is_line_counted))


def _heeds(denial: str, intent: Intent, question: Question) -> bool:
    """ "The mean (not median)" is met by a name that lacks the word, where a rival of that name has it."""
    if any(one.kind == "length" for one in Question(denial).cues) and (intent.length or intent.times):
        return True
    topic, said = intent.topic, set(meant(denial)) - LIGHT - VAGUE
    denied = said - question.places.keys() or said
    members = (str(one) for named in intent.members.values() for spellings in named for one in spellings)
    own = topic.around.words(*members).union(*map(topic.words_of, intent.measures))
    rivals = RUNNING.union(
        ADJUSTED,
        *map(topic.words_of, topic.measures),
        *(topic.outer_words.get(label, ()) for label in intent.members),
        *(RIVALS.get(word, ()) for word in own | question.places.keys()),
    )
    return denied <= rivals - own


def _is_placed_in(label: Field, mentions: list[Mention], question: Question) -> bool:
    starts = (one.places[0] for one in mentions if one.kind == "member" and one.value[0] is label)
    return any(_IN_PLACE.search(question.text, 0, question.words[at].start) for at in starts)


def _is_one_of_them(measure: Field, at: int, question: Question) -> bool:
    """ "The notice" is not the column "Notices"."""
    before, word, after = (
        question.words[one].text.lower() if 0 <= one < len(question.words) else "" for one in range(at - 1, at + 2)
    )
    is_singular = measure.about.semantic_type == "count" and measure.printed.lower() == f"{word}s"
    if measure.about.unit is None and before == "any" and not word.endswith("s"):
        return stem(after) not in VAGUE | OMISSIBLE
    return is_singular and before in ("the", "a", "which", "single", "largest") and stem(after) not in VAGUE | OMISSIBLE
